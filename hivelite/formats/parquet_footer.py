"""Edits to a Parquet file's footer, for what pyarrow would get wrong or be slow at.

Hive's timestamps are INT96, which pyarrow narrows to 64 bits: it keeps either the nanoseconds or
the years outside 1677 to 2262. The same 12 bytes pass through whole as a fixed-length binary, so
pyarrow is told that they are one. Likewise it would widen every decimal to 128 bits, where the
engine converts only the rows that it keeps, and mostly to 64.
"""

from __future__ import annotations

from dataclasses import dataclass
from io import BytesIO

import pyarrow as pa

from hivelite.formats import thrift

INT96_SIZE = 12
_MAGIC = b"PAR1"
_MAX_DECIMAL_SIZE, _MAX_PRECISION = 16, 38

# Field numbers and constants of parquet.thrift.
_SCHEMA, _ROW_COUNT, _ROW_GROUPS = 2, 3, 4
_TYPE, _LENGTH, _REPETITION, _NAME, _CHILD_COUNT, _CONVERTED_TYPE = range(1, 7)
_SCALE, _PRECISION, _LOGICAL_TYPE = 7, 8, 10
_CHUNKS, _GROUP_OFFSET, _ORDINAL = 1, 5, 7
_CHUNK_OFFSET, _CHUNK_METADATA = 2, 3
_DATA_OFFSET, _DICTIONARY_OFFSET, _STATISTICS = 9, 11, 12
_INT32, _INT64, _INT96, _FIXED_BINARY = ((thrift.I32, number) for number in (1, 2, 3, 7))
_ZERO = (thrift.I32, 0)
_REQUIRED, _REPEATED = (thrift.I32, 0), (thrift.I32, 2)
_MAP, _MAP_KEY_VALUE, _LIST, _DECIMAL = ((thrift.I32, number) for number in (1, 2, 3, 5))
_UINT_8, _UINT_16, _UINT_32 = ((thrift.I32, number) for number in (11, 12, 13))


def read_footer(file: pa.NativeFile, size: int) -> bytes:
    length = int.from_bytes(file.read_at(4, max(size - 8, 0)), "little")
    if length + 12 > size:
        raise ValueError("its footer is damaged")
    return bytes(file.read_at(length, size - 8 - length))


def _with_ending(footer: bytes) -> bytes:
    return footer + len(footer).to_bytes(4, "little") + _MAGIC


def _show_loose_maps_as_lists(elements: list[thrift.Struct]) -> None:
    """Old writers let a map's key be optional, which pyarrow refuses. The engine takes pairs."""
    for group, pair, key in zip(elements, elements[1:], elements[2:], strict=False):
        is_map = group.get(_CONVERTED_TYPE) in (_MAP, _MAP_KEY_VALUE) and _CHILD_COUNT in pair
        if is_map and group[_CHILD_COUNT][1] == 1 and key.get(_REPETITION) != _REQUIRED:
            group[_CONVERTED_TYPE] = _LIST
            group.pop(_LOGICAL_TYPE, None)
            pair.pop(_CONVERTED_TYPE, None)


def _widen_unsigned(elements: list[thrift.Struct]) -> None:
    """Hive takes all 32 of the bits that are stored, where pyarrow would keep 8 or 16."""
    for element in elements:
        if element.get(_CONVERTED_TYPE) in (_UINT_8, _UINT_16):
            element[_CONVERTED_TYPE] = _UINT_32
            element.pop(_LOGICAL_TYPE, None)


def _take_decimal(element: thrift.Struct) -> tuple[int, int] | None:
    """Leaves the digits as they are stored, and gives the precision and scale."""
    kind, length = element.get(_TYPE), element.get(_LENGTH, _ZERO)[1]
    precision, scale = element.get(_PRECISION, _ZERO)[1], element.get(_SCALE, _ZERO)[1]
    if (
        element.get(_CONVERTED_TYPE) != _DECIMAL
        or not (kind in (_INT32, _INT64) or (kind == _FIXED_BINARY and length <= _MAX_DECIMAL_SIZE))
        or not (0 <= scale <= precision and 0 < precision <= _MAX_PRECISION)
    ):
        return None
    for number in (_CONVERTED_TYPE, _LOGICAL_TYPE, _PRECISION, _SCALE):
        element.pop(number, None)
    return precision, scale


@dataclass(frozen=True)
class Field:
    name: str
    leaves: range  # Its columns in each row group.
    is_plain: bool  # It is one value for each row.
    decimal: tuple[int, int] | None


def _take_fields(elements: list[thrift.Struct]) -> list[Field]:
    """The elements are a tree in prefix order, and the fields are its root's children."""
    fields = []
    position, leaf_count = 1, 0
    for _ in range(elements[0].get(_CHILD_COUNT, _ZERO)[1]):
        top, first_leaf, pending = elements[position], leaf_count, 1
        while pending > 0:
            child_count = elements[position].get(_CHILD_COUNT, _ZERO)[1]
            leaf_count += child_count == 0 and _TYPE in elements[position]
            position, pending = position + 1, pending + child_count - 1
        is_plain = top is elements[position - 1] and top.get(_REPETITION) != _REPEATED
        name = top[_NAME][1].decode(errors="replace")
        decimal = _take_decimal(top) if is_plain else None
        fields.append(Field(name, range(first_leaf, leaf_count), is_plain, decimal))
    return fields


class Schema:
    """The start of a footer, which most of a table's files have in common."""

    def __init__(self, footer: bytes) -> None:
        source = BytesIO(footer)
        try:
            start = thrift.read_struct(source, last_field=_SCHEMA)
            elements = start[_SCHEMA][1][1]
            as_stored = [element.copy() for element in elements]
            timestamps = [element for element in elements if element.get(_TYPE) == _INT96]
            for element in timestamps:
                element.update({_TYPE: _FIXED_BINARY, _LENGTH: (thrift.I32, INT96_SIZE)})
            _show_loose_maps_as_lists(elements)
            _widen_unsigned(elements)
            self.fields = _take_fields(elements)
            self.stored = footer[: source.tell()]
            self._edited = self.stored if elements == as_stored else thrift.encode_fields(start)
        except (LookupError, TypeError, AttributeError, RecursionError) as error:
            raise ValueError("its footer is damaged") from error
        self.has_int96 = bool(timestamps)

    def edit(self, footer: bytes) -> bytes:
        """A file of only the footer, as pyarrow is to see it."""
        return _MAGIC + _with_ending(self._edited + footer[len(self.stored) :])


def _declare_timestamps(footer: thrift.Struct) -> None:
    """Make INT96 of the plain fixed-length binaries in a file that has just been written."""
    leaves = [element for element in footer[_SCHEMA][1][1] if _TYPE in element]
    for column, leaf in enumerate(leaves):
        if leaf[_TYPE] == _FIXED_BINARY and _LOGICAL_TYPE not in leaf:
            leaf[_TYPE] = _INT96
            del leaf[_LENGTH]
            for row_group in footer[_ROW_GROUPS][1][1]:
                chunk = row_group[_CHUNKS][1][1][column][_CHUNK_METADATA][1]
                chunk[_TYPE] = _INT96
                chunk.pop(_STATISTICS, None)


def _shift(struct: thrift.Struct, number: int, distance: int) -> None:
    if offset := struct.get(number, _ZERO)[1]:
        struct[number] = thrift.I64, offset + distance


class Joiner:
    def __init__(self, file: pa.NativeFile) -> None:
        self._file = file
        self._footer: thrift.Struct = {}
        self._row_groups: list[thrift.Struct] = []
        self._row_count = 0
        file.write(_MAGIC)

    def append(self, part: pa.Buffer) -> None:
        stored = read_footer(pa.BufferReader(part), part.size)
        self._footer = thrift.read_struct(BytesIO(stored))
        distance = self._file.tell() - len(_MAGIC)
        for row_group in self._footer[_ROW_GROUPS][1][1]:
            row_group.pop(_ORDINAL, None)
            _shift(row_group, _GROUP_OFFSET, distance)
            for chunk in row_group[_CHUNKS][1][1]:
                _shift(chunk, _CHUNK_OFFSET, distance)
                _shift(chunk[_CHUNK_METADATA][1], _DATA_OFFSET, distance)
                _shift(chunk[_CHUNK_METADATA][1], _DICTIONARY_OFFSET, distance)
            self._row_groups.append(row_group)
        self._row_count += self._footer[_ROW_COUNT][1]
        self._file.write(part[len(_MAGIC) : part.size - len(_with_ending(stored))])

    def finish(self) -> None:
        footer = self._footer | {
            _ROW_COUNT: (thrift.I64, self._row_count),
            _ROW_GROUPS: (thrift.LIST, (thrift.STRUCT, self._row_groups)),
        }
        _declare_timestamps(footer)
        self._file.write(_with_ending(thrift.encode_fields(footer) + b"\0"))
