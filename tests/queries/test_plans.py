"""The optimizer's rewrites happen. They change no answer."""

import re
from collections import Counter

import pytest

from hivelite import hive


@pytest.fixture(scope="module")
def cursor():
    with hive.Connection(warehouse=":temp:") as connection:
        cursor = connection.cursor()
        for table, size in {"sales": 50_000, "items": 5000, "shops": 10}.items():
            cursor.execute(
                f"CREATE TABLE {table} AS SELECT id, id % 10 AS kind, id * 1000 AS price "
                f"FROM (SELECT posexplode(split(space({size}), ' ')) AS (id, blank)) t"
            )
        cursor.execute("CREATE TABLE visits (url STRING) PARTITIONED BY (day STRING)")
        cursor.execute("CREATE TABLE daily (id INT, kind INT) PARTITIONED BY (day INT)")
        cursor.execute("INSERT INTO daily SELECT id, kind, 1 FROM sales")
        cursor.execute("ALTER TABLE daily ADD PARTITION (day = 2) LOCATION 'day=1'")
        yield cursor


@pytest.fixture
def explain(cursor):
    """Also checks the answer, since some rewrites leave the small tables of .test files alone."""

    def plan_of(query):
        answers = []
        for optimizes in ("false", "true"):
            cursor.execute(f"SET hivelite.optimize={optimizes}")
            cursor.execute(query)
            answers.append(Counter(cursor.fetchall()))
        assert answers[0] == answers[1]
        cursor.execute(f"EXPLAIN {query}")
        return re.sub(r"#\d+", "", "\n".join(line for (line,) in cursor.fetchall()))

    return plan_of


def test_a_filtered_ranking_limits_its_window(explain):
    assert "keeping 3" in explain(
        "SELECT * FROM (SELECT rank() OVER (PARTITION BY kind ORDER BY price) AS n FROM sales) t"
        " WHERE n <= 3"
    )


def test_a_false_condition_reads_nothing(explain):
    plan = explain(
        "SELECT id FROM (SELECT id, 'a' AS side FROM sales UNION ALL SELECT id, 'b' FROM items) t"
        " WHERE side = 'b'"
    )
    assert "items" in plan
    assert "sales" not in plan


def test_a_value_computed_from_a_partition_column_prunes(explain):
    plan = explain("SELECT url FROM (SELECT url, year(day) AS y FROM visits) t WHERE y = 2024")
    assert re.search(r"Scan default.visits .* where .*year", plan)


def test_what_having_implies_about_keys_reaches_the_scan(explain):
    plan = explain(
        "SELECT kind FROM sales GROUP BY kind HAVING kind = 1 AND sum(id) > 5 OR kind = 2"
    )
    assert "where or((kind = 1), (kind = 2))" in plan


def test_an_aggregate_that_is_correlated_by_equality_is_grouped(explain):
    plan = explain("SELECT (SELECT count(*) FROM sales s WHERE s.kind = i.kind) FROM items i")
    assert "Aggregate by (kind), count" in plan
    assert "Shared" not in plan


@pytest.mark.parametrize(
    "condition", ["i.price > (SELECT max(price) FROM shops)", "i.kind IN (SELECT id FROM shops)"]
)
def test_a_small_subquery_filters_its_table_before_the_join(explain, condition):
    plan = explain(f"SELECT s.id FROM sales s JOIN items i ON s.id = i.id WHERE {condition}")
    assert "(id = id)" in re.search(".* join .*", plan)[0]
    assert re.findall(r"default\.(\w+)", plan) == ["sales", "items", "shops"]


def test_grouping_sets_repeat_groups_and_not_rows(explain):
    plan = explain("SELECT kind, price, avg(id) FROM sales GROUP BY ROLLUP (kind, price)")
    assert plan.index("Expand") < plan.index("partial avg")


def test_each_of_many_grouping_sets_is_merged_from_a_finer_one(explain):
    plan = explain("SELECT avg(id) FROM sales GROUP BY ROLLUP (kind, price, id)")
    assert re.findall(r"Aggregate by \((.*)\), avg = merged", plan) == ["", "kind, price", "kind"]
    assert plan.count("Scan") == 1


@pytest.mark.parametrize(
    "big", ["sales WHERE kind = 1 AND price = 1000", "daily WHERE day = 1 AND kind = 1"]
)
def test_a_guess_about_conditions_does_not_get_the_big_table_hashed(explain, big):
    plan = explain(f"SELECT b.id FROM (SELECT * FROM {big}) b JOIN items i ON b.id = i.id")
    assert re.findall(r"default\.(\w+)", plan)[-1] == "items"


def test_a_join_filters_the_scan_below_a_window(cursor):
    cursor.execute(
        "EXPLAIN ANALYZE SELECT n FROM shops JOIN (SELECT id, count(*) OVER (PARTITION BY id) AS n"
        " FROM sales) s ON s.id = shops.id"
    )
    assert any(re.search(r"Scan default.sales.*\[11 rows", line) for (line,) in cursor.fetchall())


@pytest.mark.parametrize(
    ("query", "is_early"),
    [
        ("a.price, count(*), avg(s.id + 1), max(s.price) {star} GROUP BY a.price", True),
        ("a.id % 2, sum(s.price) {star} JOIN shops b ON b.kind = a.kind GROUP BY a.id % 2", True),
        ("a.id, s.kind, count(*) {star} GROUP BY ROLLUP (a.id, s.kind)", True),
        ("a.id {star} GROUP BY a.id", True),
        ("a.id, sum(s.price + a.price) {star} GROUP BY a.id", False),
        ("a.id, count(DISTINCT s.price) {star} GROUP BY a.id", False),
        ("s.price, count(*) {star} GROUP BY s.price", False),
        ("a.id, count(*) {star} AND s.price > a.price GROUP BY a.id", False),
        ("a.id, count(*) FROM sales s LEFT JOIN shops a ON s.id = a.id GROUP BY a.id", False),
    ],
)
def test_a_big_table_is_aggregated_before_a_join_that_bounds_its_groups(explain, query, is_early):
    plan = explain("SELECT " + query.format(star="FROM sales s JOIN shops a ON s.kind = a.kind"))
    assert bool(re.search(r"join.*\n *Aggregate by \(kind\)", plan)) == is_early


@pytest.mark.parametrize(
    ("arm", "scan_count"),
    [
        ("SELECT sum(id) FROM sales WHERE kind = {n}", 1),
        ("SELECT count(*) FROM sales WHERE id > 0 OR {n} = 1", 1),
        ("SELECT sum(id + day) FROM daily WHERE day = 2 AND kind = {n}", 1),
        ("SELECT sum(day) FROM daily WHERE day = {n}", 3),
        ("SELECT count(*) FROM (SELECT id FROM sales LIMIT {n}) s", 3),
    ],
)
def test_scans_of_the_same_text_are_one(explain, arm, scan_count):
    plan = explain(" UNION ALL ".join(arm.format(n=n) for n in (1, 2, 3)))
    assert plan.count("Scan") == scan_count


@pytest.mark.parametrize(
    ("rest", "top_join"),
    [
        ("JOIN shops h ON h.id = s.kind AND h.price > 7000", "Left"),
        ("LEFT JOIN items j ON j.id = i.kind JOIN shops h ON h.id = s.kind", "Left"),
        ("WHERE s.kind IN (SELECT id FROM shops WHERE price = 0)", "Right"),
        ("JOIN shops h ON h.id = nvl(i.kind, 0)", "Inner"),
    ],
)
def test_a_left_join_waits_for_the_joins_that_drop_rows(explain, rest, top_join):
    plan = explain(f"SELECT s.id, i.price FROM sales s LEFT JOIN items i ON s.id = i.id {rest}")
    assert re.search(r"(\w+) join", plan)[1] == top_join
