"""Avro container files, with Hive's conventions."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from io import BytesIO
from itertools import count
from typing import Any

import fastavro
import pyarrow as pa

from hivelite.formats import varint
from hivelite.formats.avro_schema import NAMED, Schema, non_null, resolve, table_schema_text
from hivelite.formats.batches import Facts, RowReader, Rows, RowWriter, map_leaves
from hivelite.formats.request import Request

_BATCH_ROWS = 8192
_CODECS = {"null": "null", "deflate": "deflate", "snappy": "snappy", "bzip2": "bzip2", "xz": "xz"}
_PLAIN_TYPES = {
    "null": pa.null(),
    "boolean": pa.bool_(),
    "int": pa.int32(),
    "long": pa.int64(),
    "float": pa.float32(),
    "double": pa.float64(),
    "string": pa.string(),
    "bytes": pa.binary(),
}
_TIME_UNITS = {"timestamp-millis": "ms", "timestamp-micros": "us"}
_HIVE_NOTES = {
    "writer.time.zone": "UTC",
    "writer.proleptic": "true",
    "writer.zone.conversion.legacy": "false",
}


def _plan_reading(schema: Schema, names: Iterator[int]) -> tuple[Any, pa.DataType]:
    """A schema with the same encoding, whose values pyarrow can take, and their type.

    Dates and timestamps stay numbers. Each branch of a union is put in a record, which takes no
    bytes, so that its value says which it is.
    """
    if isinstance(schema, list):
        planned = [_plan_reading(branch, names) for branch in schema]
        branches = [i for i, branch in enumerate(schema) if branch["type"] != "null"]
        if len(branches) <= 1:
            return [each for each, _ in planned], planned[branches[0]][1] if branches else pa.null()
        wrapped = [each for each, _ in planned]
        for tag, i in enumerate(branches):
            field = {"name": f"field{tag}", "type": wrapped[i]}
            wrapped[i] = {"type": "record", "name": f"t{next(names)}", "fields": [field]}
        return wrapped, pa.struct(
            [(f"field{tag}", planned[i][1]) for tag, i in enumerate(branches)]
        )
    kind, logical = schema["type"], schema.get("logicalType", "")
    renamed = schema | {"name": f"t{next(names)}", "namespace": ""}
    if kind == "record":
        parts = [
            (field["name"], *_plan_reading(field["type"], names)) for field in schema["fields"]
        ]
        fields = [{"name": name, "type": each} for name, each, _ in parts]
        return renamed | {"fields": fields}, pa.struct([(name, arrow) for name, _, arrow in parts])
    if kind in ("array", "map"):
        part = "items" if kind == "array" else "values"
        each, arrow = _plan_reading(schema[part], names)
        return {"type": kind, part: each}, pa.list_(arrow) if kind == "array" else pa.map_(
            pa.string(), arrow
        )
    if logical == "decimal" and kind in ("bytes", "fixed"):
        return renamed, pa.decimal128(schema["precision"], schema.get("scale", 0))
    if kind in NAMED:
        return renamed | {"logicalType": ""}, pa.string() if kind == "enum" else pa.binary()
    if kind == "long" and logical in _TIME_UNITS:
        return kind, pa.timestamp(_TIME_UNITS[logical])
    return kind, pa.date32() if (kind, logical) == ("int", "date") else _PLAIN_TYPES[kind]


def _facts(request: Request, notes: dict[str, str]) -> Facts:
    """As AvroDeserializer decides."""
    is_legacy = "writer.time.zone" not in notes and request.flag(
        "hive.avro.timestamp.legacy.conversion.enabled", True
    )
    is_proleptic = request.flag("hive.avro.proleptic.gregorian.default")
    is_hybrid = notes.get("writer.proleptic", str(is_proleptic)).lower() != "true"
    unstated_zone = "UTC" if request.flag("hive.avro.timestamp.skip.conversion") else ""
    return Facts(
        zone=notes.get("writer.time.zone", unstated_zone),
        has_legacy_zone=notes.get("writer.zone.conversion.legacy", str(is_legacy)).lower()
        == "true",
        has_hybrid_dates=is_hybrid,
        has_hybrid_timestamps=is_hybrid,
    )


class Reader(RowReader):
    def __init__(self, request: Request) -> None:
        super().__init__(request)
        text = table_schema_text(request)
        declared = non_null(resolve(text))[0]["fields"] if text else []
        self._declared = {field["name"].lower(): field for field in declared}

    def _source_of(self, column: int, stored: pa.StructType) -> tuple[pa.Field, Any] | None:
        """The file's field that a column reads, or one that the file lacks and its default."""
        name = self._request.columns[column].lower()
        declared = self._declared.get(name, {})
        fields = {field.name.lower(): field for field in stored}
        for alias in [name, *declared.get("aliases", [])]:
            if alias.lower() in fields:
                return fields[alias.lower()], None
        if declared.get("default") is None:
            return None
        default = declared["default"]
        kind = _plan_reading(declared["type"], count())[1]
        if kind == pa.binary() or pa.types.is_decimal(kind):
            default = default.encode("latin-1")
        if pa.types.is_decimal(kind):
            default = Decimal(f"{int.from_bytes(default, 'big', signed=True)}E-{kind.scale}")
        if len(non_null(declared["type"])) > 1:
            default = {"field0": default}
        return pa.field(name, kind), default

    def open(self, source: pa.NativeFile) -> None:
        self._file = source

    def read(self, start: int, end: int) -> Iterator[Rows]:
        self._file.seek(0)
        blocks = fastavro.block_reader(self._file)
        facts = _facts(self._request, blocks.metadata)
        schema, stored = _plan_reading(resolve(blocks.metadata["avro.schema"]), count())
        as_array = fastavro.parse_schema({"type": "array", "items": schema})
        sources = {c: found for c in self._request.wanted if (found := self._source_of(c, stored))}

        def gather(records: list[Any], columns: list[int]) -> dict[int, pa.Array]:
            return {
                column: pa.array(
                    [(row or {}).get(field.name, default) for row in records], field.type
                )
                for column, (field, default) in sources.items()
                if column in columns
            }

        for records in _decode(blocks, as_array):
            yield Rows(len(records), facts, partial(gather, records))


def _decode(blocks: Any, as_array: Any) -> Iterator[list[Any]]:
    """A block is encoded as an array's items are, so one call decodes it."""
    records: list[Any] = []
    for block in blocks:
        encoded = varint.encode(varint.from_signed(block.num_records)) + block.bytes_.read() + b"\0"
        items: Any = fastavro.schemaless_reader(
            BytesIO(encoded), as_array, handle_unicode_errors="replace"
        )
        records += items
        if len(records) >= _BATCH_ROWS:
            yield records
            records = []
    yield records


def _as_stored(leaf: pa.Array) -> pa.Array:
    """Python's own dates and strings would refuse some values."""
    plain = {pa.date32(): pa.int32(), pa.timestamp("us"): pa.int64(), pa.string(): pa.binary()}
    return leaf.view(plain.get(leaf.type, leaf.type))


def _plan_union(schema: Schema) -> Callable[[Any], Any]:
    """fastavro takes a branch's name beside the value."""
    branches = [(each.get("name", each["type"]), _plan_writing(each)) for each in non_null(schema)]
    if len(dict(branches)) < len(branches):
        raise ValueError("the types of an Avro union must all differ")

    def convert(value: Any) -> Any:
        tag = 0
        if value is not None and len(branches) > 1:
            tag = value["tag"]
            value = value[f"field{tag}"]
        return None if value is None else (branches[tag][0], branches[tag][1](value))

    return convert


def _plan_writing(schema: Schema) -> Callable[[Any], Any]:
    """A function from one of pyarrow's values to fastavro's."""
    if isinstance(schema, list):
        return _plan_union(schema)
    kind = schema["type"]
    inner = (
        _plan_writing(schema.get("items") or schema["values"]) if kind in ("array", "map") else str
    )
    fields = [(field["name"], _plan_writing(field["type"])) for field in schema.get("fields", [])]
    conversions: dict[str, Callable[[Any], Any]] = {
        "record": lambda row: {
            name: convert(value)
            for (name, convert), value in zip(fields, row.values(), strict=True)
        },
        "array": lambda items: [inner(item) for item in items],
        "map": lambda pairs: {key.decode(errors="replace"): inner(value) for key, value in pairs},
        "string": lambda text: text.decode(errors="replace"),
        "enum": lambda text: text.decode(errors="replace"),
        "timestamp-millis": lambda microseconds: microseconds // 1000,
    }
    convert = conversions.get(kind) or conversions.get(schema.get("logicalType"), lambda same: same)

    def convert_required(value: Any) -> Any:
        if value is None and kind != "null":
            raise ValueError(f"the table's schema does not allow NULL for a value of type {kind}")
        return convert(value)

    return convert_required


class Writer(RowWriter):
    def __init__(self, request: Request) -> None:
        text = table_schema_text(request) or request.avro_schema
        codec = "null"
        if request.flag("hive.exec.compress.output"):
            codec = request.choice("avro.output.codec", "deflate", _CODECS)
        self._convert = _plan_writing(resolve(text))
        sink: Any = pa.OSFile(request.path, "wb")
        self._writer = fastavro.write.Writer(
            sink, json.loads(text), codec, metadata=dict(_HIVE_NOTES)
        )

    def write(self, batch: pa.RecordBatch) -> None:
        stored = map_leaves(_as_stored, batch.to_struct_array())
        for start in range(0, len(stored), _BATCH_ROWS):
            for row in stored.slice(start, _BATCH_ROWS).to_pylist():
                self._writer.write(self._convert(row))

    def close(self) -> None:
        self._writer.flush()
