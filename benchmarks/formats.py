"""Time scans of the web log in each format, and of many partitions, beside DuckDB and Polars."""

import argparse
import math
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import polars as pl
import pyarrow.parquet as pq
from pyarrow import orc

from benchmarks import weblog
from benchmarks.engines import TYPES, table_statement
from hivelite import hive

Runs = dict[str, Callable[[], Any]]

READ = ["country", "status", "bytes_sent", "url"]
QUERY = """SELECT sum(CAST(bytes_sent AS BIGINT)), max(url) FROM {}
WHERE CAST(status AS INT) = 200 AND country = 'US'"""
STORAGE = {
    "csv": "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'",
    "json": "STORED AS JSONFILE",
    "parquet": "STORED AS PARQUET",
    "orc": "STORED AS ORC",
}


def fetch(cursor: Any, query: str) -> list[tuple[Any, ...]]:
    cursor.execute(query)
    return list(cursor.fetchall())


def on_polars(frame: pl.LazyFrame) -> Callable[[], Any]:
    chosen = frame.filter((pl.col("status") == 200) & (pl.col("country") == "US"))
    answer = chosen.select(pl.col("bytes_sent").sum(), pl.col("url").max())
    return lambda: answer.collect(engine="streaming").rows()


def scans(cursor: Any, name: str, folder: Path) -> Runs:
    """pyarrow only reads the columns, and answers nothing."""
    columns = {column: TYPES[kind].duckdb for column, kind in weblog.LOG_COLUMNS.items()}
    schema = {column: TYPES[kind].polars for column, kind in weblog.LOG_COLUMNS.items()}
    files, paths = f"{folder}/*", sorted(folder.iterdir())
    runs: Runs = {"hivelite": lambda: fetch(cursor, QUERY.format(f"log_{name}"))}
    if name == "orc":
        return runs | {"pyarrow": lambda: [orc.read_table(path, READ) for path in paths]}
    if name == "csv":
        source = f"read_csv('{files}', columns={columns}, header=false, auto_detect=false)"
        frame = pl.scan_csv(files, has_header=False, schema=schema)
    elif name == "json":
        source = f"read_ndjson('{files}', columns={columns})"
        frame = pl.scan_ndjson(files, schema={column: schema[column] for column in READ})
    else:
        source, frame = f"read_parquet('{files}')", pl.scan_parquet(files)
        runs["pyarrow"] = lambda: pq.read_table(folder, columns=READ)
    return runs | {
        "DuckDB": lambda: fetch(duckdb, QUERY.format(source)),
        "Polars": on_polars(frame),
    }


def format_workloads(cursor: Any, rows: int, scratch: Path) -> Iterator[tuple[str, Runs]]:
    cursor.execute(table_statement(weblog.log(rows, 1)))
    for name, storage in STORAGE.items():
        cursor.execute(
            f"CREATE TABLE log_{name} {storage} LOCATION '{scratch / name}' AS SELECT * FROM logs"
        )
        yield f"scan {name}", scans(cursor, name, scratch / name)


def partition_workloads(cursor: Any, count: int, scratch: Path) -> Iterator[tuple[str, Runs]]:
    for number in range(count):
        folder = scratch / "events" / f"day={number // 100}" / f"site=s{number % 100}"
        folder.mkdir(parents=True)
        (folder / "rows").write_text(f"{number}\n")
    cursor.execute(
        "CREATE EXTERNAL TABLE events (n BIGINT) PARTITIONED BY (day INT, site STRING)"
        f" LOCATION '{scratch}/events'"
    )
    cursor.execute("MSCK REPAIR TABLE events")
    for condition in ("day = 7 AND site = 's3'", "day BETWEEN 7 AND 9", "site = 's3'", "true"):
        query = f"SELECT sum(n) FROM events WHERE {condition}"
        yield f"{count:,} partitions: {condition}", {"hivelite": lambda q=query: fetch(cursor, q)}


def report(title: str, runs: Runs, repeats: int) -> None:
    best = dict.fromkeys(runs, (math.inf, math.inf))
    expected = runs["hivelite"]()
    for _ in range(repeats):
        for name, run in runs.items():
            start, cpu_start = time.perf_counter(), time.process_time()
            rows = run()
            seconds, cpu = time.perf_counter() - start, time.process_time() - cpu_start
            best[name] = min(best[name][0], seconds), min(best[name][1], cpu)
            if name != "pyarrow" and rows != expected:
                raise SystemExit(f"{name} disagrees: {rows} against hivelite's {expected}")
    figures = (f"{name} {seconds:.4f} ({cpu:.4f})" for name, (seconds, cpu) in best.items())
    print(f"{title:48}", *figures, sep="  ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=3_000_000)
    parser.add_argument("--partitions", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=4)
    options = parser.parse_args()
    print(f"seconds (and CPU seconds), best of {options.repeats}")
    with TemporaryDirectory() as scratch, hive.Connection(warehouse=f"{scratch}/own") as connection:
        cursor = connection.cursor()
        for size, workloads in (
            (options.rows, format_workloads),
            (options.partitions, partition_workloads),
        ):
            for title, runs in workloads(cursor, size, Path(scratch)) if size else ():
                report(title, runs, options.repeats)


if __name__ == "__main__":
    main()
