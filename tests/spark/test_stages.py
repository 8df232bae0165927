"""Each way to cut a plan gives the embedded answer, and is taken where it should be."""

import random

import pytest
from in_process_cluster import FORCED, SHUFFLED, connect

from hivelite import exc, hive
from hivelite.spark import last_stages

# With 2000 bytes some inputs are read whole and some are shuffled; `small` stays on the driver.
MIXED = {"hivelite.spark.min.size": "500", "hivelite.spark.broadcast.size": "2000"}
JOINS = ["JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"]
UNORDERED = [
    "SELECT count(*), count(k), sum(d), avg(d), min(s), max(array(k, v)), var_pop(v) FROM facts",
    "SELECT count(*), sum(v), min(s), approx_distinct(s) FROM facts WHERE id < 0",
    "SELECT k, approx_distinct(s), round(corr(id, v), 9), percentile(v, 0.5) FROM facts GROUP BY k",
    "SELECT approx_distinct(id * 100 + n) FROM facts, (SELECT id AS n FROM small) s",
    "SELECT k, collect_list(id), collect_set(s) FROM facts GROUP BY k",
    "SELECT count(DISTINCT v), sum(DISTINCT v), count(*), max(s) FROM facts",
    "SELECT k, count(DISTINCT v), count(DISTINCT s, v), avg(d) FROM facts GROUP BY k",
    "SELECT count(DISTINCT v), count(DISTINCT s), sum(id) FROM facts",
    "SELECT k, count(DISTINCT k) FROM facts GROUP BY k",
    "SELECT k, s, grouping__id, sum(v), count(DISTINCT v) FROM facts GROUP BY k, s WITH CUBE",
    "SELECT k, sum(v), count(DISTINCT v) FROM facts WHERE id < 0 GROUP BY k WITH ROLLUP",
    "SELECT array(k, v), count(*) FROM facts GROUP BY array(k, v)",
    "SELECT k, max(c) FROM (SELECT k, v, count(*) c FROM facts GROUP BY k, v) t GROUP BY k",
    *(
        f"SELECT a.id, b.id FROM {left} a {join} {right} b ON a.k = b.v + 1 AND a.id % 5 < b.id % 7"
        for join in JOINS
        for left, right in [("facts", "others"), ("facts", "small"), ("small", "facts")]
    ),
    *(
        f"SELECT {side}.k, count(*) FROM facts a {join} others b ON a.k = b.k AND b.v > 7 "
        f"GROUP BY {side}.k"
        for join in JOINS
        for side in "ab"
    ),
    *(f"SELECT a.id, b.id FROM others a {join} others b ON a.id < b.v - 5" for join in JOINS),
    "SELECT a.id, b.id FROM others a JOIN others b ON a.k <=> b.k AND a.s = b.s",
    "SELECT id FROM facts WHERE k IN (SELECT v FROM others)",
    "SELECT id FROM small WHERE EXISTS (SELECT 1 FROM facts WHERE facts.v = small.id)",
    "SELECT id FROM others o WHERE NOT EXISTS (SELECT 1 FROM facts f WHERE f.id = o.id * 9)",
    "SELECT id, v NOT IN (SELECT k FROM others), v IN (SELECT id + 5 FROM others) FROM facts",
    "SELECT id, (SELECT count(DISTINCT s) FROM facts f WHERE f.k = o.id) FROM others o",
    "SELECT id, rank() OVER (PARTITION BY k ORDER BY v), "
    "lag(id) OVER (PARTITION BY s ORDER BY id) FROM facts",
    "SELECT id, row_number() OVER (ORDER BY v) FROM facts",
    "SELECT id FROM facts QUALIFY row_number() OVER (PARTITION BY k ORDER BY v) = 1",
    "SELECT k, count(*) FROM (SELECT k FROM facts UNION ALL SELECT k FROM small UNION ALL "
    "SELECT a.k FROM (SELECT k FROM others UNION ALL SELECT DISTINCT v FROM facts) a "
    "JOIN small b ON a.k = b.id) t GROUP BY k",
    "SELECT k FROM facts INTERSECT ALL SELECT v FROM others",
    "WITH c AS (SELECT k, sum(v) t FROM facts GROUP BY k) "
    "SELECT a.k FROM c a WHERE t > (SELECT min(t) FROM c) UNION ALL SELECT t FROM c",
]
ORDERED = [
    "SELECT id, e FROM facts LATERAL VIEW explode(array(k, v)) x AS e WHERE s > 'b'",
    "SELECT id FROM facts ORDER BY k DESC NULLS LAST, s",
    "SELECT id FROM facts ORDER BY id < 0",
    "SELECT id FROM facts ORDER BY v LIMIT 20, 7",
    "SELECT id FROM facts WHERE k = 2 LIMIT 3, 30",
    "SELECT id, rand(7) FROM facts WHERE rand(3) < 0.5",
    "SELECT id FROM facts UNION ALL SELECT -1 UNION ALL SELECT id FROM others",
    "SELECT id, k FROM facts DISTRIBUTE BY k SORT BY v",
]


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    folder, generator = tmp_path_factory.mktemp("warehouse"), random.Random(1)

    def maybe(value):
        return None if generator.random() < 0.1 else value

    with hive.Connection(warehouse=folder) as connection:
        for name, count in {"facts": 200, "others": 40, "small": 8}.items():
            cursor = connection.cursor()
            cursor.execute(
                f"CREATE TABLE {name} (id INT, k INT, v INT, s STRING, d DECIMAL(20, 2))"
            )
            rows = [
                (
                    i,
                    *map(
                        maybe,
                        (generator.randrange(6), generator.randrange(12), "abcd"[i % 4], i / 4),
                    ),
                )
                for i in range(count)
            ]
            cursor.executemany(f"INSERT INTO {name} VALUES (%s, %s, %s, %s, %s)", rows)
    return folder


def rows_of(connection, query):
    cursor = connection.cursor()
    cursor.execute(query)
    return cursor.fetchall()


@pytest.mark.parametrize("query", UNORDERED + ORDERED)
def test_answers(warehouse, query):
    arrange = list if query in ORDERED else lambda rows: sorted(rows, key=repr)
    with hive.Connection(warehouse=warehouse) as embedded:
        expected = arrange(rows_of(embedded, query))
    for settings in (FORCED, MIXED, SHUFFLED):
        with connect(warehouse, settings | {"hivelite.morsel.size": "128"}) as connection:
            assert arrange(rows_of(connection, query)) == expected, settings
            assert last_stages(connection) or "rand(3)" in query


@pytest.mark.parametrize(
    ("query", "line"),
    [
        ("SELECT * FROM small", "On the driver, since each scan is under hivelite.spark.min.size"),
        ("SELECT k, sum(v) FROM facts GROUP BY k", "Stage 1: 3 tasks, shuffled by k#1 into 3"),
        ("SELECT * FROM facts f JOIN small s ON f.k = s.id", "Stage 1 is broadcast"),
        ("SELECT collect_list(id) FROM facts", "collect_list has no partial result"),
        ("SELECT rank() OVER (ORDER BY v) FROM facts", "a window has no PARTITION BY"),
        ("SELECT rand(1) FROM facts", "rand gives one sequence to all of them"),
        ("CREATE TABLE t AS SELECT * FROM facts", "Stage 1: 3 tasks, writing files"),
    ],
)
def test_explain(warehouse, query, line):
    with connect(warehouse, MIXED | {"hivelite.morsel.size": "128"}) as connection:
        assert any(line in shown for (shown,) in rows_of(connection, f"EXPLAIN {query}"))
        assert not last_stages(connection)


def test_only_states_are_shuffled(connection, sql, numbers):
    numbers(3000)
    assert sorted(sql("SELECT n % 2, count(*) FROM numbers GROUP BY n % 2")) == [
        (0, 1500),
        (1, 1500),
    ]
    assert last_stages(connection)[0].size < 1000


def test_only_the_best_ranks_are_shuffled(connection, sql, numbers):
    numbers(3000)
    query = "SELECT n FROM numbers QUALIFY rank() OVER (PARTITION BY n % 2 ORDER BY n DESC) <= 2"
    assert sorted(sql(query)) == [(2996,), (2997,), (2998,), (2999,)]
    assert last_stages(connection)[0].size < 1000


def test_a_sort_is_spread_evenly(connection, sql, numbers, tmp_path):
    numbers(3000)
    sql("CREATE TABLE sorted AS SELECT n FROM numbers ORDER BY n DESC")
    counts = sql("SELECT count(*) FROM sorted GROUP BY input__file__name")
    assert len(counts) == 3
    assert all(900 < count < 1100 for (count,) in counts)
    assert sql("SELECT * FROM sorted") == [(n,) for n in reversed(range(3000))]


def test_blocks_that_wait_in_files(sql, numbers):
    numbers(40)
    query = "SELECT n, length(min(space(3000000 + int(n)))) FROM numbers GROUP BY n"
    assert sorted(sql(query)) == [(n, 3000000 + n) for n in range(40)]


def test_first_rows_need_no_stage(connection, sql, numbers):
    numbers(100)
    assert sql("SELECT n + 1 FROM numbers LIMIT 2") == [(1,), (2,)]
    assert not last_stages(connection)


def test_the_session_goes_along(connection, sql, numbers):
    import pyarrow as pa

    numbers(10)
    connection.register("frame", pa.table({"n": [2, 3], "odd name": [{"a b": 1}, None]}))
    rows = sql(
        "CREATE DATABASE elsewhere",
        "USE elsewhere",
        "SET hive.local.time.zone=Asia/Tokyo",
        "CREATE TEMPORARY MACRO twice(x BIGINT) 2 * x",
        "CREATE TEMPORARY TABLE kept AS SELECT n FROM default.numbers",
        "CREATE VIEW seen AS SELECT n FROM default.numbers",
        "SELECT twice(kept.n), from_unixtime(kept.n), current_database() FROM kept "
        "JOIN frame ON kept.n = frame.n JOIN seen ON seen.n = kept.n "
        "WHERE to_epoch_milli(CAST(current_timestamp() AS TIMESTAMPLOCALTZ)) > seen.n ORDER BY 1",
    )
    assert rows == [
        (4, "1970-01-01 09:00:02", "elsewhere"),
        (6, "1970-01-01 09:00:03", "elsewhere"),
    ]
    assert last_stages(connection)


def test_tasks_read_the_drivers_snapshot(connection, sql, tmp_path):
    def overwrite(n: int) -> int:
        if n == 1:
            with hive.Connection(warehouse=tmp_path) as other:
                other.cursor().executescript(
                    "INSERT OVERWRITE TABLE b SELECT 7; INSERT INTO a SELECT 8"
                )
        return n

    with connect(tmp_path, SHUFFLED) as reader:
        reader.cursor().executescript("CREATE TABLE a AS SELECT 1 n; CREATE TABLE b AS SELECT 2 n")
        reader.create_function("overwrite", overwrite)
        query = "SELECT max(overwrite(n)) FROM a UNION ALL SELECT max(n) FROM b"
        assert rows_of(reader, query) == [(1,), (2,)]


def test_a_tasks_warning_is_issued(sql, tmp_path):
    (tmp_path / "data").write_text("x\n")
    sql(f"CREATE EXTERNAL TABLE t (n INT) LOCATION '{tmp_path}'")
    with pytest.warns(exc.HiveWarning, match="read as NULL"):
        assert sql("SELECT n FROM t") == [(None,)]
