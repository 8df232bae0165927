"""The same tests of example.py and of example.c."""

import runpy
from pathlib import Path

import pytest

from hivelite import cli, exc, hive
from hivelite.testing import check_aggregate

HERE = Path(__file__).parent


@pytest.fixture(scope="module", params=["Python", "C"])
def query(request, tmp_path_factory):
    resource = HERE / "example.py"
    if request.param == "C":
        resource = tmp_path_factory.mktemp("built") / "example.so"
        assert cli.main(["udf", "build", str(HERE / "example.c"), "-o", str(resource)]) == 0

    with hive.Connection(warehouse=":temp:") as connection:
        cursor = connection.cursor()
        cursor.execute(f"ADD JAR '{resource}'")
        for name in ("example_add", "example_avg", "example_words"):
            cursor.execute(f"CREATE TEMPORARY FUNCTION {name} AS 'example.{name}'")
        cursor.execute("CREATE TABLE sales (shop STRING, amount INT)")
        cursor.execute("INSERT INTO sales VALUES ('a b', 1), ('a b', 1), ('a b', 4), ('c', NULL)")

        def run(sql):
            cursor.execute(sql)
            return cursor.fetchall()

        yield run


def test_add_chooses_an_overload_as_hive_does(query):
    [row] = query("SELECT example_add(1, 2), example_add(1.1, 2.2), example_add(1L, '2')")
    assert list(map(repr, row)) == ["3", "3.3000000000000003", "3.0"]


def test_add_skips_nulls(query):
    assert query("SELECT example_add(1, NULL, 2), example_add(NULL), example_add()") == [(3, 0, 0)]


def test_add_lists_its_signatures_when_none_matches(query):
    with pytest.raises(exc.OperationalError, match=r"\(int\.\.\.\) -> int.*\(double\.\.\.\)"):
        query("SELECT example_add(true)")


def test_avg(query):
    assert query("SELECT example_avg(amount), example_avg(DISTINCT amount) FROM sales") == [
        (2.0, 2.5)
    ]


def test_avg_of_groups(query):
    assert query("SELECT shop, example_avg(amount) FROM sales GROUP BY shop ORDER BY shop") == [
        ("a b", 2.0),
        ("c", None),
    ]


def test_avg_of_no_rows_is_null(query):
    assert query("SELECT example_avg(amount) FROM sales WHERE amount > 9") == [(None,)]


def test_avg_would_survive_a_cluster():
    aggregate = runpy.run_path(str(HERE / "example.py"))["ExampleAvg"]
    assert check_aggregate(aggregate, [1.0, None, 2.0, 6.0]) == 3.0


def test_words_in_select(query):
    assert query("SELECT example_words(' to  café')") == [("to", 2), ("café", 5)]


def test_words_in_a_lateral_view(query):
    assert query(
        "SELECT word, sum(amount) FROM sales LATERAL VIEW example_words(shop) w "
        "GROUP BY word ORDER BY word"
    ) == [("a", 6), ("b", 6), ("c", None)]
