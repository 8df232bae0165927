"""Time each built-in function beside DuckDB's nearest one, in nanoseconds of one thread a row.

Each engine counts an expression's results, and its time to count the bare columns is taken off.
"""

import argparse
import math
import re
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import duckdb

from benchmarks import weblog
from benchmarks.engines import duckdb_view_statement, table_statement
from hivelite import hive

NOISE = 2  # Nanoseconds. What is left after the subtraction is no surer than this.


def read_sections() -> dict[str, list[tuple[str, str]]]:
    """Each line of functions.txt, as Hive and as DuckDB spell it."""
    sections: dict[str, list[tuple[str, str]]] = {}
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = sections.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            ours, _, theirs = line.partition(" ~~ ")
            section.append((ours, theirs or ours))
    return sections


class Engine:
    def __init__(self, run: Callable[[str], object], columns: list[str], repeats: int) -> None:
        self.run, self.repeats = run, repeats
        self.columns = {column.rpartition(" ")[2]: column for column in columns}

    def seconds(self, expression: str, query: str) -> float:
        """A table of only the columns that the expression reads keeps the scan's share small."""
        used = sorted(self.columns.keys() & re.findall(r"\w+", expression)) or ["n"]
        table = f"just_{'_'.join(used)}"
        selected = ", ".join(self.columns[name] for name in used)
        self.run(f"CREATE TABLE IF NOT EXISTS {table} AS SELECT {selected} FROM logs")
        bare = f"SELECT {', '.join(f'count({name})' for name in used)} FROM {table}"
        return self._best(query.format(expression, table)) - self._best(bare)

    def _best(self, query: str) -> float:
        best = math.inf
        for _ in range(self.repeats):
            start = time.process_time()
            self.run(query)
            best = min(best, time.process_time() - start)
        return best


QUERIES = {
    "scalar": "SELECT count({}) FROM {}",
    "aggregate": "SELECT {} IS NULL FROM {}",
    "rows": "SELECT count(x) FROM (SELECT {} AS x FROM {}) t",
}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matching", nargs="?", default="", help="only expressions with this regex")
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args(arguments)

    log, sections = weblog.log(options.rows, seed=1), read_sections()
    our_columns, their_columns = zip(*sections["columns"], strict=True)
    cursor = hive.Connection(warehouse=":temp:", configuration={"hivelite.threads": "1"}).cursor()
    cursor.execute(table_statement(log))
    # With its statistics, DuckDB would count the rows and skip the function.
    peer = duckdb.connect(config={"threads": 1, "disabled_optimizers": "statistics_propagation"})
    peer.execute(duckdb_view_statement(log))

    def run_here(query: str) -> object:
        cursor.execute(query)
        return cursor.fetchall() if cursor.description else None

    engines = (
        Engine(run_here, list(our_columns), options.repeats),
        Engine(lambda query: peer.execute(query).fetchall(), list(their_columns), options.repeats),
    )
    print(f"{'nanoseconds a row':64}{'hivelite':>9}{'DuckDB':>9}  ratio")
    ratios, slower = [], 0
    for section, query in QUERIES.items():
        for pair in (pair for pair in sections[section] if re.search(options.matching, pair[0])):
            ours, theirs = (
                max(engine.seconds(expression, query) * 1e9 / options.rows, NOISE)
                for engine, expression in zip(engines, pair, strict=True)
            )
            ratios.append(theirs / ours)
            is_slower = ours > theirs + NOISE
            slower += is_slower
            print(
                f"{pair[0][:63]:64}{ours:9.0f}{theirs:9.0f}{ratios[-1]:6.1f}x",
                *(["slower"] if is_slower else []),
                flush=True,
            )
    mean = statistics.geometric_mean(ratios)
    print(f"{len(ratios)} expressions: geometric mean {mean:.1f}x, {slower} slower than DuckDB")


if __name__ == "__main__":
    main()
