"""The ``%%hive`` cell magic, which ``%load_ext hivelite`` adds."""

from __future__ import annotations

import argparse
import shlex
from typing import Any, NoReturn

from IPython.core.error import UsageError

from hivelite import exc, hive


class _Parser(argparse.ArgumentParser):
    def __init__(self) -> None:
        super().__init__(
            "hive", description="Run HiveQL, and give the last result as a frame.", add_help=False
        )
        self.add_argument("name", nargs="?", help="keep the frame in this variable")
        self.add_argument("-c", "--connection", help="a variable that holds a connection to use")
        self.add_argument("-w", "--warehouse", help="open this warehouse")
        self.add_argument("-d", "--hivevar", action="append", default=[], metavar="KEY=VALUE")

    def error(self, message: str) -> NoReturn:
        raise UsageError(message)


class _Magic:
    """Cells share a session. The choice of a connection or a warehouse lasts for later ones."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self._connection: hive.Connection | None = None
        self._opened: dict[str | None, hive.Connection] = {}

    def _connect(self, variable: str | None, warehouse: str | None) -> hive.Connection:
        if variable is not None:
            named = self._namespace.get(variable)
            if not isinstance(named, hive.Connection):
                raise UsageError(f"{variable} is not a variable that holds a hivelite connection")
            return named
        if warehouse is None and self._connection is not None:
            return self._connection
        if warehouse not in self._opened:
            self._opened[warehouse] = hive.Connection(warehouse=warehouse)
        return self._opened[warehouse]

    def run(self, line: str, cell: str) -> Any:
        options = _Parser().parse_args(shlex.split(line))
        try:
            self._connection = self._connect(options.connection, options.warehouse)
            cursor = self._connection.cursor()
            variables = dict(pair.partition("=")[::2] for pair in options.hivevar)
            cursor.executescript(cell, variables)
            frame = cursor.fetch_df() if cursor.description else None
        except exc.Error as error:
            if error.__cause__ is not None:  # A UDF's traceback is worth showing.
                raise
            raise UsageError(error.message) from None
        if options.name is None:
            return frame
        self._namespace[options.name] = frame
        return None


def load(shell: Any) -> None:
    magic = _Magic(shell.user_ns)

    def run(line: str, cell: str) -> Any:
        return magic.run(line, cell)

    run.__doc__ = _Parser().format_help()
    shell.register_magic_function(run, "cell", "hive")
