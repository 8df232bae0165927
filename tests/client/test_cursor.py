import logging
import pickle
import re
from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest

from hivelite import exc

EVERY_TYPE = """SELECT true, 1Y, 2S, 3, 4L, CAST(0.1 AS FLOAT), 0.5D, 's', CAST('v' AS VARCHAR(3)),
    unhex('62'), 1.25, TIMESTAMP '2020-01-02 03:04:05.123456789', DATE '2020-01-02',
    INTERVAL '1' DAY, array(1, 2), named_struct('a', 1, 'b', 'x'), map(1, 2), NULL"""
PLAIN = (True, 1, 2, 3, 4, 0.1, 0.5, "s", "v", b"b", Decimal("1.25"))
MOMENT = datetime(2020, 1, 2, 3, 4, 5, 123456)


def test_values_and_type_codes(cursor):
    cursor.execute(EVERY_TYPE)
    texts = ("2020-01-02", "1 00:00:00.000000000", "[1,2]", '{"a":1,"b":"x"}', "{1:2}")
    assert cursor.fetchall() == [(*PLAIN, MOMENT, *texts, None)]
    assert " ".join(column[1].removesuffix("_TYPE") for column in cursor.description) == (
        "BOOLEAN TINYINT SMALLINT INT BIGINT FLOAT DOUBLE STRING VARCHAR BINARY DECIMAL TIMESTAMP "
        "DATE INTERVAL_DAY_TIME ARRAY STRUCT MAP NULL"
    )
    assert cursor.description[0] == ("_c0", "BOOLEAN_TYPE", None, None, None, None, True)
    assert cursor.column_types[8:11] == ["varchar(3)", "binary", "decimal(3,2)"]


def test_native_values(sql):
    objects = (date(2020, 1, 2), timedelta(1), [1, 2], {"a": 1, "b": "x"}, {1: 2})
    assert sql(EVERY_TYPE, native=True) == [(*PLAIN, MOMENT, *objects, None)]


def test_names(cursor):
    cursor.executescript("CREATE TABLE t (A INT, b INT); SELECT *, b AS Other FROM t")
    assert [column[0] for column in cursor.description] == ["t.a", "t.b", "other"]
    cursor.execute("SELECT x.*, y.a FROM t x JOIN t y")
    assert cursor.column_names == ["x.a", "b", "a"]
    cursor.executescript("SET hive.resultset.use.unique.column.names=false; SELECT * FROM t")
    assert [column[0] for column in cursor.description] == ["a", "b"]


def test_fetching(cursor, numbers):
    numbers(30_000)
    cursor.execute("SELECT n FROM numbers;")
    assert (cursor.fetchone(), next(cursor), cursor.next()) == ((0,), (1,), (2,))
    assert (cursor.fetchmany(0), cursor.fetchmany(2)) == ([], [(3,), (4,)])
    assert len(cursor.fetchmany()) == 1000
    assert (cursor.rownumber, cursor.rowcount, cursor.lastrowid) == (1005, -1, None)
    assert cursor.fetchall() == [(n,) for n in range(1005, 30_000)]
    assert (cursor.fetchone(), cursor.fetchmany(), cursor.fetchall()) == (None, [], [])


def test_two_cursors_stream_at_once(connection, numbers):
    numbers(30_000)
    one, other = connection.cursor(), connection.cursor()
    one.execute("SELECT n FROM numbers")
    other.execute("SELECT -n FROM numbers")
    assert [a + b for (a,), (b,) in zip(one, other, strict=True)] == [0] * 30_000


@pytest.mark.parametrize("unset", [None, 0])
def test_arraysize(connection, unset):
    cursor = connection.cursor(arraysize=5)
    assert cursor.arraysize == 5
    cursor.arraysize = unset
    assert cursor.arraysize == 1000


def test_fetching_with_no_result(cursor):
    for call in cursor.fetchone, cursor.poll, cursor.fetch_logs, cursor.cancel:
        with pytest.raises(exc.ProgrammingError, match="No query yet"):
            call()
    cursor.execute("SET a=b")
    assert cursor.description is None
    with pytest.raises(exc.ProgrammingError, match="No result set"):
        cursor.fetchall()
    with cursor:
        cursor.execute("SET a", ignored=1)
        assert (cursor.description[0][0], cursor.fetchall()) == ("set", [("a=b",)])
    with pytest.raises(exc.ProgrammingError, match="No query yet"):
        cursor.fetchone()


def test_statements_are_logged(cursor, caplog):
    with caplog.at_level(logging.INFO, "pyhive.hive"):
        cursor.execute("SELECT %s", (1,))
    assert caplog.messages == ["SELECT 1"]


@pytest.mark.parametrize(
    ("statement", "code", "state", "start"),
    [
        ("SELEC 1", 40000, "42000", "compiling statement: FAILED: ParseException line 1:1"),
        ("SELECT 1; SELECT 2", 40000, "42000", "compiling statement: FAILED: ParseException"),
        ("SELECT * FROM t", 10001, "42S02", "compiling statement: FAILED: SemanticException"),
        ("SELECT x", 10004, "42000", "compiling statement: FAILED: SemanticException"),
        ("SELECT f(1)", 10011, "42000", "compiling statement: FAILED: SemanticException"),
        ("USE d", 10072, "42000", "compiling statement: FAILED: SemanticException"),
        ("SELECT assert_true(false)", 1, "08S01", "processing statement: FAILED: "),
    ],
)
def test_errors_carry_a_status(cursor, statement, code, state, start):
    with pytest.raises(exc.OperationalError) as raised:
        cursor.execute(statement)
    error = pickle.loads(pickle.dumps(raised.value))
    status = error.args[0].status
    assert (status.statusCode, status.errorCode, status.sqlState) == (3, code, state)
    assert status.errorMessage.startswith(f"Error while {start}")
    assert status.errorMessage == error.message
    assert str(error).startswith("TExecuteStatementResp(status=TStatus(")
    assert re.search('errorMessage="(.*)"', str(error))[1] == error.message.splitlines()[0]
    with pytest.raises(exc.OperationalError):
        cursor.fetchall()


def test_a_late_failure_never_looks_like_the_end(cursor, numbers):
    numbers(50_000)
    cursor.execute("SELECT assert_true(n < 49999) FROM numbers")
    for _ in range(2):
        with pytest.raises(exc.ExecutionError):
            cursor.fetchall()


def test_what_we_lack_is_not_a_parse_error(cursor):
    with pytest.raises(exc.NotSupportedError) as raised:
        cursor.execute("GRANT SELECT ON t TO USER ada")
    assert raised.value.args[0].status.sqlState == "0A000"


def test_warnings_point_at_the_caller(cursor):
    with pytest.warns(exc.HiveWarning, match="missing.jar") as caught:
        cursor.executescript("ADD JAR missing.jar")
    assert caught[0].filename == __file__
