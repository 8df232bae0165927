"""ORC timestamps of any year, which pyarrow reads only from 1677 to 2262.

A timestamp column has a stream of seconds and one of nanoseconds. So pyarrow reads the stripe
twice, from copies in memory: once with the column declared a BIGINT, which gives the seconds, and
once with zeros in their place, which gives the nanoseconds.
"""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import orc

from hivelite.formats.batches import map_leaves
from hivelite.formats.orc_layout import KIND, LONG, TIMESTAMP, Layout, Message, decode, encode, get

PACKED = pa.binary(16)  # Nanoseconds since 1970, as the engine gives and takes them.

_DATA, _UNUSED_STREAM = 1, 4
_DIRECT = 0
_START_OF_2015 = 1420070400
# Runs of at least 130 zeros, in the two versions of the integer encoding.
_ZEROS = {True: b"\x7f\0\0", False: b"\xc1\xff\0\0"}


def _read_copy(
    layout: Layout,
    stripe: Message,
    body: bytes,
    stripe_footer: Message,
    types: list[Message],
    fields: list[str],
) -> pa.RecordBatch:
    framed = layout.frame(encode(stripe_footer))
    placed = stripe | {1: [3], 3: [len(body) - get(stripe, 2)], 4: [len(framed)]}
    footer: Message = {
        **layout.footer,
        2: [3 + len(body) + len(framed)],
        3: [encode(placed)],
        4: [encode(each) for each in types],
        6: stripe[5],
    }
    copy = b"".join([b"ORC", body, framed, layout.tail(footer, keeps_statistics=False)])
    return orc.ORCFile(pa.BufferReader(copy)).read_stripe(0, fields)


def _scalar(value: int) -> pa.Scalar:
    """Converting a Python object would make pyarrow import pandas."""
    stored = pa.py_buffer(value.to_bytes(8, "little", signed=True))
    return pa.Array.from_buffers(pa.int64(), 1, [None, stored])[0]


def _combine(seconds: pa.Array, fractions: pa.Array, epoch: int) -> pa.Array:
    if seconds.type == fractions.type:
        return seconds
    whole = pc.add(seconds, _scalar(epoch))
    nanoseconds = pc.subtract(fractions.view(pa.int64()), _scalar(_START_OF_2015 * 10**9))
    # ORC's writers round the milliseconds of a time before 1970 towards zero.
    is_late = pc.and_(pc.less(whole, _scalar(0)), pc.greater(nanoseconds, _scalar(999_999)))
    whole = pc.subtract(whole, is_late.cast(pa.int64())).cast(pa.decimal128(19))
    scaled = whole.cast(pa.decimal128(28, 9)).view(pa.decimal128(28))
    total = pc.add(scaled, nanoseconds.cast(pa.decimal128(19)))
    return total.view(PACKED)


def read_stripe(layout: Layout, number: int, fields: list[str]) -> tuple[pa.RecordBatch, str]:
    """Gives timestamps as packed instants, and the writer's time zone, which may be empty."""
    stripe = decode(layout.footer[3][number])
    body = layout.read(get(stripe, 1), get(stripe, 2) + get(stripe, 3))
    footer = layout.read_message(get(stripe, 1) + len(body), get(stripe, 4))
    zone = get(footer, 3, b"").decode()
    footer[3] = [b"GMT"]
    columns = [i for i, each in enumerate(layout.types) if get(each, KIND) == TIMESTAMP]
    as_numbers = [
        each | {KIND: [LONG]} if i in columns else each for i, each in enumerate(layout.types)
    ]
    seconds = _read_copy(layout, stripe, body, footer, as_numbers, fields)

    streams = [decode(encoded) for encoded in footer[1]]
    for stream in streams:
        if get(stream, 1) == _DATA and get(stream, 2) in columns:
            stream[1] = [_UNUSED_STREAM]
    for column in columns:
        value_count = get(decode(layout.footer[7][column]), 1)
        run = _ZEROS[get(decode(footer[2][column]), 1) == _DIRECT]
        zeros = layout.frame(run * (value_count // 130 + 1))
        streams.append({1: [_DATA], 2: [column], 3: [len(zeros)]})
        body += zeros
    footer[1] = [encode(stream) for stream in streams]
    fractions = _read_copy(layout, stripe, body, footer, layout.types, fields)

    # Seconds count from the start of 2015 on the writer's clocks.
    epoch = int(datetime(2015, 1, 1, tzinfo=ZoneInfo(zone or "UTC")).timestamp())
    arrays = [
        map_leaves(lambda whole, part: _combine(whole, part, epoch), *pair)
        for pair in zip(seconds.columns, fractions.columns, strict=True)
    ]
    return pa.RecordBatch.from_arrays(arrays, seconds.schema.names), zone or "UTC"


def _unpack(leaf: pa.Array, unit: str) -> pa.Array:
    """Raises ArrowInvalid if a value would change."""
    if leaf.type != PACKED:
        return leaf
    ticks = leaf.view(pa.decimal128(38, 0 if unit == "ns" else 3))
    return ticks.cast(pa.int64()).view(pa.timestamp(unit))


class Spool:
    """Keeps batches until it is known which unit holds all of each column's timestamps."""

    def __init__(self, schema: pa.Schema) -> None:
        with tempfile.TemporaryFile() as file:
            self._sink = pa.OSFile(f"/dev/fd/{file.fileno()}", "wb")
            self._source = pa.OSFile(f"/dev/fd/{file.fileno()}")
        self._stream = pa.ipc.new_stream(self._sink, schema)
        self._units = dict.fromkeys(schema.names, "ns")

    def add(self, batch: pa.RecordBatch) -> None:
        self._stream.write_batch(batch)
        for name in batch.schema.names:
            try:
                map_leaves(partial(_unpack, unit="ns"), batch[name])
            except pa.ArrowInvalid:
                self._units[name] = "us"

    def _unpack_column(self, batch: pa.RecordBatch, name: str) -> pa.Array:
        try:
            return map_leaves(partial(_unpack, unit=self._units[name]), batch[name])
        except pa.ArrowInvalid as error:
            raise NotImplementedError(
                f"column {name} has timestamps outside the years 1677 to 2262 and also fractions "
                "of a microsecond, which hivelite cannot put in one ORC file; store it as PARQUET"
            ) from error

    def unpacked(self) -> Iterator[pa.RecordBatch]:
        self._stream.close()
        for batch in pa.ipc.open_stream(self._source):
            yield pa.record_batch({name: self._unpack_column(batch, name) for name in self._units})
