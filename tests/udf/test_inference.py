"""A function with no result type behaves as if it had declared the one that it gives."""

import datetime
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

import pytest

from hivelite import exc


class Total:
    def __init__(self):
        self.total = 0

    def iterate(self, value):
        self.total += value or 0

    def terminate(self):
        return self.total


def count_to(n):
    yield from ((i, str(i)) for i in range(n % 3))


FUNCTIONS = {
    "twice": (lambda n: None if n is None else 2 * n, "bigint"),
    "late": (lambda n: n / 2 if n > 30 else None, "double"),
    "odd": (lambda n: n % 2 == 1, "boolean"),
    "text": (lambda n: f"a{n % 4}", "string"),
    "day_of": (lambda n: datetime.date(2020, 1, 1 + n % 28), "date"),
    "list_of": (lambda n: [n, n + 1], "array<bigint>"),
    "map_of": (lambda n: {"k": n}, "map<string,bigint>"),
    "record": (lambda n: {"id": n, "name": "x"}, "struct<id:bigint,name:string>"),
    "records": (lambda n: [{"id": n, "name": "x"}], "array<struct<id:bigint,name:string>>"),
    "total": (Total, "bigint"),
    "count_to": (count_to, "struct<col1:bigint,col2:string>"),
}

QUERIES = """
SELECT twice(n) FROM numbers
SELECT twice(21), text(1)
SELECT sum(twice(n)), avg(late(n)), max(text(n)), count(DISTINCT text(n)), stddev(twice(n)) FROM numbers
SELECT percentile(twice(n), 0.5), collect_list(twice(n)), corr(twice(n), n) FROM numbers
SELECT twice(n) + 1, -twice(n), twice(n) / 3, twice(n) % 3, abs(twice(n)), round(late(n), 1) FROM numbers
SELECT twice(twice(n)), text(twice(n)), twice(length(text(n))) FROM numbers
SELECT n FROM numbers WHERE odd(n)
SELECT n FROM numbers WHERE NOT odd(n) AND twice(n) > 10 OR text(n) LIKE '%1'
SELECT n FROM numbers WHERE late(n) IS NULL AND twice(n) IN (2, 4) AND twice(n) BETWEEN 1 AND 3
SELECT n FROM numbers WHERE late(n) IS NOT NULL
SELECT CASE WHEN odd(n) THEN twice(n) ELSE late(n) END, if(odd(n), text(n), 'z') FROM numbers
SELECT coalesce(late(n), twice(n)), nvl(late(n), -1), nullif(twice(n), 2), greatest(twice(n), 7) FROM numbers
SELECT upper(text(n)), concat(text(n), '!'), concat_ws('-', text(n), 'b'), split(text(n), 'a')[1] FROM numbers
SELECT year(day_of(n)), date_add(day_of(n), 1), day_of(n) + INTERVAL '1' DAY FROM numbers
SELECT list_of(n)[1], size(list_of(n)), array_contains(list_of(n), 3L), sort_array(list_of(n)) FROM numbers
SELECT map_of(n)['k'], map_keys(map_of(n)), record(n).name, records(n)[0].id + 1 FROM numbers
SELECT array(twice(n)), named_struct('a', twice(n)).a, map(text(n), twice(n)) FROM numbers
SELECT CAST(twice(n) AS STRING), CAST(text(n) AS INT), hash(twice(n)) FROM numbers
SELECT explode(list_of(n)) FROM numbers
SELECT explode(map_of(n)) AS (k, v) FROM numbers
SELECT inline(records(n)) FROM numbers
SELECT n, x + 1 FROM numbers LATERAL VIEW explode(list_of(n)) t AS x
SELECT key, value FROM numbers LATERAL VIEW explode(map_of(n)) t
SELECT sum(x), max(p) FROM numbers LATERAL VIEW posexplode(list_of(n)) t AS p, x
SELECT text(n), count(*) FROM numbers GROUP BY text(n) ORDER BY 1
SELECT DISTINCT text(n) AS t FROM numbers ORDER BY t
SELECT n % 2 AS k FROM numbers GROUP BY n % 2 HAVING sum(twice(n)) > 760
SELECT n FROM numbers ORDER BY twice(n) DESC LIMIT 3
SELECT sum(twice(n)) OVER (ORDER BY n), lag(twice(n)) OVER (ORDER BY n) FROM numbers
SELECT n, rank() OVER (PARTITION BY text(n) ORDER BY twice(n)) FROM numbers ORDER BY n
SELECT a.n, b.n FROM numbers a JOIN numbers b ON twice(a.n) = b.n ORDER BY 1
SELECT n FROM numbers WHERE n IN (SELECT twice(n) FROM numbers) ORDER BY n
SELECT (SELECT max(twice(n)) FROM numbers) + 1
SELECT * FROM (SELECT twice(n) AS x FROM numbers UNION ALL SELECT late(n) FROM numbers) t ORDER BY x
WITH t AS (SELECT record(n) AS r FROM numbers) SELECT sum(r.id) FROM t
SELECT total(n), total(twice(n)) + 1, twice(total(n)) FROM numbers
SELECT n % 3 AS k, total(n), total(DISTINCT n % 2) FROM numbers GROUP BY n % 3 ORDER BY k
SELECT sum(t) FROM (SELECT total(n) AS t FROM numbers GROUP BY n % 3) g
SELECT count_to(n) AS (i, s) FROM numbers
SELECT count_to(n) FROM numbers
SELECT n, sum(twice(i)) FROM numbers LATERAL VIEW OUTER count_to(n) t AS i, s GROUP BY n ORDER BY n
CREATE TABLE t AS SELECT twice(n) AS a, list_of(n) AS b, late(n) + 1 AS c FROM numbers; SELECT * FROM t
CREATE TABLE t STORED AS ORC AS SELECT array(twice(n)) AS a FROM numbers; SELECT * FROM t
CREATE TABLE t (a INT, b ARRAY<BIGINT>); INSERT INTO t SELECT twice(n), list_of(n) FROM numbers; SELECT * FROM t
CREATE TABLE t (a INT) PARTITIONED BY (p STRING); INSERT INTO t PARTITION (p) SELECT n, text(n) FROM numbers; SELECT * FROM t ORDER BY a
CREATE VIEW t AS SELECT twice(n) AS a FROM numbers; SELECT sum(a) FROM t
"""  # noqa: E501


def counting(function, name, calls):
    if function is Total:

        class Counted(Total):
            def iterate(self, value):
                calls[name, value] += 1
                super().iterate(value)

        return Counted

    def scalar(n):
        calls[name, n] += 1
        return function(n)

    def table(n):
        yield from scalar(n)

    return table if function is count_to else scalar


@pytest.mark.parametrize("script", QUERIES.strip().splitlines())
def test_the_answers_and_the_calls_are_those_of_a_declared_type(connection, sql, numbers, script):
    numbers(40)
    sql("SET hivelite.batch.rows=7")
    outcomes = []
    for is_declared in (True, False):
        calls = Counter()
        for name, (function, returns) in FUNCTIONS.items():
            counted = counting(function, name, calls)
            connection.create_function(name, counted, returns=returns if is_declared else None)
        outcomes.append((repr(sql(*script.split(";"))), calls))
        sql("DROP VIEW IF EXISTS t" if "CREATE VIEW" in script else "DROP TABLE IF EXISTS t")
    assert outcomes[1][0] == outcomes[0][0]
    assert outcomes[1][1] == outcomes[0][1]


@dataclass
class Point:
    x: float
    label: str


class Pair(NamedTuple):
    left: int
    right: str


@pytest.mark.parametrize(
    ("values", "hive_type"),
    [
        ([None, 2], "bigint"),
        ([1, 2.5], "double"),
        ([True], "boolean"),
        ([b"a"], "binary"),
        ([Decimal("1.5"), 2], "decimal(38,18)"),
        ([datetime.datetime(2020, 1, 1)], "timestamp"),
        ([[], [1]], "array<bigint>"),
        ([{"a": 1}], "map<string,bigint>"),
        ([{"a": 1, "b": "x"}], "struct<a:bigint,b:string>"),
        ([Point(1.0, "a")], "struct<x:double,label:string>"),
        ([Pair(1, "a")], "struct<left:bigint,right:string>"),
        ([None], "string"),
    ],
)
def test_the_type_is_that_of_the_first_results(connection, sql, numbers, values, hive_type):
    numbers(len(values))
    connection.create_function("f", lambda n: values[n])
    sql("CREATE TABLE t STORED AS PARQUET AS SELECT f(n) AS x FROM numbers")
    assert sql("DESCRIBE t")[0][1].strip() == hive_type


def test_a_result_that_is_changed_and_given_again(connection, sql, numbers):
    seen = []

    def so_far(n):
        seen.append(n)
        return seen

    def reused(n):
        row = {}
        for row["i"] in range(n):
            yield row

    connection.create_function("so_far", so_far)
    connection.create_function("reused", reused)
    numbers(3)
    assert sql("SELECT so_far(n) FROM numbers") == [("[0]",), ("[0,1]",), ("[0,1,2]",)]
    assert sql("SELECT reused(3)") == [(0,), (1,), (2,)]


def test_a_later_value_of_another_type_is_an_error(connection, sql, numbers):
    numbers(5000)
    connection.create_function("f", lambda n: n if n < 4000 else 0.5)
    with pytest.raises(exc.ExecutionError, match=r"f\(4000\).*0\.5 does not fit the type bigint"):
        sql("SELECT f(n) FROM numbers")


def test_results_that_no_type_holds_are_an_error(connection, sql, numbers):
    numbers(2)
    connection.create_function("f", lambda n: [1, "a"][n])
    with pytest.raises(exc.ExecutionError, match="no Hive type holds 1 and 'a'; annotate"):
        sql("SELECT f(n) FROM numbers")


def test_a_misuse_is_reported_once_the_type_is_known(connection, sql):
    connection.create_function("f", lambda n: [n])
    with pytest.raises(exc.SemanticError, match="array<bigint>"):
        sql("SELECT sum(f(1))")


def test_an_aggregate_learns_in_a_window(connection, sql, numbers):
    numbers(4)
    connection.create_function("total", Total)
    assert sql("SELECT total(n) OVER (ORDER BY n) FROM numbers") == [(0,), (1,), (3,), (6,)]
