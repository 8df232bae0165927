"""The DB-API's type objects and constructors, and PyHive's own."""

from __future__ import annotations

import datetime

from hivelite.dbapi.constants import PRIMITIVE_TYPES, TYPE_NAMES


class TypeObject:
    """Equal to the ``type_code`` of each of some types."""

    def __init__(self, *names: str) -> None:
        self.values = tuple(f"{name}_TYPE" for name in names)

    def __eq__(self, other: object) -> bool:
        return other is self or (isinstance(other, str) and other in self.values)

    def __hash__(self) -> int:
        return hash(self.values[0])

    def __repr__(self) -> str:
        return " or ".join(self.values)


EXPORTS: dict[str, object] = {
    **{f"{TYPE_NAMES[kind]}_TYPE": TypeObject(TYPE_NAMES[kind]) for kind in PRIMITIVE_TYPES},
    "STRING": TypeObject("STRING", "VARCHAR", "CHAR"),
    "BINARY": TypeObject("BINARY"),
    "NUMBER": TypeObject("TINYINT", "SMALLINT", "INT", "BIGINT", "FLOAT", "DOUBLE", "DECIMAL"),
    "DATETIME": TypeObject("TIMESTAMP", "DATE", "TIMESTAMPLOCALTZ"),
    "ROWID": TypeObject("ROWID"),
    "Binary": bytes,
    "Date": datetime.date,
    "Time": datetime.time,
    "Timestamp": datetime.datetime,
    "DateFromTicks": datetime.date.fromtimestamp,
    "TimeFromTicks": lambda ticks: datetime.datetime.fromtimestamp(ticks).time(),
    "TimestampFromTicks": datetime.datetime.fromtimestamp,
}
