"""Parquet, with Hive's conventions."""

from __future__ import annotations

import json
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from hivelite.formats import parquet_footer
from hivelite.formats.batches import Facts, RowReader, Rows, RowWriter, has_leaf, map_leaves
from hivelite.formats.parquet_footer import Field, Schema
from hivelite.formats.request import (
    ONLY_NULLS,
    Request,
    Statistics,
    date_statistics,
    timestamp_statistics,
)

_BATCH_ROWS = 65536
_BATCH_SIZE = 64 << 20
_BIG_FILE_SIZE = 2 << 20
_FEW_ROWS = 1024  # Keeping a dictionary would cost more than it saves.
_TICKS_PER_SECOND = {"milliseconds": 10**3, "microseconds": 10**6, "nanoseconds": 10**9}
_CODECS = {"uncompressed": "none", "none": "none", "lz4_raw": "lz4"} | {
    name: name for name in ("snappy", "gzip", "zstd", "lz4", "brotli")
}
_NOTES = {  # With the values that hivelite writes.
    b"writer.time.zone": b"UTC",
    b"writer.zone.conversion.legacy": b"false",
    b"writer.date.proleptic": b"true",
}


class _Origin(NamedTuple):
    """What a footer says of its writer."""

    is_java: bool
    zone: str | None
    has_legacy_zone: str | None
    is_proleptic: str | None


def _origin(metadata: pq.FileMetaData) -> _Origin:
    notes = metadata.metadata or {}
    return _Origin(
        (metadata.created_by or "").startswith("parquet-mr"),
        *(notes[key].decode(errors="replace") if key in notes else None for key in _NOTES),
    )


def _goes_by_position(request: Request) -> bool:
    return request.stands_in or request.flag("parquet.column.index.access")


def _facts(request: Request, origin: _Origin, has_int96: bool, fields: dict[int, Field]) -> Facts:
    """As DataWritableReadSupport and ParquetRecordReaderBase decide."""
    is_shifted = origin.is_java or not request.flag("hive.parquet.timestamp.skip.conversion", True)
    is_legacy = origin.zone is None and request.flag(
        "hive.parquet.timestamp.legacy.conversion.enabled", True
    )
    is_proleptic = request.flag("hive.parquet.date.proleptic.gregorian.default")
    return Facts(
        zone=origin.zone or "" if has_int96 and is_shifted else "UTC",
        has_legacy_zone=(origin.has_legacy_zone or str(is_legacy)).lower() == "true",
        has_hybrid_dates=(origin.is_proleptic or str(is_proleptic)).lower() != "true",
        packed_timestamp_size=parquet_footer.INT96_SIZE if has_int96 else 0,
        fields_by_position=_goes_by_position(request),
        parses_text=request.stands_in,
        follows_parquet=not request.stands_in,
        prints_booleans=True,
        decimals={column: field.decimal for column, field in fields.items() if field.decimal},
    )


def _decimal(digits: int | bytes, scale: int) -> Decimal:
    unscaled = digits if isinstance(digits, int) else int.from_bytes(digits, "big", signed=True)
    return Decimal(f"{unscaled}E-{scale}")


def _statistics(
    field: Field, column: pq.ColumnSchema, chunk: pq.ColumnChunkMetaData
) -> Statistics | None:
    found = None if chunk.physical_type == "INT96" else chunk.statistics
    if not (found and found.has_min_max):
        return ONLY_NULLS if found and found.null_count == chunk.num_values else None
    logical = column.logical_type.type
    if field.decimal or logical == "DECIMAL":
        scale = field.decimal[1] if field.decimal else column.scale
        return f"decimal {scale}", _decimal(found.min_raw, scale), _decimal(found.max_raw, scale)
    if logical == "DATE":
        return date_statistics(found.min_raw, found.max_raw)
    if logical == "TIMESTAMP":
        ticks = _TICKS_PER_SECOND[json.loads(column.logical_type.to_json())["timeUnit"]]
        return timestamp_statistics(found.min_raw // ticks, found.max_raw // ticks)
    if logical == "STRING":
        return "string", found.min_raw, found.max_raw
    if logical in ("NONE", "INT"):
        physical = column.physical_type.lower()
        return "integer" if physical.startswith("int") else physical, found.min, found.max
    return None


def _is_mostly_repeats(chunk: pq.ColumnChunkMetaData) -> bool:
    """Then the dictionary is worth keeping, so that each row's string is not copied out of it."""
    if chunk.physical_type != "BYTE_ARRAY" or not chunk.has_dictionary_page:
        return False
    null_count = (chunk.statistics and chunk.statistics.null_count) or 0
    return bool(chunk.total_uncompressed_size < 4 * (chunk.num_values - null_count))


def _as_java_has_it(leaf: pa.Array) -> pa.Array:
    """Java's integers are all signed, and Hive reads one that it finds negative as NULL."""
    if not pa.types.is_unsigned_integer(leaf.type):
        return leaf
    import pyarrow.compute as pc

    signed = leaf.view(pa.int64() if leaf.type == pa.uint64() else pa.int32())
    is_kept = pc.equal(pc.sign(signed), pc.sign(leaf))
    return pc.if_else(is_kept, signed, pa.nulls(len(leaf), signed.type))


def _open(source: pa.NativeFile, **options: object) -> pq.ParquetReader:
    file = pq.ParquetReader()
    file.open(source, pre_buffer=False, **options)
    return file


def _joined(parts: list[pa.Array]) -> pa.Array:
    """pyarrow cuts a batch short where a column's strings pass 2 GB."""
    large = {pa.string(): pa.large_string(), pa.binary(): pa.large_binary()}
    return pa.concat_arrays([part.cast(large.get(part.type, part.type)) for part in parts])


class _Cursor:
    """Some columns of a row group. pyarrow cannot skip, so it decodes the batches in between."""

    def __init__(self, columns: list[int], batches: Iterator[pa.RecordBatch]) -> None:
        self._columns = columns
        self._batches = batches
        self._end = 0
        self._arrays: dict[int, pa.Array] = {}

    def _take(self) -> list[pa.Array]:
        batch = next(self._batches, None)
        if batch is None:
            raise ValueError("a column has too few rows")
        self._end += batch.num_rows
        return list(batch.columns)

    def arrays(self, rows: range) -> dict[int, pa.Array]:
        if self._end < rows.stop:
            self._arrays = {}
            while self._end < rows.start:
                self._take()
            parts = [self._take()]
            while self._end < rows.stop:
                parts.append(self._take())
            whole = (
                parts[0] if len(parts) == 1 else map(_joined, map(list, zip(*parts, strict=True)))
            )
            self._arrays = dict(zip(self._columns, whole, strict=True))
        return self._arrays


class _RowGroup:
    def __init__(
        self, file: pq.ParquetReader, number: int, fields: dict[int, Field], use_threads: bool
    ) -> None:
        metadata = file.metadata.row_group(number)
        self._file, self._number, self._fields = file, number, fields
        self._use_threads = use_threads
        self._cursors: dict[int, _Cursor] = {}
        self._row_count: int = metadata.num_rows
        fitting = _BATCH_SIZE * self._row_count // max(metadata.total_byte_size, 1)
        self._step: int = min(max(fitting, 1), _BATCH_ROWS)

    def batches(self) -> Iterator[range]:
        starts = range(0, self._row_count, self._step)
        return (range(start, min(start + self._step, self._row_count)) for start in starts)

    def _start(self, columns: list[int]) -> None:
        leaves = [leaf for column in columns for leaf in self._fields[column].leaves]
        batches = self._file.iter_batches(self._step, [self._number], leaves, self._use_threads)
        self._cursors |= dict.fromkeys(columns, _Cursor(columns, batches))

    def decode(self, rows: range, columns: list[int]) -> dict[int, pa.Array]:
        stored = [column for column in columns if column in self._fields]
        started = self._fields if self._use_threads else stored
        if unstarted := [column for column in started if column not in self._cursors]:
            self._start(unstarted)
        return {column: self._cursors[column].arrays(rows)[column] for column in stored}


class Reader(RowReader):
    _schema: Schema | None = None

    def _adopt(self, schema: Schema, types: list[pa.DataType]) -> None:
        names = [field.name for field in schema.fields]
        matched = self._request.match(names, _goes_by_position(self._request))
        self._schema = schema
        self._fields = {c: schema.fields[f] for c, f in matched.items() if schema.fields[f].leaves}
        self._unsigned = [
            column
            for column in self._fields
            if has_leaf(types[matched[column]], pa.types.is_unsigned_integer)
        ]
        self._origin: _Origin | None = None

    def _repeating_leaves(self, metadata: pq.FileMetaData) -> list[int]:
        first = metadata.row_group(0) if metadata.num_row_groups else None
        if first is None or first.num_rows < _FEW_ROWS or not self._has_sound_chunks:
            return []
        plain = (field.leaves[0] for field in self._fields.values() if field.is_plain)
        return [leaf for leaf in plain if _is_mostly_repeats(first.column(leaf))]

    def open(self, source: pa.NativeFile) -> int:
        footer = parquet_footer.read_footer(source, self._size)
        schema = self._schema
        if schema is None or not footer.startswith(schema.stored):
            schema = Schema(footer)
        edited = _open(pa.BufferReader(schema.edit(footer)))
        metadata = edited.metadata
        if schema is not self._schema:
            self._adopt(schema, edited.schema_arrow.types)
        if (origin := _origin(metadata)) != self._origin:
            self._origin = origin
            self._facts = _facts(self._request, origin, schema.has_int96, self._fields)

        repeating = self._repeating_leaves(metadata)
        self._file = _open(source, metadata=metadata, read_dictionary=repeating)
        return int(metadata.num_row_groups)

    def _column_statistics(self, row_group: int, column: int) -> Statistics | None:
        field = self._fields.get(column)
        if field is None or not field.is_plain or not self._has_sound_chunks:
            return None
        metadata, leaf = self._file.metadata, field.leaves[0]
        chunk = metadata.row_group(row_group).column(leaf)
        return _statistics(field, metadata.schema.column(leaf), chunk)

    def read(self, groups: range) -> Iterator[Rows]:
        count, unsigned = self._file.num_row_groups, self._unsigned
        # With too few row groups to go round, pyarrow's own threads share out the columns.
        use_threads = count < self._request.thread_count and self._size > _BIG_FILE_SIZE

        def decode(group: _RowGroup, rows: range, columns: list[int]) -> dict[int, pa.Array]:
            arrays = group.decode(rows, columns)
            return arrays | {
                column: map_leaves(_as_java_has_it, arrays[column])
                for column in unsigned
                if column in arrays
            }

        for number in groups:
            if self._request.may_want(partial(self._column_statistics, number)):
                group = _RowGroup(self._file, number, self._fields, use_threads)
                for rows in group.batches():
                    yield Rows(len(rows), self._facts, partial(decode, group, rows))


def _encode(batch: pa.RecordBatch, compression: str, use_dictionary: bool) -> pa.Buffer:
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(
        sink,
        batch.schema,
        compression=compression,
        use_dictionary=use_dictionary,
        data_page_version="1.0",  # Hive's vectorized reader lacks parts of the second.
        write_page_index=False,  # Its offsets would not survive the joining.
        store_schema=False,
    ) as writer:
        writer.add_key_value_metadata(_NOTES)
        if batch.num_rows:
            writer.write_batch(batch)
    return sink.getvalue()


class Writer(RowWriter):
    def __init__(self, request: Request) -> None:
        encode = partial(
            _encode,
            compression=request.choice("parquet.compression", "snappy", _CODECS),
            use_dictionary=request.flag("parquet.enable.dictionary", True),
        )
        super().__init__(request, encode, parquet_footer.Joiner)
