"""From the lists and dicts that the engine makes, to the classes that a parameter asks for."""

from __future__ import annotations

from hivelite.functions.annotations import MAX_DEPTH, primitive_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from hivelite.functions.annotations import Annotation

    Converter = Callable[[Any], Any]


def _apply(converter: Converter | None, value: object) -> object:
    return value if converter is None or value is None else converter(value)


def _record_converter(record: Any, converters: dict[str, Converter | None]) -> Converter:
    names = {name.lower(): name for name in converters}
    optional = getattr(record, "__optional_keys__", ())

    is_direct = record is not tuple and not any(converters.values())

    def convert(struct: dict[str, object]) -> object:
        if is_direct and struct.keys() == converters.keys():
            return record(**struct)
        fields = {names[key]: value for key, value in struct.items() if key in names}
        if len(fields) < len(names) == len(struct) and (record is tuple or "col1" in struct):
            fields = dict(zip(converters, struct.values(), strict=True))
        missing = [name for name in converters if name not in fields and name not in optional]
        if missing and (record is tuple or issubclass(record, dict)):
            raise TypeError(f"the struct has no field {missing[0]}, which {record.__name__} needs")
        values = {
            name: _apply(converters[name], fields[name]) for name in converters if name in fields
        }
        return tuple(values.values()) if record is tuple else record(**values)

    return convert


def converter_for(annotation: Annotation, depth: int = 0) -> Converter | None:
    """None if the engine's value will do as it is."""
    if depth > MAX_DEPTH:
        raise TypeError(f"no Hive type holds {annotation.name}, which contains itself")
    fields = annotation.fields()
    if fields is not None:
        return _record_converter(
            annotation.origin, {name: converter_for(one, depth + 1) for name, one in fields.items()}
        )
    origin: Converter = annotation.origin
    if origin is bytearray or (hasattr(origin, "__members__") and primitive_type(origin)):
        return origin  # An enum of strings or of integers.
    parts = annotation.parts()
    inner = converter_for(parts[-1], depth + 1) if parts else None
    container = annotation.origin if annotation.origin in (tuple, set, frozenset) else list
    if annotation.is_array and (inner or container is not list):
        return lambda items: container(_apply(inner, item) for item in items)
    if annotation.is_map and inner:
        return lambda entries: {key: _apply(inner, value) for key, value in entries.items()}
    return None


def converting(
    function: Callable[..., Any], converters: Sequence[Converter | None]
) -> Callable[..., Any]:
    """The function, behind a converter for each argument."""
    if not any(converters):
        return function
    return lambda *arguments: function(*map(_apply, converters, arguments))
