"""What a client starts and then fetches from: a statement, or a listing of the catalog."""

from __future__ import annotations

import contextlib
import math
import re
import threading
import time
from collections.abc import Sequence
from typing import Any

from TCLIService import ttypes

from hivelite import exc, hive
from hivelite.cursor import THRIFT, Cursor
from hivelite.sql_text import mask

Row = tuple[Any, ...]
Column = tuple[str, str]  # Its name and type.

_STATES = ttypes.TOperationState
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.0001, 0.02
_QUERY = re.compile(r"\s*(\(|(select|with|from|values|show|desc|describe|list)\b)", re.I)
_WRITE = re.compile(r"\binsert\s+(into|overwrite)\b", re.I)
_EXPLAIN = re.compile(r"\s*explain\b", re.I)


class Operation:
    """As it stands, a listing whose rows are all known."""

    def __init__(self, columns: Sequence[Column] = (), rows: Sequence[Row] = ()) -> None:
        self.fetched = 0
        self.log_position = 0
        self._columns = columns
        self._rows = rows

    def is_running(self) -> bool:
        return False

    def wait(self, seconds: float = math.inf) -> None:
        deadline, pause = time.monotonic() + seconds, _FIRST_PAUSE_SECONDS
        while self.is_running() and time.monotonic() < deadline:
            time.sleep(pause)
            pause = min(1.5 * pause, _LONGEST_PAUSE_SECONDS)

    def status(self) -> Any:
        return ttypes.TGetOperationStatusResp(
            operationState=_STATES.FINISHED_STATE, hasResultSet=True
        )

    def columns(self) -> Sequence[Column]:
        return self._columns

    def fetch(self, count: int) -> Sequence[Row]:
        rows = self._rows[self.fetched : self.fetched + count]
        self.fetched += len(rows)
        return rows

    def rewind(self) -> None:
        self.fetched = 0

    def log(self) -> list[str]:
        return []

    def enforce_timeout(self) -> None:
        pass

    def cancel(self) -> None:
        pass

    def close(self) -> None:
        pass


class Statement(Operation):
    """It starts at once, on a thread of its own."""

    def __init__(self, connection: hive.Connection, sql: str, timeout: float | None) -> None:
        super().__init__()
        self._sql = sql
        self._log: list[str] = []
        self._timeout = timeout
        self._deadline = time.monotonic() + (timeout or math.inf)
        self._has_timed_out = False
        self._fetching = threading.Lock()
        self._cursor = Cursor(connection, style=THRIFT)
        self._cursor.execute(sql, async_=True)

    def is_running(self) -> bool:
        with contextlib.suppress(exc.ProgrammingError):  # Another thread has closed it.
            return not self._cursor.poll(False).operationCompleted
        return False

    def _will_have_rows(self) -> bool:
        """A client decides whether to fetch by the handle, which cannot wait for the statement."""
        code = mask(self._sql)
        return bool(_EXPLAIN.match(code) or (_QUERY.match(code) and not _WRITE.search(code)))

    def status(self) -> Any:
        is_running = self.is_running()
        if not is_running:
            self._cursor.description  # noqa: B018 - waits for its thread to end
        polled = self._cursor.poll(False)
        status = ttypes.TGetOperationStatusResp(
            operationState=_STATES.RUNNING_STATE if is_running else polled.operationState,
            sqlState=polled.sqlState,
            errorCode=polled.errorCode,
            errorMessage=polled.errorMessage,
            operationStarted=polled.operationStarted,
            operationCompleted=polled.operationCompleted,
            hasResultSet=self._will_have_rows() if is_running else polled.hasResultSet,
        )
        if status.operationState == _STATES.CANCELED_STATE:
            status.sqlState, status.errorMessage = "HY008", "Query was cancelled"
            if self._has_timed_out:
                status.operationState, status.sqlState = _STATES.TIMEDOUT_STATE, "HYT00"
                status.errorMessage = f"Query timed out after {self._timeout} seconds"
        return status

    def columns(self) -> Sequence[Column]:
        labels = (column[0] for column in self._cursor.description or ())
        return list(zip(labels, self._cursor.column_types, strict=True))

    def fetch(self, count: int) -> Sequence[Row]:
        with self._fetching:
            if not self._cursor.description and self._cursor.poll(False).errorMessage is None:
                return []
            rows = self._cursor.fetchmany(count)
            self.fetched += len(rows)
            return rows

    def rewind(self) -> None:
        if self.fetched:
            raise exc.NotSupportedError("a result can be fetched only once; run the query again")

    def log(self) -> list[str]:
        self._log += self._cursor.fetch_logs()
        return self._log

    def enforce_timeout(self) -> None:
        if time.monotonic() > self._deadline and self.is_running():
            self._has_timed_out = True
            self.cancel()

    def cancel(self) -> None:
        with contextlib.suppress(exc.ProgrammingError):
            self._cursor.cancel()

    def close(self) -> None:
        self.cancel()
        with self._fetching:
            self._cursor.close()
