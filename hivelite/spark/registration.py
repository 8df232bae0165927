"""A hivelite function as one of Spark SQL's."""

from __future__ import annotations

import contextlib
import os
import pickle
from collections.abc import Callable, Sequence
from dataclasses import make_dataclass
from typing import Any

import pyarrow as pa
from pyspark.sql.functions import arrow_udf, udtf
from pyspark.sql.pandas.types import from_arrow_type, to_arrow_type
from pyspark.sql.udtf import AnalyzeResult

from hivelite.functions.annotations import declared_type
from hivelite.spark.baggage import Created, UnsendableError, pack
from hivelite.spark.caller import Caller, Recipe
from hivelite.spark.scheduler import version_check


def _result_type(name: str, description: list[str], returns: object) -> str:
    declared = {
        line.rpartition(") -> ")[2].strip()
        for line in description
        if line.startswith(f"{name}(") and ") -> " in line
    }
    found = declared_type(returns) or (declared.pop() if len(declared) == 1 else "?")
    if found == "?":
        raise TypeError(
            f"Spark needs function {name} to have one result type: annotate it, or pass returns="
        )
    return found


def _opener(recipe: Recipe) -> Callable[[], Caller]:
    """What it returns is sent by value, and makes each task's one caller."""
    find_fault, pickled = version_check(), pickle.dumps(recipe)
    opened: list[Any] = []

    def open_caller() -> Any:
        if not opened:
            if fault := find_fault():
                raise RuntimeError(fault)
            from hivelite.spark.caller import Caller

            opened.append(Caller(pickle.loads(pickled)))
        return opened[0]

    return open_caller


def _as_udf(open_caller: Callable[[], Any], kind: str, result: pa.DataType) -> Any:
    """It is never marked as nondeterministic, which Spark would refuse inside an aggregate."""
    spark_type = from_arrow_type(pa.list_(result) if kind == "table" else result, True)
    wanted = to_arrow_type(spark_type, timezone="UTC")

    def run(*arrays: Any) -> Any:
        caller = open_caller()
        values = caller.call_table(arrays, result) if kind == "table" else caller.call(arrays)
        return values.cast(wanted)[0] if kind == "aggregate" else values.cast(wanted)

    # These are how Spark tells an aggregate from a scalar function.
    run.__annotations__ = {
        "arrays": pa.Array,
        "return": pa.Scalar if kind == "aggregate" else pa.Array,
    }
    return arrow_udf(run, spark_type)


def _as_udtf(open_caller: Callable[[], Any], row: pa.StructType) -> Any:
    """Spark gives a lateral call one row at a time, as Python values."""
    schema = from_arrow_type(row, True)
    analysis = make_dataclass("Analysis", [("argument_types", list, None)], bases=(AnalyzeResult,))

    class TableFunction:
        def __init__(self, analyzed: Any) -> None:
            self._types = [to_arrow_type(one, timezone="UTC") for one in analyzed.argument_types]

        @staticmethod
        def analyze(*arguments: Any) -> Any:
            return analysis(schema, argument_types=[one.dataType for one in arguments])

        def eval(self, *values: Any) -> Any:
            arrays = [
                pa.array(
                    [value.astimezone() if getattr(kind, "tz", None) and value else value], kind
                )
                for value, kind in zip(values, self._types, strict=True)
            ]
            rows = open_caller().call_table(arrays, row).flatten()
            fields = (field.to_pylist(maps_as_pydicts="lossy") for field in rows.flatten())
            yield from zip(*fields, strict=True)

    return udtf(TableFunction, useArrow=False)


def register_function(
    spark: Any, name: str, created: Created, using: Sequence[str | os.PathLike[str]]
) -> None:
    target, options = created
    name = name.lower()
    class_name = target if isinstance(target, str) else None
    using = [using] if isinstance(using, str | os.PathLike) else using
    paths = [os.path.abspath(path) for path in using]
    try:
        baggage = pack(paths, {} if class_name else {name: created})
    except UnsendableError as error:
        raise TypeError(str(error)) from error.__cause__
    recipe = Recipe(name, baggage, class_name, paths, spark.conf.get("spark.sql.session.timeZone"))
    caller = Caller(recipe)
    with contextlib.closing(caller):
        description = caller.describe()
        result = caller.arrow_type(_result_type(name, description, options["returns"]))
    *_, kind = (line.removeprefix("Kind:") for line in description if line.startswith("Kind:"))
    if kind == "table":
        if hasattr(target, "close"):
            raise TypeError(f"Spark SQL has no place for the rows that {name}'s close() may give")
        result = result if pa.types.is_struct(result) else pa.struct([("col", result)])
        spark.udtf.register(name, _as_udtf(_opener(recipe), result))
    spark.udf.register(name, _as_udf(_opener(recipe), kind, result))
