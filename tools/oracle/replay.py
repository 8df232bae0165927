"""Runs cases of Hive's recorded query tests on Hive 4.1, which no longer passes them all."""

import importlib
import os
import sys
import tempfile
from pathlib import Path

from hivelite import exc
from hivelite.hive import Connection


class HiveConnection:
    """As much of a DB-API connection, and of its cursor, as the suite's runner uses."""

    def __init__(self, hive):
        self._hive = hive
        hive.start_afresh()

    def cursor(self):
        return self

    def execute(self, sql):
        self._answer = self._hive.run(sql)
        if self._answer.error:
            raise exc.DatabaseError(self._answer.error.partition("\n")[0])
        self.description = [(name, type_code(kind)) for name, kind in self._answer.columns]

    def fetchall(self):
        return self._answer.rows

    def close(self):
        pass


def type_code(hive_type):
    name = hive_type.partition("<")[0].partition("(")[0].removesuffix("type")
    return f"{name.upper()}_TYPE"


def run_case(runner, suite, path, connect):
    with tempfile.TemporaryDirectory() as folder:
        result = runner.run_case(path, suite, Path(folder), connect, [0, 0])
        os.chdir(suite)  # The runner moved into the folder.
    return result


def outcome(result):
    """The first failing statement and its rows. The wording of errors is not compared."""
    is_error = result.failure.partition(":")[0].endswith("Error")
    return result.sql, "error" if is_error else result.failure


def replay_cases(hive, suite, cases):
    suite = suite.resolve()
    sys.path.insert(0, str(suite))
    runner = importlib.import_module("run")
    differences = 0
    for case in cases:
        path = suite / "cases" / f"{case}.json"
        theirs = run_case(runner, suite, path, lambda warehouse: HiveConnection(hive))
        ours = run_case(runner, suite, path, Connection)
        if outcome(theirs) == outcome(ours):
            print(case, "both pass" if ours.passed else "Hive 4.1 differs too, in the same way")
            shown = {} if ours.passed else {"both": theirs}
        else:
            print(case, "Hive 4.1 passes" if theirs.passed else "Hive 4.1 fails, but not as we do")
            shown = {"hive": theirs, "hivelite": ours}
            differences += 1
        for name, result in shown.items():
            if not result.passed:
                print(f"  {name}: {result.sql}\n=> {result.failure}".replace("\n", "\n    "))
    return differences
