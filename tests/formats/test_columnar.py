"""Parquet and ORC files from other writers, and what is skipped in them."""

import io
import struct
from collections import Counter
from datetime import date, datetime, timedelta
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import orc

from hivelite import exc


def parquet_file(columns, **options):
    pq.write_table(pa.table(columns), contents := io.BytesIO(), **options)
    return contents.getvalue()


def orc_file(columns, **options):
    orc.write_table(pa.table(columns), contents := io.BytesIO(), **options)
    return contents.getvalue()


def test_parquet_s_columns_go_by_name_unless_a_property_says_not(sql, read):
    contents = parquet_file({"B": [1], "a": [2]})
    assert read(contents, "(a INT, b INT, c INT) STORED AS PARQUET") == [(2, 1, None)]
    sql("ALTER TABLE t SET TBLPROPERTIES ('parquet.column.index.access' = 'true')")
    assert sql("SELECT * FROM t") == [(1, 2, None)]


def test_orc_s_columns_go_by_position_unless_a_setting_says_not(sql, read):
    contents = orc_file({"B": [1], "a": [2]})
    assert read(contents, "(a INT, b INT, c INT) STORED AS ORC") == [(1, 2, None)]
    assert sql("SET orc.force.positional.evolution=false", "SELECT * FROM t") == [(2, 1, None)]


@pytest.mark.parametrize(
    ("values", "kind", "expected"),
    [
        (pa.array([200], pa.uint8()), "INT", ["200"]),
        (pa.array([2**31 - 1, 2**31], pa.uint32()), "BIGINT", ["2147483647", None]),
        (pa.array([[2**63, 1]], pa.list_(pa.uint64())), "ARRAY<BIGINT>", ["[null,1]"]),
        (pa.array(["a", None, "a"]).dictionary_encode(), "STRING", ["a", None, "a"]),
        (pa.array(["abc"], pa.large_string()), "VARCHAR(2)", ["ab"]),
        (pa.array([None], pa.null()), "DATE", [None]),
        (pa.array([b"text"]), "STRING", ["text"]),
        (pa.array([1500], pa.timestamp("ms")), "TIMESTAMP", ["1970-01-01 00:00:01.5"]),
        (pa.array([1], pa.timestamp("ns", "UTC")), "TIMESTAMP", ["1970-01-01 00:00:00.000000001"]),
        (pa.array([[{"k": 1, "v": 2}, {"k": 1, "v": 3}]]), "MAP<INT,INT>", ["{1:3}"]),
    ],
)
def test_types_that_data_frames_write(read, sql, values, kind, expected):
    read(parquet_file({"x": values}), f"(x {kind}) STORED AS PARQUET")
    query = "SELECT x FROM t" if "<" in kind else "SELECT CAST(x AS STRING) FROM t"
    assert [x for (x,) in sql(query)] == expected


def test_orc_s_numbers_are_read_as_text_as_its_own_reader_spells_them(read):
    contents = orc_file({"f": pa.array([3.3], pa.float32()), "m": [Decimal("1.100")]})
    assert read(contents, "(f STRING, m STRING) STORED AS ORC") == [("3.299999952316284", "1.1")]


@pytest.mark.parametrize("as_integer", [False, True])
@pytest.mark.parametrize("precision", [1, 4, 9, 10, 17, 18, 19, 20, 28, 38])
def test_parquet_s_decimals_of_each_width(read, sql, precision, as_integer):
    most = 10**precision - 1
    values = [None if n is None else Decimal(f"{n}E-1") for n in (-most, None, -1, 0, 7, most)]
    column = pa.array(values, pa.decimal128(precision, 1))
    contents = parquet_file({"m": column}, store_decimal_as_integer=as_integer, row_group_size=2)
    assert read(contents, f"(m DECIMAL({precision},1)) STORED AS PARQUET") == [(m,) for m in values]
    assert sql("SELECT m FROM t WHERE m < 0") == [(values[0],), (values[2],)]


def test_conditions_on_a_dictionary(read, sql):
    words = [[None, "a", "bc", "bd", ""][n % 5] for n in range(5000)]
    contents = parquet_file({"s": words, "unset": pa.nulls(5000, pa.string())})
    definition = "(s STRING, unset STRING) STORED AS PARQUET"
    assert read(contents, definition) == [(word, None) for word in words]
    counts = {"s IS NULL": 1, "s LIKE 'b%'": 2, "s <> 'a'": 3, "s = 'z'": 0, "unset IS NULL": 5}
    for condition, count in counts.items():
        assert sql(f"SELECT count(*) FROM t WHERE {condition}") == [(count * 1000,)]
    guarded = "SELECT count(*) FROM t WHERE s > 'a' AND assert_true(s > 'a') IS NULL"
    assert sql(guarded) == [(2000,)]


def test_files_of_one_table_may_have_different_schemas(read, sql, folder):
    (folder / "a").write_bytes(parquet_file({"x": [Decimal("1.5")], "y": ["a"]}))
    (folder / "b").write_bytes(parquet_file({"y": ["b"], "x": [2]}))
    rows = read(
        parquet_file({"x": [Decimal("3.25")]}), "(x DECIMAL(5,2), y STRING) STORED AS PARQUET"
    )
    assert rows == [(Decimal("1.5"), "a"), (2, "b"), (Decimal("3.25"), None)]


@pytest.fixture
def decoded(monkeypatch):
    """How many values of each column the engine asks for."""
    from hivelite.formats.batches import RowReader

    counts = Counter()
    read_columns = RowReader.read_columns

    def count(self, columns, *addresses):
        counts.update(dict.fromkeys(columns, self._rows.size))
        read_columns(self, columns, *addresses)

    monkeypatch.setattr(RowReader, "read_columns", count)
    return counts


def test_a_column_is_decoded_from_the_first_row_that_needs_it(read, decoded):
    numbers = range(300_000)
    contents = parquet_file({"n": numbers, "a": [[n] for n in numbers]}, row_group_size=200_000)
    query = "SELECT a FROM t WHERE n % 1000000 = 140000"
    assert read(contents, "(n INT, a ARRAY<INT>) STORED AS PARQUET", query=query) == [("[140000]",)]
    assert decoded[0] == len(numbers)
    assert decoded[1] < len(numbers) / 2


@pytest.mark.parametrize(
    ("condition", "count", "group_count"),
    [
        ("h = 5", 1, 1),
        ("h < 999.5", 1000, 1),
        ("m BETWEEN 1 AND 5", 5, 1),
        ("h < 5 OR (m > 3995 AND h % 2 = 0)", 7, 2),
        ("h < 5 OR h % 1000 = 7", 9, 4),
        ("CAST(m + 0.6 AS DECIMAL(5,0)) = 1000", 1, 4),
        ("CAST(h AS TINYINT) = 5", 16, 4),
    ],
)
def test_statistics_apply_through_exact_casts_and_or(read, decoded, condition, count, group_count):
    numbers = range(4000)
    decimals = pa.array(map(Decimal, numbers), pa.decimal128(7, 2))
    contents = parquet_file(
        {"h": pa.array(numbers, pa.int16()), "m": decimals}, row_group_size=1000
    )
    query = f"SELECT count(*) FROM t WHERE {condition}"
    assert read(contents, "(h SMALLINT, m DECIMAL(7,2)) STORED AS PARQUET", query=query) == [
        (count,)
    ]
    assert max(decoded.values()) == 1000 * group_count


@pytest.mark.parametrize("stored_as", ["PARQUET", "ORC"])
def test_row_groups_of_nulls_meet_no_comparison(read, sql, decoded, stored_as):
    columns = {"n": [None] * 2000 + [7] * 2000}
    if stored_as == "PARQUET":
        contents = parquet_file(columns, row_group_size=1000)
    else:
        contents = orc_file(columns, stripe_size=1, batch_size=1000)
    query = "SELECT count(*) FROM t WHERE n = 7"
    assert read(contents, f"(n INT) STORED AS {stored_as}", query=query) == [(2000,)]
    assert decoded[0] == 2000
    assert sql(f"{query} OR n IS NULL") == [(4000,)]


def test_a_varchar_meets_statistics_as_it_is_cut_short(read, decoded):
    contents = parquet_file({"v": [f"{n:04}x" for n in range(4000)]}, row_group_size=1000)
    query = "SELECT count(*) FROM t WHERE v = '20'"
    assert read(contents, "(v VARCHAR(2)) STORED AS PARQUET", query=query) == [(100,)]
    assert decoded[0] == 1000


def test_a_join_s_keys_rule_out_row_groups(read, decoded):
    contents = parquet_file({"n": range(4000)}, row_group_size=1000)
    query = "SELECT t.n FROM t JOIN (SELECT explode(array(1999, 2000)) AS n) keys ON t.n = keys.n"
    assert sorted(read(contents, "(n INT) STORED AS PARQUET", query=query)) == [(1999,), (2000,)]
    assert decoded[0] == 2000


def test_a_damaged_footer_does_not_end_the_process(read, sql, folder):
    """pyarrow would, if it were asked for the statistics of some of these."""
    columns = {"n": [1, None] * 600, "s": ["a"] * 1200}
    whole = parquet_file(columns, store_schema=False)
    query = "SELECT count(*) FROM t WHERE n > 0 AND s > ''"
    assert read(whole, "(n INT, s STRING) STORED AS PARQUET", query=query) == [(600,)]
    failure_count = 0
    for position in range(-8 - int.from_bytes(whole[-8:-4], "little"), -8):
        for change in (1, 2, 0x10):
            damaged = bytearray(whole)
            damaged[position] ^= change
            (folder / "rows").write_bytes(damaged)
            try:
                sql(query)
            except exc.DatabaseError:
                failure_count += 1
    assert failure_count > 100


def test_a_column_of_another_type_is_an_error(read):
    with pytest.raises(exc.OperationalError, match=r"string cannot be read as int, in column x of"):
        read(parquet_file({"x": ["1"]}), "(x INT) STORED AS PARQUET")


def test_timestamps_can_be_written_to_parquet_as_numbers(sql, folder):
    sql(
        "SET hive.parquet.write.int64.timestamp=true",
        f"CREATE TABLE t STORED AS PARQUET LOCATION '{folder}'"
        " AS SELECT TIMESTAMP '2024-01-05 10:20:30.123456789' AS t",
    )
    assert pq.read_table(folder).to_pydict() == {"t": [datetime(2024, 1, 5, 10, 20, 30, 123456)]}


@pytest.mark.parametrize("zone", [b"GMT+08:00", b"US/Hawaii", b"Etc/GMT-8"])
def test_orc_s_timestamps_keep_their_writer_s_clock(read, zone):
    """Such a writer stores what one in UTC does, but for rounding those before 1970 there."""
    times = [datetime(2024, 1, 5, 10, 20, 30, 500000), datetime(1969, 12, 31, 22)]
    contents = orc_file({"t": pa.array(times, pa.timestamp("ns"))})
    assert read(with_zone(contents, zone), "(t TIMESTAMP) STORED AS ORC") == [(t,) for t in times]


def with_zone(contents, zone):
    from hivelite.formats.orc_layout import Layout, encode

    layout = Layout(pa.BufferReader(contents))
    stripe = layout.stripe(0)
    body = contents[: stripe[1][0] + stripe[2][0] + stripe[3][0]]
    footer = encode(layout.stripe_footer(0) | {3: [zone]})
    changed = {2: [len(body) + len(footer)], 3: [encode(stripe | {4: [len(footer)]})]}
    return body + footer + layout.tail(layout.footer | changed, layout.stripe_statistics)


COUNT = 4000
COLUMNS = {
    "n BIGINT": (list(range(COUNT)), "3500"),
    "s STRING": ([f"{n:05}" for n in range(COUNT)], "'03500'"),
    "d DOUBLE": ([n / 2 for n in range(COUNT)], "1750D"),
    "m DECIMAL(6,2)": ([Decimal(n).scaleb(-2) for n in range(COUNT)], "35.00"),
    "day DATE": ([date(2000, 1, 1) + timedelta(n) for n in range(COUNT)], "DATE '2009-08-01'"),
    "t TIMESTAMP": (
        [datetime(2000, 1, 1) + timedelta(n) for n in range(COUNT)],
        "TIMESTAMP '2009-08-01 00:00:00'",
    ),
}


@pytest.mark.parametrize("column", COLUMNS)
@pytest.mark.parametrize("stored_as", ["PARQUET", "ORC"])
def test_row_groups_that_cannot_match_are_not_read(sql, read, decoded, stored_as, column):
    name, (values, literal) = column.split()[0], COLUMNS[column]
    if stored_as == "PARQUET":
        contents = parquet_file({name: values}, row_group_size=1000)
    else:
        contents = orc_file({name: values}, stripe_size=1, batch_size=1000)
    query = f"SELECT count(*) FROM t WHERE {name} {{}} {literal}"
    assert read(contents, f"({column}) STORED AS {stored_as}", query=query.format("=")) == [(1,)]
    assert decoded[0] == 1000
    for comparison, count in {"<": 3500, "<=": 3501, ">": 499, ">=": 500, "<>": 3999}.items():
        assert sql(query.format(comparison)) == [(count,)]


@pytest.mark.parametrize("stored_as", ["PARQUET", "ORC", "AVRO", "SEQUENCEFILE", "RCFILE"])
def test_many_rows_come_back_in_order(sql, numbers, stored_as):
    numbers(30_000)
    values = "n, IF(n % 7 = 0, NULL, to_utc_timestamp(n * 1000000001, 'UTC')) AS t, array(n) AS a"
    sql(f"CREATE TABLE t STORED AS {stored_as} AS SELECT {values} FROM numbers")
    assert sql("SELECT * FROM t") == sql(f"SELECT {values} FROM numbers")


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("stored_as", ["PARQUET", "ORC"])
def test_a_file_that_is_encoded_in_parts_is_whole(sql, folder, stored_as, threads):
    from hivelite.formats.orc_layout import Layout, decode

    count = 600_000
    sql(
        f"SET hivelite.threads={threads}",
        f"CREATE TABLE t STORED AS {stored_as} LOCATION '{folder}' AS"
        " SELECT n, IF(n < 300000, NULL, concat('s', n % 10)) AS s, n / -2 AS d, n % 4 = 0 AS b,"
        " to_utc_timestamp(n * 1000, 'UTC') AS t"
        f" FROM (SELECT posexplode(split(space({count - 1}), ' ')) AS (n, blank)) numbers",
    )
    path = folder / "000000_0"
    table = pq.read_table(path) if stored_as == "PARQUET" else orc.read_table(path)
    assert table["n"].to_pylist() == list(range(count))
    assert table["t"][-1].as_py() == datetime(1970, 1, 1) + timedelta(seconds=count - 1)
    assert sql("SELECT s, d FROM t WHERE n = 555555") == [("s5", -277777.5)]
    if stored_as == "ORC":
        layout = Layout(pa.OSFile(str(path)))
        _, n, s, d, b, _ = map(decode, layout.footer[7])
        assert len(layout.footer[3]) == 3
        assert decode(n[2][0]) == {1: [0], 2: [2 * (count - 1)]}
        assert (s[1], s[10]) == ([count // 2], [1])
        assert decode(s[4][0]) == {1: [b"s0"], 2: [b"s9"], 3: [2 * count]}
        assert decode(d[3][0])[1] == [struct.pack("<d", (count - 1) / -2)]
        assert b[1] == [count]
