import threading
import time

import pytest

from hivelite import exc, hive

State = hive.ttypes.TOperationState
ENDLESS = "SELECT count(*) FROM numbers a, numbers b, numbers c WHERE a.n + b.n < -c.n"


def settle(cursor):
    while (status := cursor.poll()).operationState == State.RUNNING_STATE:
        time.sleep(0.001)
    return status


@pytest.mark.parametrize("keyword", ["async_", "async"])
def test_running_then_finished(connection, cursor, keyword):
    gate = threading.Event()
    connection.create_function("passes", lambda: gate.wait(60), returns="boolean")
    cursor.execute("SELECT passes()", **{keyword: True})
    assert cursor.poll().operationState == State.RUNNING_STATE
    assert cursor.fetch_logs() == ["INFO  : Executing command: SELECT passes()"]
    gate.set()
    assert cursor.fetchall() == [(True,)]
    status = cursor.poll()
    assert (status.operationState, status.hasResultSet) == (State.FINISHED_STATE, True)
    assert status.operationStarted <= status.operationCompleted
    assert "Time taken" in cursor.fetch_logs()[0]
    assert cursor.fetch_logs() == []


def test_failure(cursor):
    cursor.execute("SELECT assert_true(false)", async_=True)
    status = settle(cursor)
    assert status.operationState == State.ERROR_STATE
    assert "ASSERT_TRUE" in status.errorMessage
    assert "ASSERT_TRUE" in cursor.fetch_logs()[-1]
    with pytest.raises(exc.OperationalError, match="ASSERT_TRUE"):
        cursor.fetchall()


def test_cancel_stops_only_its_own_statement(connection, cursor, numbers):
    numbers(30_000)
    streaming, waiting = connection.cursor(), connection.cursor()
    streaming.execute("SELECT n FROM numbers")
    cursor.execute(f"CREATE TABLE t AS {ENDLESS}", async_=True)
    time.sleep(0.02)
    waiting.execute("CREATE TABLE u (n INT)", async_=True)
    waiting.cancel()
    cursor.cancel()
    assert cursor.poll().operationState == State.CANCELED_STATE
    for one in cursor, waiting:
        with pytest.raises(exc.CancelledError):
            one.fetchall()
    assert len(streaming.fetchall()) == 30_000
    cursor.execute("SHOW TABLES")
    assert cursor.fetchall() == [("numbers",)]


def test_cancel_from_another_thread(connection, cursor, numbers):
    numbers(30_000)
    canceller = threading.Thread(target=cursor.cancel)
    connection.create_function("zero", lambda: canceller.start() or 0, returns="int")
    with pytest.raises(exc.CancelledError):
        cursor.execute(f"{ENDLESS} + (SELECT zero())")
    canceller.join()


def test_close_stops_it(connection, cursor, numbers):
    numbers(30_000)
    cursor.execute(ENDLESS, async_=True)
    connection.close()
    assert cursor.poll().operationState == State.CANCELED_STATE
