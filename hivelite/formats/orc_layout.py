"""The parts of an ORC file that pyarrow does not show: statistics, calendar and streams."""

from __future__ import annotations

import struct
import zlib
from decimal import Decimal
from functools import cached_property
from io import BytesIO
from typing import Any

import pyarrow as pa

from hivelite.formats import varint
from hivelite.formats.codecs import decompress_block
from hivelite.formats.request import ONLY_NULLS, Statistics, date_statistics, timestamp_statistics

# A Protocol Buffers message: each field's number gives its values, which are integers or bytes.
# The numbers in this file are those of orc_proto.proto.
Message = dict[int, list[Any]]

MAGIC = b"ORC"
KIND, TIMESTAMP, LONG = 1, 9, 4
_INTEGERS, _FLOAT, _DOUBLE, _STRINGS, _DECIMAL, _DATE = (1, 2, 3, 4), 5, 6, (7, 16), 14, 15
_ZLIB, _SNAPPY, _LZ4, _ZSTD = 1, 2, 4, 5
_FIXED_SIZES = {1: 8, 5: 4}  # By wire type.
_PROLEPTIC_GREGORIAN = 2
PROLEPTIC: Message = {11: [_PROLEPTIC_GREGORIAN]}  # In a footer.


class Fixed(bytes):
    """A value of four or eight bytes, which is stored without its length."""


def decode(encoded: bytes) -> Message:
    message: Message = {}
    position = 0
    while position < len(encoded):
        key, position = varint.read_at(encoded, position)
        number, wire_type = divmod(key, 8)
        value: Any
        if wire_type == 0:
            value, position = varint.read_at(encoded, position)
        elif wire_type in _FIXED_SIZES:
            value = Fixed(encoded[position : position + _FIXED_SIZES[wire_type]])
            position += _FIXED_SIZES[wire_type]
        else:
            size, position = varint.read_at(encoded, position)
            value = encoded[position : position + size]
            position += size
        message.setdefault(number, []).append(value)
    return message


def _encode_field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return varint.encode(number * 8) + varint.encode(value)
    if isinstance(value, Fixed):
        return varint.encode(number * 8 + (1 if len(value) == 8 else 5)) + value
    return varint.encode(number * 8 + 2) + varint.encode(len(value)) + value


def encode(message: Message) -> bytes:
    return b"".join(
        _encode_field(number, value) for number, values in message.items() for value in values
    )


def get(message: Message, number: int, default: Any = 0) -> Any:
    return message.get(number, [default])[-1]


def unpack(values: list[Any]) -> list[int]:
    """A repeated field of integers, which a writer may pack into bytes."""
    packed = b"".join(varint.encode(each) if isinstance(each, int) else each for each in values)
    source = BytesIO(packed)
    numbers = []
    while source.tell() < len(packed):
        numbers.append(varint.read(source))
    return numbers


class Layout:
    def __init__(self, file: pa.NativeFile) -> None:
        self._file = file
        self.size: int = self._file.size()
        length = self.read(self.size - 1, 1)[0]
        self._footer_end = self.size - 1 - length
        self._postscript = decode(self.read(self._footer_end, length))
        self._footer_start = self._footer_end - get(self._postscript, 1)
        self.footer = self.read_message(self._footer_start, self._footer_end - self._footer_start)

    @cached_property
    def types(self) -> list[Message]:
        return [decode(encoded) for encoded in self.footer[4]]

    def read(self, offset: int, length: int) -> bytes:
        return bytes(self._file.read_at(length, offset))

    def read_message(self, offset: int, length: int) -> Message:
        stored = self.read(offset, length)
        if not get(self._postscript, 2):
            return decode(stored)
        chunks = []
        position = 0
        while position < len(stored):
            size, is_original = divmod(int.from_bytes(stored[position : position + 3], "little"), 2)
            position += 3 + size
            chunk = stored[position - size : position]
            chunks.append(chunk if is_original else self._decompress(chunk))
        return decode(b"".join(chunks))

    def _decompress(self, chunk: bytes) -> bytes:
        codec = get(self._postscript, 2)
        if codec == _ZLIB:
            return zlib.decompress(chunk, -zlib.MAX_WBITS)
        if codec == _ZSTD:
            return bytes(pa.CompressedInputStream(pa.BufferReader(chunk), "zstd").read())
        if codec in (_SNAPPY, _LZ4):
            return decompress_block(chunk, "snappy" if codec == _SNAPPY else "lz4_raw")
        raise NotImplementedError("it is compressed with LZO or Brotli")

    def frame(self, contents: bytes) -> bytes:
        """As a stream that this file could hold, in chunks that are not compressed."""
        if not get(self._postscript, 2):
            return contents
        step = get(self._postscript, 3)
        chunks = (contents[start : start + step] for start in range(0, len(contents), step))
        return b"".join((len(chunk) * 2 + 1).to_bytes(3, "little") + chunk for chunk in chunks)

    def tail(self, footer: Message, stripe_statistics: list[bytes]) -> bytes:
        """What follows the stripes in a file like this one."""
        statistics, framed = self.frame(encode({1: stripe_statistics})), self.frame(encode(footer))
        postscript = encode(self._postscript | {1: [len(framed)], 5: [len(statistics)]})
        return statistics + framed + postscript + bytes([len(postscript)])

    def stripe(self, number: int) -> Message:
        return decode(self.footer[3][number])

    def stripe_footer(self, number: int) -> Message:
        stripe = self.stripe(number)
        return self.read_message(get(stripe, 1) + get(stripe, 2) + get(stripe, 3), get(stripe, 4))

    def row_count(self, stripe: int) -> int:
        return int(get(self.stripe(stripe), 5))

    def zone(self, stripe: int) -> str:
        """Its writer's. Empty if it does not say."""
        return str(get(self.stripe_footer(stripe), 3, b"").decode(errors="replace"))

    def is_proleptic(self, default: bool) -> bool:
        calendar = get(self.footer, 11)
        return bool(calendar == _PROLEPTIC_GREGORIAN) if calendar else default

    def timestamp_columns(self, field: int) -> list[int]:
        columns = range(self.field_ids[field], self.field_ids[field + 1])
        return [column for column in columns if get(self.types[column], KIND) == TIMESTAMP]

    @cached_property
    def field_ids(self) -> list[int]:
        """Where each top-level field is among the types, and after them the count of types."""
        return [*unpack(self.types[0].get(2, [])), len(self.types)]

    @cached_property
    def stripe_statistics(self) -> list[bytes]:
        length = get(self._postscript, 5)
        return self.read_message(self._footer_start - length, length).get(1, [])

    def _column_statistics(self, stripe: int, column: int) -> Message:
        stripes = self.stripe_statistics
        return decode(decode(stripes[stripe])[1][column]) if stripe < len(stripes) else {}

    def timestamp_range(self, stripe: int, column: int) -> tuple[int, int] | None:
        """In seconds, to within a day. None if it is not recorded."""
        statistics = self._column_statistics(stripe, column)
        if get(statistics, 1, None) == 0:
            return 0, 0
        found = decode(get(statistics, 9, b""))
        ends = (found.get(3), found.get(4)) if 3 in found else (found.get(1), found.get(2))
        if not (ends[0] and ends[1]):
            return None
        return varint.to_signed(ends[0][0]) // 1000, varint.to_signed(ends[1][0]) // 1000

    def statistics(self, stripe: int, column: int) -> Statistics | None:
        kind = get(self.types[column], KIND)
        if get(self._postscript, 6) == 0:  # Before HIVE-8732, they could be wrong.
            return None
        statistics = self._column_statistics(stripe, column)
        if get(statistics, 1, None) == 0 and get(statistics, 10):  # No values, and some NULL.
            return ONLY_NULLS
        if kind == TIMESTAMP:
            seconds = self.timestamp_range(stripe, column)
            return seconds and timestamp_statistics(*seconds)
        field = {_FLOAT: 3, _DOUBLE: 3, _DECIMAL: 6, _DATE: 7}.get(
            kind, 4 if kind in _STRINGS else 2
        )
        found = decode(get(statistics, field, b""))
        if 1 not in found or 2 not in found:
            return None
        ends = found[1][0], found[2][0]
        if kind in _INTEGERS:
            return "integer", varint.to_signed(ends[0]), varint.to_signed(ends[1])
        if kind in (_FLOAT, _DOUBLE):
            least, greatest = struct.unpack("<dd", b"".join(ends))
            return "float" if kind == _FLOAT else "double", least, greatest
        if kind == _DECIMAL and 6 in self.types[column]:
            scale = get(self.types[column], 6)
            return f"decimal {scale}", Decimal(ends[0].decode()), Decimal(ends[1].decode())
        if kind == _DATE:
            return date_statistics(varint.to_signed(ends[0]), varint.to_signed(ends[1]))
        return ("string", *ends) if kind in _STRINGS else None
