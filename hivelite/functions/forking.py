"""Whether a deterministic function can run in a forked worker."""

from __future__ import annotations

import contextlib
import io
import pickle
import sys
from types import CodeType, FunctionType, ModuleType
from typing import Any


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(one) for one in code.co_consts if isinstance(one, CodeType))
    return set(code.co_names).union(*inner)


class _Discard(io.RawIOBase):
    def write(self, data: Any) -> int:
        return len(data)


class _Inspector(pickle.Pickler):
    """Pickles what a function can reach, to no file. Code needs no pickling: a fork has it."""

    def __init__(self, module: str) -> None:
        super().__init__(_Discard(), pickle.HIGHEST_PROTOCOL)
        self._module = module

    def persistent_id(self, value: object) -> str | None:
        is_foreign = isinstance(value, FunctionType) and value.__module__ != self._module
        is_code = is_foreign or isinstance(value, (ModuleType, type))
        return "code" if is_code or type(value).__name__ == "_lru_cache_wrapper" else None

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, FunctionType):
            named = _names_in(value.__code__) & value.__globals__.keys()
            reached = [value.__globals__[name] for name in named]
            reached += [cell.cell_contents for cell in value.__closure__ or ()]
            return object, (), [reached, value.__defaults__, value.__kwdefaults__]
        if hasattr(type(value), "__func__"):
            return object, (), [value.__self__, value.__func__]
        return NotImplemented


def prepare_fork(function: Any) -> bool:
    """A function that reaches a lock, a file or a connection must stay with it."""
    try:
        _Inspector(getattr(function, "func", function).__module__).dump(function)
    except Exception:
        return False
    for stream in (sys.stdout, sys.stderr):  # Or a worker could write what is buffered again.
        with contextlib.suppress(AttributeError, OSError, ValueError):
            stream.flush()
    return True
