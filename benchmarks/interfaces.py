"""Moving rows in and out of Python, and the fixed costs of a statement and of a test."""

import sqlite3
import subprocess
import sys

import duckdb
import polars as pl

from benchmarks.engines import Engines, Rows, Runs, table_statement
from hivelite import hive

MILLION_ROWS = "SELECT event_id, user_id, country, url, latency FROM logs WHERE event_id < 11000000"


def _million_rows(engines: Engines) -> pl.LazyFrame:
    columns = "event_id", "user_id", "country", "url", "latency"
    return engines.logs.select(columns).filter(pl.col("event_id") < 11_000_000)


def fetch_million_rows(engines: Engines) -> Runs:
    return (
        engines.on_hivelite(MILLION_ROWS)
        | engines.on_duckdb(MILLION_ROWS)
        | engines.on_polars(_million_rows(engines))
        | engines.on_datafusion(MILLION_ROWS)
    )


def fetch_arrow_table(engines: Engines) -> Runs:
    def ours():
        cursor = engines.hive.cursor()
        cursor.execute(MILLION_ROWS)
        return cursor.fetch_arrow_table()

    fetchers = {
        "hivelite": ours,
        "DuckDB": lambda: engines.duckdb.sql(MILLION_ROWS).to_arrow_table(),
        "Polars": lambda: _million_rows(engines).collect(engine="streaming").to_arrow(),
        "chDB": lambda: engines.chdb.query(MILLION_ROWS, "ArrowTable"),
        "DataFusion": lambda: engines.datafusion.sql(MILLION_ROWS).to_arrow_table(),
    }
    return {name: lambda fetch=fetch: [(fetch().num_rows,)] for name, fetch in fetchers.items()}


def print_million_rows(engines: Engines) -> Runs:
    """From a new process, into a pipe."""

    def count_lines(*arguments: str) -> Rows:
        done = subprocess.run([sys.executable, *arguments], capture_output=True, check=True)
        return [(done.stdout.count(b"\n"),)]

    script = f"{table_statement(engines.log)}; {MILLION_ROWS}"
    (view,) = engines.duckdb.execute(
        "SELECT sql FROM duckdb_views WHERE view_name = 'logs'"
    ).fetchone()
    copy = f"{view} COPY ({MILLION_ROWS}) TO '/dev/stdout' (DELIMITER '\t', HEADER false)"
    return {
        "hivelite": lambda: count_lines("-m", "hivelite", "--warehouse", ":temp:", "-e", script),
        "DuckDB": lambda: count_lines("-c", "import sys, duckdb; duckdb.sql(sys.argv[1])", copy),
    }


def insert_100k_rows(engines: Engines) -> Runs:
    """DuckDB's executemany takes minutes, so it is given a data frame, as its manual advises."""
    rows = [(n, f"name {n}", n / 8) for n in range(100_000)]
    create = "CREATE TABLE inserted (n BIGINT, name STRING, weight DOUBLE)"

    def through(cursor, marker: str | None) -> Rows:
        cursor.execute("DROP TABLE IF EXISTS inserted")
        cursor.execute(create)
        if marker:
            cursor.executemany(f"INSERT INTO inserted VALUES ({marker}, {marker}, {marker})", rows)
        else:
            cursor.register("frame", pl.DataFrame(rows, orient="row"))
            cursor.execute("INSERT INTO inserted FROM frame")
        cursor.execute("SELECT count(*) FROM inserted")
        return cursor.fetchall()

    return {
        "hivelite": lambda: through(engines.hive.cursor(), "%s"),
        "DuckDB": lambda: through(engines.duckdb, None),
        "SQLite": lambda: through(sqlite3.connect(":memory:").cursor(), "?"),
    }


def select_one_plus_one_1000_times(engines: Engines) -> Runs:
    def repeat(cursor) -> Rows:
        for _ in range(1000):
            cursor.execute("SELECT 1 + 1")
            rows = cursor.fetchall()
        return rows

    return {
        "hivelite": lambda: repeat(engines.hive.cursor()),
        "DuckDB": lambda: repeat(engines.duckdb),
    }


def small_test_100_times(_: Engines) -> Runs:
    """A new database, a table of three rows, and a query with a UDF."""

    def shout(text: str) -> str:
        return text.upper()

    def repeat(connect) -> Rows:
        for _ in range(100):
            with connect() as connection:
                connection.create_function("shout", shout)
                cursor = connection.cursor()
                cursor.execute("CREATE TABLE t (n INT, name STRING)")
                cursor.execute("INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')")
                cursor.execute("SELECT n, shout(name) FROM t")
                rows = cursor.fetchall()
        return rows

    return {
        "hivelite": lambda: repeat(lambda: hive.Connection(warehouse=":temp:")),
        "DuckDB": lambda: repeat(duckdb.connect),
    }


WORKLOADS = {
    fetch_million_rows: 2,
    fetch_arrow_table: 3,
    print_million_rows: 3,
    insert_100k_rows: 3,
    select_one_plus_one_1000_times: 10,
    small_test_100_times: 5,
}
