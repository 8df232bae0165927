"""Hive types from Python annotations.

Classes are recognised by name, and ``typing`` and ``inspect`` are imported only where a function
needs them, because each costs more than the rest of hivelite's start-up.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

MISSING: Any = object()
MAX_DEPTH = 32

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
_WRAPPERS = {"_AnnotatedAlias", "ForwardRef", "NewType", "TypeAliasType"}


def primitive_type(python_class: object) -> str | None:
    """The Hive type for a class or one of its bases. A decimal has no precision yet."""
    for base in getattr(python_class, "__mro__", ()):
        found = _HIVE_TYPES.get(f"{base.__module__}.{base.__qualname__}")
        if found:
            return found
    return None


def evaluate(annotation: Any, namespace: dict[str, Any]) -> Any:
    """What an annotation means, without its wrappers. Text that fails is as good as none."""
    try:
        for _ in range(MAX_DEPTH):
            if isinstance(annotation, str):
                annotation = eval(annotation, namespace)
            elif type(annotation).__name__ in _WRAPPERS:
                inside = ("__forward_arg__", "__supertype__", "__value__", "__origin__")
                annotation = next(getattr(annotation, a) for a in inside if hasattr(annotation, a))
            elif getattr(annotation, "_name", None) in ("Required", "NotRequired") or repr(
                getattr(annotation, "__origin__", None)
            ).endswith("Required"):
                annotation = annotation.__args__[0]
            else:
                return annotation
    except (NameError, AttributeError, SyntaxError, TypeError):
        pass
    return MISSING


def namespace_of(owner: object) -> dict[str, Any]:
    module = sys.modules.get(getattr(owner, "__module__", ""))
    return getattr(owner, "__globals__", None) or getattr(module, "__dict__", {})


class Annotation:
    """An annotation taken apart: one class, its arguments, and whether it allows None."""

    def __init__(self, annotation: object = MISSING, namespace: dict[str, Any] | None = None):
        self._namespace = namespace or {}
        meaning = evaluate(annotation, self._namespace)
        is_union = type(meaning).__name__ in ("UnionType", "Union", "_UnionGenericAlias")
        choices = (
            [evaluate(one, self._namespace) for one in meaning.__args__] if is_union else [meaning]
        )
        present = [one for one in choices if one not in (None, type(None))]
        self.is_none = not present
        self.takes_none = len(present) < len(choices) or any(
            one in (MISSING, object) or repr(one) == "typing.Any" or type(one).__name__ == "TypeVar"
            for one in present
        )
        if len(present) != 1:
            present = [float if present in ([int, float], [float, int]) else MISSING]
        self.origin: Any = getattr(present[0], "__origin__", present[0])
        self.name: str = getattr(self.origin, "__name__", "")
        self._arguments = getattr(present[0], "__args__", ())
        if self.name == "Literal":
            classes = {type(one) for one in self._arguments if one is not None}
            self.takes_none |= None in self._arguments
            self.origin, self._arguments = classes.pop() if len(classes) == 1 else MISSING, ()

    def parts(self) -> list[Annotation]:
        return [Annotation(one, self._namespace) for one in self._arguments if one is not ...]

    def fields(self) -> dict[str, Annotation] | None:
        """Those of a dataclass, a TypedDict, a NamedTuple or a tuple of fixed length."""
        origin = self.origin
        if origin is tuple and self._arguments and ... not in self._arguments:
            return {f"col{i}": part for i, part in enumerate(self.parts(), 1)}
        if not isinstance(origin, type):
            return None
        if hasattr(origin, "__dataclass_fields__"):
            import dataclasses

            declared: dict[str, Any] = {one.name: one.type for one in dataclasses.fields(origin)}
        elif issubclass(origin, tuple) and hasattr(origin, "_fields"):
            annotations = getattr(origin, "__annotations__", {})
            declared = {name: annotations.get(name, MISSING) for name in origin._fields}
        elif issubclass(origin, dict) and hasattr(origin, "__total__"):
            declared = origin.__annotations__
        else:
            return None
        return {name: Annotation(one, namespace_of(origin)) for name, one in declared.items()}

    @property
    def is_array(self) -> bool:
        return self.name in _ARRAYS

    @property
    def is_map(self) -> bool:
        return self.name in _MAPS

    @property
    def is_value(self) -> bool:
        """Whether it is a class that some Hive type holds."""
        return self.is_array or self.is_map or self.pattern() != "any"

    def pattern(self) -> str:
        """What a parameter takes. A record takes any struct, whose fields it finds by name."""
        parts = [part.pattern() for part in self.parts()]
        if self.fields() is not None:
            return "struct"
        if self.is_array and (parts or self.origin is not tuple):  # A bare tuple may be a struct.
            return f"array<{parts[0] if parts else 'any'}>"
        if self.is_map and len(parts) == 2 and parts != ["string", "any"]:  # Or it may be a struct.
            return f"map<{parts[0]},{parts[1]}>"
        return primitive_type(self.origin) or "any"

    def result_type(self, depth: int = 0) -> str | None:
        """None if it leaves any part open."""
        if depth > MAX_DEPTH:
            raise TypeError(f"no Hive type holds {self.name}, which contains itself")
        if self.is_none:
            return "void"
        fields = self.fields()
        parts = [
            part.result_type(depth + 1) for part in (fields.values() if fields else self.parts())
        ]
        if None in parts:
            return None
        if fields:
            return struct_type(zip(fields, map(str, parts), strict=True))
        if self.is_array and len(parts) == 1:
            return f"array<{parts[0]}>"
        if self.is_map and len(parts) == 2:
            return f"map<{parts[0]},{parts[1]}>"
        found = primitive_type(self.origin)
        return "decimal(38,18)" if found == "decimal" else found


def struct_type(fields: Iterable[tuple[str, str]]) -> str:
    quoted = (
        f"`{name.replace('`', '``')}`:{kind}"
        if not name.isascii() or not name.isidentifier() or name[0] == "_"
        else f"{name}:{kind}"
        for name, kind in fields
    )
    return f"struct<{','.join(quoted)}>"


def _split_columns(text: str) -> list[str]:
    columns, depth = [""], 0
    for character in text:
        depth += (character in "<(") - (character in ">)")
        if character == "," and depth == 0:
            columns.append("")
        else:
            columns[-1] += character
    return columns


def _name_column(column: object) -> tuple[str | None, object]:
    """Of ``int``, ``"int"`` or ``"total int"``."""
    name, _, rest = column.strip().partition(" ") if isinstance(column, str) else ("", "", "")
    rest = rest.strip()
    is_named = name.strip("`").isidentifier() and rest[:1].isalpha()
    if is_named and rest.lower().partition(" ")[0] not in ("with", "precision"):
        return name.strip("`"), rest
    return None, column


def declared_type(given: Any) -> str | None:
    """The type that ``returns`` means: a Hive type's name, an annotation, or a struct's fields."""
    if isinstance(given, str) and ("," in given or " " in given):
        columns = _split_columns(given)
        given = columns if len(columns) > 1 or _name_column(given)[0] else given
    if given is None or isinstance(given, str):
        return given
    if isinstance(given, (list, tuple)):
        named = map(_name_column, given)
        given = {name or f"col{i}": kind for i, (name, kind) in enumerate(named, 1)}
    if isinstance(given, dict):
        return struct_type((name, str(declared_type(one))) for name, one in given.items())
    found = Annotation(given).result_type()
    if found is None:
        raise TypeError(f"{given!r} is not a Hive type")
    return found


def fields_of(instance: Any) -> dict[str, object]:
    """A dataclass's values, by name. Unlike ``dataclasses.asdict``, it copies none."""
    own: dict[str, object] = getattr(instance, "__dict__", {})
    if list(own) == list(instance.__dataclass_fields__):  # As is usual, and far quicker.
        return own
    import dataclasses

    return {one.name: getattr(instance, one.name) for one in dataclasses.fields(instance)}
