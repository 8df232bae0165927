"""Scripts: cutting them into statements, and running those with errors that say where."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from hivelite import _engine, exc
from hivelite.sql_text import mask

if TYPE_CHECKING:
    from hivelite.connection import Connection
    from hivelite.cursor import Cursor

_MAX_SOURCE_DEPTH = 64
_NAMESPACES = ("hivevar:", "hiveconf:", "system:", "env:")
_SESSION_STATEMENT = re.compile(
    r"(SET|RESET|USE|ADD|RELOAD|DELETE\s+(JAR|FILE|ARCHIVE)S?"
    r"|(CREATE|DROP)\s+TEMPORARY\s+(FUNCTION|MACRO))\b",
    re.I,
)
_VARIABLE = re.compile(r"\$\{[^}$\s]+\}")


class Statement(NamedTuple):
    text: str
    file: str | None
    line: int
    column: int
    is_terminated: bool
    depth: int = 0  # How many ``source`` statements led to it.

    @property
    def verb(self) -> str:
        return re.split(r"\W", self.text, maxsplit=1)[0].lower()

    @property
    def only_affects_session(self) -> bool:
        return _SESSION_STATEMENT.match(mask(self.text)) is not None

    @contextmanager
    def located(self) -> Iterator[None]:
        """Gives a failure its position in the script."""
        try:
            yield
        except exc.Error as error:
            line, column = error.line or 1, error.column or 1
            column += self.column - 1 if line == 1 else 0
            error.locate(self.file, self.line + line - 1, column)
            raise


def parse_script(text: str, file: str | None = None) -> Iterator[Statement]:
    data = text.removeprefix("\ufeff").encode()
    line, column, counted = 1, 1, 0
    for start, end, is_terminated in _engine.split_script(data):
        *ended, rest = data[counted:start].decode().split("\n")
        line, column, counted = line + len(ended), (1 if ended else column) + len(rest), start
        yield Statement(data[start:end].decode(), file, line, column, is_terminated)


def read_script(path: str | os.PathLike[str]) -> Iterator[Statement]:
    """Bytes that are not UTF-8, such as a Latin-1 comment's, are replaced, as in Hive."""
    with open(path, encoding="utf-8", errors="replace") as file:
        return parse_script(file.read(), os.fspath(path))


def set_variables(connection: Connection, variables: Mapping[str, object] | None) -> None:
    for name, value in (variables or {}).items():
        connection._set(name if name.startswith(_NAMESPACES) else f"hivevar:{name}", value)


def check_variables(connection: Connection, statement: Statement) -> None:
    """Fails on a variable with no value. Hive would leave it as text, and match no rows."""
    text = connection._substitute(statement.text)
    if statement.verb == "set" or "${" not in text:  # A SET may name one that comes later.
        return
    masked = mask(text)
    is_on = connection._substitute("${hiveconf:hive.variable.substitute}").lower() == "true"
    for found in _VARIABLE.finditer(text):
        if is_on and masked[found.start()] != " ":
            before = text[: found.start()].split("\n")
            position = f"line {len(before)}:{len(before[-1]) + 1}"
            raise exc.failure(exc.SYNTAX, f"{position} the variable {found[0]} has no value")


def read_source(connection: Connection, source: Statement) -> list[Statement]:
    """The statements that ``source FILE`` stands for."""
    with source.located():
        path = connection._substitute(source.text)[len("source") :].strip()
        if source.depth == _MAX_SOURCE_DEPTH:
            raise exc.failure(
                exc.SEMANTIC, f"files source each other {source.depth} deep, at {path}"
            )
        try:
            return [one._replace(depth=source.depth + 1) for one in read_script(path)]
        except OSError as error:
            reason = f"cannot read {os.path.abspath(path)}: {error.strerror}"
            raise exc.failure(exc.SEMANTIC, reason) from None


def expand(connection: Connection, statements: Iterable[Statement]) -> Iterator[Statement]:
    """With each ``source FILE`` replaced by that file's statements, when its turn comes."""
    for statement in statements:
        if statement.verb == "source":
            yield from expand(connection, read_source(connection, statement))
        else:
            yield statement


def is_exit(statement: Statement) -> bool:
    return statement.text.lower() in ("exit", "quit", "!exit", "!quit", "!q")


def run_script(
    cursor: Cursor,
    statements: Iterable[Statement],
    variables: Mapping[str, object] | None = None,
) -> Statement | None:
    """Leaves the last statement's result in the cursor, and gives that statement."""
    connection = cursor._connection
    set_variables(connection, variables)
    previous = None
    for statement in expand(connection, statements):
        if is_exit(statement):
            break
        if previous and cursor.description:
            with previous.located():
                cursor._skip()
        with statement.located():
            cursor.execute(statement.text)
        previous = statement
    return previous
