"""Users' functions over the web log. A peer calls them row by row, and over whole batches."""

import ctypes
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa

import hivelite
from benchmarks.engines import TYPES, Engines, Runs
from benchmarks.weblog import LOG_COLUMNS


def linear(x: int) -> float:
    return 1.5 * x + 2


def word_count(text: str) -> int:
    return len(text.split())


def browser_version(agent: str) -> int:
    return int(agent.partition("Chrome/")[2].partition(".")[0])


def words(text: str) -> Iterator[str]:
    yield from text.split()


class Mean:
    def __init__(self) -> None:
        self.total = 0
        self.count = 0

    def iterate(self, value: int) -> None:
        self.total += value
        self.count += 1

    def terminate_partial(self) -> list[int]:
        return [self.total, self.count]

    def merge(self, partial: list[int]) -> None:
        self.total += partial[0]
        self.count += partial[1]

    def terminate(self) -> float:
        return self.total / self.count

    step, finalize = iterate, terminate  # SQLite's names.


def _summing(
    engines: Engines, function: Callable[[Any], Any], column: str, deterministic: bool = False
) -> Runs:
    name = f"{function.__name__}_{deterministic}"
    argument = TYPES[LOG_COLUMNS[column]]
    result = TYPES["DOUBLE" if function.__annotations__["return"] is float else "BIGINT"]
    query = f"SELECT sum({name}({column})) FROM logs"
    engines.hive.create_function(name, function, deterministic=deterministic)
    engines.sqlite.create_function(name, 1, function, deterministic=deterministic)
    engines.duckdb.create_function(name, function, [argument.duckdb], result.duckdb)
    engines.duckdb.create_function(
        f"{name}_batch",
        lambda values: pa.array(map(function, values.to_pylist())),
        [argument.duckdb],
        result.duckdb,
        type="arrow",
    )
    by_row = pl.col(column).map_elements(function, return_dtype=result.polars)
    by_batch = pl.col(column).map_batches(
        lambda values: pl.Series(
            list(map(function, values.drop_nulls().to_list())), dtype=result.polars
        ),
        return_dtype=result.polars,
    )
    return (
        engines.on_hivelite(query)
        | engines.on_duckdb(query)
        | engines.on_duckdb(query.replace(name, f"{name}_batch"), " batches")
        | engines.on_polars(engines.logs.select(by_row.sum()))
        | engines.on_polars(engines.logs.select(by_batch.sum()), " batches")
        | engines.on_sqlite(f"{query} WHERE {column} IS NOT NULL")
    )


def python_arithmetic(engines: Engines) -> Runs:
    return _summing(engines, linear, "bytes_sent")


def python_word_count(engines: Engines) -> Runs:
    return _summing(engines, word_count, "message")


def python_word_count_deterministic(engines: Engines) -> Runs:
    return _summing(engines, word_count, "message", deterministic=True)


def python_few_inputs_deterministic(engines: Engines) -> Runs:
    return _summing(engines, browser_version, "user_agent", deterministic=True)


def python_aggregate(engines: Engines) -> Runs:
    def mean_of(values: list[int]) -> float:
        mean = Mean()
        for value in values:
            mean.iterate(value)
        return mean.terminate()

    query = "SELECT country, user_mean(bytes_sent) FROM logs GROUP BY country"
    engines.hive.create_function("user_mean", Mean)
    engines.sqlite.create_aggregate("user_mean", 1, Mean)
    engines.duckdb.create_function("user_mean", mean_of, ["BIGINT[]"], "DOUBLE")
    means = pl.col("bytes_sent").map_elements(
        lambda values: mean_of(values.to_list()), return_dtype=pl.Float64
    )
    return (
        engines.on_hivelite(query)
        | engines.on_duckdb(query.replace("bytes_sent", "list(bytes_sent)"))
        | engines.on_polars(engines.logs.group_by("country").agg("bytes_sent").with_columns(means))
        | engines.on_sqlite(query)
    )


def _exploding(engines: Engines, deterministic: bool) -> Runs:
    name = f"words_{deterministic}"
    query = "SELECT count(*), max(word) FROM (SELECT {} AS word FROM logs) t"
    engines.hive.create_function(name, words, deterministic=deterministic)
    engines.duckdb.create_function(
        name,
        lambda texts: pa.array([list(words(text)) for text in texts.to_pylist()]),
        ["VARCHAR"],
        "VARCHAR[]",
        type="arrow",
    )
    exploded = pl.col("message").map_batches(
        lambda texts: pl.Series(
            [word for text in texts.drop_nulls().to_list() for word in words(text)]
        ),
        return_dtype=pl.String,
    )
    return (
        engines.on_hivelite(query.format(f"{name}(message)"))
        | engines.on_duckdb(query.format(f"unnest({name}(message))"))
        | engines.on_polars(engines.logs.select(exploded).select(pl.len(), pl.col("message").max()))
    )


def python_table_function(engines: Engines) -> Runs:
    return _exploding(engines, deterministic=False)


def python_table_function_deterministic(engines: Engines) -> Runs:
    return _exploding(engines, deterministic=True)


def c_hash(engines: Engines) -> Runs:
    """The peers call the same C code once for each Arrow batch, without the GIL."""
    library = engines.scratch / "hash_udf.so"
    source = Path(__file__).with_name("hash_udf.c")
    subprocess.run(
        ["cc", "-O2", "-shared", "-fPIC", f"-I{hivelite.get_include()}", source, "-o", library],
        check=True,
    )
    cursor = engines.hive.cursor()
    cursor.execute(f"ADD JAR {library}")
    cursor.execute("CREATE TEMPORARY FUNCTION fnv AS 'hash_udf.fnv'")
    hash_all = ctypes.CDLL(str(library)).fnv_of_arrow_strings
    hash_all.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p]

    def fnv(texts: Any) -> pa.Array:
        texts = pa.chunked_array([texts]) if isinstance(texts, pa.Array) else texts
        flat = texts.cast(pa.large_string()).combine_chunks()
        hashes = np.empty(len(flat), np.int64)
        _, offsets, data = flat.buffers()
        hash_all(data.address, offsets.address + 8 * flat.offset, len(flat), hashes.ctypes.data)
        return pa.array(hashes)

    query = "SELECT sum(fnv(url)) FROM logs"
    engines.duckdb.create_function("fnv", fnv, ["VARCHAR"], "BIGINT", type="arrow")
    hashed = pl.col("url").map_batches(
        lambda texts: pl.Series(fnv(texts.to_arrow())), return_dtype=pl.Int64, is_elementwise=True
    )
    return (
        engines.on_hivelite(query)
        | engines.on_duckdb(query)
        | engines.on_polars(engines.logs.select(hashed.sum()))
    )


WORKLOADS = {
    c_hash: 2,
    python_arithmetic: 3,
    python_word_count: 1.3,
    python_word_count_deterministic: 2,
    python_few_inputs_deterministic: 3,
    python_aggregate: 2.3,
    python_table_function: 1.5,
    python_table_function_deterministic: 2.5,
}
