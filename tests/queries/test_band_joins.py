"""Joins that bound a value from both sides give what trying every pair gives."""

import random
from collections import Counter

import pytest

CONDITIONS = [
    "l.a BETWEEN r.a AND r.b",
    "r.a BETWEEN l.a AND l.b",
    "l.a >= r.a AND l.a < r.b",
    "l.a <= r.b AND r.a <= l.b",
    "l.a IN (r.a, r.b)",
    "l.k = r.k AND r.a < l.a AND r.b > l.a AND l.n <> r.n",
    "l.k <=> r.k AND l.a BETWEEN r.a AND r.b",
]
VALUES = {
    "BIGINT": "{0} * 9000000000000000",
    "DOUBLE": "IF({0} = 7, CAST('NaN' AS DOUBLE), {0} / 8)",
    "DECIMAL(30,2)": "{0} / 4",
    "STRING": "concat('a shared start ', {0})",
    "TIMESTAMP": "CAST(date_add('1970-01-01', {0}) AS TIMESTAMP)",
}


@pytest.mark.parametrize("kind", VALUES)
@pytest.mark.parametrize("condition", CONDITIONS)
def test_bands_lose_no_pair(connection, sql, kind, condition):
    chance = random.Random(1)

    def or_null(value):
        return None if chance.random() < 0.05 else value

    starts = [chance.randint(-90, 90) for _ in range(200)]
    rows = [
        (n, or_null(n % 2), or_null(start), or_null(start + chance.randint(-2, 9)))
        for n, start in enumerate(starts)
    ]
    sql("CREATE TABLE given (n INT, k INT, a INT, b INT)")
    connection.cursor().executemany("INSERT INTO given VALUES (%s, %s, %s, %s)", rows)
    a, b = (f"CAST({VALUES[kind].format(name)} AS {kind}) {name}" for name in "ab")
    sql(f"CREATE TABLE t AS SELECT n, k, {a}, {b} FROM given")
    for query in (
        f"SELECT l.n, r.n FROM t l FULL JOIN t r ON {condition}",
        f"SELECT l.n FROM t l LEFT SEMI JOIN t r ON {condition}",
    ):
        expected = sql("SET hivelite.optimize=false", query)
        assert len(expected) > 50
        assert Counter(sql("SET hivelite.optimize=true", query)) == Counter(expected)
