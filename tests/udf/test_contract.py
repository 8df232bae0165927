"""When a Python function is called, and what becomes of its failures."""

import functools
import os
import signal
import threading
import traceback
from typing import Optional
from unittest import mock

import pytest

from hivelite import exc, hive


@pytest.fixture
def seen(connection):
    """The arguments that the function `watch`, which returns them, has been given."""
    arguments = []

    def watch(n: int | None) -> int:
        arguments.append(n)
        return n

    connection.create_function("watch", watch)
    return arguments


def test_once_for_each_row_in_order_on_the_calling_thread(define, sql, numbers):
    calls = []

    @define
    def note(n: int) -> int:
        calls.append((n, threading.get_ident()))
        return n

    numbers(20_000)
    assert sql("SELECT sum(note(n)) FROM numbers") == [(sum(range(20_000)),)]
    assert calls == [(n, threading.get_ident()) for n in range(20_000)]


def test_all_calls_are_made_by_execute(connection, numbers, seen):
    numbers(30_000)
    connection.cursor().execute("SELECT watch(n) FROM numbers")
    assert len(seen) == 30_000


ALL = list(range(6))


@pytest.mark.parametrize(
    ("query", "arguments"),
    [
        ("SELECT watch(7) FROM numbers", [7] * 6),
        ("SELECT watch(n) FROM numbers WHERE n > 3", [4, 5]),
        ("SELECT watch(n) FROM numbers LIMIT 2", [0, 1]),
        ("SELECT CASE WHEN n > 3 THEN watch(n) END FROM numbers", [4, 5]),
        ("SELECT CASE n WHEN 1 THEN 0 WHEN watch(n) THEN 1 END FROM numbers", [0, 2, 3, 4, 5]),
        ("SELECT if(n > 3, 0, watch(n)) FROM numbers", [0, 1, 2, 3]),
        ("SELECT coalesce(nullif(n, 2), watch(n)) FROM numbers", [2]),
        ("SELECT nvl(nullif(n, 2), watch(n)) FROM numbers", [2]),
        ("SELECT n FROM numbers WHERE n > 3 AND watch(n) > 0", [4, 5]),
        ("SELECT n FROM numbers WHERE n > 1 OR watch(n) > 0", [0, 1]),
        ("SELECT n FROM numbers WHERE watch(n) > 0 AND n > 3", ALL),
        ("SELECT n FROM numbers WHERE watch(n) BETWEEN 1 AND 3", ALL),
        ("SELECT n FROM numbers WHERE watch(n) IN (1, n, 3)", ALL),
        ("SELECT nullif(watch(n), 2) FROM numbers", ALL),
        ("SELECT CASE watch(n) WHEN 1 THEN 1 WHEN 2 THEN 2 END FROM numbers", ALL),
        ("SELECT x, x + 1 FROM (SELECT watch(n) AS x FROM numbers) t WHERE x > 2", ALL),
        ("SELECT watch(n) AS x FROM numbers ORDER BY x", ALL),
        ("SELECT watch(n), count(*) FROM numbers GROUP BY watch(n)", ALL),
        ("SELECT * FROM (SELECT n FROM numbers WHERE n > 3) t WHERE watch(n) > 0", [4, 5]),
        ("SELECT * FROM (SELECT n FROM numbers ORDER BY n LIMIT 2) t WHERE watch(n) > 0", [0, 1]),
        ("SELECT 1 FROM numbers a JOIN (SELECT 4 AS n) b ON a.n = b.n WHERE watch(a.n) > 0", [4]),
        ("SELECT n FROM numbers GROUP BY n HAVING n = 5 AND watch(n) > 0", [5]),
        (
            "WITH t AS (SELECT watch(n) AS x FROM numbers) SELECT * FROM t a, t b WHERE a.x = b.x",
            ALL,
        ),
        ("EXPLAIN SELECT watch(n) FROM numbers", []),
    ],
)
def test_it_sees_the_rows_that_reach_it(sql, numbers, seen, query, arguments):
    numbers(6)
    sql(query)
    assert seen == arguments


def test_null_is_none_unless_the_annotation_excludes_it(define, sql):
    @define
    def strict(a: int, b: int | None) -> str:
        return f"{a} {b}"

    @define
    def lenient(a, b: Optional[int], c: "int | None", d: int = None) -> str:  # noqa: RUF013, UP045
        return f"{a} {b} {c}"

    assert sql("SELECT strict(NULL, 1), strict(1, NULL), lenient(NULL, NULL, NULL)") == [
        (None, "1 None", "None None None")
    ]


def test_none_can_always_be_returned(define, sql):
    @define
    def nothing() -> int:
        return None

    assert sql("SELECT nothing()") == [(None,)]


def test_a_mutable_constant_is_made_for_each_row(define, sql, numbers):
    @define
    def grow(items: list[int]) -> int:
        items.append(0)
        return len(items)

    numbers(3)
    assert sql("SELECT grow(array(1)) FROM numbers") == [(2,)] * 3


class Adder:
    def __call__(self, n: int) -> int:
        return n + 1

    def method(self, n: int) -> int:
        return n + 1


def add(n: int, step: int = 1, *, unused: str = "") -> int:
    return n + step


@pytest.mark.parametrize(
    "function",
    [
        add,
        Adder,
        Adder(),
        Adder().method,
        functools.partial(add, step=1),
        functools.lru_cache(add),
        (1).__add__,
        mock.Mock(return_value=2),
        mock.MagicMock(side_effect=add),
        mock.create_autospec(add, return_value=2),
    ],
)
def test_any_callable_will_do(connection, sql, function):
    connection.create_function("f", function)
    assert repr(sql("SELECT f(1)")) == "[(2,)]"


@pytest.mark.parametrize(
    ("function", "call", "result"),
    [(len, "f('abc')", 3), (str.upper, "f('a')", "A"), (int, "f('12')", 12), (max, "f(1, 2)", 2)],
)
def test_so_will_pythons_own(connection, sql, function, call, result):
    connection.create_function("f", function)
    assert sql(f"SELECT {call}") == [(result,)]


async def later(n):
    return n


def needs_keyword(n, *, step):
    return n + step


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (3, {}, "must be a callable"),
        ([], {}, "empty list"),
        (later, {}, "async"),
        (needs_keyword, {}, "keyword-only parameter step"),
        (add, {"returns": "integre"}, "integre"),
        (add, {"args": ["strin"]}, "strin"),
        (add, {"returns": complex}, "not a Hive type"),
    ],
)
def test_what_cannot_be_a_function_is_refused(connection, function, options, message):
    with pytest.raises((TypeError, exc.Error), match=message):
        connection.create_function("f", function, **options)


@pytest.mark.parametrize("name", ["", "shop.f"])
def test_a_name_that_sql_could_not_call_is_refused(connection, name):
    with pytest.raises(ValueError, match="is not a function's name"):
        connection.create_function(name, add)


def test_a_temporary_function_shadows_a_built_in_until_it_is_dropped(connection, sql):
    connection.create_function("LOWER", lambda text: "mine")
    assert sql("SELECT lower('A'), lcase('A')") == [("mine", "a")]
    assert sql("DROP TEMPORARY FUNCTION lower", "SELECT lower('A')") == [("a",)]


def test_its_exception_is_the_cause(define, sql, numbers):
    @define
    def invert(n: int, label: str) -> float:
        return 1 / (n - 3000)

    numbers(5000)
    with pytest.raises(exc.OperationalError, match=r"invert\(3000, 'x'\) raised ZeroDiv") as caught:
        sql("SELECT invert(n, 'x') FROM numbers")
    cause = caught.value.__cause__
    assert isinstance(cause, ZeroDivisionError)
    assert traceback.extract_tb(cause.__traceback__)[-1].line == "return 1 / (n - 3000)"
    assert sql("SELECT invert(3001, '')") == [(1.0,)]
    with pytest.raises(exc.OperationalError) as unrelated:
        sql("SELECT nothing")
    assert unrelated.value.__cause__ is None


def test_a_failure_changes_no_table(define, sql, numbers):
    @define
    def fragile(n: int) -> int:
        assert n < 4000
        return n

    numbers(5000)
    sql("CREATE TABLE t AS SELECT 1L AS n")
    with pytest.raises(exc.OperationalError, match="AssertionError"):
        sql("INSERT OVERWRITE TABLE t SELECT fragile(n) FROM numbers")
    assert sql("SELECT * FROM t") == [(1,)]


@pytest.mark.parametrize(
    "use",
    [
        lambda connection: connection.cursor().execute("SELECT 1"),
        lambda connection: connection.create_function("other", len),
        lambda connection: connection.close(),
    ],
)
def test_it_cannot_use_its_own_connection(connection, define, sql, use):
    @define
    def reenter() -> int:
        return use(connection)

    with pytest.raises(exc.OperationalError, match=r"reenter\(\) raised.*middle of a statement"):
        sql("SELECT reenter()")
    assert sql("SELECT 1") == [(1,)]


def test_it_can_use_another():
    def look_up() -> int:
        with hive.Connection() as other:
            cursor = other.cursor()
            cursor.execute("SELECT n FROM t")
            return cursor.fetchone()[0]

    with hive.Connection() as connection:
        connection.create_function("look_up", look_up)
        cursor = connection.cursor()
        cursor.execute("CREATE TABLE t AS SELECT 5 AS n")
        cursor.execute("INSERT INTO t SELECT look_up() + 1")
        cursor.execute("SELECT n FROM t ORDER BY n")
        assert cursor.fetchall() == [(5,), (6,)]


def test_ctrl_c_stops_it(define, sql, numbers):
    calls = []

    @define
    def interrupted(n: int) -> int:
        calls.append(n)
        if n == 100:
            os.kill(os.getpid(), signal.SIGINT)
        return n

    numbers(50_000)
    with pytest.raises(KeyboardInterrupt):
        sql("SELECT sum(interrupted(n)) FROM numbers")
    assert len(calls) < 110
    assert sql("SELECT interrupted(1)") == [(1,)]


def test_endless_recursion_is_an_error(define, sql):
    @define
    def deep(n: int) -> int:
        return deep(n)

    with pytest.raises(exc.OperationalError, match="RecursionError"):
        sql("SELECT deep(1)")
