"""ORC timestamps of any year. pyarrow has only 64 bits for one, which span 1677 to 2262.

A timestamp column has a stream of seconds, which is encoded as a BIGINT column's is, and one of
nanoseconds. So each passes through pyarrow on its own. The numbers are those of orc_proto.proto.
"""

from __future__ import annotations

from functools import partial
from itertools import accumulate

import pyarrow as pa
from pyarrow import orc

from hivelite.formats import varint
from hivelite.formats.batches import has_leaf, map_leaves
from hivelite.formats.orc_layout import (
    KIND,
    LONG,
    MAGIC,
    TIMESTAMP,
    Layout,
    Message,
    decode,
    encode,
    get,
    unpack,
)

PACKED = pa.binary(16)  # The stored nanoseconds and seconds, as the engine gives and takes them.

_DATA, _UNUSED_STREAM, _ROW_INDEX = 1, 4, 6
_DIRECT = 0
_START_OF_2015 = 1420070400


def _words(leaf: pa.Array, width: int) -> memoryview:
    return memoryview(leaf.buffers()[1] or b"")[: len(leaf) * width].cast("B").cast("q")


def _like(leaf: pa.Array, kind: pa.DataType, values: bytes | memoryview) -> pa.Array:
    return pa.Array.from_buffers(kind, len(leaf), [leaf.buffers()[0], pa.py_buffer(values)])


# ---- Reading: twice, from copies of the stripe in memory ----


def _read_copy(
    layout: Layout,
    stripe: Message,
    body: bytes,
    stripe_footer: Message,
    types: list[Message],
    fields: list[str],
) -> pa.RecordBatch:
    framed = layout.frame(encode(stripe_footer))
    placed = stripe | {1: [len(MAGIC)], 3: [len(body) - get(stripe, 2)], 4: [len(framed)]}
    footer: Message = {
        **layout.footer,
        2: [len(MAGIC) + len(body) + len(framed)],
        3: [encode(placed)],
        4: [encode(each) for each in types],
        6: stripe[5],
    }
    copy = b"".join([MAGIC, body, framed, layout.tail(footer, [])])
    return orc.ORCFile(pa.BufferReader(copy)).read_stripe(0, fields)


def _start_of_1970(count: int, is_first_encoding: bool) -> bytes:
    """A stream of that many seconds or more, in runs of 130 or of 512."""
    seconds = varint.encode(varint.from_signed(-_START_OF_2015))
    run = b"\x7f\0" + seconds if is_first_encoding else b"\xc1\xff" + seconds + b"\0"
    return run * (count // 130 + 1)


def _pack(seconds: pa.Array, nanoseconds: pa.Array) -> pa.Array:
    if seconds.type == nanoseconds.type:
        return seconds
    pairs = memoryview(bytearray(PACKED.byte_width * len(seconds))).cast("q")
    pairs[0::2], pairs[1::2] = _words(nanoseconds, 8), _words(seconds, 8)
    return _like(seconds, PACKED, pairs)


def read_stripe(layout: Layout, number: int, fields: list[str]) -> pa.RecordBatch:
    stripe = layout.stripe(number)
    body = layout.read(get(stripe, 1), get(stripe, 2) + get(stripe, 3))
    footer = layout.stripe_footer(number) | {3: [b"GMT"]}
    columns = [i for i, each in enumerate(layout.types) if get(each, KIND) == TIMESTAMP]
    as_numbers = [
        each | {KIND: [LONG]} if i in columns else each for i, each in enumerate(layout.types)
    ]
    seconds = _read_copy(layout, stripe, body, footer, as_numbers, fields)
    timed = [name for name in fields if _names_timestamps(layout, name)]
    if not timed:
        return seconds

    streams = [decode(encoded) for encoded in footer[1]]
    for stream in streams:
        if get(stream, 1) == _DATA and get(stream, 2) in columns:
            stream[1] = [_UNUSED_STREAM]
    for column in columns:
        count = get(decode(layout.footer[7][column]), 1)
        added = layout.frame(_start_of_1970(count, get(decode(footer[2][column]), 1) == _DIRECT))
        streams.append({1: [_DATA], 2: [column], 3: [len(added)]})
        body += added
    footer[1] = [encode(stream) for stream in streams]
    nanoseconds = _read_copy(layout, stripe, body, footer, layout.types, timed)

    arrays = [
        map_leaves(_pack, seconds[name], nanoseconds[name]) if name in timed else seconds[name]
        for name in fields
    ]
    return pa.RecordBatch.from_arrays(arrays, fields)


def _names_timestamps(layout: Layout, name: str) -> bool:
    return bool(layout.timestamp_columns(layout.types[0][3].index(name.encode())))


# ---- Writing: a draft has the seconds in extra fields, whose streams are then moved over ----


def fields_with_timestamps(schema: pa.Schema) -> list[int]:
    return [i for i, kind in enumerate(schema.types) if has_leaf(kind, PACKED.equals)]


def _half(which: int, kind: pa.DataType, leaf: pa.Array) -> pa.Array:
    if leaf.type != PACKED:
        return leaf
    return _like(leaf, kind, _words(leaf, PACKED.byte_width)[which::2].tobytes())


def split(batch: pa.RecordBatch, fields: list[int]) -> pa.RecordBatch:
    """The draft's rows. `fields` keep their nanoseconds, and copies at the end get the seconds."""
    columns, names = batch.columns, batch.schema.names
    for field in fields:
        columns.append(map_leaves(partial(_half, 1, pa.int64()), columns[field]))
        columns[field] = map_leaves(partial(_half, 0, pa.timestamp("ns")), columns[field])
    return pa.RecordBatch.from_arrays(columns, names + [f"Seconds{field}" for field in fields])


def _bounds_from_seconds(encoded: bytes) -> bytes:
    """A timestamp column's statistics, which are in milliseconds. They may be a second wide."""
    statistics = decode(encoded)
    seconds = decode(statistics.pop(2, [b""])[0])
    if 1 in seconds and 2 in seconds:
        least, greatest = (varint.to_signed(seconds[end][0]) + _START_OF_2015 for end in (1, 2))
        ends = (least - (least <= 0)) * 1000, greatest * 1000 + 999
        statistics[9] = [encode({3 + i: [varint.from_signed(end)] for i, end in enumerate(ends)})]
    return encode(statistics)


class Splicer:
    """Makes the real file out of a draft."""

    def __init__(self, draft: Layout, fields: list[int]) -> None:
        self._draft = draft
        ids = draft.field_ids
        self._field_count = len(ids) - 1 - len(fields)
        self._column_count = ids[self._field_count]
        self._seconds_of = {
            column: column + ids[copy] - ids[field]
            for copy, field in enumerate(fields, self._field_count)
            for column in draft.timestamp_columns(field)
        }

    def _statistics(self, drafted: list[bytes]) -> list[bytes]:
        return [
            _bounds_from_seconds(drafted[self._seconds_of[column]])
            if column in self._seconds_of
            else drafted[column]
            for column in range(self._column_count)
        ]

    def _row_index(self, own: tuple[int, int], of_seconds: tuple[int, int]) -> bytes:
        """Each entry has places in the streams of NULLs and of seconds, and then of nanoseconds."""
        entries = []
        indexes = (self._draft.read_message(*place).get(1, []) for place in (own, of_seconds))
        for entry, other in zip(*indexes, strict=True):
            start = unpack(decode(other)[1])
            places = start + unpack(decode(entry)[1])[len(start) :]
            statistics = _bounds_from_seconds(get(decode(other), 2, b""))
            entries.append(encode({1: [b"".join(map(varint.encode, places))], 2: [statistics]}))
        return self._draft.frame(encode({1: entries}))

    def _write_stripe(self, number: int, file: pa.NativeFile) -> bytes:
        stripe, footer = self._draft.stripe(number), self._draft.stripe_footer(number)
        streams = [decode(encoded) for encoded in footer[1]]
        offsets = accumulate((get(stream, 3) for stream in streams), initial=get(stripe, 1))
        places = {
            (get(stream, 1), get(stream, 2)): (offset, get(stream, 3))
            for stream, offset in zip(streams, offsets, strict=False)
        }
        start = file.tell()
        lengths = {}
        for (kind, column), place in places.items():
            seconds = places.get((kind, self._seconds_of.get(column, -1)))
            if column >= self._column_count:
                continue
            if seconds and kind == _ROW_INDEX:
                contents = self._row_index(place, seconds)
            else:
                contents = self._draft.read(*(seconds or place))
            lengths[kind, column] = file.write(contents)

        footer[1] = [
            encode({1: [kind], 2: [column], 3: [length]})
            for (kind, column), length in lengths.items()
        ]
        footer[2] = footer[2][: self._column_count]
        index_length = sum(length for (kind, _), length in lengths.items() if kind >= _ROW_INDEX)
        sizes: Message = {1: [start], 2: [index_length], 3: [file.tell() - start - index_length]}
        return encode(stripe | sizes | {4: [file.write(self._draft.frame(encode(footer)))]})

    def write(self, file: pa.NativeFile) -> None:
        draft, count = self._draft, self._field_count
        file.write(MAGIC)
        stripes = [self._write_stripe(i, file) for i in range(len(draft.footer.get(3, [])))]
        ids = b"".join(map(varint.encode, draft.field_ids[:count]))
        root = draft.types[0] | {2: [ids], 3: draft.types[0][3][:count]}
        footer: Message = {
            **draft.footer,
            2: [file.tell()],
            3: stripes,
            4: [encode(root), *draft.footer[4][1 : self._column_count]],
            7: self._statistics(draft.footer[7]),
        }
        of_stripes = [
            encode({1: self._statistics(decode(each)[1])}) for each in draft.stripe_statistics
        ]
        file.write(draft.tail(footer, of_stripes))
