"""Time scans and writes of the web log in each format, and many partitions, beside the peers."""

import argparse
import gzip
import math
import shutil
import time
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import fastavro
import polars as pl
import pyarrow.dataset as ds
from pyarrow import orc

from benchmarks import weblog
from benchmarks.engines import TYPES, duckdb_view_statement, table_statement
from hivelite import hive

Runs = dict[str, Callable[[], Any]]
# A title, and what makes the files and gives the runs.
Workloads = Iterator[tuple[str, Callable[[], Runs]]]

READ = ["country", "status", "bytes_sent", "url"]
QUERY = """SELECT sum(CAST(bytes_sent AS BIGINT)), max(url) FROM {}
WHERE CAST(status AS INT) = 200 AND country = 'US'"""
STORAGE = {
    "csv": "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'",
    "json": "STORED AS JSONFILE",
    "parquet": "STORED AS PARQUET",
    "orc": "STORED AS ORC",
    "avro": "STORED AS AVRO",
}
# The columns of each, made from the log's.
SHAPES = {
    "integers": ["event_id", "user_id", "status", "bytes_sent"],
    "doubles": ["latency", "latency * user_id"],
    "repeated strings": ["country", "user_agent"],
    "distinct strings": ["message", "concat(url, event_id)"],
    "timestamps and dates": ["logged_at", "to_date(logged_at)"],
    "decimals": ["price", "CAST(price * user_id AS DECIMAL(30,4))"],
    "mostly NULLs": [f"IF(user_id % 10 = 0, {name}, NULL)" for name in READ],
    "nested": ["split(message, ' ')", "map(url, status)", "named_struct('u', url, 'p', price)"],
}
TINY_FILE_COUNT = 2000
UNCHECKED = ("pyarrow", "fastavro")  # They only read or write, and answer nothing.


def fetch(cursor: Any, query: str) -> list[tuple[Any, ...]]:
    cursor.execute(query)
    return list(cursor.fetchall())


def on_polars(frame: pl.LazyFrame) -> Callable[[], Any]:
    chosen = frame.filter((pl.col("status") == 200) & (pl.col("country") == "US"))
    answer = chosen.select(pl.col("bytes_sent").sum(), pl.col("url").max())
    return lambda: answer.collect(engine="streaming").rows()


def on_pyarrow(folder: Path, name: str, columns: list[str] | None = None) -> Callable[[], Any]:
    return lambda: ds.dataset(folder, format=name).to_table(columns)


def on_fastavro(folder: Path) -> None:
    for path in folder.iterdir():
        with path.open("rb") as file:
            for _ in fastavro.reader(file):
                pass


def write_orc(frame: pl.LazyFrame, path: Path) -> None:
    table = frame.collect().to_arrow(compat_level=pl.CompatLevel.oldest())
    orc.write_table(table, path, compression="zlib", dictionary_key_size_threshold=0.8)


class Bench:
    def __init__(self, cursor: Any, rows: int, scratch: Path) -> None:
        self.cursor, self.rows, self.scratch = cursor, rows, scratch
        self.table_count = 0

    @cached_property
    def log(self) -> weblog.Table:
        log = weblog.log(self.rows, 1)
        self.cursor.execute(table_statement(log))
        duckdb.execute(duckdb_view_statement(log))
        return log

    def new_table(self, storage: str, query: str) -> tuple[str, Path]:
        """`query` reads {log}."""
        self.table_count += 1
        table = f"t{self.table_count}"
        self.cursor.execute(
            f"CREATE TABLE {table} {storage} LOCATION '{self.scratch / table}' "
            f"AS {query.format(log=self.log.name)}"
        )
        return table, self.scratch / table

    def filter(self, name: str, is_gzipped: bool = False) -> Runs:
        table, folder = self.new_table(STORAGE[name], "SELECT * FROM {log}")
        if is_gzipped:
            parts = sorted(folder.iterdir())
            with gzip.open(folder / "all.gz", "wb", compresslevel=3) as whole:
                for part in parts:
                    whole.write(part.read_bytes())
                    part.unlink()
        columns = {column: TYPES[kind].duckdb for column, kind in weblog.LOG_COLUMNS.items()}
        schema = {column: TYPES[kind].polars for column, kind in weblog.LOG_COLUMNS.items()}
        files = f"{folder}/*"
        runs: Runs = {"hivelite": partial(fetch, self.cursor, QUERY.format(table))}
        if name == "orc":
            return runs | {"pyarrow": on_pyarrow(folder, name, READ)}
        if name == "avro":
            return runs | {"fastavro": partial(on_fastavro, folder)}
        if name == "csv":
            source = f"read_csv('{files}', columns={columns}, header=false, auto_detect=false)"
            frame = pl.scan_csv(files, has_header=False, schema=schema)
        elif name == "json":
            source = f"read_ndjson('{files}', columns={columns})"
            frame = pl.scan_ndjson(files, schema={column: schema[column] for column in READ})
        else:
            source, frame = f"read_parquet('{files}')", pl.scan_parquet(files)
            runs["pyarrow"] = on_pyarrow(folder, name, READ)
        return runs | {
            "DuckDB": partial(fetch, duckdb, QUERY.format(source)),
            "Polars": on_polars(frame),
        }

    def count(self, name: str, table: str, folder: Path, columns: list[str]) -> Runs:
        """Counting a column converts all its values, and does little else."""
        query = f"SELECT {', '.join(f'count({column})' for column in columns)} FROM "
        return {
            "hivelite": partial(fetch, self.cursor, query + table),
            "pyarrow": on_pyarrow(folder, name, columns),
        }

    def shape(self, name: str, values: list[str]) -> Runs:
        columns = {f"c{i}": value for i, value in enumerate(values)}
        selected = ", ".join(f"{value} AS {column}" for column, value in columns.items())
        table, folder = self.new_table(STORAGE[name], f"SELECT {selected} FROM {{log}}")
        return self.count(name, table, folder, list(columns))

    def tiny_files(self, name: str) -> Runs:
        table, folder = self.new_table(STORAGE[name], "SELECT * FROM {log} LIMIT 100")
        (first,) = folder.iterdir()
        for number in range(1, TINY_FILE_COUNT):
            shutil.copy(first, folder / f"copy{number}")
        return self.count(name, table, folder, READ)

    def write(self, name: str) -> Runs:
        table, _ = self.new_table(STORAGE[name], "SELECT * FROM {log} LIMIT 1")
        statement = f"INSERT OVERWRITE TABLE {table} SELECT * FROM {self.log.name}"
        path = self.scratch / "written"
        schema = {column: TYPES[kind].polars for column, kind in weblog.LOG_COLUMNS.items()}
        frame = pl.scan_csv(
            f"{self.log.folder}/*",
            has_header=False,
            separator="\t",
            quote_char=None,
            null_values="\\N",
            schema=schema,
        )
        runs: Runs = {"hivelite": partial(self.cursor.execute, statement)}
        copy = f"COPY {self.log.name} TO '{path}' (FORMAT {name})"
        if name == "orc":
            runs["pyarrow"] = partial(write_orc, frame, path)
        elif name != "avro":
            sinks = {
                "csv": frame.sink_csv,
                "json": frame.sink_ndjson,
                "parquet": partial(frame.sink_parquet, compression="snappy"),
            }
            runs["DuckDB"] = lambda: duckdb.execute(copy) and None
            runs["Polars"] = partial(sinks[name], path)
        return runs

    def workloads(self) -> Workloads:
        for name in STORAGE:
            yield f"filter {name}", partial(self.filter, name)
        for name in ("csv", "json"):
            yield f"filter {name} in one gzip file", partial(self.filter, name, is_gzipped=True)
        for name in ("parquet", "orc"):
            for shape, values in SHAPES.items():
                yield f"scan {name}: {shape}", partial(self.shape, name, values)
            yield f"scan {name}: {TINY_FILE_COUNT:,} tiny files", partial(self.tiny_files, name)
        for name in STORAGE:
            yield f"write {name}", partial(self.write, name)


def partition_workloads(cursor: Any, count: int, scratch: Path) -> Workloads:
    @cache
    def create() -> None:
        for number in range(count):
            folder = scratch / "events" / f"day={number // 100}" / f"site=s{number % 100}"
            folder.mkdir(parents=True)
            (folder / "rows").write_text(f"{number}\n")
        cursor.execute(
            "CREATE EXTERNAL TABLE events (n BIGINT) PARTITIONED BY (day INT, site STRING)"
            f" LOCATION '{scratch}/events'"
        )
        cursor.execute("MSCK REPAIR TABLE events")

    def prepare(condition: str) -> Runs:
        create()
        return {"hivelite": partial(fetch, cursor, f"SELECT sum(n) FROM events WHERE {condition}")}

    for condition in ("day = 7 AND site = 's3'", "day BETWEEN 7 AND 9", "site = 's3'", "true"):
        yield f"{count:,} partitions: {condition}", partial(prepare, condition)


def report(title: str, runs: Runs, repeats: int) -> None:
    best = dict.fromkeys(runs, (math.inf, math.inf))
    expected = runs["hivelite"]()
    for _ in range(repeats):
        for name, run in runs.items():
            start, cpu_start = time.perf_counter(), time.process_time()
            rows = run()
            seconds, cpu = time.perf_counter() - start, time.process_time() - cpu_start
            best[name] = min(best[name][0], seconds), min(best[name][1], cpu)
            if name not in UNCHECKED and rows != expected:
                raise SystemExit(f"{name} disagrees: {rows} against hivelite's {expected}")
    figures = (f"{name} {seconds:.4f} ({cpu:.4f})" for name, (seconds, cpu) in best.items())
    print(f"{title:48}", *figures, sep="  ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run the workloads whose titles hold all of these")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--partitions", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=4)
    parser.add_argument("--alone", action="store_true", help="leave out the peers")
    options = parser.parse_args()
    print(f"seconds (and CPU seconds), best of {options.repeats}")
    with TemporaryDirectory() as scratch, hive.Connection(warehouse=":temp:") as connection:
        cursor = connection.cursor()
        for title, prepare in (
            *Bench(cursor, options.rows, Path(scratch)).workloads(),
            *partition_workloads(cursor, options.partitions, Path(scratch)),
        ):
            if all(word in title for word in options.words):
                runs = prepare()
                report(
                    title,
                    {"hivelite": runs["hivelite"]} if options.alone else runs,
                    options.repeats,
                )


if __name__ == "__main__":
    main()
