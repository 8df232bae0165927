"""The columns of tables and of results."""

from __future__ import annotations

from collections import Counter
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from hivelite.connection import Connection


class Column(NamedTuple):
    name: str
    type: str
    comment: str
    is_partition: bool


def distinct_names(columns: list[tuple[str, str]]) -> list[str]:
    """Given each column's label and bare name: the name, or else the label, or that numbered."""
    uses = Counter(name for _, name in columns)
    taken = {name for name, count in uses.items() if count == 1}
    names = []
    for label, name in columns:
        chosen, number = name if uses[name] == 1 else label, 0
        while uses[name] > 1 and chosen in taken:
            number += 1
            chosen = f"{label}_{number}"
        taken.add(chosen)
        names.append(chosen)
    return names


def describe(connection: Connection, table: str) -> list[Column]:
    """``table`` is HiveQL. The partition columns come last."""
    cursor = connection.cursor()
    cursor.execute(f"DESCRIBE {table}")
    rows = cursor.fetchall()
    columns = list(takewhile(lambda row: row[1], rows))
    partitions = {row[0] for row in rows[len(columns) :]}
    return [Column(name, kind, comment, name in partitions) for name, kind, comment in columns]
