"""Values as Hive's JsonSerDe writes and reads them, and as a Python function sees them.

This module is copied into exported scripts. It follows udf_bridge/python's rules.
"""

from __future__ import annotations

import base64
import datetime
import math
import numbers
import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from hivelite.functions.annotations import fields_of
from hivelite.functions.inference import is_collection
from hivelite.sql_text import quote_name, unquote_name

_TOKEN = re.compile(r"`(?:[^`]|``)*`|\w+|\S")
_SYNONYMS = {"integer": "int", "numeric": "decimal", "dec": "decimal", "real": "float"}
_INTEGER_BITS = {"tinyint": 8, "smallint": 16, "int": 32, "bigint": 64}
_TEXTS = ("string", "varchar", "char")


class HiveType(NamedTuple):
    kind: str
    sizes: tuple[int, ...] = ()  # A decimal's precision and scale, or a text's length.
    children: tuple[HiveType, ...] = ()
    names: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.children:
            labels = [f"{quote_name(name)}:" for name in self.names] or [""] * len(self.children)
            return f"{self.kind}<{','.join(map('{}{}'.format, labels, self.children))}>"
        return self.kind + (f"({','.join(map(str, self.sizes))})" if self.sizes else "")


def _take_name(tokens: list[str]) -> str:
    return unquote_name(tokens.pop())


def _take_list(tokens: list[str], closer: str, take: Callable[[list[str]], Any]) -> list[Any]:
    items = [take(tokens)]
    while (separator := tokens.pop()) == ",":
        items.append(take(tokens))
    if separator != closer:
        raise ValueError(f"it has {separator!r} where {closer!r} belongs")
    return items


def _take_field(tokens: list[str]) -> tuple[str, HiveType]:
    name = _take_name(tokens)
    if tokens[-1] == ":":
        tokens.pop()
    return name, _take_type(tokens)


def _take_type(tokens: list[str]) -> HiveType:
    kind = _take_name(tokens)
    kind = _SYNONYMS.get(kind, kind)
    opener = tokens.pop() if tokens[-1] in "<(" else ""
    if kind == "struct" and opener == "<":
        names, children = zip(*_take_list(tokens, ">", _take_field), strict=True)
        return HiveType(kind, (), children, names)
    if kind in ("array", "map") and opener == "<":
        return HiveType(kind, (), tuple(_take_list(tokens, ">", _take_type)))
    if kind not in _READERS or opener == "<":
        raise ValueError(f"the type {kind} cannot travel through a script")
    return HiveType(kind, tuple(map(int, _take_list(tokens, ")", _take_name))) if opener else ())


def parse_type(text: str) -> HiveType:
    """A struct's fields may be written as columns are, without colons."""
    tokens = [";", *reversed(_TOKEN.findall(text))]
    try:
        [parsed] = _take_list(tokens, ";", _take_type)
    except (ValueError, IndexError) as error:
        cause = error if isinstance(error, ValueError) else "it ends too soon"
        raise ValueError(f"cannot use {text!r}: {cause}") from None
    hive_type: HiveType = parsed
    return hive_type


# ---- From Hive, whose numbers have been read as decimals ----


def _read_timestamp(text: str) -> datetime.datetime:
    whole, _, fraction = text.partition(".")
    microseconds = int(fraction[:6].ljust(6, "0"))
    return datetime.datetime.fromisoformat(whole).replace(microsecond=microseconds)


_READERS: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(_INTEGER_BITS, int),
    **dict.fromkeys(_TEXTS, str),
    "boolean": lambda value: value in (True, "true"),
    "float": float,
    "double": float,
    "decimal": Decimal,
    "binary": base64.b64decode,
    "date": datetime.date.fromisoformat,
    "timestamp": _read_timestamp,
}


def from_json(value: Any, hive_type: HiveType) -> Any:
    kind, sizes, children, names = hive_type
    if value is None:
        return None
    if kind == "array":
        return [from_json(item, children[0]) for item in value]
    if kind == "map":
        return {from_json(k, children[0]): from_json(v, children[1]) for k, v in value.items()}
    if kind == "struct":
        return dict(zip(names, map(from_json, value.values(), children), strict=True))
    if kind == "decimal":
        return Decimal(f"{Decimal(value):.{sizes[1] if len(sizes) > 1 else 0}f}")
    return _READERS[kind](value)


# ---- To Hive. Each function gives None for a value that does not fit ----


def _write_number(value: Any, hive_type: HiveType) -> object:
    kind, sizes = hive_type.kind, hive_type.sizes
    if kind in _INTEGER_BITS:
        limit = 1 << (_INTEGER_BITS[kind] - 1)
        fits = hasattr(value, "__index__") and -limit <= operator.index(value) < limit
        return operator.index(value) if fits else None
    if not isinstance(value, (numbers.Real, Decimal)):
        return None
    if kind == "decimal":  # As text, since Hive reads a JSON number through a double.
        precision, scale = (*sizes, 0)[:2] if sizes else (10, 0)
        exact = Decimal(str(value))
        fits = exact.is_finite() and exact.copy_abs() < 10 ** (precision - scale)
        return f"{exact:f}" if fits else None
    return float(value) if math.isfinite(value) else str(Decimal(float(value)))


def _write_primitive(value: Any, hive_type: HiveType) -> object:
    kind = hive_type.kind
    if kind in _TEXTS:
        fits = isinstance(value, str) and all(len(value) <= size for size in hive_type.sizes)
        return value if fits else None
    if kind == "boolean":
        return bool(value) if type(value).__name__ in ("bool", "bool_") else None
    if kind == "binary":
        fits = isinstance(value, (bytes, bytearray, memoryview))
        return base64.b64encode(value).decode() if fits else None
    if kind == "date":
        fits = isinstance(value, datetime.date) and not isinstance(value, datetime.datetime)
        return value.isoformat() if fits else None
    if kind == "timestamp":
        fits = isinstance(value, datetime.datetime) and value.tzinfo is None
        return value.isoformat(" ") if fits else None
    return _write_number(value, hive_type)


def _write_struct(value: Any, hive_type: HiveType) -> object:
    names = hive_type.names
    if hasattr(type(value), "__dataclass_fields__"):
        value = fields_of(value)
    if isinstance(value, dict):
        given = {str(name).lower(): field for name, field in value.items()}
        value = [given.get(name) for name in names] if given.keys() <= set(names) else None
    if not isinstance(value, (tuple, list)) or len(value) != len(names):
        return None
    return dict(zip(names, map(to_json, value, hive_type.children), strict=True))


def to_json(value: Any, hive_type: HiveType) -> Any:
    kind, _, children, _ = hive_type
    written: object = None
    if value is None:
        return None
    if kind == "struct":
        written = _write_struct(value, hive_type)
    elif kind == "array" and is_collection(value):
        written = [to_json(item, children[0]) for item in value]
    elif kind == "map" and isinstance(value, dict):
        written = {to_json(k, children[0]): to_json(v, children[1]) for k, v in value.items()}
    elif not children:
        written = _write_primitive(value, hive_type)
    if written is None:
        raise ValueError(f"{value!r:.200} does not fit the type {hive_type}")
    return written
