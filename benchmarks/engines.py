"""Each engine's view of the web log. Every query reads the text file afresh."""

import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import duckdb
import polars as pl
import pyarrow as pa

import hivelite
from benchmarks.weblog import COLUMNS
from hivelite import hive

Rows = list[tuple[Any, ...]]
Run = Callable[[], Rows]


def table_statement(folder: Path) -> str:
    columns = ", ".join(f"{name} {kind}" for name, kind, _, _ in COLUMNS)
    return (
        f"CREATE EXTERNAL TABLE logs ({columns}) "
        f"ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' LOCATION '{folder}'"
    )


class Engines:
    def __init__(self, log: Path) -> None:
        self.hive = hive.Connection(warehouse=":temp:")
        library = Path(self.hive.warehouse, "hash_udf.so")
        source = Path(__file__).with_name("hash_udf.c")
        subprocess.run(
            ["cc", "-O2", "-shared", "-fPIC", f"-I{hivelite.get_include()}", source, "-o", library],
            check=True,
        )
        cursor = self.hive.cursor()
        cursor.execute(table_statement(log.parent))
        cursor.execute(f"ADD JAR {library}")
        cursor.execute("CREATE TEMPORARY FUNCTION fnv AS 'hash_udf.fnv'")

        # The peers are told the schema and that nothing is quoted, which is their fastest path.
        self.duckdb = duckdb.connect()
        columns = {name: kind for name, _, kind, _ in COLUMNS}
        self.duckdb.execute(
            f"CREATE VIEW logs AS FROM read_csv('{log}', columns={columns}, delim='\t', quote='', "
            "escape='', header=false, nullstr='\\N', auto_detect=false)"
        )
        self.logs = pl.scan_csv(
            log,
            has_header=False,
            separator="\t",
            quote_char=None,
            null_values="\\N",
            schema={name: kind for name, _, _, kind in COLUMNS},
        )

    def on_hivelite(self, query: str) -> dict[str, Run]:
        def run() -> Rows:
            cursor = self.hive.cursor()
            cursor.execute(query)
            return cursor.fetchall()

        return {"hivelite": run}

    def on_duckdb(self, query: str, variant: str = "") -> dict[str, Run]:
        return {f"DuckDB{variant}": lambda: self.duckdb.execute(query).fetchall()}

    def on_polars(self, frame: pl.LazyFrame, variant: str = "") -> dict[str, Run]:
        return {
            f"Polars{variant} {engine}": lambda engine=engine: frame.collect(engine=engine).rows()
            for engine in ("streaming", "in-memory")
        }

    def on_all(self, query: str, frame: pl.LazyFrame) -> dict[str, Run]:
        return self.on_hivelite(query) | self.on_duckdb(query) | self.on_polars(frame)

    def summing(self, function: Callable[[Any], Any], column: str) -> dict[str, Run]:
        """sum(function(column)), with each peer calling it row by row and over whole batches."""
        name = function.__name__
        gives_float = function.__annotations__["return"] is float
        argument = next(kind for other, _, kind, _ in COLUMNS if other == column)
        result, dtype = ("DOUBLE", pl.Float64) if gives_float else ("BIGINT", pl.Int64)
        self.hive.create_function(name, function)
        self.duckdb.create_function(name, function, [argument], result)
        self.duckdb.create_function(
            f"{name}_batch",
            lambda values: pa.array(map(function, values.to_pylist())),
            [argument],
            result,
            type="arrow",
        )
        by_row = pl.col(column).map_elements(function, return_dtype=dtype)
        by_batch = pl.col(column).map_batches(
            lambda values: pl.Series(
                list(map(function, values.drop_nulls().to_list())), dtype=dtype
            ),
            return_dtype=dtype,
        )
        return (
            self.on_all(f"SELECT sum({name}({column})) FROM logs", self.logs.select(by_row.sum()))
            | self.on_duckdb(f"SELECT sum({name}_batch({column})) FROM logs", " batches")
            | self.on_polars(self.logs.select(by_batch.sum()), " batches")
        )
