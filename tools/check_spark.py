"""Check that a real Spark cluster gives the embedded answers, with distribution forced on."""

import argparse
import contextlib
import functools
import importlib
import random
import sys
import tempfile
import warnings
from pathlib import Path
from unittest import mock

import pytest
from local_spark import local_cluster

from hivelite import hive
from hivelite.spark.scheduler import SparkScheduler

ROOT = Path(__file__).resolve().parent.parent
FORCED = {"hivelite.spark.min.size": "1"}


@contextlib.contextmanager
def every_connection_on(spark, settings):
    """Gives a mock that counts the stages."""
    open_plainly = hive.Connection.__init__

    def open_on_spark(self, *arguments, configuration=None, **options):
        configuration = settings | dict(configuration or {})
        open_plainly(self, *arguments, configuration=configuration, spark=spark, **options)

    counting = mock.patch.object(
        SparkScheduler, "start", autospec=True, side_effect=SparkScheduler.start
    )
    with mock.patch.object(hive.Connection, "__init__", open_on_spark), counting as start:
        yield start


def check_tpch(spark, options):
    from benchmarks.tpc import DATA, rows_agree, to_hiveql
    from benchmarks.tpc_data import load_suite

    suite = load_suite("tpch", options.scale, DATA)

    def answer(query):
        with hive.Connection(warehouse=":temp:") as connection:
            cursor = connection.cursor(native=True)
            for table in suite.tables:
                cursor.execute(suite.hive_statement(table, "text"))
            cursor.execute(to_hiveql(query))
            return cursor.fetchall()

    # Small enough that large tables are shuffled and small ones are broadcast.
    settings = FORCED | {
        "hivelite.spark.broadcast.size": str(max(1, int(options.scale * 2e6))),
        "hivelite.morsel.size": "64KB",
    }
    for number, query in enumerate(suite.queries, 1):
        expected = answer(query)
        with every_connection_on(spark, settings) as start:
            yield f"TPC-H {number}", rows_agree(answer(query), expected), start.call_count


def check_examples(spark, options):
    with every_connection_on(spark, FORCED) as start:
        arguments = ["-q", "-W", "ignore::ResourceWarning", str(ROOT / "examples")]
        yield "the examples", pytest.main(arguments) == 0, start.call_count


def check_suite(spark, options):
    """Cases that pass embedded must pass on Spark."""
    sys.path.insert(0, str(options.suite))
    runner = importlib.import_module("run")

    def run(path):
        with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                return runner.run_case(path, options.suite, Path(scratch), hive.Connection, [0, 0])
            finally:
                runner.os.chdir(ROOT)

    paths = sorted(options.suite.glob("cases/*/*.json"))
    random.Random(options.seed).shuffle(paths)
    passing = (path for path in paths if run(path).passed)
    for _, path in zip(range(options.cases), passing, strict=False):
        with every_connection_on(spark, FORCED | {"hivelite.morsel.size": "2KB"}) as start:
            result = run(path)
        yield f"{result.case} {result.failure}".strip(), result.passed, start.call_count


CHECKS = {"tpch": check_tpch, "examples": check_examples, "suite": check_suite}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", help=f"some of {', '.join(CHECKS)}; default: all")
    parser.add_argument("--scale", type=float, default=0.1, help="of TPC-H")
    parser.add_argument(
        "--suite", type=lambda text: Path(text).resolve(), help="the folder that holds run.py"
    )
    parser.add_argument("--cases", type=int, default=200, help="to sample from it")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    names = options.checks or list(CHECKS)
    if "suite" in names and not options.suite:
        parser.error("checking the suite needs --suite")
    sys.path.insert(0, str(ROOT))
    say = functools.partial(print, flush=True)
    outcomes = []
    with local_cluster() as spark:
        for name in names:
            for title, agrees, stage_count in CHECKS[name](spark, options):
                say(f"{'ok' if agrees else 'DIFFERS':8}{stage_count:4} stages  {title}")
                outcomes.append(agrees)
    say(f"{sum(outcomes)} of {len(outcomes)} agree")
    return not all(outcomes)


if __name__ == "__main__":
    sys.exit(main())
