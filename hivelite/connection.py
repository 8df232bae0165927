"""The DB-API connection."""

from __future__ import annotations

import _thread
import os

from hivelite import _engine, exc
from hivelite.cursor import NATIVE, PYHIVE, Cursor
from hivelite.functions.definition import define
from hivelite.host import Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any, Protocol

    from hivelite.dbapi.operation import Operation
    from hivelite.spark.driver import Scheduler

    class Redirection(Protocol):
        folder: str

        def adopt(self, connection: Connection) -> None: ...


_TEMPORARY = ":temp:"

# The test whose warehouse every connection reaches, unless it names another.
redirection: Redirection | None = None


def _default_warehouse() -> str:
    data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    return os.environ.get("HIVELITE_WAREHOUSE") or os.path.join(data, "hivelite", "warehouse")


def _is_loopback(host: str) -> bool:
    if host.lower() in ("", "localhost"):
        return True
    import ipaddress

    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def _check_credentials(
    auth: str | None, password: str | None, service: str | None, is_http: bool
) -> None:
    """They are never used, but what PyHive would refuse is refused."""
    if is_http:
        if auth not in (None, "NONE", "NOSASL", "BASIC", "KERBEROS"):
            raise ValueError(
                "Authentication is not valid use one of: BASIC, NOSASL, KERBEROS, NONE"
            )
        return
    if (password is not None) != (auth in ("LDAP", "CUSTOM")):
        raise ValueError("Password should be set if and only if in LDAP or CUSTOM mode")
    if (service is not None) != (auth == "KERBEROS"):
        raise ValueError("kerberos_service_name should be set if and only if in KERBEROS mode")
    if auth not in (None, "NONE", "NOSASL", "LDAP", "KERBEROS", "CUSTOM"):
        raise NotImplementedError(
            f"Only NONE, NOSASL, LDAP, KERBEROS, CUSTOM authentication are supported, got {auth}"
        )


def _check_embedded(host: str | None, transport: object) -> None:
    if transport is not None:
        raise exc.OperationalError("hivelite runs inside this process and has no thrift_transport")
    if host is not None and not _is_loopback(host):
        raise exc.OperationalError(
            f"hivelite runs inside this process and cannot reach the host {host!r}; "
            "leave it out, or use localhost"
        )


class Connection:
    """A session on a warehouse. Takes PyHive's arguments; those about the network are ignored.

    ``warehouse`` is a folder, or ``":temp:"`` for a private one that is removed on close. The
    default is ``$HIVELITE_WAREHOUSE``, or else a lasting one in the user's data folder.

    ``spark`` is a SparkSession, on whose executors large queries and INSERTs then run.
    """

    Warning, Error, InterfaceError = exc.Warning, exc.Error, exc.InterfaceError
    DatabaseError, DataError, InternalError = exc.DatabaseError, exc.DataError, exc.InternalError
    OperationalError, IntegrityError = exc.OperationalError, exc.IntegrityError
    ProgrammingError, NotSupportedError = exc.ProgrammingError, exc.NotSupportedError

    def __init__(
        self,
        host: str | None = None,
        port: int | None = None,
        scheme: str | None = None,
        username: str | None = None,
        database: str | None = "default",
        auth: str | None = None,
        configuration: Mapping[str, object] | None = None,
        kerberos_service_name: str | None = None,
        password: str | None = None,
        check_hostname: str | None = None,
        ssl_cert: str | None = None,
        thrift_transport: object = None,
        *,
        warehouse: str | os.PathLike[str] | None = None,
        spark: object = None,
    ) -> None:
        network = (host, port, auth, kerberos_service_name, password)
        if thrift_transport is not None and any(value is not None for value in network):
            raise ValueError(
                "thrift_transport cannot be used with host/port/auth/kerberos_service_name/password"
            )
        _check_credentials(auth, password, kerberos_service_name, scheme in ("http", "https"))
        test = redirection if warehouse is None else None
        if test is None:
            _check_embedded(host, thrift_transport)
        else:
            warehouse = test.folder
        folder = os.fspath(_default_warehouse() if warehouse is None else warehouse)
        # Reentrant, so that a UDF that uses its own connection is refused and does not hang.
        self._process, self._process_lock = os.getpid(), _thread.RLock()
        self._is_running = self._is_closed = False
        self._unfinished: set[Operation] = set()
        self._host = Host()
        self._engine = _engine.Connection(
            None if folder == _TEMPORARY else os.fsencode(folder), self._host
        )
        if test is not None:
            test.adopt(self)
        if spark is not None:
            from hivelite.spark.scheduler import SparkScheduler

            self._use_scheduler(SparkScheduler(spark))
        if username:
            self._set("user.name", username)
        for key, value in (configuration or {}).items():
            self._set(key.removeprefix("set:"), value)
        if database and database != "default":
            from hivelite.sql_text import quote_name

            self.cursor().execute(f"USE {quote_name(database)}")

    @property
    def _lock(self) -> _thread.RLock:
        """A forked child, which the engine refuses, must not wait for its parent's threads."""
        return self._process_lock if os.getpid() == self._process else _thread.RLock()

    @property
    def warehouse(self) -> str:
        """The warehouse's folder."""
        return self._engine.warehouse()

    def cursor(self, arraysize: int | None = 1000, *, native: bool = False) -> Cursor:
        """A new cursor. With ``native``, dates and nested values are objects and not strings."""
        return Cursor(self, arraysize, NATIVE if native else PYHIVE)

    def create_function(
        self,
        name: str,
        f: object,
        *,
        args: Sequence[object] | None = None,
        returns: object = None,
        deterministic: bool = False,
        vectorized: bool = False,
    ) -> None:
        """Make a temporary function.

        A callable or a class with ``evaluate`` is a scalar function; a generator function or a
        class with ``process`` a table function; a class with ``iterate`` and ``terminate`` an
        aggregate; a CFFI function pointer a C function; and a list of them a set of overloads.

        Types come from annotations, or from the Hive type names in ``args`` and ``returns``.
        """
        options: dict[str, Any] = {
            "args": args,
            "returns": returns,
            "deterministic": deterministic,
            "vectorized": vectorized,
        }
        definition = define(name, f, self._host.journal, **options)
        with self._lock:
            self._engine.add_function(name, definition)
            if self._host.cluster is not None:
                self._host.cluster.created[name.lower()] = f, options

    def register(self, name: str, frame: object) -> None:
        """Let this connection's queries read a data frame as the table ``name``.

        It may be of pandas, Polars or pyarrow, or have ``__arrow_c_stream__``. Arrow data is not
        copied. The name hides a table of the current database until it is unregistered.
        """
        from hivelite.dbapi.frames import stream_of

        try:
            stream = stream_of(frame)
            with self._lock:
                self._engine.register(name, stream)
        except (ValueError, TypeError) as error:
            raise exc.DataError(f"cannot register {name}: {error}") from error

    def unregister(self, name: str) -> None:
        with self._lock:
            self._engine.register(name, None)

    def commit(self) -> None:
        """Do nothing: each statement commits itself."""
        if self._is_closed:
            raise exc.ProgrammingError("the connection is closed")

    def rollback(self) -> None:
        raise exc.NotSupportedError("Hive does not have transactions")

    def close(self) -> None:
        """Stop whatever other threads are running on the connection, and close it."""
        for operation in tuple(self._unfinished):
            operation.cancel()
        with self._lock:
            self._engine.close()
            self._is_closed = True
            self._host.close()

    def __enter__(self) -> Connection:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _use_scheduler(self, scheduler: Scheduler) -> None:
        from hivelite.spark.driver import Driver

        self._host.cluster = Driver(scheduler, self._host)
        self._engine.use_cluster()

    def _set(self, key: str, value: object) -> None:
        with self._lock:
            self._engine.set(key, str(value).lower() if isinstance(value, bool) else str(value))

    def _stub(self, class_name: str, function: object, options: dict[str, Any]) -> None:
        """For CREATE FUNCTION; and as the temporary function that reflect() looks for first."""
        definition = define(class_name.rpartition(".")[2], function, self._host.journal, **options)
        with self._lock:
            self._engine.add_function(class_name, definition)
            self._host.stubs[class_name] = function, options

    def _resolve(self, uri: str) -> str:
        with self._lock:
            return self._engine.resolve(uri)

    def _substitute(self, text: str) -> str:
        with self._lock:
            return self._engine.substitute(text)
