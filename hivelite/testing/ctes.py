"""Querying one of a script's common table expressions."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from hivelite import exc
from hivelite.scripts import Statement, expand
from hivelite.sql_text import NAME, closing_parenthesis, mask, quote_name, unquote_name

if TYPE_CHECKING:
    from hivelite.connection import Connection

_CTE = re.compile(rf"\s*({NAME})\s*(?:\([^()]*\)\s*)?AS\s*\(", re.I)
_COMMA = re.compile(r"\s*,")


def _with_clauses(sql: str) -> Iterator[tuple[list[str], int, int]]:
    """The names that each defines, and where it starts and ends."""
    masked = mask(sql)
    for keyword in re.finditer(r"\bWITH\b", masked, re.I):
        names, end = [], keyword.end()
        found = _CTE.match(masked, end)
        while found and (closing := closing_parenthesis(masked, found.end() - 1)) > 0:
            names.append(unquote_name(sql[slice(*found.span(1))]))
            end = closing + 1
            comma = _COMMA.match(masked, end)
            found = comma and _CTE.match(masked, comma.end())
        yield names, keyword.start(), end


def isolate(connection: Connection, script: Iterable[Statement], name: str) -> Iterator[Statement]:
    """The statements before it that set the session up, and then a query of the CTE."""
    seen = []
    for statement in expand(connection, script):
        if statement.only_affects_session:
            yield statement
            continue
        sql = connection._substitute(statement.text)
        for names, start, end in _with_clauses(sql):
            if name.lower() in names:
                blanks = re.sub(r"[^\n]", " ", sql[:start])  # Errors keep their positions.
                yield statement._replace(
                    text=f"{blanks}{sql[start:end]} SELECT * FROM {quote_name(name)}"
                )
                return
            seen += names
    raise exc.ProgrammingError(f"the script has no CTE {name}; it has {', '.join(seen) or 'none'}")
