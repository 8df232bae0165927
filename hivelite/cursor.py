"""The DB-API cursor."""

from __future__ import annotations

import sys

from hivelite import exc
from hivelite.dbapi.operation import Operation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping
    from logging import Logger
    from typing import Any

    import pandas as pd
    import pyarrow as pa

    from hivelite.connection import Connection
    from hivelite.dbapi.ttypes import TGetOperationStatusResp

    Row = tuple[Any, ...]
    ColumnDescription = tuple[str, str, None, None, None, None, bool]

_DEFAULT_ARRAYSIZE = 1000

# How values are shown, as in HlPythonStyle. TEXT is as Hive's command line prints them.
NATIVE, PYHIVE, TEXT, THRIFT = range(4)

# In the order of HlTypeKind.
_TYPE_CODES = (
    "NULL", "BOOLEAN", "TINYINT", "SMALLINT", "INT", "BIGINT", "DECIMAL", "FLOAT", "DOUBLE",
    "STRING", "VARCHAR", "CHAR", "BINARY", "DATE", "TIMESTAMP", "TIMESTAMPLOCALTZ",
    "INTERVAL_YEAR_MONTH", "INTERVAL_DAY_TIME", "ARRAY", "MAP", "STRUCT", "UNION",
)  # fmt: skip

_logger: Logger | None = None


def _log(sql: str) -> None:
    """A program that has not imported logging, which is slow to import, has no handler."""
    global _logger
    if _logger is None and "logging" in sys.modules:
        import logging

        _logger = logging.getLogger("pyhive.hive")
    if _logger is not None:
        _logger.info("%s", sql)


class Cursor:
    """Runs statements, and hands out the rows of the latest."""

    rowcount = -1
    lastrowid = None

    def __init__(
        self,
        connection: Connection,
        arraysize: int | None = _DEFAULT_ARRAYSIZE,
        style: int = PYHIVE,
    ) -> None:
        self._connection = connection
        self._style = style
        self._operation: Operation | None = None
        self.arraysize = arraysize
        self.close()

    @property
    def arraysize(self) -> int:
        """How many rows ``fetchmany`` gives."""
        return self._arraysize

    @arraysize.setter
    def arraysize(self, size: int | None) -> None:
        self._arraysize = int(size or _DEFAULT_ARRAYSIZE)

    def close(self) -> None:
        """Drop the result, and stop a statement that is still running. The cursor can be reused."""
        operation, self._operation = self._operation, None
        if operation is not None and operation.thread is not None:
            operation.cancel()
            operation.wait()
        self.rownumber = 0
        self._rows: list[Row] = []
        self._position = 0

    def __enter__(self) -> Cursor:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    # Running statements

    def execute(self, operation: str, parameters: object = None, **options: object) -> None:
        """Run one statement, which may end with a semicolon.

        With ``async_=True`` it runs on a thread of its own: see ``poll``.
        """
        self.close()
        if parameters is not None:
            from hivelite.dbapi.parameters import bind

            operation = bind(operation, parameters)
        _log(operation)
        self._operation = Operation(self._connection, operation)
        if options and (options.get("async_") or options.get("async")):
            self._operation.start()
        else:
            self._operation.run()

    def executemany(self, operation: str, seq_of_parameters: Iterable[object]) -> None:
        """Run a statement for each set of parameters. ``INSERT ... VALUES`` is one write."""
        from hivelite.dbapi.bulk import execute_many

        self.close()
        execute_many(self, operation, seq_of_parameters)

    def executescript(self, text: str, variables: Mapping[str, object] | None = None) -> None:
        """Run statements until one fails, and keep the last one's result.

        ``variables`` are set for the rest of the session; a name with no namespace is a hivevar.
        """
        from hivelite.scripts import parse_script, run_script

        self.close()
        run_script(self, parse_script(text), variables)

    def _current(self) -> Operation:
        if self._operation is None:
            raise exc.ProgrammingError("No query yet")
        return self._operation

    def poll(self, get_progress_update: bool = True) -> TGetOperationStatusResp:
        """The statement's ``operationState``, with its ``errorMessage`` if it has failed."""
        return self._current().status(get_progress_update)

    def cancel(self) -> None:
        """Stop the statement. Any thread may call this."""
        self._current().cancel()

    def fetch_logs(self) -> list[str]:
        """The lines of the statement's log that are new since the last call."""
        return self._current().new_log_lines()

    def setinputsizes(self, sizes: object) -> None:
        """Do nothing."""

    def setoutputsize(self, size: object, column: object = None) -> None:
        """Do nothing."""

    # Results. Each of these waits for an asynchronous statement.

    def _columns(self) -> list[tuple[str, str, int, str]]:
        if self._operation is None:
            return []
        self._operation.wait()
        return self._operation.columns or []

    @property
    def description(self) -> list[ColumnDescription] | None:
        return [
            (label, _TYPE_CODES[kind] + "_TYPE", None, None, None, None, True)
            for label, _, kind, _ in self._columns()
        ] or None

    @property
    def column_names(self) -> list[str]:
        """The result's columns, without a table's name unless two would be the same."""
        from hivelite.dbapi.schema import distinct_names

        return distinct_names([column[:2] for column in self._columns()])

    @property
    def column_types(self) -> list[str]:
        """The result's types in full, such as ``decimal(10,2)`` or ``array<int>``."""
        return [type_name for _, _, _, type_name in self._columns()]

    def _with_result(self) -> Operation:
        operation = self._current()
        operation.wait()
        if operation.error is not None:
            raise exc.copy_of(operation.error)
        if operation.columns is None:
            raise exc.ProgrammingError("No result set")
        return operation

    def _buffer(self, count: int) -> None:
        """Have ``count`` rows ready, if the result has so many left."""
        operation = self._with_result()
        if len(self._rows) - self._position < count:
            del self._rows[: self._position]
            self._position = 0
            operation.work(operation.statement.fetch, self._rows, count, self._style)

    def _skip(self) -> None:
        """Compute the rows that are left, for their errors and side effects."""
        operation = self._with_result()
        operation.work(operation.statement.skip)

    def _text_blocks(self) -> Iterator[bytes]:
        """All the rows, as Hive's command line prints them."""
        operation = self._with_result()
        while True:
            block, count = operation.work(operation.statement.fetch_text)
            if count == 0:
                return
            self.rownumber += count
            yield block

    def fetchone(self) -> Row | None:
        if self._position == len(self._rows):
            self._buffer(1)
            if not self._rows:
                return None
        self._position += 1
        self.rownumber += 1
        return self._rows[self._position - 1]

    def fetchmany(self, size: int | None = None) -> list[Row]:
        size = self._arraysize if size is None else max(size, 0)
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

    def __iter__(self) -> Cursor:
        return self

    def __next__(self) -> Row:
        row = self.fetchone()
        if row is None:
            raise StopIteration
        return row

    next = __next__

    def _record_batches(self) -> Iterator[pa.RecordBatch]:
        from hivelite.dbapi.frames import read_batches

        operation = self._with_result()
        unread, self._rows, self._position = len(self._rows) - self._position, [], 0
        for batch in read_batches(operation, self.column_names, unread):
            self.rownumber += len(batch) if operation is self._operation else 0
            yield batch

    def fetch_arrow_reader(self) -> pa.RecordBatchReader:
        """The remaining rows as a stream of Arrow record batches, in constant memory."""
        from itertools import chain

        import pyarrow as pa

        batches = self._record_batches()
        first = next(batches)
        return pa.RecordBatchReader.from_batches(first.schema, chain([first], batches))

    def fetch_arrow_table(self) -> pa.Table:
        """The remaining rows as a ``pyarrow.Table``."""
        import pyarrow as pa

        return pa.Table.from_batches(list(self._record_batches()))

    def fetch_df(self) -> pd.DataFrame:
        """The remaining rows as a ``pandas.DataFrame``."""
        from hivelite.dbapi.frames import to_pandas

        return to_pandas(self.fetch_arrow_table())

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.fetch_arrow_reader().__arrow_c_stream__(requested_schema)
