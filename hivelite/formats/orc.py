"""ORC, with Hive's conventions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import pyarrow as pa
from pyarrow import orc

from hivelite.formats.batches import Facts, RowReader, Rows, RowWriter, share
from hivelite.formats.orc_layout import KIND, TIMESTAMP, Layout, get
from hivelite.formats.request import Request, Statistics

if TYPE_CHECKING:
    from hivelite.formats.orc_timestamps import Spool

_ACID_FIELDS = ["operation", "originalTransaction", "bucket", "rowId", "currentTransaction", "row"]
_CODECS = {"none": "uncompressed"} | {name: name for name in ("zlib", "snappy", "zstd", "lz4")}
_STRIPE_SIZE = 16 << 20
# Early in 1900, before which pyarrow and Java disagree about time zones, and early in 2262.
_PLAIN_SECONDS = range(-2208816000, 9214646400)


class Reader(RowReader):
    def __init__(self, request: Request) -> None:
        self._request = request
        self._file = orc.ORCFile(pa.OSFile(request.path))
        self._layout = Layout(request.path)
        self._names = self._file.schema.names
        if self._names == _ACID_FIELDS:
            raise NotImplementedError(
                "it is from one of Hive's transactional tables, whose files hivelite cannot read; "
                "have Hive copy the rows to an external table"
            )
        is_nameless = all(re.fullmatch(r"_col\d+", name) for name in self._names)
        is_positional = request.flag("orc.force.positional.evolution", True)
        self._fields = request.match(self._names, is_nameless or is_positional)
        is_hybrid = not self._layout.is_proleptic(request.flag("orc.proleptic.gregorian.default"))
        levels = request.properties.get("orc.force.positional.evolution.level", "1")
        self._facts = Facts(
            has_hybrid_dates=is_hybrid,
            has_hybrid_timestamps=is_hybrid,
            fields_by_position=is_nameless or (is_positional and levels != "1"),
            parses_text=True,
        )
        ids = self._layout.field_ids
        self._timestamps = [
            column
            for field in self._fields.values()
            for column in range(ids[field], ids[field + 1])
            if get(self._layout.types[column], KIND) == TIMESTAMP
        ]

    def _column_statistics(self, stripe: int, column: int) -> Statistics | None:
        if column not in self._fields:
            return None
        return self._layout.statistics(stripe, self._layout.field_ids[self._fields[column]])

    def _has_plain_timestamps(self, stripe: int) -> bool:
        ranges = (self._layout.timestamp_range(stripe, column) for column in self._timestamps)
        return all(ends and all(end in _PLAIN_SECONDS for end in ends) for ends in ranges)

    def _read_stripe(self, stripe: int) -> Rows:
        if not self._fields:
            return Rows(self._layout.row_count(stripe), {}, self._facts)
        fields = [self._names[field] for field in sorted(set(self._fields.values()))]
        facts = self._facts
        if self._has_plain_timestamps(stripe):
            batch = self._file.read_stripe(stripe, fields)
        else:
            from hivelite.formats import orc_timestamps

            batch, zone = orc_timestamps.read_stripe(self._layout, stripe, fields)
            size = orc_timestamps.PACKED.byte_width
            facts = replace(facts, zone=zone, has_legacy_zone=True, packed_timestamp_size=size)
        columns = {column: batch[self._names[field]] for column, field in self._fields.items()}
        return Rows(batch.num_rows, columns, facts)

    def read(self, start: int, end: int) -> Iterator[Rows]:
        for stripe in share(self._file.nstripes, start, end, self._layout.size):
            if self._request.may_want(partial(self._column_statistics, stripe)):
                yield self._read_stripe(stripe)


class _Sink:
    """Keeps a failure for later, since ORC's library ends the process if closing meets one."""

    closed = False

    def __init__(self, path: str) -> None:
        self._file = pa.OSFile(path, "wb")
        self._failure: str | None = None

    def write(self, data: bytes) -> None:
        try:
            if not self._failure:
                self._file.write(data)
        except OSError as error:
            self._failure = str(error)

    def flush(self) -> None:
        """Nothing is buffered."""

    def close(self) -> None:
        self._file.close()

    def check(self) -> None:
        if self._failure:
            raise OSError(self._failure)


class Writer(RowWriter):
    """pyarrow takes a timestamp as 64 bits, so a column holds either nanoseconds or every year.
    Which is known only at the end, so rows that have timestamps wait in a temporary file."""

    def __init__(self, request: Request) -> None:
        self._sink = _Sink(request.path)
        self._writer = orc.ORCWriter(
            self._sink,
            compression=request.choice("orc.compress", "zlib", _CODECS),
            stripe_size=_STRIPE_SIZE,
            dictionary_key_size_threshold=0.8,
        )
        self._path = request.path
        self._waiting: Spool | None = None

    def write(self, batch: pa.RecordBatch) -> None:
        if not any(_has_timestamps(field.type) for field in batch.schema):
            self._write(batch)
            return
        from hivelite.formats.orc_timestamps import Spool

        self._waiting = self._waiting or Spool(batch.schema)
        self._waiting.add(batch)

    def _write(self, batch: pa.RecordBatch) -> None:
        self._writer.write(pa.Table.from_batches([batch]))
        self._sink.check()

    def close(self) -> None:
        for batch in self._waiting.unpacked() if self._waiting else ():
            self._write(batch)
        self._writer.close()
        self._sink.close()
        self._sink.check()
        Layout(self._path).declare_proleptic(self._path)


def _has_timestamps(kind: pa.DataType) -> bool:
    children = (kind.field(i).type for i in range(kind.num_fields))
    return pa.types.is_fixed_size_binary(kind) or any(map(_has_timestamps, children))
