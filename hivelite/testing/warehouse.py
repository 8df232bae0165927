"""What the ``hive_warehouse`` fixture gives."""

from __future__ import annotations

import os
import warnings
import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from typing import Any

from hivelite import exc
from hivelite.connection import Connection
from hivelite.cursor import Cursor
from hivelite.scripts import (
    Statement,
    check_variables,
    expand,
    is_exit,
    parse_script,
    read_script,
    run_script,
)
from hivelite.sql_text import quote_name, quote_table, quote_word
from hivelite.testing import ctes, inserts
from hivelite.testing.rows import Rows
from hivelite.testing.stand_in import standing_in

Variables = Mapping[str, object] | None


def _rows_of(cursor: Cursor) -> Rows:
    names = cursor.column_names
    return Rows(dict(zip(names, row, strict=True)) for row in (cursor.fetchall() if names else ()))


class HiveWarehouse:
    """A temporary warehouse for one test. Inside ``with``, every new connection reaches it.

    Whatever path a statement names, on any file system, leads to a place inside ``sandbox``,
    which by default goes with the warehouse. Only LOCAL reads see the real files.
    """

    def __init__(self, sandbox: str | os.PathLike[str] | None = None) -> None:
        self.connection = Connection(warehouse=":temp:")
        self.folder = self.connection.warehouse
        self._others: weakref.WeakSet[Connection] = weakref.WeakSet()
        self._stubs: dict[str, tuple[object, dict[str, Any]]] = {}
        self._settings = {
            "hivelite.fs.sandbox": os.path.abspath(sandbox or os.path.join(self.folder, ".sandbox"))
        }
        self._exit = ExitStack()
        self._configure(self.connection)

    def __enter__(self) -> HiveWarehouse:
        self._exit.enter_context(standing_in(self))
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._exit.close()
        for connection in *self._others, self.connection:
            connection.close()

    def adopt(self, connection: Connection) -> None:
        """Give another connection to the folder the sandbox, the stubs and the clock."""
        self._others.add(connection)
        self._configure(connection)

    def _configure(self, connection: Connection) -> None:
        for key, value in self._settings.items():
            connection._set(key, value)
        for name, (function, options) in self._stubs.items():
            connection._stub(name, function, options)

    def _reconfigure(self) -> None:
        for connection in self.connection, *self._others:
            if not connection._is_closed:
                self._configure(connection)

    def _admitted(self, script: Iterable[Statement], allow_unbound: bool) -> Iterator[Statement]:
        for statement in expand(self.connection, script):
            if statement.text.startswith("!") and not is_exit(statement):
                message = f"{statement.text} was not run, since the sandbox could not confine it"
                warnings.warn_explicit(
                    message, exc.HiveWarning, statement.file or "", statement.line
                )
                continue
            if not allow_unbound:
                with statement.located():
                    check_variables(self.connection, statement)
            yield statement

    def _run(
        self,
        script: Iterable[Statement],
        variables: Variables = None,
        database: str | None = None,
        allow_unbound: bool = False,
    ) -> Rows:
        __tracebackhide__ = True
        cursor = self.connection.cursor(native=True)
        try:
            if database is not None:
                cursor.execute(f"CREATE DATABASE IF NOT EXISTS {quote_name(database)}")
                cursor.execute(f"USE {quote_name(database)}")
            last = run_script(cursor, self._admitted(script, allow_unbound), variables)
            if last is None:
                return Rows()
            with last.located():
                return _rows_of(cursor)
        except exc.Error as error:
            if isinstance(error.__cause__, LookupError) and error.kind == exc.SEMANTIC:
                error.reason += ". With hive_warehouse.stub, a Python function can stand for it"
                error.locate(error.file, error.line, error.column)
            # The script's line says where it failed. Our own frames would only bury that.
            raise error.with_traceback(None) from error.__cause__

    def run(
        self,
        path: str | os.PathLike[str],
        variables: Variables = None,
        database: str | None = None,
        *,
        allow_unbound: bool = False,
    ) -> Rows:
        """Run a script, and give its last statement's rows. ``database`` is made if it is missing.

        A variable with no value is an error even inside a string, unless ``allow_unbound``.
        """
        __tracebackhide__ = True
        return self._run(read_script(path), variables, database, allow_unbound)

    def cte(
        self,
        path: str | os.PathLike[str],
        name: str,
        variables: Variables = None,
        database: str | None = None,
    ) -> Rows:
        """The rows of one CTE of a script. Of the rest, only what sets the session up is run."""
        __tracebackhide__ = True
        return self._run(
            ctes.isolate(self.connection, read_script(path), name), variables, database
        )

    def sql(self, text: str, variables: Variables = None) -> Rows:
        """Run one statement or several, and give the last one's rows."""
        __tracebackhide__ = True
        return self._run(parse_script(text), variables, allow_unbound=True)

    def rows(self, table: str) -> Rows:
        """All of a table's rows."""
        __tracebackhide__ = True
        return self.sql(f"SELECT * FROM {quote_table(table)}")

    def insert(self, table: str, rows: Iterable[inserts.Row]) -> None:
        """Add dicts or tuples to a table. An omitted column is NULL; rows find their partitions."""
        __tracebackhide__ = True
        inserts.insert(self.connection, table, rows)

    def stub(self, java_class: str, f: object, **options: Any) -> None:
        """Let ``f`` stand for a class in CREATE FUNCTION, or for ``class.method`` in reflect().

        The options are those of ``create_function``, such as ``returns``.
        """
        self.connection._stub(java_class, f, options)  # An unfit one is not kept.
        self._stubs[java_class] = f, options
        self._reconfigure()

    def freeze(self, moment: date | str) -> None:
        """Stop the clock of ``current_date``, ``current_timestamp`` and ``unix_timestamp()``."""
        cursor = self.connection.cursor()
        cursor.execute("SELECT CAST(CAST(%s AS TIMESTAMP) AS STRING)", (moment,))
        [(text,)] = cursor.fetchall()
        if text is None:
            raise ValueError(f"{moment!r} is not a timestamp such as 2024-01-05 10:20:30")
        self._settings["hive.test.currenttimestamp"] = text
        self._reconfigure()

    def path(self, uri: str) -> Path:
        """The local file or folder that a script's path, such as ``hdfs:///out``, leads to."""
        return Path(self.connection._resolve(uri))

    def lines(self, uri: str) -> list[str]:
        """The lines of a text file, or of the files in a folder, decompressed."""
        pattern = f"{uri}/[^._]*" if self.path(uri).is_dir() else uri
        cursor = self.connection.cursor()
        cursor.execute(f"dfs -text {quote_word(pattern)}")
        return [line for (line,) in cursor]
