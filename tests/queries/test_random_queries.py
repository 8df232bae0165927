"""Seeded random queries give SQLite's answers, however they are optimized, threaded and spilled.

They keep to what the two dialects share: small integers and NULLs, in every kind of join and
subquery. Set HIVELITE_RANDOM_QUERIES to run more of them.
"""

import itertools
import os
import random
import sqlite3
from collections import Counter

import pytest
from sql_script import MODES

from hivelite import hive

QUERY_COUNT = int(os.environ.get("HIVELITE_RANDOM_QUERIES", "150"))
TABLE_SIZES = {"empty_rows": 0, "few_rows": 3, "some_rows": 7, "more_rows": 12}
COMPARISONS = ["=", "=", "=", "<", "<=", ">", "<>"]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.aliases = (f"t{number}" for number in itertools.count())
        self.tables = [*TABLE_SIZES, "some_rows", "more_rows"]

    def choose(self, *makers):
        return self.random.choice(makers)()

    def operand(self, columns):
        column = self.random.choice(columns)
        other = self.random.choice(columns)
        return self.random.choice([column] * 5 + [f"{column} + 1", f"coalesce({column}, {other})"])

    def value(self, columns):
        return "2" if self.random.random() < 0.125 else self.operand(columns)

    def comparison(self, left, right):
        # Not two constants, which SQLite gets wrong before a RIGHT JOIN.
        return f"{self.operand(left)} {self.random.choice(COMPARISONS)} {self.value(right)}"

    def condition(self, columns, outer, depth):
        """`outer` has the columns of the query around this one. At depth 0 it has no subquery."""

        def another():
            return self.condition(columns, outer, depth - 1)

        def negation():
            return self.random.choice(["", "NOT "])

        makers = [
            lambda: self.comparison(columns, outer or columns),
            lambda: self.comparison(columns, outer or ["1", "3"]),
            lambda: f"{self.operand(columns)} IS {negation()}NULL",
            lambda: f"({another()} {self.random.choice(['AND', 'AND', 'OR'])} {another()})",
        ]
        if depth > 0:
            makers += [
                lambda: f"{negation()}EXISTS ({self.query(columns, depth - 1, 1)})",
                lambda: (
                    f"{self.value(columns)} {negation()}IN ({self.query(columns, depth - 1, 1)})"
                ),
                lambda: f"{self.value(columns)} <= {self.scalar(columns, depth - 1)}",
            ]
        return self.choose(*makers)

    def source(self, depth):
        alias = next(self.aliases)
        is_derived = depth > 0 and self.random.random() < 0.3
        table = (
            f"({self.query([], depth - 1, 2)})" if is_derived else self.random.choice(self.tables)
        )
        return f"{table} {alias}", [f"{alias}.a", f"{alias}.b"]

    def joined(self, depth):
        text, columns = self.source(depth)
        for _ in range(self.random.choice([0, 0, 1, 1, 2])):
            right, right_columns = self.source(depth)
            kind = self.random.choice(["", "", "LEFT", "LEFT", "RIGHT", "FULL"])
            text += f" {kind} JOIN {right} ON {self.comparison(columns, right_columns)}"
            columns += right_columns
            if self.random.random() < 0.4:
                text += f" AND {self.condition(columns, [], 0)}"
        return text, columns

    def rows(self, outer, depth):
        text, columns = self.joined(depth)
        if outer or self.random.random() < 0.7:
            text += f" WHERE {self.condition(columns, outer, depth)}"
        return text, columns

    def aggregate(self, columns):
        name = self.random.choice(["count(", "count(DISTINCT ", "sum(", "max("])
        return f"{name}{self.random.choice(columns)})"

    def scalar(self, outer, depth):
        text, columns = self.rows(outer, depth)
        return f"(SELECT {self.aggregate(columns)} FROM {text})"

    def select(self, outer, depth, width):
        text, columns = self.rows(outer, depth)
        first, second = self.random.choice(columns), self.value(columns)
        shape = self.random.choice(["plain", "plain", "distinct", "grouped", "ranked", "scalar"])
        if shape == "grouped":
            second = self.aggregate(columns)
            text += f" GROUP BY {first}"
        elif shape == "ranked" and not outer:
            order = self.random.choice(columns)
            second = f"rank() OVER (PARTITION BY {first} ORDER BY {order} NULLS LAST)"
        elif shape == "scalar" and depth > 0:
            second = self.scalar(columns, depth - 1)
        items = f"{first} AS a, {second} AS b" if width == 2 else second
        return f"SELECT {'DISTINCT' if shape == 'distinct' else ''} {items} FROM {text}"

    def query(self, outer, depth, width):
        text = self.select(outer, depth, width)
        if not outer and self.random.random() < 0.15:
            operator = self.random.choice(["UNION", "UNION ALL", "INTERSECT", "EXCEPT"])
            text += f" {operator} {self.select(outer, depth, width)}"
        return text

    def statement(self):
        shared = self.query([], 1, 2)
        self.tables += ["shared", "shared"]
        return f"WITH shared AS ({shared}) {self.query([], 2, 2)}"


def fill(cursor):
    generator = random.Random(0)
    for name, size in TABLE_SIZES.items():
        cursor.execute(f"CREATE TABLE {name} (a INT, b INT)")
        values = [
            generator.choices(["NULL", "1", "2", "2", "3", "4", "5"], k=2) for _ in range(size)
        ]
        if values:
            cursor.execute(
                f"INSERT INTO {name} VALUES " + ", ".join(f"({a}, {b})" for a, b in values)
            )
    return cursor


@pytest.mark.skipif(sqlite3.sqlite_version_info < (3, 39), reason="SQLite has no FULL JOIN")
@pytest.mark.parametrize("mode", MODES)
def test_answers_agree_with_sqlite(mode):
    reference = sqlite3.connect(":memory:")
    theirs = fill(reference.cursor())
    refused = []
    with hive.Connection(warehouse=":temp:", configuration=MODES[mode]) as connection:
        ours = fill(connection.cursor())
        for seed in range(QUERY_COUNT):
            query = Generator(f"{mode} {seed}").statement()
            ours.execute(query)
            try:
                expected = Counter(theirs.execute(query))
            except sqlite3.OperationalError:
                refused.append(query)  # It mistakes some ON clauses in subqueries that it flattens.
            else:
                assert Counter(ours.fetchall()) == expected, query
    reference.close()
    assert len(refused) <= 1 + QUERY_COUNT // 50
