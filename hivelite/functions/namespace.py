"""Importing resources' modules under a private prefix, so that two connections, or two jars, can
each have a module of the same name."""

from __future__ import annotations

import builtins
import itertools
import sys
from importlib import import_module
from importlib.machinery import ExtensionFileLoader, ModuleSpec, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from types import ModuleType
    from typing import Any

_numbers = itertools.count()


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


class _SourceLoader(SourceFileLoader):
    """Writes no bytecode beside the user's files, and sends their imports to the namespace."""

    def __init__(self, name: str, path: str, namespace: Namespace) -> None:
        super().__init__(name, path)
        self._namespace = namespace

    def exec_module(self, module: ModuleType) -> None:
        source = self._namespace.sources[self.path] = _read(self.path)
        vars(module)["__builtins__"] = self._namespace.builtins
        exec(compile(source, self.path, "exec", dont_inherit=True), vars(module))


class Namespace:
    """A finder on ``sys.meta_path``, until it is closed."""

    def __init__(self) -> None:
        self.sources: dict[str, bytes] = {}  # What each file held when it was run.
        self.builtins = vars(builtins) | {"__import__": self._import}
        self._prefix = f"_hivelite_{next(_numbers)}"
        self._files: dict[str, str] = {}
        self._packages = {""}
        sys.meta_path.insert(0, self)

    def admit(self, files: dict[str, str]) -> bool:
        """Takes on more modules, unless one that it has imported would now be another."""
        for name, path in files.items():
            is_imported = f"{self._prefix}.{name}" in sys.modules and name in self._files
            if is_imported and (
                path != self._files[name]
                or (path in self.sources and self.sources[path] != _read(path))
            ):
                return False
        self._files |= files
        self._packages |= {
            name.rsplit(".", up)[0] for name in files for up in range(1, name.count(".") + 1)
        }
        return True

    def load(self, name: str) -> ModuleType:
        return import_module(f"{self._prefix}.{name}")

    def find_spec(self, full_name: str, path: object, target: object = None) -> ModuleSpec | None:
        prefix, _, name = full_name.partition(".")
        file = self._files.get(name)
        if prefix != self._prefix or (file is None and name not in self._packages):
            return None
        if file is None:
            return ModuleSpec(full_name, None, is_package=True)
        loader = (
            _SourceLoader(full_name, file, self)
            if file.endswith(".py")
            else ExtensionFileLoader(full_name, file)
        )
        spec = ModuleSpec(
            full_name,
            loader,
            origin=file,
            is_package=name in self._packages or file.endswith("__init__.py"),
        )
        spec.has_location = True
        return spec

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,  # noqa: A002 - __import__'s names
        locals: Mapping[str, Any] | None = None,  # noqa: A002
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        top = name.partition(".")[0]
        if (
            level
            or top in sys.stdlib_module_names
            or not (top in self._files or top in self._packages)
        ):
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{self._prefix}.{name}", fromlist=fromlist)
        return module if fromlist else self.load(top)

    def close(self) -> None:
        if self in sys.meta_path:
            sys.meta_path.remove(self)
        for name in [name for name in list(sys.modules) if name.partition(".")[0] == self._prefix]:
            del sys.modules[name]
