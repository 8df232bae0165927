from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pytest

from hivelite import exc


def count_files(connection):
    return sum(path.is_file() for path in Path(connection.warehouse, "t").rglob("*"))


@pytest.mark.parametrize("row", ["(%s, %s)", "(%s + 0, lower(%s))"])
def test_one_write(connection, cursor, sql, row):
    sql("CREATE TABLE t (n INT, name STRING)")
    rows = [(n, f"it's ${{x}} {n}" if n % 7 else None) for n in range(5000)]
    cursor.executemany(f"INSERT INTO TABLE t VALUES {row}; -- why", iter(rows))
    assert cursor.description is None
    assert sql("SELECT * FROM t") == rows
    assert count_files(connection) == 1


@pytest.mark.parametrize(
    "column",
    ["TINYINT", "BIGINT", "DOUBLE", "DECIMAL(5,2)", "STRING", "VARCHAR(2)", "DATE", "TIMESTAMP"],
)
@pytest.mark.parametrize(
    "values",
    [
        [1, None, 300],
        [1.5, 1e7],
        [Decimal("1.005")],
        ["12", "2020-01-02", "x"],
        [1, "2"],
        [date(2020, 1, 2)],
        [datetime(2020, 1, 2, 3, 4, 5, 6)],
    ],
    ids=str,
)
def test_same_as_one_at_a_time(cursor, sql, column, values):
    def outcome(insert):
        sql("DROP TABLE IF EXISTS t", f"CREATE TABLE t (v {column})")
        try:
            insert("INSERT INTO t VALUES (%s)", [(value,) for value in values])
        except exc.SemanticError:
            return "refused"
        return sorted(sql("SELECT * FROM t"), key=repr)

    singly = outcome(lambda statement, rows: [cursor.execute(statement, row) for row in rows])
    assert outcome(cursor.executemany) == singly


def test_names_columns_and_partitions(connection, cursor, sql):
    sql("CREATE TABLE t (a INT, `b c` ARRAY<INT>) PARTITIONED BY (day STRING)")
    rows = [{"day": day, "b": [n]} for n, day in enumerate("xyx")]
    cursor.executemany("INSERT INTO t PARTITION (day=%(day)s) (`b c`) VALUES (%(b)s)", rows)
    cursor.executemany("INSERT INTO t (day, a) VALUES (%s, %s)", [("z", 1), ("z", 2)])
    assert sql("SELECT * FROM t") == [
        (None, "[0]", "x"),
        (None, "[2]", "x"),
        (None, "[1]", "y"),
        (1, None, "z"),
        (2, None, "z"),
    ]
    assert count_files(connection) == 3


def test_a_bad_row_writes_nothing(cursor, sql):
    sql("CREATE TABLE t (a INT, b INT)")
    for bad in (1,), (1, object()), None:
        with pytest.raises(exc.ProgrammingError):
            cursor.executemany("INSERT INTO t VALUES (%s, %s)", [(1, 2), bad])
    cursor.executemany("INSERT OVERWRITE TABLE t VALUES (%s, %s)", [])
    assert sql("SELECT * FROM t") == []


def test_other_statements_keep_the_last_result(cursor):
    cursor.executemany("SELECT %s", [(1,), (2,)])
    assert cursor.fetchall() == [(2,)]
