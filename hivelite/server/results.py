"""Results, as Thrift's schemas and column-wise pages."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import Any

from TCLIService import ttypes
from thrift.Thrift import TType

from hivelite.server.operations import Column, Row
from hivelite.server.types import describe_type, kind_of

_LENGTH = struct.Struct(">i")
# Each field of a TColumn: its values' type, their code for `struct`, and what stands for a NULL.
_FIELDS = {
    "boolVal": (TType.BOOL, "?", False),
    "byteVal": (TType.BYTE, "b", 0),
    "i16Val": (TType.I16, "h", 0),
    "i32Val": (TType.I32, "i", 0),
    "i64Val": (TType.I64, "q", 0),
    "doubleVal": (TType.DOUBLE, "d", 0.0),
    "stringVal": (TType.STRING, None, ""),
    "binaryVal": (TType.STRING, None, b""),
}


class _Values:
    """Writes itself as a TI32Column or its like would, but with no call for each value."""

    def __init__(self, field: str, values: list[Any]) -> None:
        self._count = len(values)
        self._type, code, filler = _FIELDS[field]
        self._nulls = bytearray((len(values) + 7) // 8)
        if None in values:
            for row, value in enumerate(values):
                if value is None:
                    values[row] = filler
                    self._nulls[row // 8] |= 1 << (row % 8)
        if code:
            self._packed = struct.pack(f">{len(values)}{code}", *values)
        else:
            strings = map(str.encode, values) if isinstance(filler, str) else values
            self._packed = b"".join([_LENGTH.pack(len(one)) + one for one in strings])

    def write(self, protocol: Any) -> None:
        protocol.writeFieldBegin("values", TType.LIST, 1)
        protocol.writeListBegin(self._type, self._count)
        protocol.trans.write(self._packed)
        protocol.writeFieldBegin("nulls", TType.STRING, 2)
        protocol.writeBinary(self._nulls)
        protocol.writeFieldStop()


def schema_of(columns: Sequence[Column], protocol: int) -> Any:
    return ttypes.TTableSchema(
        [
            ttypes.TColumnDesc(name, describe_type(type_name, protocol), position)
            for position, (name, type_name) in enumerate(columns, 1)
        ]
    )


def _encode_column(type_name: str, values: list[Any]) -> Any:
    field = kind_of(type_name).field
    return ttypes.TColumn(**{field: _Values(field, values)})


def page_of(columns: Sequence[Column], rows: Sequence[Row], offset: int) -> Any:
    return ttypes.TRowSet(
        startRowOffset=offset,
        rows=[],
        columns=[
            _encode_column(type_name, [row[position] for row in rows])
            for position, (_, type_name) in enumerate(columns)
        ],
    )
