"""``executemany``, which makes one write of all the rows of an INSERT."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from hivelite import exc
from hivelite.dbapi.parameters import Template
from hivelite.dbapi.schema import describe
from hivelite.sql_text import NAME, QUALIFIED_NAME, mask, unquote_name

if TYPE_CHECKING:
    from hivelite.cursor import Cursor

_ROWS = "hivelite__rows"
_SAMPLED_ROWS = 100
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


def insert_rows(cursor: Cursor, insert: str, types: Sequence[str], rows: list[Any]) -> None:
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


def _insert_natively(cursor: Cursor, insert: str, row: Template, rows: list[Any]) -> bool:
    """False unless every value is exactly of its column's type, or its column is all strings."""
    types = _target_types(cursor, f"{insert} VALUES ()")
    if len(types) != len(row.placeholders):
        return False
    sample = [row.positional(one) for one in rows[:_SAMPLED_ROWS]]
    for position in range(len(types)):
        if any(isinstance(one[position], str) for one in sample):
            types[position] = "string"
    try:
        insert_rows(cursor, insert, types, rows)
    except ValueError:
        return False
    return True


def _by_position(template: Template, sets: list[Any]) -> list[Any]:
    """Rows that are by position already are checked later: a pass is a fifth of the whole cost."""
    if not template.is_named:
        return sets
    if len(template.placeholders) > 1 and set(map(type, sets)) == {dict}:
        with suppress(KeyError):
            return list(map(itemgetter(*(one.key for one in template.placeholders)), sets))
    return list(map(template.values, sets))


def execute_many(cursor: Cursor, sql: str, parameter_sets: Iterable[object]) -> None:
    found = _match(sql)
    if not found:
        for parameters in parameter_sets:
            if cursor.description:
                cursor._skip()
            cursor.execute(sql, parameters)
        return
    whole = Template(sql)
    head, row = Template(sql[: found.start("values")]), Template(sql[slice(*found.span("rows"))])
    split = len(head.placeholders)
    if split + len(row.placeholders) != len(whole.placeholders):
        raise exc.ProgrammingError("a comment after VALUES holds a placeholder; write it as %%")
    sets = parameter_sets if isinstance(parameter_sets, list) else list(parameter_sets)
    # A write for each partition that the parameters name.
    writes: dict[str, list[Any]] = {}
    if split or not row.placeholders:
        for values in map(whole.values, sets):
            writes.setdefault(head.fill(values[:split]), []).append(values[split:])
    elif sets:
        writes[head.fill(())] = _by_position(whole, sets)
    is_plain = _PLAIN_ROW.fullmatch(row.masked)
    for insert, rows in writes.items():
        if not (is_plain and _insert_natively(cursor, insert, row, rows)):
            literals = (row.fill(row.positional(one)) for one in rows)
            cursor.execute(f"{insert} VALUES {','.join(literals)}")
