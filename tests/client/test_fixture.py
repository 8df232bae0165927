import math
from datetime import date, datetime, timezone
from decimal import Decimal

import pytest

from hivelite import exc
from hivelite.testing import assert_rows


@pytest.fixture
def script(tmp_path):
    def write(text):
        (tmp_path / "job.hql").write_text(text)
        return tmp_path / "job.hql"

    return write


def test_run(hive_warehouse, script):
    job = script("CREATE TABLE t_${x} AS SELECT '${hiveconf:y}' AS y; -- ${unused}\nSHOW TABLES;")
    rows = hive_warehouse.run(job, variables={"x": 1, "hiveconf:y": "b"}, database="shop")
    assert rows == [{"tab_name": "t_1"}]
    assert hive_warehouse.rows("shop.t_1") == [{"y": "b"}]
    assert hive_warehouse.sql("SELECT 1 AS a, 2 AS a") == [{"a": 1, "a_1": 2}]
    assert hive_warehouse.sql("") == hive_warehouse.sql("USE default") == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("SELECT 1;\nSELECT\n  nope;", "job.hql:3:3: .*nope"),
        ("\nSELECT * FROM ${db}.t", r"job.hql:2:15: the variable \${db} has no value"),
        ("SELECT 1,\n '${hiveconf:day}'", r"job.hql:2:3: the variable \${hiveconf:day} has no"),
    ],
)
def test_errors_say_where(hive_warehouse, script, text, message):
    with pytest.raises(exc.OperationalError, match=message):
        hive_warehouse.run(script(text))


def test_shell_commands_are_passed_over(hive_warehouse, script, tmp_path):
    with pytest.warns(exc.HiveWarning, match="was not run"):
        assert hive_warehouse.run(script(f"!touch {tmp_path}/ran; SELECT 1 a")) == [{"a": 1}]
    assert not (tmp_path / "ran").exists()


def test_unbound_text_can_be_allowed(hive_warehouse, script):
    assert hive_warehouse.run(script("SELECT '${x}' a"), allow_unbound=True) == [{"a": "${x}"}]


@pytest.mark.parametrize("stored_as", ["TEXTFILE", "PARQUET", "ORC", "AVRO", "JSONFILE"])
def test_insert(hive_warehouse, stored_as):
    hive_warehouse.sql(f"""
        CREATE TABLE t (n INT, price DECIMAL(5,2), seen TIMESTAMP, tags MAP<STRING, ARRAY<INT>>,
                        place STRUCT<`from`: STRING, km: DOUBLE>)
        PARTITIONED BY (day DATE) STORED AS {stored_as};
        SET hive.exec.dynamic.partition.mode=strict""")
    full = {
        "n": 1,
        "price": Decimal("1.50"),
        "seen": datetime(2024, 1, 5, 10),
        "tags": {"a": [1, 2]},
        "place": {"from": "Oslo", "km": 0.5},
        "day": date(2024, 1, 5),
    }
    hive_warehouse.insert("t", [full, {"N": 2, "price": "3", "day": "2024-01-06"}])
    sparse = dict.fromkeys(full) | {"n": 2, "price": 3, "day": date(2024, 1, 6)}
    assert hive_warehouse.rows("t") == [full, sparse]
    assert len(hive_warehouse.sql("SHOW PARTITIONS t")) == 2
    assert hive_warehouse.sql("SET hive.exec.dynamic.partition.mode")[0]["set"].endswith("=strict")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"m": 1}, "no column m, only n, day"),
        ({"n": 2**40}, "does not fit the type int"),
        ({"day": "soon"}, "'soon' does not fit the type date"),
        ((1,), "not a row of 2 columns"),
    ],
)
def test_insert_refuses_misfits(hive_warehouse, row, message):
    hive_warehouse.sql("CREATE TABLE t (n INT, day DATE)")
    with pytest.raises(exc.DataError, match=message):
        hive_warehouse.insert("t", [(1, None), row])
    assert hive_warehouse.rows("t") == []


class Product:
    def __init__(self):
        self.value = 1

    def iterate(self, n: int):
        self.value *= n

    def terminate(self) -> int:
        return self.value


def test_stubs(hive_warehouse):
    def count_to(n: int):
        yield from range(1, n + 1)

    hive_warehouse.stub("com.example.CountTo", count_to, returns="int")
    hive_warehouse.stub("com.example.Product", Product)
    hive_warehouse.stub("com.example.Outer$Twice", lambda n: 2 * n)
    hive_warehouse.stub("com.example.Maths.plusOne", lambda n: n + 1)
    rows = hive_warehouse.sql("""
        ADD JAR /opt/udfs.jar;
        ADD JAR s3a://jars/more.jar;
        CREATE TEMPORARY FUNCTION count_to AS 'com.example.CountTo';
        CREATE TEMPORARY FUNCTION twice AS 'com.example.Outer$Twice';
        CREATE FUNCTION default.product AS 'com.example.Product' USING JAR 'hdfs:///udfs.jar';
        SELECT reflect('com.example.Maths', 'plusOne', product(twice(n))) AS answer
        FROM (SELECT count_to(3) AS n) numbers""")
    assert rows == [{"answer": "49"}]
    assert hive_warehouse.sql("SHOW FUNCTIONS LIKE '%example%'") == []


@pytest.mark.parametrize(
    ("moment", "expected"),
    [
        ("2024-01-05 10:20:30", datetime(2024, 1, 5, 10, 20, 30)),
        (date(2024, 1, 5), datetime(2024, 1, 5)),
        (datetime(2024, 1, 5, tzinfo=timezone.utc), datetime(2024, 1, 5, 9)),
    ],
)
def test_freeze(hive_warehouse, moment, expected):
    hive_warehouse.sql("SET hive.local.time.zone=Asia/Tokyo")
    hive_warehouse.freeze(moment)
    rows = hive_warehouse.sql("SELECT current_timestamp AS now, current_date AS today")
    assert rows == [{"now": expected, "today": date(2024, 1, 5)}]


def test_one_cte(hive_warehouse, script):
    job = script("""SET hivevar:n=2; DROP TABLE t;
        CREATE TABLE u AS WITH a AS (SELECT n, ')' FROM t), -- (
          `B` (m) AS (SELECT (2 * n)  * ${n} FROM a), c AS (SELECT nope FROM b)
        SELECT * FROM c""")
    hive_warehouse.sql("CREATE TABLE t AS SELECT 5 AS n")
    assert hive_warehouse.cte(job, "b") == [{"m": 20}]
    with pytest.raises(exc.SemanticError, match=r"job\.hql:3:65"):
        hive_warehouse.cte(job, "c")
    with pytest.raises(exc.ProgrammingError, match="no CTE d; it has a, b, c"):
        hive_warehouse.cte(job, "d")


@pytest.mark.parametrize("start", ["", "file://", "hdfs://namenode", "s3a://bucket"])
def test_writes_stay_in_the_sandbox(hive_warehouse, tmp_path_factory, start):
    outside = tmp_path_factory.mktemp("outside")
    hive_warehouse.sql(f"RESET; INSERT OVERWRITE DIRECTORY '{start}{outside}' SELECT 'row'")
    assert hive_warehouse.lines(f"{start}{outside}") == ["row"]
    assert list(outside.iterdir()) == []


def test_tmp_path_is_inside_the_sandbox(hive_warehouse, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "rows").write_text("7\n")
    hive_warehouse.sql(f"CREATE EXTERNAL TABLE t (n INT) LOCATION '{tmp_path}/in'")
    assert hive_warehouse.rows("t") == [{"n": 7}]
    assert hive_warehouse.path("hdfs:///x").is_relative_to(tmp_path)


def test_matching_rows():
    actual = [{"a": 1, "b": math.nan}, {"a": 2, "b": 0.1 + 0.2}, {"a": 1, "b": math.nan}]
    assert_rows(actual, [(2, pytest.approx(0.3)), {"b": math.nan, "a": 1.0}, (1, math.nan)])
    assert_rows([(1, 2), (2, 1), (1, 2)], [(2, 1), (1, 2), (1, 2)])
    with pytest.raises(AssertionError, match="0 missing"):
        assert_rows(actual, actual[:2])
    with pytest.raises(AssertionError, match="their order"):
        assert_rows([(1,), (2,)], [(2,), (1,)], ordered=True)


def test_table_of_differences():
    actual = [{"n": n, "name": "x"} for n in range(9)]
    with pytest.raises(AssertionError) as raised:
        assert_rows(actual, [*actual[:8], (8, None)])
    assert str(raised.value).splitlines() == [
        "rows differ: 1 missing (-), 1 unexpected (+)",
        "  | n | name",
        "  | 6 | 'x'",
        "  | 7 | 'x'",
        "- | 8 | None",
        "+ | 8 | 'x'",
        "... and 6 more rows",
    ]


def test_as_an_installed_plugin(run_python, tmp_path):
    (tmp_path / "test_it.py").write_text("""
import sys
def test_unused():
    assert "hivelite._engine" not in sys.modules
def test_makes(hive_warehouse):
    hive_warehouse.sql("CREATE TABLE t (n INT)")
def test_is_fresh(hive_warehouse):
    assert hive_warehouse.sql("SHOW TABLES") == [{"tab_name": "t"}]
""")
    output = run_python("import pytest; pytest.main(['-q', '-p', 'no:cacheprovider'])")
    assert "1 failed, 2 passed" in output
    assert "- | 't'" in output


def test_a_missing_class_suggests_a_stub(hive_warehouse):
    with pytest.raises(exc.SemanticError, match=r"com\.example\.F not found.*hive_warehouse\.stub"):
        hive_warehouse.sql("CREATE TEMPORARY FUNCTION f AS 'com.example.F'")
