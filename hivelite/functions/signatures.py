"""A callable's parameters and result, read without importing ``inspect`` where that can be done."""

from __future__ import annotations

from types import FunctionType, MethodType

from hivelite.functions.annotations import MAX_DEPTH, MISSING, Annotation, namespace_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    # An annotation, and "?" if the parameter has a default or "..." if it is ``*args``.
    Declared = list[tuple[object, str]]

_HAS_VARARGS = 0x04
_IS_GENERATOR = 0x20
_IS_ASYNC = 0x280


def _read_plain_function(function: FunctionType) -> tuple[Declared, object]:
    code = function.__code__
    for name in code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]:
        if name not in (function.__kwdefaults__ or {}):
            raise TypeError(
                f"SQL cannot pass {function.__name__} its keyword-only parameter {name}; "
                "give it a default, or use functools.partial"
            )
    required = code.co_argcount - len(function.__defaults__ or ())
    named = [
        (name, "" if i < required else "?")
        for i, name in enumerate(code.co_varnames[: code.co_argcount])
    ]
    if code.co_flags & _HAS_VARARGS:
        named.append((code.co_varnames[code.co_argcount + code.co_kwonlyargcount], "..."))
    annotations = function.__annotations__
    return [(annotations.get(name, MISSING), suffix) for name, suffix in named], annotations.get(
        "return", MISSING
    )


def _read_any_callable(function: Callable[..., object]) -> tuple[Declared, object]:
    import inspect

    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return [(MISSING, "...")], MISSING

    def given(annotation: object) -> object:
        return MISSING if annotation is signature.empty else annotation

    parameters = []
    for one in signature.parameters.values():
        optional = "" if one.default is one.empty else "?"
        if one.kind <= one.VAR_POSITIONAL:
            parameters.append(
                (given(one.annotation), "..." if one.kind == one.VAR_POSITIONAL else optional)
            )
    return parameters, function if isinstance(function, type) else given(
        signature.return_annotation
    )


def _innermost(function: Any) -> Any:
    """What does the work behind decorators, partials, methods and callable objects."""
    for _ in range(MAX_DEPTH):
        if hasattr(function, "__wrapped__"):
            function = function.__wrapped__
        elif isinstance(function, MethodType):
            function = function.__func__
        elif type(function).__name__ == "partial":
            function = function.func
        elif isinstance(type(function).__call__, FunctionType):
            function = type(function).__call__
        else:
            break
    return function


class Signature:
    """Only positional parameters count, since SQL has no others."""

    def __init__(self, function: Callable[..., object]) -> None:
        plain = function.__func__ if isinstance(function, MethodType) else function
        if isinstance(plain, FunctionType) and not hasattr(plain, "__wrapped__"):
            declared, result = _read_plain_function(plain)
            if plain is not function and declared and declared[0][1] != "...":
                del declared[0]
        else:
            declared, result = _read_any_callable(function)
        inner = _innermost(function)
        flags = inner.__code__.co_flags if isinstance(inner, FunctionType) else 0
        if flags & _IS_ASYNC and inner is plain:
            raise TypeError(f"{inner.__name__} is async; wrap it in a function that runs it")
        namespace = namespace_of(inner)
        self.parameters = [Annotation(annotation, namespace) for annotation, _ in declared]
        self.result = Annotation(result, namespace)
        self._suffixes = [suffix for _, suffix in declared]
        self.is_generator = self.result.name in ("Iterator", "Generator") or bool(
            flags & _IS_GENERATOR
        )

    def patterns(self) -> list[str]:
        return [
            one.pattern() + suffix
            for one, suffix in zip(self.parameters, self._suffixes, strict=True)
        ]

    def parameter(self, position: int) -> Annotation:
        """The parameter that takes an argument."""
        return (
            self.parameters[min(position, len(self.parameters) - 1)]
            if self.parameters
            else Annotation()
        )
