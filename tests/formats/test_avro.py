"""Avro files, against those that fastavro writes and reads."""

import io
import json
import random
from contextlib import suppress
from datetime import date, datetime, timezone
from decimal import Decimal

import fastavro
import pytest

from hivelite import exc, hive


def record(fields, name="r"):
    return {"type": "record", "name": name, "fields": [{"name": n, "type": t} for n, t in fields]}


def avro_file(fields, records, **options):
    fastavro.writer(contents := io.BytesIO(), record(fields), records, **options)
    return contents.getvalue()


def declared(schema):
    return f"STORED AS AVRO TBLPROPERTIES ('avro.schema.literal' = {json.dumps(schema)!r})"


def decimal(kind, precision):
    return kind | {"logicalType": "decimal", "precision": precision, "scale": 2}


class Generator:
    """Makes a random schema, and a function that makes its values."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = (f"n{number}" for number in range(10**6))

    def leaf(self):
        draw, name = self.random, next(self.names)
        fixed = {"type": "fixed", "name": name}
        return draw.choice(
            [
                ("boolean", lambda: draw.random() < 0.5),
                ("int", lambda: draw.randrange(-(2**31), 2**31) >> draw.randrange(32)),
                ("long", lambda: draw.randrange(-(2**63), 2**63) >> draw.randrange(64)),
                ("float", lambda: draw.randrange(-999, 999) / 4),
                ("double", draw.random),
                ("string", lambda: "".join(draw.choices("ab é配", k=draw.randrange(90)))),
                ("bytes", lambda: draw.randbytes(draw.randrange(5))),
                (fixed | {"size": 3}, lambda: draw.randbytes(3)),
                ({"type": "enum", "name": name, "symbols": ["A", "B"]}, lambda: draw.choice("AB")),
                ({"type": "int", "logicalType": "date"}, lambda: date(draw.randint(1, 9999), 2, 3)),
                (decimal({"type": "bytes"}, 38), lambda: self.digits(126)),
                (decimal(fixed | {"size": 20}, 9), lambda: self.digits(29)),
            ]
        )

    def digits(self, bits):
        unscaled = self.random.randrange(-(2**bits), 2**bits) >> self.random.randrange(bits)
        return Decimal(f"{unscaled}E-2")

    def record(self, depth):
        fields = {f"f{i}": self.any(depth) for i in range(self.random.randint(1, 6))}
        schema = record([(name, kind) for name, (kind, _) in fields.items()], next(self.names))
        return schema, lambda: {name: make() for name, (_, make) in fields.items()}

    def required(self, depth):
        kind = self.random.choice(["array", "map", "record", "", ""]) if depth > 0 else ""
        if kind in ("", "record"):
            return self.record(depth - 1) if kind else self.leaf()
        child, make = self.any(depth - 1)
        if kind == "array":
            return {"type": kind, "items": child}, lambda: [make() for _ in self.few()]
        return {"type": kind, "values": child}, lambda: {f"k{i}": make() for i in self.few()}

    def few(self):
        return range(self.random.randrange(4))

    def any(self, depth):
        schema, make = self.required(depth)
        if self.random.random() < 0.4:
            return schema, make
        branches = self.random.sample(["null", schema], 2)
        return branches, lambda: None if self.random.random() < 0.2 else make()


@pytest.mark.parametrize("seed", range(24))
def test_random_records_are_read_in_splits_and_written_back(folder, tmp_path, seed):
    schema, make = Generator(seed).record(3)
    records = [make() for _ in range(150)]
    codec = ["null", "deflate", "snappy", "bzip2", "xz", "null"][seed % 6]
    with open(folder / "rows", "wb") as file:
        fastavro.writer(
            file, schema, records, codec, sync_interval=500, metadata={"writer.proleptic": "true"}
        )
    settings = {"hivelite.morsel.size": "777", "hivelite.batch.rows": str(2048 if seed % 2 else 7)}
    with hive.Connection(warehouse=":temp:", configuration=settings) as connection:
        cursor = connection.cursor(native=True)
        cursor.executescript(
            f"CREATE TABLE t {declared(schema)}; ALTER TABLE t SET LOCATION '{folder}';"
            f"CREATE TABLE u {declared(schema)}; ALTER TABLE u SET LOCATION '{tmp_path}/u';"
            "INSERT INTO u SELECT * FROM t"
        )
        for name in records[0]:
            cursor.execute(f"SELECT {name} FROM t")
            assert cursor.fetchall() == [(each[name],) for each in records]
    with open(tmp_path / "u" / "000000_0", "rb") as file:
        assert list(fastavro.reader(file)) == records


def test_a_damaged_file_is_an_error_or_has_other_values(read, sql, folder):
    schema, make = Generator(3).record(3)
    fastavro.writer(file := io.BytesIO(), schema, [make() for _ in range(5)], sync_interval=100)
    whole, draw = file.getvalue(), random.Random(1)
    assert len(read(whole, declared(schema))) == 5
    for _ in range(500):
        damaged = bytearray(whole)
        damaged[draw.randrange(len(whole))] = draw.choice([0, 1, 2, 127, 255, draw.randrange(256)])
        (folder / "rows").write_bytes(damaged)
        with suppress(exc.OperationalError, exc.NotSupportedError):
            assert len(sql("SELECT * FROM t")) == 5


def test_a_block_may_end_as_its_marker_starts(sql, read):
    """Polars gives every file this marker."""
    pattern = bytes([1, 2, 3, 4])
    records = [{"b": pattern * (n % 4)} for n in range(200)]
    contents = avro_file([("b", "bytes")], records, sync_interval=1, sync_marker=pattern * 4)
    sql("SET hivelite.morsel.size=37")
    assert read(contents, "(b BINARY) STORED AS AVRO") == [(each["b"],) for each in records]


def test_a_union_is_read_by_its_branches(read):
    kind = ["int", "null", record([("a", "string")], "inner")]
    contents = avro_file([("u", kind)], [{"u": 1}, {"u": None}, {"u": {"a": "x"}}])
    assert read(contents, declared(record([("u", kind)]))) == [
        ("{0:1}",),
        (None,),
        ('{1:{"a":"x"}}',),
    ]


@pytest.mark.parametrize(
    ("kind", "default", "expected"),
    [
        ("boolean", True, True),
        ("float", 2, 2.0),
        ("bytes", "\u00ff", b"\xff"),
        (decimal({"type": "bytes"}, 5), "\u00ff", Decimal("-0.01")),
        ({"type": "enum", "name": "e", "symbols": ["A", "B"]}, "B", "B"),
        (["string", "null"], "é", "é"),
        ({"type": "map", "values": {"type": "array", "items": "int"}}, {"k": [1]}, '{"k":[1]}'),
        (record([("a", "long"), ("b", ["null", "int"])], "inner"), {"a": 1}, '{"a":1,"b":null}'),
    ],
)
def test_a_field_that_a_file_lacks_has_its_default(read, kind, default, expected):
    schema = record([("added", kind)])
    schema["fields"][0]["default"] = default
    assert read(avro_file([("n", "int")], [{"n": 1}] * 2), declared(schema)) == [(expected,)] * 2


def test_microseconds_are_a_number_unless_the_column_is_a_timestamp(read):
    kind = {"type": "long", "logicalType": "timestamp-micros"}
    contents = avro_file([("t", kind)], [{"t": 1_500_000}], metadata={"writer.time.zone": "UTC"})
    assert read(contents, declared(record([("t", kind)]))) == [(1_500_000,)]
    assert read(contents, "(t TIMESTAMP) STORED AS AVRO") == [
        (datetime(1970, 1, 1, 0, 0, 1, 500000),)
    ]


@pytest.mark.parametrize(
    ("kind", "problem"),
    [
        ("r", "contains itself"),
        ("other", "other is not defined"),
        ({"type": "array"}, "an array lacks its items"),
        (["int", ["long"]], "cannot hold another union"),
        (decimal({"type": "bytes"}, 39), "no such decimal"),
    ],
)
def test_a_schema_that_hive_cannot_use_is_refused(sql, kind, problem):
    with pytest.raises(exc.DatabaseError, match=problem):
        sql(f"CREATE TABLE t {declared(record([('x', kind)]))}")


@pytest.mark.parametrize(
    ("definition", "value", "problem"),
    [
        (declared(record([("x", {"type": "enum", "name": "e", "symbols": ["A"]})])), "'B'", "enum"),
        (
            declared(record([("x", {"type": "fixed", "name": "f", "size": 2})])),
            "unhex('00')",
            "size",
        ),
        ("(x MAP<STRING,INT>) STORED AS AVRO", "map(CAST(NULL AS STRING), 1)", "NULL key"),
        ("(x UNIONTYPE<INT,INT>) STORED AS AVRO", "create_union(0, 1, 2)", "must all differ"),
    ],
)
def test_a_value_that_avro_cannot_hold_is_refused(sql, definition, value, problem):
    with pytest.raises(exc.OperationalError, match=problem):
        sql(f"CREATE TABLE t {definition}", f"INSERT INTO t SELECT {value}")


def test_zstandard_is_written_and_read(sql):
    assert sql(
        "SET hive.exec.compress.output=true",
        "SET avro.output.codec=zstandard",
        "CREATE TABLE t STORED AS AVRO AS SELECT repeat('a', 1000000) AS s",
        "SELECT length(s) FROM t",
    ) == [(1000000,)]


def test_avro_s_timestamps_are_in_the_writer_s_zone(sql, read):
    kind = {"type": "long", "logicalType": "timestamp-millis"}
    records = [{"t": datetime(2024, 1, 5, 12, tzinfo=timezone.utc)}]
    query = "SELECT hour(t) FROM t"
    sql("SET hive.local.time.zone=America/New_York")
    assert read(avro_file([("t", kind)], records), "(t TIMESTAMP) STORED AS AVRO", query=query) == [
        (7,)
    ]
    contents = avro_file([("t", kind)], records, metadata={"writer.time.zone": "Asia/Tokyo"})
    assert read(contents, "(t TIMESTAMP) STORED AS AVRO", query=query) == [(21,)]


def test_a_schema_s_file_is_read_again_on_request(sql, read, tmp_path):
    schema = tmp_path / "r.avsc"
    schema.write_text('{"type": "record", "name": "r", "fields": [{"name": "a", "type": "int"}]}')
    contents = avro_file([("a", "int"), ("b", "int")], [{"a": 1, "b": 2}])
    assert read(contents, f"STORED AS AVRO TBLPROPERTIES ('avro.schema.url'='{schema}')") == [(1,)]
    assert "hivelite" not in str(sql("SHOW TBLPROPERTIES t")).replace(str(schema), "")
    schema.write_text(schema.read_text().replace('"a"', '"b"'))
    assert sql("ALTER TABLE t UPDATE COLUMNS", "SELECT b FROM t") == [(2,)]
