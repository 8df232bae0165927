"""``executemany``, which makes one write of all the rows of an INSERT."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from hivelite import exc
from hivelite.dbapi.parameters import Template
from hivelite.dbapi.schema import describe
from hivelite.sql_text import NAME, QUALIFIED_NAME, mask, unquote_name

if TYPE_CHECKING:
    from hivelite.cursor import Cursor

_ROWS = "hivelite__rows"
_INSERT_VALUES = re.compile(
    rf"""\s*INSERT\s+(?:INTO|OVERWRITE)\s+(?:TABLE\s+)?(?P<table>{QUALIFIED_NAME})
    \s*(?:PARTITION\s*\((?P<partition>(?:[^()]|\([^()]*\))*)\))?
    \s*(?:\((?P<columns>[^()]*)\))?
    \s*(?P<values>VALUES\s*(?P<rows>\(.*\)))[\s;]*""",
    re.I | re.S | re.X,
)
_PLAIN_ROW = re.compile(r"\(\s*%(\([^)]*\))?s\s*(,\s*%(\([^)]*\))?s\s*)*\)")


def _match(sql: str) -> re.Match[str] | None:
    # A placeholder's name is no part of the statement's structure.
    masked = re.sub(r"%%|%\([^)]*\)", lambda found: "%" * len(found[0]), mask(sql))
    return _INSERT_VALUES.fullmatch(masked)


def insert_rows(cursor: Cursor, insert: str, types: Sequence[str], rows: Sequence[object]) -> None:
    """Runs ``insert``, which lacks only its query. ValueError if a value is not of its type."""
    connection = cursor._connection
    fields = ",".join(f"c{position}:{name}" for position, name in enumerate(types))
    with connection._lock:
        connection._engine.register(_ROWS, rows, f"struct<{fields}>")
        try:
            cursor.execute(f"{insert} SELECT * FROM {_ROWS}")
        finally:
            connection._engine.register(_ROWS, None)


def _target_types(cursor: Cursor, sql: str) -> list[str]:
    """Of the columns that a statement's rows must give. Empty if it names one that is not there."""
    found = _match(sql)
    if not found:
        return []

    def names(part: str, after: str = "") -> list[str]:
        matches = re.compile(f"({NAME}){after}").finditer(found.string, *found.span(part))
        return [unquote_name(sql[slice(*one.span(1))]) for one in matches]

    table = sql[slice(*found.span("table"))]
    types = {column.name: column.type for column in describe(cursor._connection, table)}
    fixed = names("partition", r"\s*=")
    wanted = names("columns") or [name for name in types if name not in fixed]
    return [types[name] for name in wanted] if types.keys() >= set(wanted) else []


def _insert_natively(cursor: Cursor, insert: str, rows: Sequence[Sequence[Any]]) -> bool:
    """False unless every value is exactly of its column's type, or its column is all strings."""
    types = _target_types(cursor, f"{insert} VALUES ()")
    if len(types) != len(rows[0]):
        return False
    for position in range(len(types)):
        if isinstance(next((row[position] for row in rows if row[position] is not None), 0), str):
            types[position] = "string"
    try:
        insert_rows(cursor, insert, types, rows)
    except ValueError:
        return False
    return True


def _all_values(template: Template, sets: list[Any]) -> list[Sequence[Any]]:
    """What ``template.values`` gives for each, without a call for each if none would fail."""
    kinds, count = set(map(type, sets)), len(template.placeholders)
    if not template.is_named and kinds <= {tuple, list} and set(map(len, sets)) == {count}:
        return sets
    if template.is_named and kinds == {dict} and count > 1:
        try:
            return list(map(itemgetter(*(one.key for one in template.placeholders)), sets))
        except KeyError:
            pass
    return list(map(template.values, sets))


def execute_many(cursor: Cursor, sql: str, parameter_sets: Iterable[object]) -> None:
    found = _match(sql)
    if not found:
        for parameters in parameter_sets:
            if cursor.description:
                cursor._skip()
            cursor.execute(sql, parameters)
        return
    values = _all_values(Template(sql), list(parameter_sets))
    head, row = Template(sql[: found.start("values")]), Template(sql[slice(*found.span("rows"))])
    # A write for each partition that the parameters name.
    split = len(head.placeholders)
    writes: dict[str, list[Sequence[Any]]] = {}
    if split + len(row.placeholders) != len(Template(sql).placeholders):
        raise exc.ProgrammingError("a comment after VALUES holds a placeholder; write it as %%")
    if split:
        for one in values:
            writes.setdefault(head.fill(one[:split]), []).append(one[split:])
    elif values:
        writes[head.fill(())] = values
    is_plain = _PLAIN_ROW.fullmatch(row.masked)
    for insert, rows in writes.items():
        if not (is_plain and _insert_natively(cursor, insert, rows)):
            cursor.execute(f"{insert} VALUES {','.join(map(row.fill, rows))}")
