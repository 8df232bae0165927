"""Each way of stopping a statement, on each kind of work that would otherwise go on for hours.

How soon they stop is for benchmarks/memory.py to measure.
"""

import fcntl
import os
import signal
import threading
import time

import pytest

from hivelite import exc

ENDLESS = {
    "product": "SELECT count(*) FROM numbers x, numbers y, numbers z WHERE x.n + y.n + z.n < 0",
    "insert": "INSERT INTO t SELECT x.n FROM numbers x, numbers y, numbers z "
    "WHERE x.n + y.n + z.n < 0",
    "long_search": "SELECT repeat('a', 3000000) RLIKE 'a.*a[bc]'",
    "many_matches": "SELECT regexp_replace(repeat('a', 3000000), 'a(?=.*$)', 'x')",
    "like": "SELECT repeat('a', 3000000) LIKE concat('%', repeat('a_', 500000), 'b%')",
    "levenshtein": "SELECT sum(levenshtein(space(30000), concat(n, space(30000)))) FROM numbers",
    "transform": "SELECT TRANSFORM (n) USING 'sleep 9999' FROM numbers",
    "udf": "SELECT sum(doze(n)) FROM numbers",
}


def doze(n: int) -> int:
    time.sleep(0.05)
    return n


@pytest.fixture
def cursor(connection, sql, numbers):
    numbers(20000)
    connection.create_function("doze", doze)
    sql("CREATE TABLE t (n BIGINT)")
    yield connection.cursor()
    assert sql("RESET hive.query.timeout.seconds", "SELECT count(*) FROM t") == [(0,)]


@pytest.mark.parametrize("work", ENDLESS)
def test_a_timeout(cursor, work):
    cursor.execute("SET hive.query.timeout.seconds=30ms")
    with pytest.raises(exc.CancelledError, match="timed out after 30 milliseconds"):
        cursor.execute(ENDLESS[work])


@pytest.mark.parametrize("work", ENDLESS)
def test_a_cancel(cursor, work):
    cursor.execute(ENDLESS[work], async_=True)
    time.sleep(0.03)
    cursor.cancel()
    with pytest.raises(exc.CancelledError):
        cursor.fetchall()


@pytest.mark.parametrize("work", ENDLESS)
def test_ctrl_c(cursor, work):
    def interrupt_and_execute():
        timer = threading.Timer(0.03, signal.raise_signal, [signal.SIGINT])
        try:
            timer.start()
            cursor.execute(ENDLESS[work])
        finally:
            timer.cancel()

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        interrupt_and_execute()
    signal.signal(signal.SIGINT, previous)


def test_a_timeout_ends_a_wait_for_another_writer(connection, cursor):
    lock = os.open(f"{connection.warehouse}/.hivelite", os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    cursor.execute("SET hive.query.timeout.seconds=30ms")
    with pytest.raises(exc.CancelledError, match="timed out"):
        cursor.execute("DROP TABLE t")
    os.close(lock)


def test_the_time_between_fetches_does_not_count(cursor):
    cursor.execute("SET hive.query.timeout.seconds=2")
    cursor.execute("SELECT n FROM numbers")
    time.sleep(2.05)
    assert len(cursor.fetchall()) == 20000


@pytest.mark.parametrize("value", ["0", "-1", "30", "30s", "5min", "1h", "2 days"])
def test_a_timeout_may_have_a_unit(sql, value):
    assert sql(f"SET hive.query.timeout.seconds={value}", "SELECT 1") == [(1,)]


def test_a_timeout_must_be_a_time(sql):
    with pytest.raises(exc.SemanticError, match="must be a time"):
        sql("SET hive.query.timeout.seconds=soon")
