"""Arrow and data frames, in and out."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Iterator

    import pandas as pd
    import pyarrow as pa

    from hivelite.dbapi.operation import Operation


def stream_of(frame: Any) -> object:
    """The capsule of an Arrow stream."""
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if polars and isinstance(frame, polars.LazyFrame):
        frame = frame.collect()
    is_pandas = pandas and isinstance(frame, pandas.DataFrame)
    if hasattr(frame, "__arrow_c_stream__") and not is_pandas:
        return frame.__arrow_c_stream__()
    import pyarrow as pa

    if is_pandas:  # An index with no name only numbers the rows.
        table = pa.Table.from_pandas(frame, preserve_index=any(frame.index.names))
    else:
        table = pa.table(frame)
    return table.__arrow_c_stream__()


def read_batches(operation: Operation, names: list[str], repeated: int) -> Iterator[pa.RecordBatch]:
    """At least one, starting with the last ``repeated`` rows that were fetched as tuples."""
    import pyarrow as pa

    def take(array: int, schema: int, skipped: int) -> pa.RecordBatch:
        return pa.RecordBatch._import_from_c(array, schema).slice(skipped).rename_columns(names)

    batch = operation.work(operation.statement.fetch_arrow, take, repeated)
    if batch is None:  # An earlier fetch reached the end, and the types went with the result.
        yield pa.record_batch([pa.nulls(0)] * len(names), names)
    while batch is not None:
        yield batch
        batch = operation.work(operation.statement.fetch_arrow, take, 0)


def to_pandas(table: pa.Table) -> pd.DataFrame:
    """Integers with NULLs among them stay integers, where pyarrow would round them to floats."""
    import pandas as pd
    import pyarrow as pa

    exact = {
        pa.int8(): pd.Int8Dtype(),
        pa.int16(): pd.Int16Dtype(),
        pa.int32(): pd.Int32Dtype(),
        pa.int64(): pd.Int64Dtype(),
        pa.bool_(): pd.BooleanDtype(),
    }
    columns = {
        position: column.to_pandas(
            types_mapper=exact.get if column.null_count else None,
            integer_object_nulls=True,
            maps_as_pydicts="lossy",
        )
        for position, column in enumerate(table.columns)
    }
    return pd.DataFrame(columns, copy=False).set_axis(table.column_names, axis="columns")
