"""Edits to a Parquet file's schema, for what Hive's files hold and pyarrow cannot.

Hive's timestamps are INT96, which pyarrow narrows to 64 bits: it keeps either the nanoseconds or
the years outside 1677 to 2262. The same 12 bytes pass through whole as a fixed-length binary, so
pyarrow is told that they are one.
"""

from __future__ import annotations

import os
from io import BytesIO
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from hivelite.formats import thrift

INT96_SIZE = 12

# Field numbers and constants of parquet.thrift.
_SCHEMA, _ROW_GROUPS = 2, 4
_TYPE, _LENGTH, _REPETITION, _CHILD_COUNT, _CONVERTED_TYPE, _LOGICAL_TYPE = 1, 2, 3, 5, 6, 10
_CHUNKS, _CHUNK_METADATA, _STATISTICS = 1, 3, 12
_INT96, _FIXED_BINARY = (thrift.I32, 3), (thrift.I32, 7)
_REQUIRED = (thrift.I32, 0)
_MAP, _MAP_KEY_VALUE, _LIST = ((thrift.I32, number) for number in (1, 2, 3))
_UINT_8, _UINT_16, _UINT_32 = ((thrift.I32, number) for number in (11, 12, 13))


def _read_footer(file: BinaryIO) -> BytesIO:
    """Leaves the file at the footer's start."""
    file.seek(-8, os.SEEK_END)
    length = int.from_bytes(file.read(4), "little")
    if length + 12 > file.tell() + 4:
        raise ValueError("its footer is damaged")
    start = file.seek(-8 - length, os.SEEK_END)
    footer = file.read(length)
    file.seek(start)
    return BytesIO(footer)


def _with_ending(footer: bytes) -> bytes:
    return footer + len(footer).to_bytes(4, "little") + b"PAR1"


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


def read_metadata(path: str) -> tuple[pq.FileMetaData, bool]:
    """The footer as pyarrow is to see it, and whether the file has INT96 timestamps."""
    with open(path, "rb") as file:
        footer = _read_footer(file)
    try:
        start = thrift.read_struct(footer, last_field=_SCHEMA)
        elements = start[_SCHEMA][1][1]
        timestamps = [element for element in elements if element.get(_TYPE) == _INT96]
        for element in timestamps:
            element.update({_TYPE: _FIXED_BINARY, _LENGTH: (thrift.I32, INT96_SIZE)})
        _show_loose_maps_as_lists(elements)
        _widen_unsigned(elements)
        edited = _with_ending(thrift.encode_fields(start) + footer.read())
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("its footer is damaged") from error
    return pq.read_metadata(pa.BufferReader(b"PAR1" + edited)), bool(timestamps)


def declare_timestamps(path: str) -> None:
    """Make INT96 of the plain fixed-length binaries in a file that has just been written."""
    with open(path, "r+b") as file:
        footer = thrift.read_struct(_read_footer(file))
        leaves = [element for element in footer[_SCHEMA][1][1] if _TYPE in element]
        for column, leaf in enumerate(leaves):
            if leaf[_TYPE] == _FIXED_BINARY and _LOGICAL_TYPE not in leaf:
                leaf[_TYPE] = _INT96
                del leaf[_LENGTH]
                for row_group in footer[_ROW_GROUPS][1][1]:
                    chunk = row_group[_CHUNKS][1][1][column][_CHUNK_METADATA][1]
                    chunk[_TYPE] = _INT96
                    chunk.pop(_STATISTICS, None)
        file.write(_with_ending(thrift.encode_fields(footer) + b"\0"))
        file.truncate()
