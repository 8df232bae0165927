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
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any

_TEMPORARY = ":temp:"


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


class Connection:
    """A session on a warehouse. Takes PyHive's arguments; those about the network are ignored.

    ``warehouse`` is a folder, or ``":temp:"`` for a private one that is removed on close. The
    default is ``$HIVELITE_WAREHOUSE``, or else a lasting one in the user's data folder.
    """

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
    ) -> None:
        if host is not None and not _is_loopback(host):
            raise exc.OperationalError(
                f"hivelite runs inside this process and cannot reach the host {host!r}; "
                "leave it out, or use localhost"
            )
        folder = os.fspath(_default_warehouse() if warehouse is None else warehouse)
        # Reentrant, so that a UDF that uses its own connection is refused and does not hang.
        self._lock = _thread.RLock()
        self._is_running = False
        self._host = Host()
        self._engine = _engine.Connection(
            None if folder == _TEMPORARY else os.fsencode(folder), self._host
        )
        for key, value in (configuration or {}).items():
            self._engine.set(key, str(value))
        if database not in (None, "default"):
            self._execute("USE `{}`".format(str(database).replace("`", "``")))

    @property
    def warehouse(self) -> str:
        """The warehouse's folder."""
        return self._engine.warehouse()

    def cursor(self, arraysize: int = 1000, *, native: bool = False) -> Cursor:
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
        definition = define(
            name,
            f,
            self._host.journal,
            args=args,
            returns=returns,
            deterministic=deterministic,
            vectorized=vectorized,
        )
        with self._lock:
            self._engine.add_function(name, definition)

    def commit(self) -> None:
        """Do nothing: each statement commits itself."""

    def rollback(self) -> None:
        raise exc.NotSupportedError("Hive does not have transactions")

    def close(self) -> None:
        with self._lock:
            self._engine.close()
            self._host.close()

    def __enter__(self) -> Connection:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _run(self, work: Callable[..., Any], *arguments: object) -> Any:
        with self._lock:
            if self._is_running:  # A UDF's, which the engine refuses. Its statement goes on.
                return work(*arguments)
            self._is_running = has_failed = True
            try:
                outcome = work(*arguments)
                has_failed = False
                return outcome
            finally:
                self._is_running = False
                self._host.end_statement(has_failed)

    def _execute(self, sql: str) -> _engine.Result | None:
        result: _engine.Result | None = self._run(self._engine.execute, sql)
        return result

    def _fetch(
        self, result: _engine.Result, rows: list[tuple[Any, ...]], wanted: int, style: int
    ) -> None:
        self._run(result.fetch, rows, wanted, style)
