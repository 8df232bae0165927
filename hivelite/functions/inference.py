"""The Hive type that holds some Python values."""

from __future__ import annotations

from hivelite.functions.annotations import MAX_DEPTH, fields_of, primitive_type, struct_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

_NUMBERS = ("bigint", "decimal", "double")


class ResultTypeError(TypeError):
    """Values that no one type holds."""


def _primitive_type_of(value: object) -> str | None:
    """NumPy's scalars count too, though most are not subclasses of Python's."""
    found = primitive_type(type(value))
    if found == "timestamp" and value.tzinfo is not None:  # type: ignore[attr-defined]
        return "timestamp with local time zone"
    if found is None and type(value).__module__ == "numpy" and getattr(value, "ndim", 1) == 0:
        return primitive_type(type(value.item()))  # type: ignore[attr-defined]
    return found


def _common_primitive_type(values: list[Any]) -> str:
    kinds = {_primitive_type_of(value): value for value in values}
    if len(kinds) > 1 and set(kinds) <= set(_NUMBERS):
        kinds = {max(kinds, key=_NUMBERS.index): None}
    kind = next(iter(kinds))
    if kind is None or len(kinds) > 1:
        shown = " and ".join(f"{value!r:.100}" for value in kinds.values())
        raise ResultTypeError(f"no Hive type holds {shown}; annotate the result or pass returns=")
    return "decimal(38,18)" if kind == "decimal" else kind


def _is_named_record(value: object) -> bool:
    return hasattr(type(value), "__dataclass_fields__") or (
        isinstance(value, tuple) and hasattr(value, "_fields")
    )


def _fields(record: Any) -> dict[str, Any]:
    if isinstance(record, dict):
        return record
    if not isinstance(record, (tuple, list)):
        return fields_of(record)
    names = getattr(record, "_fields", None) or (f"col{i + 1}" for i in range(len(record)))
    return dict(zip(names, record, strict=True))


def _struct_type_of(records: list[Any], depth: int) -> str:
    rows = [_fields(record) for record in records]
    names = dict.fromkeys(name for row in rows for name in row)
    return struct_type(
        (str(name), _part_type((row.get(name) for row in rows), depth)) for name in names
    )


def _part_type(values: Iterable[Any], depth: int) -> str:
    found = type_of_values(values, depth + 1)
    return "string" if found == "void" else found


def is_collection(value: object) -> bool:
    """Whether it can stand for an array, as a list, a range or NumPy's array can."""
    is_other = isinstance(value, (str, bytes, bytearray, memoryview)) or hasattr(value, "keys")
    return hasattr(value, "__len__") and hasattr(value, "__iter__") and not is_other


def _all_are(values: list[Any], *classes: type) -> bool:
    return all(isinstance(value, classes) for value in values)


def type_of_values(values: Iterable[Any], depth: int = 0) -> str:
    """It is "void" if they are all None. Dicts and tuples of mixed values are structs."""
    present = [value for value in values if value is not None]
    if not present:
        return "void"
    if depth > MAX_DEPTH:
        raise TypeError(f"the result is nested more than {MAX_DEPTH} deep")
    if all(map(_is_named_record, present)):
        return _struct_type_of(present, depth)
    try:
        if _all_are(present, dict):
            keys = _part_type((key for one in present for key in one), depth)
            items = _part_type((item for one in present for item in one.values()), depth)
            return f"map<{keys},{items}>"
        if all(map(is_collection, present)):
            return f"array<{_part_type((item for one in present for item in one), depth)}>"
    except ResultTypeError:
        if not (_all_are(present, tuple) or (_all_are(present, dict) and keys_are_names(present))):
            raise
        return _struct_type_of(present, depth)
    return _common_primitive_type(present)


def keys_are_names(dicts: list[dict[Any, Any]]) -> bool:
    return all(isinstance(key, str) for one in dicts for key in one)


def type_of_rows(rows: Sequence[Any], alias_count: int) -> str:
    """For a table function, whose tuples and dicts hold a value for each column."""
    present = [row for row in rows if row is not None]
    if not present:
        return (
            struct_type((f"col{i + 1}", "string") for i in range(alias_count))
            if alias_count > 1
            else "string"
        )
    is_dicts = (
        _all_are(present, dict)
        and keys_are_names(present)
        and (alias_count != 1 or len(present[0]) == 1)
    )
    if is_dicts or _all_are(present, tuple) or (alias_count > 1 and _all_are(present, tuple, list)):
        return _struct_type_of(present, 0)
    return type_of_values(present)
