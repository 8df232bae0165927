"""Time TPC-H and TPC-DS on hivelite and on DuckDB, over the same files, and check the answers."""

import argparse
import math
import os
import time
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import duckdb
import sqlglot
from sqlglot import exp

from benchmarks.tpc_data import GENERATORS, STORAGE, Suite, load_suite
from hivelite import exc, hive

Rows = list[tuple[Any, ...]]

DATA = Path(__file__).resolve().parent.parent / "build" / "tpc"


def to_hiveql(query: str) -> str:
    tree = sqlglot.parse_one(query, read="duckdb")
    for number, subquery in enumerate(tree.find_all(exp.Subquery)):
        if isinstance(subquery.parent, exp.From | exp.Join) and not subquery.alias:
            subquery.set("alias", exp.TableAlias(this=exp.to_identifier(f"unnamed{number}")))
    for group in tree.find_all(exp.Group):  # Hive cannot group by an alias.
        aliased = {item.alias: item.this for item in group.parent.selects if item.alias}
        for key in group.expressions:
            if isinstance(key, exp.Column) and not key.table and key.name in aliased:
                key.replace(aliased[key.name].copy())
    return tree.sql("hive", identify=True)


def cells_agree(ours: object, theirs: object) -> bool:
    """Hive divides decimals to a scale of six digits or more, where DuckDB takes doubles."""
    if isinstance(ours, Decimal | float) and isinstance(theirs, Decimal | float | int):
        return math.isclose(ours, theirs, rel_tol=1e-6, abs_tol=1e-6)
    if isinstance(theirs, float) and not math.isfinite(theirs):
        return ours is None  # A division by zero.
    return ours == theirs


def rows_agree(ours: Rows, theirs: Rows) -> bool:
    """Rows that tie under ORDER BY may come in either order."""
    unmatched = list(theirs)
    for row in ours:
        matches = (i for i, other in enumerate(unmatched) if all(map(cells_agree, row, other)))
        if (position := next(matches, None)) is None:
            return False
        del unmatched[position]
    return not unmatched


def timed(run: Callable[[], Rows], clock: Callable[[], float]) -> tuple[float, Rows]:
    start = clock()
    rows = run()
    return clock() - start, rows


class Contest:
    def __init__(self, suite: Suite, options: argparse.Namespace) -> None:
        self.options = options
        # sqlglot writes for Hive 3, which sorted NULLs first.
        settings = {"hivelite.threads": str(options.threads), "hive.default.nulls.last": "false"}
        self.ours = hive.Connection(warehouse=":temp:", configuration=settings).cursor(native=True)
        self.theirs = duckdb.connect(config={"threads": options.threads})
        self.theirs.execute("SET enable_progress_bar = false")
        for table in suite.tables:
            self.ours.execute(suite.hive_statement(table, options.storage))
            self.theirs.execute(suite.duckdb_statement(table, options.storage))

    def on_hivelite(self, hiveql: str) -> Rows:
        self.ours.execute(hiveql)
        return self.ours.fetchall()

    def race(self, query: str) -> tuple[float, float, bool]:
        """The best time of each, and whether their answers agree."""
        hiveql = to_hiveql(query)
        clock = time.process_time if self.options.cpu else time.perf_counter
        ours, theirs = [], []
        for _ in range(self.options.repeats):
            ours.append(timed(lambda: self.on_hivelite(hiveql), clock))
            if not self.options.alone:
                theirs.append(timed(lambda: self.theirs.execute(query).fetchall(), clock))
        return (
            min(seconds for seconds, _ in ours),
            min((seconds for seconds, _ in theirs), default=math.nan),
            self.options.alone or rows_agree(ours[0][1], theirs[0][1]),
        )


def report(name: str, options: argparse.Namespace) -> bool:
    """True if every answer is right."""
    suite = load_suite(name, options.scale, DATA)
    contest = Contest(suite, options)
    numbers = options.queries or range(1, len(suite.queries) + 1)
    if options.explain:
        for query in (to_hiveql(suite.queries[number - 1]) for number in numbers):
            print(query, *(line for (line,) in contest.on_hivelite(f"EXPLAIN {query}")), sep="\n")
        return True

    print(f"\n{name}, scale {options.scale:g}, from {options.storage}, {options.threads} threads")
    print(f"{'seconds':16}{'hivelite':>10}{'DuckDB':>10}{'ratio':>8}")
    times, right_count = [], 0
    for number in numbers:
        try:
            ours, theirs, is_right = contest.race(suite.queries[number - 1])
        except exc.Error as error:
            print(f"{number:<16}{error}", flush=True)
            continue
        times.append((ours, theirs))
        right_count += is_right
        verdict = "" if is_right else "  the answers differ"
        print(f"{number:<16}{ours:10.3f}{theirs:10.3f}{theirs / ours:7.1f}x{verdict}", flush=True)
    if times:
        ours, theirs = map(geometric_mean, zip(*times, strict=True))
        print(f"{'geometric mean':16}{ours:10.3f}{theirs:10.3f}{theirs / ours:7.1f}x")
    if not options.alone:
        slower_count = sum(ours > theirs for ours, theirs in times)
        print(f"{right_count} of {len(numbers)} answers agree; {slower_count} are slower")
    return right_count == len(numbers)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", nargs="?", choices=GENERATORS, help="default: both")
    parser.add_argument("queries", nargs="*", type=int, help="default: all")
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--storage", choices=STORAGE, default="text")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--cpu", action="store_true", help="measure processor time")
    parser.add_argument("--alone", action="store_true", help="leave out DuckDB")
    parser.add_argument("--explain", action="store_true", help="print the queries and their plans")
    options = parser.parse_args(arguments)
    outcomes = [report(name, options) for name in GENERATORS if options.suite in (None, name)]
    if not all(outcomes):
        raise SystemExit("some answers are wrong or missing")


if __name__ == "__main__":
    main()
