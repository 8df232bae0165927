"""Parquet, with Hive's conventions."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq

from hivelite.formats import parquet_footer
from hivelite.formats.batches import Facts, RowReader, Rows, RowWriter, has_leaf, map_leaves, share
from hivelite.formats.request import Request, Statistics, date_statistics, timestamp_statistics

_BATCH_ROWS = 65536
_TICKS_PER_SECOND = {"milliseconds": 10**3, "microseconds": 10**6, "nanoseconds": 10**9}
_CODECS = {"uncompressed": "none", "none": "none", "lz4_raw": "lz4"} | {
    name: name for name in ("snappy", "gzip", "zstd", "lz4", "brotli")
}


def _facts(request: Request, metadata: pq.FileMetaData, has_int96: bool) -> Facts:
    """As DataWritableReadSupport and ParquetRecordReaderBase decide."""
    notes = {
        key.decode(errors="replace"): value.decode(errors="replace")
        for key, value in (metadata.metadata or {}).items()
    }
    is_from_java = (metadata.created_by or "").startswith("parquet-mr")
    is_shifted = is_from_java or not request.flag("hive.parquet.timestamp.skip.conversion", True)
    is_legacy = "writer.time.zone" not in notes and request.flag(
        "hive.parquet.timestamp.legacy.conversion.enabled", True
    )
    is_proleptic = request.flag("hive.parquet.date.proleptic.gregorian.default")
    return Facts(
        zone=notes.get("writer.time.zone", "") if has_int96 and is_shifted else "UTC",
        has_legacy_zone=notes.get("writer.zone.conversion.legacy", str(is_legacy)).lower()
        == "true",
        has_hybrid_dates=notes.get("writer.date.proleptic", str(is_proleptic)).lower() != "true",
        packed_timestamp_size=parquet_footer.INT96_SIZE if has_int96 else 0,
        fields_by_position=request.stands_in or request.flag("parquet.column.index.access"),
        parses_text=request.stands_in,
        follows_parquet=not request.stands_in,
        prints_booleans=True,
    )


def _statistics(column: pq.ColumnSchema, chunk: pq.ColumnChunkMetaData) -> Statistics | None:
    if chunk.physical_type == "INT96" or not (chunk.statistics and chunk.statistics.has_min_max):
        return None
    found = chunk.statistics
    logical = column.logical_type.type
    if logical == "DECIMAL":
        return f"decimal {column.scale}", found.min, found.max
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
    is_text = chunk.physical_type == "BYTE_ARRAY" and chunk.has_dictionary_page
    return bool(is_text and chunk.total_uncompressed_size < 4 * chunk.num_values)


def _as_java_has_it(leaf: pa.Array) -> pa.Array:
    """Java's integers are all signed, and Hive reads one that it finds negative as NULL."""
    if not pa.types.is_unsigned_integer(leaf.type):
        return leaf
    import pyarrow.compute as pc

    signed = leaf.view(pa.int64() if leaf.type == pa.uint64() else pa.int32())
    is_kept = pc.equal(pc.sign(signed), pc.sign(leaf))
    return pc.if_else(is_kept, signed, pa.nulls(len(leaf), signed.type))


class Reader(RowReader):
    def __init__(self, request: Request) -> None:
        self._request = request
        metadata, has_int96 = parquet_footer.read_metadata(request.path)
        self._facts = _facts(request, metadata, has_int96)
        schema = metadata.schema.to_arrow_schema()
        names = schema.names
        matched = request.match(names, self._facts.fields_by_position)
        self._names = {column: names[field] for column, field in matched.items()}
        self._unsigned = {
            names[field]
            for field in matched.values()
            if has_leaf(schema.field(field).type, pa.types.is_unsigned_integer)
        }
        leaves = {metadata.schema.column(i).path: i for i in range(metadata.num_columns)}
        self._leaves = {
            column: leaves[name]
            for column, name in self._names.items()
            if name in leaves and metadata.schema.column(leaves[name]).max_repetition_level == 0
        }
        repeating = [
            leaf
            for leaf in self._leaves.values()
            if metadata.num_row_groups and _is_mostly_repeats(metadata.row_group(0).column(leaf))
        ]
        source = pa.OSFile(request.path)
        self._size = source.size()
        self._file = pq.ParquetFile(
            source, metadata=metadata, read_dictionary=repeating, pre_buffer=False
        )

    def _column_statistics(self, row_group: int, column: int) -> Statistics | None:
        leaf = self._leaves.get(column)
        if leaf is None:
            return None
        metadata = self._file.metadata
        return _statistics(metadata.schema.column(leaf), metadata.row_group(row_group).column(leaf))

    def read(self, start: int, end: int) -> Iterator[Rows]:
        count = self._file.num_row_groups
        names = list(dict.fromkeys(self._names.values()))
        for group in share(count, start, end, self._size):
            if not names:
                yield Rows(self._file.metadata.row_group(group).num_rows, {}, self._facts)
            elif self._request.may_want(partial(self._column_statistics, group)):
                # With too few row groups to go round, pyarrow's own threads share out the columns.
                use_threads = count < self._request.thread_count and end - start < self._size
                for batch in self._file.iter_batches(_BATCH_ROWS, [group], names, use_threads):
                    columns = {
                        column: map_leaves(_as_java_has_it, batch[name])
                        if name in self._unsigned
                        else batch[name]
                        for column, name in self._names.items()
                    }
                    yield Rows(batch.num_rows, columns, self._facts)


class Writer(RowWriter):
    def __init__(self, request: Request) -> None:
        self._request = request
        self._writer: pq.ParquetWriter = None

    def write(self, batch: pa.RecordBatch) -> None:
        if self._writer is None:
            self._writer = pq.ParquetWriter(
                pa.OSFile(self._request.path, "wb"),
                batch.schema,
                compression=self._request.choice("parquet.compression", "snappy", _CODECS),
                use_dictionary=self._request.flag("parquet.enable.dictionary", True),
                data_page_version="1.0",  # Hive's vectorized reader lacks parts of the second.
                store_schema=False,
            )
            self._writer.add_key_value_metadata(
                {
                    "writer.time.zone": "UTC",
                    "writer.date.proleptic": "true",
                    "writer.zone.conversion.legacy": "false",
                }
            )
        if batch.num_rows:
            self._writer.write_batch(batch)

    def close(self) -> None:
        self._writer.close()
        parquet_footer.declare_timestamps(self._request.path)
