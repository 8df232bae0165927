"""Sessions, each with a connection to the warehouse, and the handles by which clients name them."""

from __future__ import annotations

import re
import secrets
import threading
from collections.abc import Mapping
from typing import Any

from TCLIService import ttypes

from hivelite import exc, hive
from hivelite.server.operations import Operation, Statement
from hivelite.server.options import Options

# Many clients never close their last cursor's operation, and each may hold an open result.
_MAX_OPERATIONS = 128


class InvalidHandleError(exc.ProgrammingError):
    pass


def _new_identifier() -> Any:
    return ttypes.THandleIdentifier(secrets.token_bytes(16), secrets.token_bytes(16))


def _key(identifier: Any) -> bytes:
    return bytes(identifier.guid + identifier.secret)


class Session:
    def __init__(
        self, client: object, connection: hive.Connection, protocol: int, user: str
    ) -> None:
        self.identifier = _new_identifier()
        self.client = client
        self.connection = connection
        self.protocol = protocol
        self.user = user
        self.operations: dict[bytes, Operation] = {}
        self._overlaid: Statement | None = None
        self._replaced: dict[str, str | None] = {}

    def query(self, sql: str) -> list[tuple[Any, ...]]:
        with self.connection.cursor() as cursor:
            cursor.execute(sql)
            return cursor.fetchall() if cursor.description else []

    def _swap_setting(self, key: str, value: str | None) -> str | None:
        """Gives the value that it had. None is no value."""
        if not re.fullmatch(r"[\w.]+(-[\w.]+)*", key):
            raise exc.ProgrammingError(f"{key!r} is not the name of a setting")
        [(line,)] = self.query(f"SET {key}")
        if value is None:
            self.query(f"RESET {key}")
        else:
            self.connection._set(key, value)
        return str(line[len(key) + 1 :]) if line.startswith(f"{key}=") else None

    def execute(self, sql: str, overlay: Mapping[str, str], timeout: float | None) -> Statement:
        """The overlay's settings are for this statement alone. They last until the next one."""
        if self._overlaid is not None:
            self._overlaid.wait()
            self._overlaid = None
        while self._replaced:
            self._swap_setting(*self._replaced.popitem())
        for key, value in overlay.items():
            self._replaced[key] = self._swap_setting(key, value)
        statement = Statement(self.connection, sql, timeout)
        self._overlaid = statement if overlay else None
        return statement

    def add(self, operation: Operation) -> Any:
        """Gives its identifier. To make room, the oldest operation that is not running goes."""
        if len(self.operations) >= _MAX_OPERATIONS:
            spare = (key for key, one in tuple(self.operations.items()) if not one.is_running())
            oldest = next(spare, None)
            if oldest is None:
                operation.close()
                raise exc.ProgrammingError(
                    f"a session can run {_MAX_OPERATIONS} statements at most"
                )
            self.operations.pop(oldest).close()
        identifier = _new_identifier()
        self.operations[_key(identifier)] = operation
        return identifier

    def is_busy(self) -> bool:
        return any(operation.is_running() for operation in tuple(self.operations.values()))

    def cancel(self) -> None:
        for operation in tuple(self.operations.values()):
            operation.cancel()


class Sessions:
    """All of a server's. A handle works on any network connection, so that another can cancel."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._keeper = hive.Connection(
            warehouse=options.warehouse, configuration=options.configuration
        )
        self.warehouse = self._keeper.warehouse
        self._open: dict[bytes, Session] = {}
        self._room = threading.Semaphore(options.max_sessions)

    def _all(self) -> tuple[Session, ...]:
        return tuple(self._open.values())

    def open(
        self, client: object, protocol: int, user: str, configuration: Mapping[str, str]
    ) -> Session:
        settings = {**self._options.configuration, **configuration}
        if not self._room.acquire(blocking=False):
            raise exc.OperationalError(
                f"the server has its limit of {self._options.max_sessions} sessions open"
            )
        try:
            database = settings.pop("use:database", None)
            connection = hive.Connection(
                username=user, database=database, configuration=settings, warehouse=self.warehouse
            )
        except BaseException:
            self._room.release()
            raise
        session = Session(client, connection, protocol, user)
        self._open[_key(session.identifier)] = session
        return session

    def find(self, handle: Any) -> Session:
        session = self._open.get(_key(handle.sessionId))
        if session is None:
            raise InvalidHandleError("Invalid SessionHandle: the session has been closed")
        return session

    def find_operation(self, handle: Any, *, remove: bool = False) -> tuple[Session, Operation]:
        key = _key(handle.operationId)
        for session in self._all():
            found = session.operations.pop(key, None) if remove else session.operations.get(key)
            if found is not None:
                return session, found
        raise InvalidHandleError("Invalid OperationHandle: the operation has been closed")

    def of(self, client: object) -> list[Session]:
        return [session for session in self._all() if session.client is client]

    def enforce_timeouts(self) -> None:
        for session in self._all():
            for operation in tuple(session.operations.values()):
                operation.enforce_timeout()

    def close(self, session: Session | None = None) -> None:
        """One session, or else the warehouse."""
        if session is None:
            self._keeper.close()
        elif self._open.pop(_key(session.identifier), None):
            try:
                session.cancel()
                session.connection.close()
            finally:
                self._room.release()
