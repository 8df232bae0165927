"""hivelite on a local Spark cluster, over the web log: Python UDFs beside each of PySpark's forms,
and what each stage of some common queries does for a core."""

import argparse
import math
import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyspark import cloudpickle
from pyspark.sql import functions as sql

from benchmarks import udfs, weblog
from benchmarks.engines import table_statement
from hivelite import hive
from hivelite.spark import last_stages
from tools.local_spark import local_cluster

Rows = list[tuple[Any, ...]]
Runs = dict[str, Callable[[], Rows]]

STAGED_QUERIES = {
    "filter and count": "SELECT count(*) FROM logs WHERE status = 404 AND url LIKE '%cart%'",
    "Python UDF": "SELECT sum(word_count(message)) FROM logs",
    "group by user": "SELECT count(*), max(total) FROM "
    "(SELECT user_id, sum(bytes_sent) AS total FROM logs GROUP BY user_id) t",
    "shuffled join": "SELECT count(*), max(a.url), sum(b.latency) FROM logs a "
    "JOIN logs b ON a.event_id = b.event_id",
    "sort and write": "INSERT OVERWRITE TABLE copied SELECT * FROM logs ORDER BY user_id",
}


def processor_seconds(process: int) -> float:
    """Of a process and all that descend from it: the JVMs, and their Python workers."""
    try:
        fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
        lists = [file.read_text() for file in Path(f"/proc/{process}/task").glob("*/children")]
    except OSError:
        return 0
    children = map(int, " ".join(lists).split())
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK") + sum(
        map(processor_seconds, children)
    )


class Contest:
    def __init__(self, spark: Any, table: weblog.Table) -> None:
        self.connection = hive.Connection(
            warehouse=":temp:", spark=spark, configuration={"hivelite.spark.min.size": 1}
        )
        self.spark = spark
        self.run(table_statement(table))
        schema = ", ".join(f"{name} {kind}" for name, kind in table.columns.items())
        self.logs = spark.read.csv(str(table.folder), schema, sep="\t", nullValue="\\N", quote="")

    def run(self, query: str) -> Rows:
        cursor = self.connection.cursor()
        cursor.execute(query)
        return cursor.fetchall() if cursor.description else []

    def runs(self, query: str, frames: dict[str, Callable[[], Any]]) -> Runs:
        """A frame is built anew each time, since Spark would reuse its shuffle."""
        return {"hivelite": lambda: self.run(query)} | {
            name: lambda build=build: [tuple(row) for row in build().collect()]
            for name, build in frames.items()
        }

    def scalar(self, function: Callable[[Any], Any], column: str, result: str) -> Runs:
        def by_batch(values: pa.Array) -> pa.Array:
            return pa.array(map(function, values.to_pylist()))

        def by_partition(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            return (pa.record_batch([by_batch(batch[0])], ["value"]) for batch in batches)

        self.connection.create_function(function.__name__, function)
        present = self.logs.select(column).dropna()
        forms = {
            "udf": sql.udf(function, result, useArrow=False),
            "udf with Arrow": sql.udf(function, result, useArrow=True),
            "arrow_udf": sql.arrow_udf(by_batch, result),
        }
        frames = {
            name: lambda form=form: present.agg(sql.sum(form(column)))
            for name, form in forms.items()
        }
        frames["mapInArrow"] = lambda: present.mapInArrow(by_partition, f"value {result}").agg(
            sql.sum("value")
        )
        return self.runs(f"SELECT sum({function.__name__}({column})) FROM logs", frames)

    def aggregate(self) -> Runs:
        def mean_of(values: pa.Array) -> float:
            mean = udfs.Mean()
            for value in values.to_pylist():
                mean.iterate(value)
            return mean.terminate()

        def partial_means(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            means: dict[str, udfs.Mean] = {}
            for batch in batches:
                for key, value in zip(batch[0].to_pylist(), batch[1].to_pylist(), strict=True):
                    (means.get(key) or means.setdefault(key, udfs.Mean())).iterate(value)
            rows = [
                {"country": key, "total": one.total, "n": one.count} for key, one in means.items()
            ]
            yield pa.RecordBatch.from_pylist(rows)

        self.connection.create_function("user_mean", udfs.Mean)
        pairs = self.logs.select("country", "bytes_sent")
        grouped = sql.arrow_udf(mean_of, "double")
        return self.runs(
            "SELECT country, user_mean(bytes_sent) FROM logs GROUP BY country",
            {
                "arrow_udf": lambda: pairs.groupBy("country").agg(grouped("bytes_sent")),
                "mapInArrow": lambda: (
                    pairs.mapInArrow(partial_means, "country string, total long, n long")
                    .groupBy("country")
                    .agg(sql.sum("total") / sql.sum("n"))
                ),
            },
        )

    def table_function(self) -> Runs:
        class Words:
            def eval(self, text: str) -> Iterator[tuple[str]]:
                return ((word,) for word in udfs.words(text))

        def by_partition(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                words = [word for text in batch[0].to_pylist() for word in udfs.words(text)]
                yield pa.record_batch([pa.array(words, pa.string())], ["word"])

        self.connection.create_function("words", udfs.words)
        present = self.logs.select("message").dropna()
        lateral = sql.udtf(Words, returnType="word string")(sql.col("message").outer())
        totals = sql.count("*"), sql.max("word")
        return self.runs(
            "SELECT count(*), max(word) FROM (SELECT words(message) AS word FROM logs) t",
            {
                "udtf": lambda: present.lateralJoin(lateral).agg(*totals),
                "mapInArrow": lambda: present.mapInArrow(by_partition, "word string").agg(*totals),
            },
        )


def agree(left: Rows, right: Rows) -> bool:
    cells = (
        [cell for row in sorted(rows, key=lambda row: str(row[0])) for cell in row]
        for rows in (left, right)
    )
    return all(
        math.isclose(ours, theirs) if isinstance(ours, float) else ours == theirs
        for ours, theirs in zip(*cells, strict=True)
    )


def measure(run: Callable[[], Rows]) -> tuple[float, float, Rows]:
    started, used = time.perf_counter(), processor_seconds(os.getpid())
    rows = run()
    return time.perf_counter() - started, processor_seconds(os.getpid()) - used, rows


def report_udfs(contest: Contest, repeats: int) -> None:
    workloads = {
        "arithmetic": contest.scalar(udfs.linear, "bytes_sent", "double"),
        "word count": contest.scalar(udfs.word_count, "message", "long"),
        "aggregate": contest.aggregate(),
        "table function": contest.table_function(),
    }
    print(f"\n{'':34}{'seconds':>9}{'':7}{'processor':>10}")
    for workload, runs in workloads.items():
        ours = None
        for form, run in runs.items():
            elapsed, used, answers = zip(*(measure(run) for _ in range(repeats)), strict=True)
            ours = ours or (min(elapsed), min(used), answers[0])
            print(
                f"{workload:16}{form:18}{min(elapsed):9.2f}{min(elapsed) / ours[0]:6.1f}x"
                f"{min(used):10.2f}{min(used) / ours[1]:6.1f}x",
                "" if agree(answers[0], ours[2]) else "the answers differ",
                flush=True,
            )


def report_stages(contest: Contest, table: weblog.Table, repeats: int) -> None:
    """A rate is the megabytes of the table for each second of processor time."""
    contest.connection.create_function("word_count", udfs.word_count)
    contest.run("CREATE TABLE copied LIKE logs")
    contest.run("SET hivelite.spark.broadcast.size=1MB")
    megabytes = table.size() / 1e6
    print(f"\n{'':18}{'stage':>6}{'tasks':>6}{'sends':>10}{'MB/s':>8}")
    for name, query in STAGED_QUERIES.items():
        used = min(measure(lambda query=query: contest.run(query))[1] for _ in range(repeats))
        for stage in last_stages(contest.connection):
            print(
                f"{name:18}{stage.stage:6}{stage.task_count:6}{stage.size / table.size():10.2%}"
                f"{megabytes / stage.processor_seconds:8.0f}{'  shuffled' * stage.is_shuffled}"
            )
        print(f"{name:18}{'all, with Spark':>22}{megabytes / used:8.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["udfs", "stages"], help="default: both")
    parser.add_argument("--rows", type=int, default=3_000_000)
    parser.add_argument("--executors", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    table = weblog.log(options.rows, seed=1)
    for module in (udfs, sys.modules[__name__]):
        cloudpickle.register_pickle_by_value(module)
    print(f"{options.rows:,} rows, {table.size() / 1e6:,.0f} MB, {options.executors} executors")
    with local_cluster(options.executors, is_brief=False) as spark:
        contest = Contest(spark, table)
        with contest.connection:
            if options.part != "stages":
                report_udfs(contest, options.repeats)
            if options.part != "udfs":
                report_stages(contest, table, options.repeats)


if __name__ == "__main__":
    main()
