"""One statement's life: running, here or on a thread of its own, and what is left of it after."""

from __future__ import annotations

from time import time

from hivelite import _engine, exc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from threading import Thread
    from typing import Any

    from hivelite.connection import Connection
    from hivelite.dbapi.ttypes import TGetOperationStatusResp


class Operation:
    columns: list[tuple[str, str, int, str]] | None = None
    error: BaseException | None = None
    thread: Thread | None = None
    ended: float | None = None
    is_cancelled = False
    warnings: tuple[str, ...] = ()
    _lines_given = 0

    def __init__(self, connection: Connection, sql: str) -> None:
        self.connection = connection
        self.sql = sql
        self.statement = _engine.Statement(connection._engine)
        self.started = time()

    def work(self, call: Callable[..., Any], *arguments: object) -> Any:
        """Call one of the statement's methods, in the connection's turn."""
        connection = self.connection
        with connection._lock:
            if connection._is_running:  # A UDF's, which the engine refuses. Its statement goes on.
                return call(*arguments)
            connection._is_running = has_failed = True
            connection._unfinished.add(self)
            try:
                if self.is_cancelled:
                    raise exc.cancellation()
                outcome = call(*arguments)
                has_failed = False
                return outcome
            except BaseException as error:
                # Its traceback would keep the caller's frames, and their cursors, in a cycle.
                self.error = exc.copy_of(error)
                raise
            finally:
                connection._is_running = False
                connection._unfinished.discard(self)
                self.warnings += tuple(connection._host.warnings)
                connection._host.end_statement(has_failed)

    def run(self) -> None:
        try:
            self.columns = self.work(self.statement.execute, self.sql)
        except UnicodeEncodeError as error:
            raise exc.ProgrammingError(f"the statement is not valid Unicode: {error}") from None
        finally:
            self.ended = time()

    def start(self) -> None:
        from threading import Thread

        def run_quietly() -> None:
            try:
                self.run()
            except BaseException as error:
                self.error = error
            finally:
                self.connection._unfinished.discard(self)

        self.thread = Thread(target=run_quietly, name="hivelite statement")
        self.connection._unfinished.add(self)
        self.thread.start()

    def wait(self) -> None:
        if self.thread is not None:
            self.thread.join()

    def cancel(self) -> None:
        self.is_cancelled = True
        self.statement.cancel()

    def _is_over(self) -> bool:
        return self.ended is not None and not (self.thread and self.thread.is_alive())

    def status(self, has_progress: bool) -> TGetOperationStatusResp:
        from hivelite.dbapi import ttypes

        states = ttypes.TOperationState
        is_over = self._is_over()
        failure = ttypes.TStatus()
        if is_over and self.error is None and self.columns is None:
            state = states.FINISHED_STATE  # What it wrote is written, even if a cancel came after.
        elif self.is_cancelled:
            state = states.CANCELED_STATE
        elif not is_over:
            state = states.RUNNING_STATE
        elif self.error is None:
            state = states.FINISHED_STATE
        else:
            state, failure = states.ERROR_STATE, exc.status_of(self.error)
        progress = ttypes.TProgressUpdateResp(
            headerNames=[],
            rows=[],
            progressedPercentage=1.0 if is_over else self.connection._engine.progress(),
            status=int(is_over),
            footerSummary="",
            startTime=int(self.started * 1000),
        )
        return ttypes.TGetOperationStatusResp(
            status=ttypes.TStatus(),
            operationState=state,
            sqlState=failure.sqlState,
            errorCode=failure.errorCode,
            errorMessage=failure.errorMessage,
            taskStatus=None,
            operationStarted=int(self.started * 1000),
            operationCompleted=int((self.ended or 0) * 1000),
            hasResultSet=self.columns is not None,
            progressUpdateResponse=progress if has_progress else None,
        )

    def new_log_lines(self) -> list[str]:
        lines = [f"INFO  : Executing command: {self.sql}"]
        if self.ended is not None and self._is_over():
            seconds = self.ended - self.started
            lines.append(f"INFO  : Completed executing command; Time taken: {seconds:.3f} seconds")
            lines += (f"WARN  : {warning}" for warning in self.warnings)
            if self.error is not None:
                lines.append(f"ERROR : {exc.status_of(self.error).errorMessage}")
        new, self._lines_given = lines[self._lines_given :], len(lines)
        return new
