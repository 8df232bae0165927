"""Enough of Thrift's compact protocol to edit a Parquet footer and leave the rest as it was."""

from __future__ import annotations

from io import BytesIO
from typing import Any

from hivelite.formats import varint

TRUE, FALSE, BYTE, I16, I32, I64, DOUBLE, BINARY, LIST, SET, MAP, STRUCT = range(1, 13)

# Each field's number gives its wire type and value. A list is its items' type and the items.
Struct = dict[int, tuple[int, Any]]


def read_struct(source: BytesIO, last_field: int | None = None) -> Struct:
    """Stops after `last_field`, if that is given."""
    fields: Struct = {}
    number = 0
    while number != last_field and (header := source.read(1)[0]):
        kind = header & 0x0F
        number = number + (header >> 4) if header >> 4 else varint.to_signed(varint.read(source))
        fields[number] = kind, None if kind in (TRUE, FALSE) else _read(source, kind)
    return fields


def _read(source: BytesIO, kind: int) -> Any:
    if kind in (I16, I32, I64):
        return varint.to_signed(varint.read(source))
    if kind == STRUCT:
        return read_struct(source)
    if kind == LIST:
        header = source.read(1)[0]
        count = header >> 4 if header >> 4 < 15 else varint.read(source)
        return header & 0x0F, [_read(source, header & 0x0F) for _ in range(count)]
    return source.read(varint.read(source) if kind == BINARY else 8 if kind == DOUBLE else 1)


def encode_fields(fields: Struct) -> bytes:
    """Without the zero that ends a struct."""
    encoded = bytearray()
    previous = 0
    for number, (kind, value) in sorted(fields.items()):
        if number - previous <= 15:
            encoded.append((number - previous) << 4 | kind)
        else:
            encoded += bytes([kind]) + _encode(I16, number)
        encoded += b"" if kind in (TRUE, FALSE) else _encode(kind, value)
        previous = number
    return bytes(encoded)


def _encode(kind: int, value: Any) -> bytes:
    if kind in (I16, I32, I64):
        return varint.encode(varint.from_signed(value))
    if kind == STRUCT:
        return encode_fields(value) + b"\0"
    if kind == LIST:
        item_kind, items = value
        header = bytes([min(len(items), 15) << 4 | item_kind])
        count = varint.encode(len(items)) if len(items) >= 15 else b""
        return header + count + b"".join(_encode(item_kind, item) for item in items)
    return (varint.encode(len(value)) if kind == BINARY else b"") + bytes(value)
