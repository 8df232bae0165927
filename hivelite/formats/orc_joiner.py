"""Making one ORC file out of several. The numbers are those of orc_proto.proto."""

from __future__ import annotations

import struct
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import pyarrow as pa

from hivelite.formats import varint
from hivelite.formats.orc_layout import (
    MAGIC,
    PROLEPTIC,
    Fixed,
    Layout,
    Message,
    decode,
    encode,
    get,
    unpack,
)

_COUNT, _DOUBLES, _STRINGS, _BOOLEANS, _BINARY, _HAS_NULL = 1, 3, 4, 5, 8, 10
_SUM = 3


def _double(stored: bytes) -> float:
    return float(struct.unpack("<d", stored)[0])


# The kinds of statistics with a range: its two fields, and how their values are ordered.
_RANGES: dict[int, tuple[int, int, Callable[[Any], Any]]] = {
    2: (1, 2, varint.to_signed),
    3: (1, 2, _double),
    4: (1, 2, bytes),
    6: (1, 2, lambda stored: Decimal(stored.decode())),
    7: (1, 2, varint.to_signed),
    9: (3, 4, varint.to_signed),
}


def _total_length(messages: list[Message], number: int) -> list[int]:
    return [varint.from_signed(sum(varint.to_signed(get(each, number)) for each in messages))]


def _merge_kind(kind: int, parts: list[Message]) -> Message | None:
    """Sums of integers and decimals are optional, and are left out."""
    if kind == _BOOLEANS:
        return {1: [varint.encode(sum(sum(unpack(part.get(1, []))) for part in parts))]}
    if kind == _BINARY:
        return {1: _total_length(parts, 1)}
    least, greatest, order = _RANGES[kind]
    if not all(least in part and greatest in part for part in parts):
        return None
    merged: Message = {}
    if kind == _STRINGS:
        merged[_SUM] = _total_length(parts, _SUM)
    elif kind == _DOUBLES:  # Only their sum shows that there is a NaN.
        total = sum(_double(get(part, _SUM, bytes(8))) for part in parts)
        merged[_SUM] = [Fixed(struct.pack("<d", total))]
    return merged | {
        least: [min((get(part, least) for part in parts), key=order)],
        greatest: [max((get(part, greatest) for part in parts), key=order)],
    }


def _merge_statistics(encoded: tuple[bytes, ...]) -> bytes:
    """A column's, over all the parts."""
    parts = [decode(each) for each in encoded]
    filled = [part for part in parts if get(part, _COUNT)]
    if len(parts) == 1 or not filled:
        return encoded[0]
    merged: Message = {
        _COUNT: [sum(get(part, _COUNT) for part in filled)],
        _HAS_NULL: [max(get(part, _HAS_NULL) for part in parts)],
    }
    for kind in sorted(filled[0].keys() & {*_RANGES, _BOOLEANS, _BINARY}):
        if found := _merge_kind(kind, [decode(get(part, kind, b"")) for part in filled]):
            merged[kind] = [encode(found)]
    return encode(merged)


class Joiner:
    def __init__(self, file: pa.NativeFile) -> None:
        self._file = file
        self._stripes: list[bytes] = []
        self._stripe_statistics: list[bytes] = []
        self._statistics: list[list[bytes]] = []
        self._row_count = 0
        file.write(MAGIC)

    def append(self, part: pa.Buffer) -> None:
        layout = self._last = Layout(pa.BufferReader(part))
        for stripe in map(decode, layout.footer.get(3, [])):
            self._stripes.append(encode(stripe | {1: [self._file.tell()]}))
            size = get(stripe, 2) + get(stripe, 3) + get(stripe, 4)
            self._file.write(part.slice(get(stripe, 1), size))
        self._stripe_statistics += layout.stripe_statistics
        self._statistics.append(layout.footer.get(7, []))
        self._row_count += get(layout.footer, 6)

    def finish(self) -> None:
        footer: Message = {
            **self._last.footer,
            **PROLEPTIC,
            2: [self._file.tell()],
            3: self._stripes,
            6: [self._row_count],
            7: [_merge_statistics(column) for column in zip(*self._statistics, strict=True)],
        }
        self._file.write(self._last.tail(footer, self._stripe_statistics))
