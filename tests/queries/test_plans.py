"""The optimizer's rewrites happen. The .test files check that they change no answer."""

import re

import pytest

from hivelite import hive


@pytest.fixture(scope="module")
def explain():
    def plan_of(query):
        cursor.execute(f"EXPLAIN {query}")
        return re.sub(r"#\d+", "", "\n".join(line for (line,) in cursor.fetchall()))

    with hive.Connection(warehouse=":temp:") as connection:
        cursor = connection.cursor()
        for table, size in {"sales": 50_000, "items": 5000, "shops": 10}.items():
            cursor.execute(
                f"CREATE TABLE {table} AS SELECT id, id % 10 AS kind, id * 1000 AS price "
                f"FROM (SELECT posexplode(split(space({size}), ' ')) AS (id, blank)) t"
            )
        cursor.execute("CREATE TABLE visits (url STRING) PARTITIONED BY (day STRING)")
        yield plan_of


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
