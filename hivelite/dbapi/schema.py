"""A table's columns, from DESCRIBE."""

from __future__ import annotations

from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from hivelite.connection import Connection


class Column(NamedTuple):
    name: str
    type: str
    comment: str
    is_partition: bool


def describe(connection: Connection, table: str) -> list[Column]:
    """``table`` is HiveQL. The partition columns come last."""
    cursor = connection.cursor()
    cursor.execute(f"DESCRIBE {table}")
    rows = cursor.fetchall()
    columns = list(takewhile(lambda row: row[1], rows))
    partitions = {row[0] for row in rows[len(columns) :]}
    return [Column(name, kind, comment, name in partitions) for name, kind, comment in columns]
