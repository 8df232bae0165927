"""Calls one function on Arrow arrays, by a query, so that the engine's own rules apply."""

from __future__ import annotations

import tempfile
import weakref
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import pyarrow as pa

from hivelite.connection import Connection
from hivelite.spark.baggage import Baggage, Unpacked
from hivelite.sql_text import quote_name, quote_string


@dataclass(frozen=True)
class Recipe:
    """All that a process needs to make the function."""

    name: str
    baggage: Baggage  # Has the function, unless it is one of the files' `class_name`.
    class_name: str | None
    paths: list[str]
    time_zone: str


def _close(connection: Connection, folder: tempfile.TemporaryDirectory[str]) -> None:
    with folder, connection:
        connection._host.journal.end()


class Caller:
    def __init__(self, recipe: Recipe) -> None:
        settings = {"hivelite.threads": 1, "hive.local.time.zone": recipe.time_zone}
        folder = tempfile.TemporaryDirectory(prefix="hivelite-")
        self._connection = connection = Connection(warehouse=":temp:", configuration=settings)
        self._cursor = connection.cursor()
        self._name = quote_name(recipe.name)
        self.close = weakref.finalize(self, _close, connection, folder)
        # Every query is as the same statement bound again, so a class keeps its one instance.
        journal = connection._host.journal
        connection._host.end_statement = lambda _: journal.start_again()  # type: ignore[method-assign, assignment]

        unpacked = Unpacked(recipe.baggage, folder.name)
        if created := unpacked.function(recipe.name):
            connection.create_function(recipe.name, created[0], **created[1])
        elif recipe.class_name:
            files = ", ".join(f"JAR {quote_string(unpacked.locate(path))}" for path in recipe.paths)
            self._cursor.execute(
                f"CREATE TEMPORARY FUNCTION {self._name} AS {quote_string(recipe.class_name)} "
                f"{files and 'USING'} {files}"
            )

    def _query(self, sql: str) -> pa.Table:
        self._cursor.execute(sql)
        return self._cursor.fetch_arrow_table()

    def describe(self) -> list[str]:
        lines: list[str] = self._query(f"DESCRIBE FUNCTION EXTENDED {self._name}")[0].to_pylist()
        return lines

    def arrow_type(self, hive_type: str) -> pa.DataType:
        self._cursor.execute(f"CREATE TEMPORARY TABLE result (value {hive_type})")
        return self._query("SELECT * FROM result").schema[0].type

    def _lend(self, arrays: Sequence[Any], row_count: int) -> str:
        """Gives the call. Spark's TIMESTAMP is read on a clock in the session's zone."""
        names = [f"c{i}" for i in range(len(arrays))]
        numbers = pa.array(range(row_count), pa.int64())
        self._connection.register("batch", pa.table([*arrays, numbers], [*names, "number"]))
        arguments = (
            f"CAST({name} AS TIMESTAMP)" if getattr(array.type, "tz", None) else name
            for name, array in zip(names, arrays, strict=True)
        )
        return f"{self._name}({', '.join(arguments)})"

    def call(self, arrays: Sequence[Any]) -> pa.Array:
        """A scalar function's result for each row, or an aggregate's for all of them."""
        if not arrays:
            raise TypeError(f"function {self._name} needs an argument, to count Spark's rows by")
        call = self._lend(arrays, len(arrays[0]))
        return self._query(f"SELECT {call} FROM batch")[0].combine_chunks()

    def call_table(self, arrays: Sequence[Any], row: pa.StructType) -> pa.ListArray:
        """For each row, the list of those that a table function gives."""
        row_count = len(arrays[0]) if arrays else 1
        columns = ", ".join(f"r{i}" for i in range(len(row)))
        call = self._lend(arrays, row_count)
        numbers, *fields = self._query(
            f"SELECT number, {columns} FROM batch LATERAL VIEW {call} v AS {columns}"
        ).columns
        counts = Counter(numbers.to_pylist())
        starts = accumulate((counts[number] for number in range(row_count)), initial=0)
        rows = pa.StructArray.from_arrays([one.combine_chunks() for one in fields], row.names)
        return pa.ListArray.from_arrays(pa.array(starts, pa.int32()), rows)
