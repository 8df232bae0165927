"""Hive types from Python annotations.

Classes are recognised by name, and ``typing`` and ``inspect`` are imported only where a function
needs them, because each costs more than the rest of hivelite's start-up.
"""

from __future__ import annotations

import sys
from types import FunctionType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

MISSING: Any = object()
_HAS_VARARGS = 0x04

_HIVE_TYPES = {
    "builtins.bool": "boolean",
    "builtins.int": "bigint",
    "builtins.float": "double",
    "builtins.str": "string",
    "builtins.bytes": "binary",
    "builtins.bytearray": "binary",
    "decimal.Decimal": "decimal",
    "datetime.datetime": "timestamp",
    "datetime.date": "date",
    "datetime.timedelta": "interval_day_time",
}
_ARRAYS = {"list", "set", "frozenset", "tuple", "Sequence", "Iterable", "Collection"}
_MAPS = {"dict", "Mapping"}


def primitive_type(python_class: object) -> str | None:
    """The Hive type for a class or one of its bases. A decimal has no precision yet."""
    for base in getattr(python_class, "__mro__", ()):
        found = _HIVE_TYPES.get(f"{base.__module__}.{base.__qualname__}")
        if found:
            return found
    return None


def _alternatives(annotation: object) -> tuple[object, ...]:
    is_union = type(annotation).__name__ in ("UnionType", "Union", "_UnionGenericAlias")
    return annotation.__args__ if is_union else (annotation,)  # type: ignore[attr-defined]


def takes_none(annotation: object) -> bool:
    return any(
        one in (MISSING, None, type(None), object) or repr(one) == "typing.Any"
        for one in _alternatives(annotation)
    )


def hive_type(annotation: object, unknown: str | None) -> str | None:
    """A type or signature pattern, with ``unknown`` where the annotation leaves a part open."""
    choices = [one for one in _alternatives(annotation) if one is not type(None)]
    if len(choices) != 1:
        return "double" if set(choices) == {int, float} else unknown
    origin = getattr(choices[0], "__origin__", choices[0])
    arguments = [one for one in getattr(choices[0], "__args__", ()) if one is not ...]
    parts = [hive_type(one, unknown) for one in arguments]
    name = getattr(origin, "__name__", "")
    if name in _ARRAYS and len(parts) == 1 and parts[0]:
        return f"array<{parts[0]}>"
    if name in _MAPS and len(parts) == 2 and all(parts):
        return f"map<{parts[0]},{parts[1]}>"
    found = primitive_type(origin)
    return "decimal(38,18)" if found == "decimal" and unknown is None else found or unknown


class Parameter:
    """A positional parameter. ``suffix`` is "?" if it has a default, and "..." for ``*args``."""

    def __init__(self, annotation: object = MISSING, suffix: str = "") -> None:
        self.annotation = annotation
        self.suffix = suffix


def _evaluate(annotation: object, namespace: dict[str, Any]) -> object:
    """An annotation that postponed evaluation left as text. One that fails is as good as none."""
    try:
        while isinstance(annotation, str):
            annotation = eval(annotation, namespace)
    except (NameError, AttributeError, SyntaxError, TypeError):
        return MISSING
    return annotation


def _read_plain_function(function: FunctionType) -> tuple[list[Parameter], object]:
    code = function.__code__
    required = code.co_argcount - len(function.__defaults__ or ())
    named = [
        (name, "" if i < required else "?")
        for i, name in enumerate(code.co_varnames[: code.co_argcount])
    ]
    if code.co_flags & _HAS_VARARGS:
        named.append((code.co_varnames[code.co_argcount + code.co_kwonlyargcount], "..."))
    annotations = function.__annotations__
    return [
        Parameter(annotations.get(name, MISSING), suffix) for name, suffix in named
    ], annotations.get("return", MISSING)


def _read_any_callable(function: Callable[..., object]) -> tuple[list[Parameter], object]:
    import inspect

    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return [Parameter(suffix="...")], MISSING

    def given(annotation: object) -> object:
        return MISSING if annotation is signature.empty else annotation

    parameters = []
    for one in signature.parameters.values():
        if one.kind <= one.VAR_POSITIONAL:
            optional = "" if one.default is one.empty else "?"
            parameters.append(
                Parameter(
                    given(one.annotation), "..." if one.kind == one.VAR_POSITIONAL else optional
                )
            )
    return parameters, given(signature.return_annotation)


def read_signature(function: Callable[..., object]) -> tuple[list[Parameter], object]:
    """A callable's positional parameters, and its return annotation."""
    if isinstance(function, FunctionType) and not hasattr(function, "__wrapped__"):
        parameters, result = _read_plain_function(function)
    else:
        parameters, result = _read_any_callable(function)
    module = sys.modules.get(getattr(function, "__module__", ""))
    namespace = getattr(getattr(function, "__wrapped__", function), "__globals__", None) or getattr(
        module, "__dict__", {}
    )
    for parameter in parameters:
        parameter.annotation = _evaluate(parameter.annotation, namespace)
    return parameters, _evaluate(result, namespace)
