"""Record batches to and from the engine, through Arrow's C data interface."""

from __future__ import annotations

import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import pyarrow as pa


@dataclass(frozen=True)
class Facts:
    """How the engine is to read a batch. See csrc/formats/file_times.h and functions/conform.h."""

    zone: str = "UTC"  # Empty for the session's.
    has_legacy_zone: bool = False
    has_hybrid_dates: bool = False
    has_hybrid_timestamps: bool = False
    packed_timestamp_size: int = 0  # Binary values of this size are timestamps.
    fields_by_position: bool = False
    parses_text: bool = False
    follows_parquet: bool = False
    prints_booleans: bool = False


@dataclass(frozen=True)
class Rows:
    count: int
    columns: Mapping[int, pa.Array]  # By position in the table. The others are NULL.
    facts: Facts


class RowReader(ABC):
    _rows: Iterator[Rows]

    @abstractmethod
    def read(self, start: int, end: int) -> Iterator[Rows]:
        """The rows that belong to a range of the file's bytes."""

    def seek(self, start: int, end: int) -> None:
        # A cycle would keep the file open until the next collection.
        read = type(self).read(weakref.proxy(self), start, end)
        self._rows = (rows for rows in read if rows.count)

    def read_rows(self, array_address: int, schema_address: int) -> None:
        rows = next(self._rows, None)
        if rows is None:
            return
        fields = [pa.field(str(column), array.type) for column, array in rows.columns.items()]
        children = list(rows.columns.values())
        struct = pa.Array.from_buffers(pa.struct(fields), rows.count, [None], children=children)
        struct._export_to_c(array_address)
        metadata = {key: str(value) for key, value in vars(rows.facts).items()}
        pa.schema(fields, metadata)._export_to_c(schema_address)


class RowWriter(ABC):
    @abstractmethod
    def write(self, batch: pa.RecordBatch) -> None:
        """Called at least once, though perhaps with no rows."""

    @abstractmethod
    def close(self) -> None: ...

    def write_rows(self, array_address: int, schema_address: int) -> None:
        self.write(pa.RecordBatch._import_from_c(array_address, schema_address))


def share(count: int, start: int, end: int, size: int) -> range:
    """Which of a file's row groups belong to a range of its bytes, if they are spread evenly."""
    return range(-(-start * count // size), -(-end * count // size))


def has_leaf(kind: pa.DataType, test: Callable[[pa.DataType], bool]) -> bool:
    return test(kind) or any(has_leaf(kind.field(i).type, test) for i in range(kind.num_fields))


def map_leaves(function: Callable[..., pa.Array], *arrays: pa.Array) -> pa.Array:
    """Rebuild a nested array from `function` of the leaves of unsliced arrays of one shape."""
    first = arrays[0]
    kind = first.type
    if not pa.types.is_nested(kind):
        return function(*arrays)
    if pa.types.is_struct(kind) or pa.types.is_union(kind):
        families = [[array.field(i) for array in arrays] for i in range(kind.num_fields)]
    else:
        families = [[array.values for array in arrays]]
    children = [map_leaves(function, *family) for family in families]
    fields = [kind.field(i).with_type(child.type) for i, child in enumerate(children)]
    if pa.types.is_map(kind):
        rebuilt = pa.map_(*children[0].type)
    elif pa.types.is_union(kind):
        rebuilt = pa.sparse_union(fields)
    else:
        rebuilt = pa.struct(fields) if pa.types.is_struct(kind) else pa.list_(fields[0])
    buffers = first.buffers()[: kind.num_buffers]
    return pa.Array.from_buffers(rebuilt, len(first), buffers, children=children)
