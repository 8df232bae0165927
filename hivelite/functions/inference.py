"""The result type of a function that declares none, learnt from its first results.

The statement is first bound as if the function gave only NULLs. When it gives something else, the
statement is bound again with that type. Every Python call up to then has been recorded, and is
answered from the record the second time, so that no function sees a row twice.
"""

from __future__ import annotations

from hivelite.functions.annotations import primitive_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

_NUMBERS = ("bigint", "decimal", "double")


def _primitive_type_of(value: object) -> str | None:
    """NumPy's scalars count too, though most are not subclasses of Python's."""
    found = primitive_type(type(value))
    if found == "timestamp" and value.tzinfo is not None:  # type: ignore[attr-defined]
        return "timestamp with local time zone"
    if found is None and type(value).__module__ == "numpy" and getattr(value, "ndim", 1) == 0:
        return primitive_type(type(value.item()))  # type: ignore[attr-defined]
    return found


def type_of_values(values: Iterable[Any]) -> str:
    """The Hive type that holds all of the values; "void" if they are all None."""
    present = [value for value in values if value is not None]
    if not present:
        return "void"
    if all(isinstance(value, dict) for value in present):
        keys = _element_type(key for value in present for key in value)
        return f"map<{keys},{_element_type(item for value in present for item in value.values())}>"
    if all(isinstance(value, (list, tuple, set, frozenset)) for value in present):
        return f"array<{_element_type(item for value in present for item in value)}>"
    kinds = {_primitive_type_of(value): value for value in present}
    if len(kinds) > 1 and set(kinds) <= set(_NUMBERS):
        kinds = {max(kinds, key=_NUMBERS.index): None}
    kind = next(iter(kinds))
    if kind is None or len(kinds) > 1:
        shown = " and ".join(f"{value!r:.100}" for value in kinds.values())
        raise TypeError(f"no Hive type holds {shown}; annotate the result or pass returns=")
    return "decimal(38,18)" if kind == "decimal" else kind


def _element_type(values: Iterable[Any]) -> str:
    found = type_of_values(values)
    return "string" if found == "void" else found


class Inference:
    """What one connection has learnt and recorded during its current statement."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.types: dict[object, str] = {}
        self.is_learning = False
        self._records: dict[tuple[object, str], list[object]] = {}
        self._used: dict[tuple[object, str], int] = {}

    def learn(self, key: object, results: list[object]) -> bool:
        """Whether the results settle a type, so that the statement must be bound again."""
        found = type_of_values(results)
        results.clear()
        if found != "void":
            self.types[key] = found
            self.is_learning = False
            self._used.clear()
        return found != "void"

    def wrap(self, owner: object, function: Callable[..., object]) -> Callable[..., object]:
        """The function, behind the record if one is being kept or has answers left."""
        if not self.is_learning and not self._records:
            return function

        def recorded(*arguments: object) -> object:
            if not self.is_learning and not self._records:
                return function(*arguments)
            key = (owner, repr(arguments))
            results = self._records.get(key, [])
            if not self.is_learning:
                if len(results) == 1:
                    del self._records[key]
                return results.pop(0) if results else function(*arguments)
            position = self._used[key] = self._used.get(key, -1) + 1
            if position == len(results):
                self._records.setdefault(key, results).append(function(*arguments))
            return results[position]

        return recorded
