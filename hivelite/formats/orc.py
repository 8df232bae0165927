"""ORC, with Hive's conventions."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import pyarrow as pa
from pyarrow import orc

from hivelite.formats import orc_timestamps
from hivelite.formats.batches import Facts, RowReader, Rows, RowWriter
from hivelite.formats.orc_joiner import Joiner
from hivelite.formats.orc_layout import Layout
from hivelite.formats.request import Request, Statistics

_ACID_FIELDS = ["operation", "originalTransaction", "bucket", "rowId", "currentTransaction", "row"]
_CODECS = {"none": "uncompressed"} | {name: name for name in ("zlib", "snappy", "zstd", "lz4")}
_EARLY_IN_1900, _EARLY_IN_1970, _EARLY_IN_2262 = -2208816000, 172800, 9214646400
_REGION = re.compile(r"\w+(/[\w+-]+)+")  # Java also has zones such as GMT+08:00.


def _decode(
    read_fields: Callable[[list[str]], pa.RecordBatch], names: dict[int, str], columns: list[int]
) -> dict[int, pa.Array]:
    chosen = {column: names[column] for column in columns if column in names}
    batch = read_fields(list(chosen.values())) if chosen else {}
    return {column: batch[name] for column, name in chosen.items()}


class Reader(RowReader):
    _types: list[bytes] | None = None

    def _adopt_types(self) -> None:
        """Most of a table's files have the same, so this is seldom needed."""
        request, names = self._request, self._file.schema.names
        if names == _ACID_FIELDS:
            raise NotImplementedError(
                "it is from one of Hive's transactional tables, whose files hivelite cannot read; "
                "have Hive copy the rows to an external table"
            )
        is_nameless = all(re.fullmatch(r"_col\d+", name) for name in names)
        is_positional = request.flag("orc.force.positional.evolution", True)
        self._fields = request.match(names, is_nameless or is_positional)
        self._names = {column: names[field] for column, field in self._fields.items()}
        self._timestamps = [
            column
            for field in self._fields.values()
            for column in self._layout.timestamp_columns(field)
        ]
        levels = request.properties.get("orc.force.positional.evolution.level", "1")
        self._facts = Facts(
            fields_by_position=is_nameless or (is_positional and levels != "1"),
            parses_text=True,
            follows_orc=True,
        )

    def open(self, source: pa.NativeFile) -> int:
        self._file = orc.ORCFile(source)
        self._layout = layout = Layout(source)
        if layout.footer[4] != self._types:
            self._adopt_types()
            self._types = layout.footer[4]
        is_hybrid = not layout.is_proleptic(self._request.flag("orc.proleptic.gregorian.default"))
        if is_hybrid != self._facts.has_hybrid_dates:
            self._facts = replace(
                self._facts, has_hybrid_dates=is_hybrid, has_hybrid_timestamps=is_hybrid
            )
        return int(self._file.nstripes)

    def _column_statistics(self, stripe: int, column: int) -> Statistics | None:
        if column not in self._fields:
            return None
        return self._layout.statistics(stripe, self._layout.field_ids[self._fields[column]])

    def _has_plain_timestamps(self, stripe: int) -> bool:
        """Whether pyarrow reads them as Hive does."""
        zone = self._layout.zone(stripe) if self._timestamps else "UTC"
        if zone not in ("UTC", "GMT") and not _REGION.fullmatch(zone):
            return False
        # Times before 1970 are stored rounded; pyarrow goes by the writer's clocks, Java by UTC.
        plain = range(_EARLY_IN_1970 if "/" in zone else _EARLY_IN_1900, _EARLY_IN_2262)
        ranges = (self._layout.timestamp_range(stripe, column) for column in self._timestamps)
        return all(ends and all(end in plain for end in ends) for ends in ranges)

    def _rows_of(self, stripe: int) -> Rows:
        facts, read_fields = self._facts, partial(self._file.read_stripe, stripe)
        if not self._has_plain_timestamps(stripe):
            read_fields = partial(orc_timestamps.read_stripe, self._layout, stripe)
            facts = replace(
                facts,
                zone=self._layout.zone(stripe),
                has_legacy_zone=True,
                packed_timestamp_size=orc_timestamps.PACKED.byte_width,
            )
        decode = partial(_decode, read_fields, self._names)
        return Rows(self._layout.row_count(stripe), facts, decode)

    def read(self, groups: range) -> Iterator[Rows]:
        for stripe in groups:
            if self._request.may_want(partial(self._column_statistics, stripe)):
                yield self._rows_of(stripe)


def _encode(batch: pa.RecordBatch, compression: str) -> pa.Buffer:
    timed = orc_timestamps.fields_with_timestamps(batch.schema)
    draft = pa.BufferOutputStream()
    orc.write_table(
        pa.Table.from_batches([orc_timestamps.split(batch, timed)]),
        draft,
        compression=compression,
        dictionary_key_size_threshold=0.8,
    )
    if not timed:
        return draft.getvalue()
    spliced = pa.BufferOutputStream()
    orc_timestamps.Splicer(Layout(pa.BufferReader(draft.getvalue())), timed).write(spliced)
    return spliced.getvalue()


class Writer(RowWriter):
    def __init__(self, request: Request) -> None:
        compression = request.choice("orc.compress", "zlib", _CODECS)
        super().__init__(request, partial(_encode, compression=compression), Joiner)
