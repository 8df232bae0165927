"""Each engine's view of the same text files. Every query reads them afresh, except SQLite's.

The peers are told the schema and that nothing is quoted, which is their fastest path.
"""

import json
import os
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import chdb.session
import datafusion
import duckdb
import polars as pl
import pyarrow as pa

from benchmarks.weblog import Table
from hivelite import hive

Rows = list[tuple[Any, ...]]
Runs = dict[str, Callable[[], Rows]]

THREADS = len(os.sched_getaffinity(0))
PEERS = ("DuckDB", "Polars", "chDB", "DataFusion", "SQLite")


@dataclass
class Spelling:
    """One of Hive's types in each peer."""

    duckdb: str
    polars: Any
    chdb: str
    datafusion: Any


TYPES = {
    "INT": Spelling("INTEGER", pl.Int32, "Int32", pa.int32()),
    "BIGINT": Spelling("BIGINT", pl.Int64, "Int64", pa.int64()),
    "DOUBLE": Spelling("DOUBLE", pl.Float64, "Float64", pa.float64()),
    "STRING": Spelling("VARCHAR", pl.String, "String", pa.string()),
    "TIMESTAMP": Spelling("TIMESTAMP", pl.Datetime("us"), "DateTime('UTC')", pa.timestamp("us")),
    "DECIMAL(10,2)": Spelling(
        "DECIMAL(10,2)", pl.Decimal(10, 2), "Decimal(10,2)", pa.decimal128(10, 2)
    ),
}


def table_statement(table: Table) -> str:
    columns = ", ".join(f"{name} {kind}" for name, kind in table.columns.items())
    return (
        f"CREATE EXTERNAL TABLE {table.name} ({columns}) "
        f"ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' LOCATION '{table.folder}'"
    )


def duckdb_view_statement(table: Table) -> str:
    columns = {name: TYPES[kind].duckdb for name, kind in table.columns.items()}
    return (
        f"CREATE VIEW {table.name} AS FROM read_csv('{table.folder}/*{table.suffix}', "
        f"columns={columns}, delim='\t', quote='', escape='', header=false, nullstr='\\N', "
        "auto_detect=false)"
    )


def rows_of(table: pa.Table) -> Rows:
    return list(zip(*(column.to_pylist() for column in table.columns), strict=True))


class Engines:
    def __init__(self, tables: list[Table], scratch: Path) -> None:
        self.scratch = scratch
        self.log = tables[0]
        self.hive = hive.Connection(warehouse=":temp:")
        self.duckdb = duckdb.connect(config={"threads": THREADS})
        self.chdb = chdb.session.Session()
        self.chdb.query(f"SET max_threads = {THREADS}")
        self.datafusion = datafusion.SessionContext(
            datafusion.SessionConfig().with_target_partitions(THREADS)
        )
        self.frames: dict[str, pl.LazyFrame] = {}
        for table in tables:
            self.hive.cursor().execute(table_statement(table))
            self._add_to_peers(table, {name: TYPES[kind] for name, kind in table.columns.items()})
        self.logs = self.frames["logs"]

    def _add_to_peers(self, table: Table, types: dict[str, Spelling]) -> None:
        files = f"{table.folder}/*{table.suffix}"
        self.duckdb.execute(duckdb_view_statement(table))
        self.frames[table.name] = pl.scan_csv(
            files,
            has_header=False,
            separator="\t",
            quote_char=None,
            null_values="\\N",
            schema={name: kind.polars for name, kind in types.items()},
        )
        structure = ", ".join(
            f"{name} Nullable({kind.chdb})" if name in table.nullable else f"{name} {kind.chdb}"
            for name, kind in types.items()
        )
        self.chdb.query(
            f"CREATE VIEW {table.name} AS SELECT * FROM file('{files}', TSV, $${structure}$$)"
        )
        options = datafusion.CsvReadOptions(
            has_header=False,
            delimiter="\t",
            quote="\x01",
            file_extension=table.suffix,
            # It cannot read \N as NULL, so it reads such a column as text and a view converts it.
            schema=pa.schema(
                (name, pa.string() if name in table.nullable else kind.datafusion)
                for name, kind in types.items()
            ),
            file_compression_type="gzip" if table.suffix.endswith(".gz") else "",
        )
        self.datafusion.register_csv(f"{table.name}_text", f"{table.folder}/", options=options)
        converted = ", ".join(
            f"CAST(nullif({name}, '\\N') AS {types[name].duckdb}) AS {name}"
            if name in table.nullable
            else name
            for name in types
        )
        self.datafusion.sql(
            f"CREATE VIEW {table.name} AS SELECT {converted} FROM {table.name}_text"
        )

    @cached_property
    def sqlite(self) -> sqlite3.Connection:
        """Loaded beforehand, with only the columns that the UDF workloads read."""
        columns = ["country", "url", "user_agent", "bytes_sent", "message"]
        connection = sqlite3.connect(":memory:")
        connection.execute(f"CREATE TABLE logs ({', '.join(columns)})")
        connection.executemany(
            "INSERT INTO logs VALUES (?, ?, ?, ?, ?)",
            self.logs.select(columns).collect().iter_rows(),
        )
        return connection

    def on_hivelite(self, query: str) -> Runs:
        def run() -> Rows:
            cursor = self.hive.cursor()
            cursor.execute(query)
            return cursor.fetchall() if cursor.description else []

        return {"hivelite": run}

    def on_duckdb(self, query: str, variant: str = "") -> Runs:
        return {f"DuckDB{variant}": lambda: self.duckdb.execute(query).fetchall()}

    def on_polars(self, frame: pl.LazyFrame, variant: str = "") -> Runs:
        return {
            f"Polars{variant} {engine}": lambda engine=engine: frame.collect(engine=engine).rows()
            for engine in ("streaming", "in-memory")
        }

    def on_chdb(self, query: str) -> Runs:
        def run() -> Rows:
            text = self.chdb.query(
                f"{query} SETTINGS output_format_json_quote_64bit_integers = 0", "JSONCompact"
            ).bytes()
            return list(map(tuple, json.loads(text)["data"])) if text else []

        return {"chDB": run}

    def on_datafusion(self, query: str) -> Runs:
        return {"DataFusion": lambda: rows_of(self.datafusion.sql(query).to_arrow_table())}

    def on_sqlite(self, query: str) -> Runs:
        return {"SQLite": lambda: self.sqlite.execute(query).fetchall()}

    def on_all(self, query: str, frame: pl.LazyFrame, **dialects: str) -> Runs:
        """`dialects` has the query for each peer that spells it otherwise than Hive."""
        return (
            self.on_hivelite(query)
            | self.on_duckdb(dialects.get("duckdb", query))
            | self.on_polars(frame)
            | self.on_chdb(dialects.get("chdb", query))
            | self.on_datafusion(dialects.get("datafusion", query))
        )
