"""Hive's types, as Thrift and JDBC describe them."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from TCLIService import ttypes

_IDS = ttypes.TTypeId
_TIMESTAMP_LOCAL_ID = 22  # It is newer than PyHive's TCLIService.
_OTHER = 1111  # In java.sql.Types.
_LONGEST = 2**31 - 1


class Kind(NamedTuple):
    thrift_id: int
    jdbc_id: int
    size: int | None = None  # In digits or characters.
    scale: int | None = None
    field: str = "stringVal"  # Of a TColumn.

    @property
    def is_numeric(self) -> bool:
        return self.thrift_id in (*range(_IDS.TINYINT_TYPE, _IDS.STRING_TYPE), _IDS.DECIMAL_TYPE)


KINDS = {
    "void": Kind(_IDS.NULL_TYPE, 0),
    "boolean": Kind(_IDS.BOOLEAN_TYPE, 16, None, 0, "boolVal"),
    "tinyint": Kind(_IDS.TINYINT_TYPE, -6, 3, 0, "byteVal"),
    "smallint": Kind(_IDS.SMALLINT_TYPE, 5, 5, 0, "i16Val"),
    "int": Kind(_IDS.INT_TYPE, 4, 10, 0, "i32Val"),
    "bigint": Kind(_IDS.BIGINT_TYPE, -5, 19, 0, "i64Val"),
    "float": Kind(_IDS.FLOAT_TYPE, 6, 7, 7, "doubleVal"),
    "double": Kind(_IDS.DOUBLE_TYPE, 8, 15, 15, "doubleVal"),
    "string": Kind(_IDS.STRING_TYPE, 12, _LONGEST),
    "char": Kind(_IDS.CHAR_TYPE, 1, 255),
    "varchar": Kind(_IDS.VARCHAR_TYPE, 12, 65535),
    "date": Kind(_IDS.DATE_TYPE, 91, 10),
    "timestamp": Kind(_IDS.TIMESTAMP_TYPE, 93, 29, 9),
    "timestamp with local time zone": Kind(_TIMESTAMP_LOCAL_ID, _OTHER, 31),
    "interval_year_month": Kind(_IDS.INTERVAL_YEAR_MONTH_TYPE, _OTHER),
    "interval_day_time": Kind(_IDS.INTERVAL_DAY_TIME_TYPE, _OTHER),
    "binary": Kind(_IDS.BINARY_TYPE, -2, _LONGEST, None, "binaryVal"),
    "decimal": Kind(_IDS.DECIMAL_TYPE, 3, 38, 0),
    "array": Kind(_IDS.ARRAY_TYPE, 2003),
    "map": Kind(_IDS.MAP_TYPE, 2000),
    "struct": Kind(_IDS.STRUCT_TYPE, 2002),
    "uniontype": Kind(_IDS.UNION_TYPE, _OTHER),
}


def kind_of(type_name: str) -> Kind:
    """With the size and scale of a name such as ``decimal(10,2)``."""
    kind = KINDS[re.split(r"[(<]", type_name)[0]]
    found = re.fullmatch(r"\w+\((\d+)(?:,(\d+))?\)", type_name)
    if found is None:
        return kind
    return kind._replace(size=int(found[1]), scale=int(found[2]) if found[2] else None)


def describe_type(type_name: str, protocol: int) -> Any:
    kind = kind_of(type_name)
    qualifiers = {}
    if kind.thrift_id == _IDS.DECIMAL_TYPE:
        qualifiers = {"precision": kind.size, "scale": kind.scale}
    elif kind.thrift_id in (_IDS.CHAR_TYPE, _IDS.VARCHAR_TYPE):
        qualifiers = {"characterMaximumLength": kind.size}
    is_too_new = (
        kind.thrift_id == _TIMESTAMP_LOCAL_ID
        and protocol < ttypes.TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V10
    )
    entry = ttypes.TPrimitiveTypeEntry(_IDS.STRING_TYPE if is_too_new else kind.thrift_id)
    if qualifiers:
        entry.typeQualifiers = ttypes.TTypeQualifiers(
            {name: ttypes.TTypeQualifierValue(value) for name, value in qualifiers.items()}
        )
    return ttypes.TTypeDesc([ttypes.TTypeEntry(entry)])
