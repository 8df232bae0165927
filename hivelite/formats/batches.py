"""Record batches to and from the engine, through Arrow's C data interface."""

from __future__ import annotations

import os
import weakref
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from threading import Thread
from typing import NamedTuple, Protocol

import pyarrow as pa

from hivelite.formats.request import Request, path_of

_SMALL_FILE_SIZE = 128 << 10


def _metadata(notes: Mapping[str, object]) -> pa.KeyValueMetadata:
    return pa.KeyValueMetadata({key: str(value) for key, value in notes.items()})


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
    follows_orc: bool = False
    prints_booleans: bool = False
    # The precision and scale of each column whose integers or bytes are a decimal's digits.
    decimals: Mapping[int, tuple[int, int]] = field(default_factory=dict)

    @cached_property
    def metadata(self) -> pa.KeyValueMetadata:
        return _metadata({k: v for k, v in vars(self).items() if isinstance(v, str | int)})

    @cached_property
    def column_metadata(self) -> dict[int, pa.KeyValueMetadata]:
        return {
            column: _metadata({"precision": precision, "scale": scale})
            for column, (precision, scale) in self.decimals.items()
        }


class Rows(NamedTuple):
    """Columns are decoded only as the engine asks, so none need be if a condition keeps no row."""

    size: int
    facts: Facts
    # Columns go by their positions in the table. One that is left out of the answer is NULL.
    decode: Callable[[list[int]], Mapping[int, pa.Array]]


class RowReader(ABC):
    """Reads one of a scan's files after another."""

    _unread: Iterator[Rows]
    _rows: Rows | None

    def __init__(self, request: Request) -> None:
        self._request = request

    @abstractmethod
    def open(self, source: pa.NativeFile) -> int:
        """Gives the number of its row groups."""

    @abstractmethod
    def read(self, groups: range) -> Iterator[Rows]: ...

    def switch_file(self, descriptor: int, size: int, has_sound_chunks: bool) -> int:
        self._size = size
        self._has_sound_chunks = has_sound_chunks  # See csrc/formats/parquet_footer.h.
        if size <= _SMALL_FILE_SIZE:
            return self.open(pa.BufferReader(os.pread(descriptor, size, 0)))
        return self.open(pa.OSFile(path_of(descriptor)))

    def seek(self, first_group: int, end_group: int) -> None:
        # A cycle would keep the file open until the next collection.
        read = type(self).read(weakref.proxy(self), range(first_group, end_group))
        self._unread = (rows for rows in read if rows.size)

    def next_rows(self) -> int:
        self._rows = None  # Their memory can then serve the next.
        self._rows = next(self._unread, None)
        return self._rows.size if self._rows else 0

    def read_columns(self, columns: list[int], array_address: int, schema_address: int) -> None:
        assert self._rows
        size, facts, decode = self._rows
        decoded = decode(columns)
        arrays = [decoded[column] if column in decoded else pa.nulls(size) for column in columns]
        if any(len(array) != size for array in arrays):
            raise ValueError("a column has the wrong number of rows")
        fields = [
            pa.field("", array.type, metadata=facts.column_metadata.get(column))
            for column, array in zip(columns, arrays, strict=True)
        ]
        batch = pa.RecordBatch.from_arrays(arrays, schema=pa.schema(fields, facts.metadata))
        batch._export_to_c(array_address, schema_address)


class _Encoding(Thread):
    """Not a pool's, which would refuse work once the program's main thread has ended."""

    def __init__(self, encode: Callable[[], pa.Buffer]) -> None:
        super().__init__(name="hivelite encoder")
        self._encode = encode
        self._outcome: pa.Buffer | BaseException = None

    def run(self) -> None:
        try:
            self._outcome = self._encode()
        except BaseException as error:
            self._outcome = error
        del self._encode  # It holds the rows.

    def result(self) -> pa.Buffer:
        self.join()
        if isinstance(self._outcome, BaseException):
            raise self._outcome
        return self._outcome


class Joiner(Protocol):
    """Makes one file out of several, which have the same columns."""

    def append(self, part: pa.Buffer) -> None: ...

    def finish(self) -> None: ...


class RowWriter:
    """pyarrow writes a file on one thread, so each batch is made a file, and those are joined."""

    def __init__(
        self,
        request: Request,
        encode: Callable[[pa.RecordBatch], pa.Buffer],
        make_joiner: Callable[[pa.NativeFile], Joiner],
    ) -> None:
        self._thread_count = request.thread_count
        self._encode = encode
        self._file = pa.OSFile(request.path, "wb")
        self._joiner = make_joiner(self._file)
        self._encodings: deque[_Encoding] = deque()

    def _append_all_but(self, count: int) -> None:
        while len(self._encodings) > count:
            self._joiner.append(self._encodings.popleft().result())

    def write_rows(self, array_address: int, schema_address: int) -> None:
        """Called at least once, though perhaps with no rows."""
        batch = pa.RecordBatch._import_from_c(array_address, schema_address)
        if self._thread_count == 1 or batch.get_total_buffer_size() < _SMALL_FILE_SIZE:
            part = self._encode(batch)
            self._append_all_but(0)
            self._joiner.append(part)
        else:
            self._append_all_but(self._thread_count - 1)
            self._encodings.append(_Encoding(partial(self._encode, batch)))
            self._encodings[-1].start()

    def close(self) -> None:
        self._append_all_but(0)
        self._joiner.finish()
        self._file.close()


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
