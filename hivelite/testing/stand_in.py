"""Standing in for PyHive while a test runs, in code that may have imported it long before."""

from __future__ import annotations

import functools
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any

from hivelite import connection, exc, hive


def _redirect_class(theirs: Any) -> None:
    """For good, since CPython cannot take a ``__new__`` back. Outside a test it does nothing."""

    def construct(cls: type, *arguments: Any, **options: Any) -> object:
        if connection.redirection is None:
            return object.__new__(cls)
        return hive.Connection(*arguments, **options)

    theirs.__new__ = construct


def _joint_errors(theirs: ModuleType) -> dict[type[exc.Error], type]:
    """For each of our errors, one that is also the nearest of PyHive's."""
    joint = {}
    for ours in vars(exc).values():
        if isinstance(ours, type) and issubclass(ours, exc.Error):
            name = next(base.__name__ for base in ours.__mro__ if hasattr(theirs, base.__name__))
            bases = (ours, getattr(theirs, name))
            joint[ours] = type(ours.__name__, bases, {"__module__": ours.__module__})
    return joint


@functools.cache
def _prepare() -> tuple[dict[type[exc.Error], type], dict[str, ModuleType]]:
    """The errors to raise; or where PyHive is not installed, the modules to offer as it."""
    try:
        _redirect_class(import_module("pyhive.hive").Connection)
    except ImportError:
        package = ModuleType("pyhive")
        vars(package).update(__path__=[], hive=hive, exc=exc)
        return {}, {"pyhive": package, "pyhive.hive": hive, "pyhive.exc": exc}
    return _joint_errors(import_module("pyhive.exc")), {}


@contextmanager
def standing_in(redirection: connection.Redirection) -> Iterator[None]:
    errors, modules = _prepare()
    outer = connection.redirection, exc.substitutes
    hidden = {name: sys.modules[name] for name in modules if name in sys.modules}
    connection.redirection, exc.substitutes = redirection, errors
    sys.modules.update(modules)
    try:
        yield
    finally:
        connection.redirection, exc.substitutes = outer
        for name in modules:
            sys.modules.pop(name, None)
        sys.modules.update(hidden)
