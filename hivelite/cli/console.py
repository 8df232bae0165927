"""Running statements for a person: rows on stdout, and all the rest on stderr."""

from __future__ import annotations

import sys
import time
import warnings
from collections.abc import Iterable
from types import TracebackType
from typing import TYPE_CHECKING

from hivelite import exc
from hivelite.cli import output
from hivelite.cli.progress import ProgressBar
from hivelite.cursor import TEXT, Cursor
from hivelite.scripts import Statement, expand, is_exit

if TYPE_CHECKING:
    from hivelite.connection import Connection

# Hive's driver never sees these, so it prints no OK for them.
_QUIET_VERBS = ("set", "reset", "add", "list", "dfs")


def say(text: str) -> None:
    sys.stdout.flush()
    print(text, file=sys.stderr)


def _report(error: exc.Error) -> int:
    """Gives the exit status, which in Hive is the error's code."""
    cause = error.__cause__
    if cause is not None and cause.__traceback__ and _is_from_user(cause.__traceback__):
        import traceback

        say("".join(traceback.format_exception(cause)).rstrip())
    _, failed, rest = error.message.partition("FAILED: ")
    say(f"FAILED: {rest if failed else error.message}")
    return int(exc.status_of(error).errorCode) % 256 or 1


def _is_from_user(trace: TracebackType) -> bool:
    while trace.tb_next:
        trace = trace.tb_next
    return not trace.tb_frame.f_globals.get("__name__", "").startswith(("hivelite.", "pyarrow"))


class Console:
    def __init__(
        self, connection: Connection, style: output.Style, *, is_silent: bool, goes_on: bool
    ) -> None:
        self.connection = connection
        self.style = style
        self.is_silent = is_silent
        self.goes_on = goes_on
        self.echoes = False
        self.has_exited = False

    def _is_set(self, setting: str) -> bool:
        return self.connection._substitute(f"${{hiveconf:{setting}}}").lower() == "true"

    def run(self, statements: Iterable[Statement]) -> int:
        """Gives the exit status of the last failure, or 0."""
        status = 0
        with warnings.catch_warnings():
            warnings.simplefilter("always", exc.HiveWarning)
            warnings.showwarning = lambda message, *_: say(f"WARNING: {message}")
            for outer in statements:
                try:
                    for statement in expand(self.connection, [outer]):
                        self.has_exited = is_exit(statement)
                        if self.has_exited:
                            return status
                        status = self._try(statement) or status
                        if status and self._stops():
                            return status
                except exc.Error as error:  # A file that could not be sourced.
                    status = _report(error)
                    if self._stops():
                        return status
        return status

    def _stops(self) -> bool:
        return not (self.goes_on or self._is_set("hive.cli.errors.ignore"))

    def _try(self, statement: Statement) -> int:
        try:
            with statement.located():
                if self.echoes:
                    print(self.connection._substitute(statement.text))
                if statement.text.startswith("!"):
                    return self._run_command(self.connection._substitute(statement.text[1:]))
                self._execute(statement)
        except exc.Error as error:
            return _report(error)
        return 0

    def _run_command(self, command: str) -> int:
        """Beeline's way to choose a format, or else a line for the system's shell."""
        import subprocess

        words = command.lower().split()
        if words[:-1] in (["set", "outputformat"], ["outputformat"]):
            if words[-1] not in output.FORMATS:
                raise exc.ProgrammingError(f"the formats are {', '.join(output.FORMATS)}")
            self.style = self.style._replace(format=words[-1])
            return 0
        sys.stdout.flush()
        status = subprocess.run(command.removeprefix("sh "), shell=True, check=False).returncode
        if status:
            say(f"Command failed with exit code = {status}")
        return status % 256

    def _execute(self, statement: Statement) -> None:
        is_quiet = self.is_silent or statement.verb in _QUIET_VERBS
        started = time.perf_counter()
        with Cursor(self.connection, style=TEXT) as cursor:
            with ProgressBar(self.connection, is_shown=not is_quiet and sys.stderr.isatty()):
                cursor.execute(statement.text)
            if not is_quiet:
                say("OK")
            style = self.style
            if style.has_header is None:
                is_hives = (
                    self._is_set("hive.cli.print.header") and statement.verb not in _QUIET_VERBS
                )
                style = style._replace(has_header=style.format != "hive" or is_hives)
            if cursor.description:
                output.write(cursor, style, statement.verb)
            fetched = f", Fetched: {cursor.rownumber} row(s)" if cursor.rownumber else ""
        if not is_quiet:
            say(f"Time taken: {time.perf_counter() - started:.3f} seconds{fetched}")
