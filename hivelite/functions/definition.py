"""A function's overloads, as csrc/python/definition.c takes them."""

from __future__ import annotations

import os

from hivelite.functions.options import options_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeAlias

    from hivelite.functions.journal import Journal

    # Each overload's adapter and details; the language; the resource; and what must be kept alive.
    Definition: TypeAlias = tuple[tuple[tuple[str, tuple[object, ...]], ...], str, bytes, object]


def is_cffi(target: object) -> bool:
    """A CFFI pointer, or a function of a module that CFFI compiled."""
    return "_cffi_backend" in (
        type(target).__module__,
        type(getattr(target, "__self__", None)).__module__,
    )


def define(
    name: str, target: object, journal: Journal, resource: str = "", **options: Any
) -> Definition:
    """Of a callable, a class or a CFFI function, or of a list of them."""
    from hivelite.functions.overload import Overload

    if not name or "." in name or "\0" in name:
        raise ValueError(f"{name!r} is not a function's name; a temporary one has no database")
    targets = list(target) if isinstance(target, (list, tuple)) else [target]
    if not targets:
        raise TypeError(f"function {name} has an empty list of overloads")
    overloads: list[tuple[str, tuple[object, ...]]] = []
    for one in targets:
        if is_cffi(one):
            from hivelite.functions.plain import describe_plain

            overloads.append(("plain", describe_plain(name, one, **options)))
        else:
            overloads.append(
                ("python", Overload(name, one, journal, **options_of(one, options)).describe())
            )
    return (
        tuple(overloads),
        "C" if all(map(is_cffi, targets)) else "Python",
        os.fsencode(resource),
        targets,
    )


def define_exported(library: str, name: str, resource: str) -> Definition:
    """Of what a shared object exports with HL_UDF."""
    return (("library", (os.fsencode(library), name)),), "C", os.fsencode(resource), None
