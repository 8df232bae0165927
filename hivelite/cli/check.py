"""``hivelite check``: compile a repository's scripts against its DDL, and touch no data.

Each script has a session of its own on one empty, sandboxed warehouse, where definitions are run
and the rest is only explained. A script that lacks a name waits while the others go on, so their
order does not matter.
"""

from __future__ import annotations

import argparse
import re
import sys
import warnings
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

from hivelite import exc, hive
from hivelite.cli import CommandError, options
from hivelite.scripts import Statement, check_variables, is_exit, read_script, read_source
from hivelite.sql_text import NAME, mask, quote_name, unquote_name
from hivelite.testing import HiveWarehouse

_SUFFIXES = (".hql", ".hive", ".sql", ".q", ".ddl")
_MISSING_NAME = (exc.NO_TABLE, exc.NO_DATABASE, exc.NO_FUNCTION, exc.NO_COLUMN)
_EXPLAIN = "EXPLAIN "
_DEFINITION = re.compile(
    r"(?:CREATE|ALTER|DROP)\s+(?:(?:OR|REPLACE|TEMPORARY|EXTERNAL|TRANSACTIONAL|MANAGED)\s+)*"
    rf"(?P<kind>\w+)\s+(?:IF\s+(?:NOT\s+)?EXISTS\s+)?(?:{NAME}\s*\.\s*)?(?P<name>{NAME})",
    re.I,
)
_NO_DATA = re.compile("partition not found|no files matching", re.I)
_CLASS = re.compile(r"""\bAS\s+['"]([^'"]+)""", re.I)


def _words(sql: str) -> set[str]:
    return {unquote_name(sql[slice(*found.span())]) for found in re.finditer(NAME, mask(sql))}


def _definition(sql: str) -> tuple[str, str]:
    """The kind and the name of what a statement creates, alters or drops, or nothing."""
    found = _DEFINITION.match(mask(sql))
    return (
        (found["kind"].lower(), unquote_name(sql[slice(*found.span("name"))]))
        if found
        else ("", "")
    )


def _is_about_data(statement: Statement, error: exc.Error) -> bool:
    """The warehouse has none of the real one's partitions and files."""
    if statement.verb in ("create", "drop") or error.kind in (exc.SYNTAX, *_MISSING_NAME):
        return False
    return isinstance(error, exc.ExecutionError) or _NO_DATA.search(error.reason) is not None


class _StandIns(dict[str, tuple[object, dict[str, Any]]]):
    """A stub for every class, so that no function's code is imported."""

    def __contains__(self, class_name: object) -> bool:
        return True

    def __missing__(self, class_name: str) -> tuple[object, dict[str, Any]]:
        return (lambda *arguments: None), {}


class _Script:
    def __init__(self, path: Path, given: argparse.Namespace, warehouse: HiveWarehouse) -> None:
        self._given = given
        self._warehouse = warehouse
        self.loads_functions: bool = given.load_functions
        self.created: set[str] = set()
        self.pending = deque(
            statement for file in (*given.initial, path) for statement in read_script(file)
        )

    @cached_property
    def connection(self) -> hive.Connection:
        """Opened late, since a repository may have more scripts than a process has files."""
        connection = options.connect(self._given, self._warehouse.folder, None)
        self._warehouse.adopt(connection)
        if not self.loads_functions:
            connection._host.stubs = _StandIns()
        if self._given.database:
            name = quote_name(self._given.database)
            connection.cursor().executescript(f"CREATE DATABASE IF NOT EXISTS {name}; USE {name}")
        return connection

    def share_of_definitions(self) -> float:
        return sum(one.verb == "create" for one in self.pending) / max(len(self.pending), 1)

    def text(self, statement: Statement) -> str:
        try:
            return self.connection._substitute(statement.text)
        except exc.Error:  # Its own turn reports that.
            return statement.text

    def will_define(self) -> set[str]:
        return {_definition(self.text(one))[1] for one in self.pending if one.verb != "drop"}

    def must_run(self, statement: Statement) -> bool:
        """A script that tears down what others define must not spoil their checks."""
        if statement.only_affects_session or statement.verb == "alter":
            return True
        name = _definition(self.text(statement))[1]
        if statement.verb == "create":
            self.created.add(name)
            return True
        return statement.verb == "drop" and (name in self.created or name in self.will_define())


class _Checker:
    def __init__(self, warehouse: HiveWarehouse) -> None:
        self.problems: list[tuple[str, int, int, str]] = []
        self._warehouse = warehouse
        self._undefined: set[str] = set()  # Their definitions failed, and have been reported.
        self._untyped: set[str] = set()  # Functions that were not loaded.

    def _compile(self, script: _Script, statement: Statement) -> None:
        with statement.located():
            check_variables(script.connection, statement)
        if statement.verb in ("dfs", "list", "explain") or statement.text.startswith("!"):
            return
        if not script.must_run(statement):
            statement = statement._replace(
                text=_EXPLAIN + statement.text, column=statement.column - len(_EXPLAIN)
            )
        kind, name = _definition(script.text(statement))
        if kind == "function" and not script.loads_functions:
            self._untyped.add(name)
        script.connection._set("hivelite.write.rows", False)  # Each time, since RESET undoes it.
        try:
            with statement.located():
                script.connection.cursor().execute(statement.text)
        except exc.Error as error:
            if not self._stub_function(script, statement, error):
                raise

    def _stub_function(self, script: _Script, statement: Statement, error: exc.Error) -> bool:
        text = script.text(statement)
        kind, name = _definition(text)
        found = _CLASS.search(text)
        if not (kind == "function" and found and error.__cause__):
            return False
        print(
            f"{statement.file}:{statement.line}: note: calls of {name} are not checked, "
            f"since {found[1]} could not be loaded",
            file=sys.stderr,
        )
        self._warehouse.stub(found[1], lambda *arguments: None)
        self._untyped.add(name)
        with statement.located():
            script.connection.cursor().execute(statement.text)
        return True

    def _report(self, script: _Script, statement: Statement, error: exc.Error) -> None:
        text = script.text(statement)
        words = _words(text)
        is_certain = error.kind == exc.SYNTAX or not (
            words & self._undefined or (words & self._untyped and error.kind not in _MISSING_NAME)
        )
        if is_certain and not _is_about_data(statement, error):
            reason = (error.reason or str(error)).partition("\n")[0]
            self.problems.append((error.file or "", error.line or 1, error.column or 1, reason))
        if statement.verb == "create" and "already exists" not in error.reason:
            self._undefined.add(_definition(text)[1])

    def _advance(self, script: _Script, can_wait: bool) -> bool:
        """Checks one statement, unless it lacks a name and can wait for that."""
        statement = script.pending.popleft()
        try:
            if is_exit(statement):
                script.pending.clear()
            elif statement.verb == "source":
                script.pending.extendleft(reversed(read_source(script.connection, statement)))
            else:
                self._compile(script, statement)
        except exc.Error as error:
            if can_wait and error.kind in _MISSING_NAME:
                script.pending.appendleft(statement)
                return False
            self._report(script, statement, error)
        if not script.pending:
            script.connection.close()
        return True

    def check(self, scripts: list[_Script]) -> None:
        scripts = sorted(scripts, key=_Script.share_of_definitions, reverse=True)  # Fewer wait.
        while scripts := [script for script in scripts if script.pending]:
            has_advanced = False
            for script in scripts:
                while script.pending and self._advance(script, can_wait=True):
                    has_advanced = True
            if not has_advanced:
                for script in _hopeless(scripts):
                    self._advance(script, can_wait=False)


def _hopeless(scripts: list[_Script]) -> list[_Script]:
    """Those that wait for nothing that another has yet to define; or, in a cycle, the first."""
    coming = {script: script.will_define() for script in scripts}

    def has_hope(script: _Script) -> bool:
        words = _words(script.text(script.pending[0]))
        return any(words & names for other, names in coming.items() if other is not script)

    return [script for script in scripts if not has_hope(script)] or scripts[:1]


def _find_scripts(paths: list[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        for file in sorted(path.rglob("*")):
            is_hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
            if file.suffix.lower() in _SUFFIXES and file.is_file() and not is_hidden:
                yield file


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="hivelite check",
        description="Compile scripts against the DDL among them, without touching any data.",
    )
    parser.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help=f"a script, or a folder of {' '.join(_SUFFIXES)}",
    )
    parser.add_argument(
        "--load-functions",
        action="store_true",
        help="check the calls of UDFs too, which runs their code",
    )
    options.add_session(parser)
    given = parser.parse_intermixed_args(arguments)
    files = list(dict.fromkeys(_find_scripts(given.paths)))
    if not files:
        raise CommandError(f"there are no {', '.join(_SUFFIXES)} files to check")
    with closing(HiveWarehouse()) as warehouse, warnings.catch_warnings():
        warnings.simplefilter("ignore", exc.HiveWarning)
        checker = _Checker(warehouse)
        checker.check([_Script(file, given, warehouse) for file in files])
    problems = sorted(set(checker.problems))
    for problem in problems:
        print("{}:{}:{}: {}".format(*problem))
    print(f"{len(problems)} problem(s) in {len(files)} script(s)", file=sys.stderr)
    return int(bool(problems))
