"""The DB-API cursor."""

from __future__ import annotations

import sys

from hivelite import exc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hivelite import _engine
    from hivelite.connection import Connection

    Row = tuple[Any, ...]
    ColumnDescription = tuple[str, str, None, None, None, None, bool]

_DEFAULT_ARRAYSIZE = 1000

# How values are shown, as in HlPythonStyle. TEXT is as Hive's command line prints them.
NATIVE, PYHIVE, TEXT = range(3)

# In the order of HlTypeKind.
_TYPE_CODES = (
    "NULL", "BOOLEAN", "TINYINT", "SMALLINT", "INT", "BIGINT", "DECIMAL", "FLOAT", "DOUBLE",
    "STRING",
    "VARCHAR", "CHAR", "BINARY", "DATE", "TIMESTAMP", "TIMESTAMPLOCALTZ", "INTERVAL_YEAR_MONTH",
    "INTERVAL_DAY_TIME", "ARRAY", "MAP", "STRUCT", "UNION",
)  # fmt: skip


class Cursor:
    """Runs statements, and hands out the rows of the latest."""

    rowcount = -1
    lastrowid = None

    def __init__(
        self, connection: Connection, arraysize: int = _DEFAULT_ARRAYSIZE, style: int = PYHIVE
    ) -> None:
        self._connection = connection
        self._style = style
        self.arraysize = arraysize
        self.close()

    def close(self) -> None:
        """Drop the result. The cursor can still be used."""
        self.description: list[ColumnDescription] | None = None
        self.rownumber = 0
        self._has_run = False
        self._result: _engine.Result | None = None
        self._rows: list[Row] = []
        self._position = 0

    def execute(self, operation: str) -> None:
        """Run one statement, which may end with a semicolon."""
        self.close()
        self._result = self._connection._execute(operation)
        self._has_run = True
        if self._result is not None:
            self.description = [
                (name, _TYPE_CODES[kind] + "_TYPE", None, None, None, None, True)
                for name, kind in self._result.columns()
            ]

    def _buffer(self, count: int) -> None:
        """Have ``count`` rows ready, if the result has so many left."""
        if self._result is None:
            raise exc.ProgrammingError("No result set" if self._has_run else "No query yet")
        if len(self._rows) - self._position < count:
            del self._rows[: self._position]
            self._position = 0
            self._connection._fetch(self._result, self._rows, count, self._style)

    def fetchone(self) -> Row | None:
        if self._position == len(self._rows):
            self._buffer(1)
            if not self._rows:
                return None
        self._position += 1
        self.rownumber += 1
        return self._rows[self._position - 1]

    def fetchmany(self, size: int | None = None) -> list[Row]:
        size = (self.arraysize or _DEFAULT_ARRAYSIZE) if size is None else max(size, 0)
        self._buffer(size)
        rows = self._rows[self._position : self._position + size]
        self._position += len(rows)
        self.rownumber += len(rows)
        return rows

    def fetchall(self) -> list[Row]:
        self._buffer(sys.maxsize)
        rows, self._rows = self._rows, []
        self.rownumber += len(rows)
        return rows

    def setinputsizes(self, sizes: object) -> None:
        """Do nothing."""

    def setoutputsize(self, size: object, column: object = None) -> None:
        """Do nothing."""

    def __iter__(self) -> Cursor:
        return self

    def __next__(self) -> Row:
        row = self.fetchone()
        if row is None:
            raise StopIteration
        return row

    next = __next__

    def __enter__(self) -> Cursor:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
