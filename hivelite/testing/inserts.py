"""Putting Python rows into a table."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from hivelite import exc
from hivelite.dbapi.bulk import insert_rows
from hivelite.dbapi.schema import Column, describe
from hivelite.sql_text import quote_table

if TYPE_CHECKING:
    from hivelite.connection import Connection

Row = Mapping[str, object] | Sequence[object]

# The types that PyHive's users are used to writing as text.
_PARSERS: dict[str, Callable[[str], object]] = {
    "date": date.fromisoformat,
    "timestamp": datetime.fromisoformat,
    "decimal": Decimal,
}

# A job's settings must not keep a test's rows from their partitions.
_SETTINGS = {
    "hive.exec.dynamic.partition": "true",
    "hive.exec.dynamic.partition.mode": "nonstrict",
}


def _parsed(value: object, column: Column) -> object:
    parse = _PARSERS.get(column.type.partition("(")[0])
    try:
        return parse(value) if parse and isinstance(value, str) else value
    except (ValueError, ArithmeticError):
        raise ValueError(f"{value!r} does not fit the type {column.type}") from None


def _in_order(row: Row, columns: list[Column]) -> tuple[Any, ...]:
    values = row
    if isinstance(row, Mapping):
        given = {name.lower(): value for name, value in row.items()}
        values = [given.pop(column.name, None) for column in columns]
        if given:
            names = ", ".join(column.name for column in columns)
            raise ValueError(f"it has no column {next(iter(given))}, only {names}")
    elif isinstance(row, str) or len(row) != len(columns):
        raise ValueError(f"{row!r} is not a row of {len(columns)} columns")
    return tuple(map(_parsed, values, columns))


def insert(connection: Connection, table: str, rows: Iterable[Row]) -> None:
    columns = describe(connection, quote_table(table))
    before = {key: connection._substitute(f"${{hiveconf:{key}}}") for key in _SETTINGS}
    try:
        for key, value in _SETTINGS.items():
            connection._set(key, value)
        insert_rows(
            connection.cursor(),
            f"INSERT INTO TABLE {quote_table(table)}",
            [column.type for column in columns],
            [_in_order(row, columns) for row in rows],
        )
    except ValueError as error:
        raise exc.DataError(f"cannot insert into {table}: {error}") from None
    finally:
        for key, value in before.items():
            connection._set(key, value)
