"""The functions and files that a statement's tasks need."""

from __future__ import annotations

import contextlib
import ctypes
import io
import marshal
import os
import pickle
import sys
import sysconfig
import tarfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from hivelite.functions.definition import is_cffi

_SYSTEM_LIBRARIES = ("/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/")

# What create_function was given: the function, and its options.
Created = tuple[object, dict[str, Any]]


class UnsendableError(Exception):
    """Its text says what cannot be sent, and why."""


@dataclass(frozen=True)
class Baggage:
    archives: dict[str, bytes]  # Of each file or folder, by its path on the driver.
    functions: dict[str, bytes]


def pack(paths: Iterable[str], functions: Mapping[str, Created]) -> Baggage:
    wanted = set(paths)
    pickled = {}
    with _own_modules_by_value():
        for name, created in functions.items():
            file = io.BytesIO()
            try:
                _Pickler(file, wanted).dump(created)
            except Exception as error:
                raise UnsendableError(f"function {name} cannot be sent: {error}") from error
            pickled[name] = file.getvalue()
    return Baggage(
        {path: _archive(path) for path in sorted(wanted) if os.path.exists(path)}, pickled
    )


class Unpacked:
    """Baggage on an executor, with its files in a folder."""

    def __init__(self, baggage: Baggage, folder: str) -> None:
        self._baggage = baggage
        self._copies = {}
        for number, (path, archive) in enumerate(baggage.archives.items()):
            with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
                tar.extractall(os.path.join(folder, str(number)), filter="data")
            self._copies[path] = os.path.join(folder, str(number), _name_of(path))

    def locate(self, path: str) -> str:
        return self._copies.get(path, path)

    def function(self, name: str) -> Created | None:
        pickled = self._baggage.functions.get(name)
        return None if pickled is None else _Unpickler(io.BytesIO(pickled), self).load()


def _name_of(path: str) -> str:
    return os.path.basename(path.rstrip("/"))


def _archive(path: str) -> bytes:
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w", dereference=True) as tar:
        tar.add(path, _name_of(path))
    return file.getvalue()


def _own_modules() -> Iterator[ModuleType]:
    """Those that are not installed, so that executors cannot be expected to import them."""
    installed = tuple(
        sysconfig.get_path(name) + os.sep for name in ("stdlib", "purelib", "platlib")
    )
    for name, module in list(sys.modules.items()):
        file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
        if (
            isinstance(file, str)
            and file.endswith(".py")
            and not file.startswith(installed)
            and not {"site-packages", "dist-packages"} & set(file.split(os.sep))
            and name.partition(".")[0] not in ("hivelite", "pyspark", "py4j")
            and module.__name__ == name
        ):
            yield module


@contextlib.contextmanager
def _own_modules_by_value() -> Iterator[None]:
    registered = cloudpickle.list_registry_pickle_by_value()
    with contextlib.ExitStack() as stack:
        for module in _own_modules():
            if module.__name__ not in registered:
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        yield


class _Symbol(ctypes.Structure):
    """Dl_info."""

    _fields_ = (
        ("library", ctypes.c_char_p),
        ("base", ctypes.c_size_t),
        ("name", ctypes.c_char_p),
        ("address", ctypes.c_size_t),
    )


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends a C function as its library, its place there, and its type."""

    def __init__(self, file: io.BytesIO, paths: set[str]) -> None:
        super().__init__(file)
        self._paths = paths

    def reducer_override(self, value: object) -> object:
        if isinstance(value, CodeType):  # cloudpickle would drop its file's name from tracebacks.
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)

    def persistent_id(self, value: Any) -> tuple[str, str | int, str] | None:
        if not callable(value) or not is_cffi(value):
            return None
        from hivelite.functions.plain import pointer_to

        ffi, pointer = pointer_to(value)
        address, symbol = int(ffi.cast("uintptr_t", pointer)), _Symbol()
        if not ctypes.CDLL(None).dladdr(ctypes.c_size_t(address), ctypes.byref(symbol)):
            raise TypeError(f"{value!r} is in no shared object")
        library = os.path.abspath(os.fsdecode(symbol.library))
        is_named = symbol.address == address
        if not library.startswith(_SYSTEM_LIBRARIES):
            os.stat(library)
            self._paths.add(library)
        elif is_named:
            library = os.path.basename(library)
        else:
            raise TypeError(f"{library} chose this one's code to suit the driver's processor")
        place = symbol.name.decode() if is_named else address - symbol.base
        return library, place, ffi.typeof(pointer).cname


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, unpacked: Unpacked) -> None:
        super().__init__(file)
        self._unpacked = unpacked

    def persistent_load(self, description: tuple[str, str | int, str]) -> object:
        import _cffi_backend

        path, place, c_type = description
        library = ctypes.CDLL(self._unpacked.locate(path))
        if isinstance(place, str):
            address = ctypes.cast(library[place], ctypes.c_void_p).value
        else:  # A handle points to a link map, which starts with the library's address.
            address = ctypes.c_size_t.from_address(library._handle).value + place
        return _cffi_backend.FFI().cast(c_type, address)
