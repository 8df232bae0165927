"""What deterministic=True allows: folding, remembering results, and worker processes."""

import os
import threading
import time
from collections import Counter
from collections.abc import Iterator

import pytest

from hivelite import exc

ROWS = 400


def dawdle():
    """Slow enough that workers repay their start."""
    time.sleep(0.0004)


def test_a_constant_call_is_folded(define, sql, numbers):
    calls = []

    @define(deterministic=True)
    def once(n: int) -> int:
        calls.append(n)
        return n

    numbers(5000)
    assert sql("SELECT sum(once(2)) FROM numbers") == [(10_000,)]
    assert calls == [2]


def test_folding_does_not_pass_a_guard(define, sql, numbers):
    @define(deterministic=True)
    def inverse(n: int) -> float:
        return 1 / n

    numbers(2)
    assert sql("SELECT if(n < 0, inverse(0), 1) FROM numbers") == [(1.0,)] * 2


def test_one_call_for_each_distinct_argument(define, sql, numbers):
    calls = Counter()

    @define(deterministic=True)
    def label(n: int | None, text: str) -> list[str]:
        calls[n, text] += 1
        return [f"{n}{text}"]

    numbers(20_000)
    rows = sql("SELECT label(nullif(n % 7, 0), n % 2)[0] FROM numbers")
    assert rows == [(f"{n % 7 or None}{n % 2}",) for n in range(20_000)]
    assert list(calls.values()) == [1] * 14


def test_zeros_of_either_sign_are_distinct(define, sql):
    @define(deterministic=True)
    def show(x: float) -> str:
        return repr(x)

    assert sql("SELECT show(x) FROM (SELECT explode(array(0D, -0D)) AS x) t") == [
        ("0.0",),
        ("-0.0",),
    ]


@pytest.fixture
def many(sql, numbers):
    numbers(ROWS)
    sql("SET hivelite.morsel.size=1000000")


def test_slow_work_is_shared_with_workers_that_end_with_the_statement(define, sql, many):
    @define(deterministic=True)
    def where(n: int) -> tuple[int, int]:
        dawdle()
        return n, os.getpid()

    rows = sql("SELECT r.col1, r.col2 FROM (SELECT `where`(n) AS r FROM numbers) t")
    assert [n for n, _ in rows] == list(range(ROWS))
    workers = {process for _, process in rows} - {os.getpid()}
    assert workers
    assert not any(os.path.exists(f"/proc/{worker}") for worker in workers)


def test_so_is_a_table_functions(define, sql, many):
    @define(deterministic=True)
    def rows_of(n: int) -> Iterator[tuple[int, int]]:
        dawdle()
        yield from [(n, os.getpid())] * (n % 3)

    rows = sql("SELECT n, m, p FROM numbers LATERAL VIEW rows_of(n) t AS m, p")
    assert [row[:2] for row in rows] == [(n, n) for n in range(ROWS) for _ in range(n % 3)]
    assert len({row[2] for row in rows}) > 1


def test_the_first_error_is_the_same_with_workers(define, sql, many):
    @define(deterministic=True)
    def fragile(n: int) -> int:
        dawdle()
        if n >= 300:
            raise ValueError(n)
        return n

    with pytest.raises(exc.ExecutionError, match=r"fragile\(300\)") as caught:
        sql("SELECT fragile(n) FROM numbers")
    assert caught.value.__cause__.args == (300,)


def test_a_workers_death_changes_no_answer(define, sql, many):
    parent = os.getpid()

    @define(deterministic=True)
    def mortal(n: int) -> int:
        dawdle()
        return n if os.getpid() == parent else os._exit(1)

    assert sql("SELECT sum(mortal(n)) FROM numbers") == [(sum(range(ROWS)),)]


def test_a_function_that_holds_a_lock_runs_in_place(define, sql, many):
    lock = threading.Lock()

    @define(deterministic=True)
    def locked(n: int) -> int:
        with lock:
            dawdle()
        return os.getpid()

    assert sql("SELECT DISTINCT locked(n) FROM numbers") == [(os.getpid(),)]


ORPHANING = """
import os, time
from hivelite import hive

if os.fork() == 0:
    parent = os.getpid()
    def f(n: int) -> int:
        time.sleep(0.001)
        if os.getpid() != parent:
            print("worker", flush=True)
            os.kill(parent, 9)
            time.sleep(1000)
        return n
    connection = hive.Connection(warehouse="warehouse", configuration={"hivelite.threads": 2})
    connection.create_function("f", f, deterministic=True)
    rows = "SELECT posexplode(split(space(999), ' ')) AS (p, s)"
    connection.cursor().execute(f"SELECT f(p) FROM ({rows}) t")
os.wait()
"""


def test_no_worker_outlives_its_parent(run_python):
    # A worker that lived on would hold the output pipe open.
    assert run_python(ORPHANING) == "worker\n"


TRACED = """
import os, sys, time
from hivelite import hive

def f(n: int) -> bool:
    time.sleep(0.001)
    return sys.gettrace() is not None

os.register_at_fork(after_in_child=lambda: sys.settrace(lambda *_: None))
connection = hive.Connection(warehouse=":temp:", configuration={"hivelite.threads": 2})
connection.create_function("f", f, deterministic=True)
cursor = connection.cursor()
cursor.execute("SELECT max(f(p)) FROM (SELECT posexplode(split(space(299), ' ')) AS (p, s)) t")
print(cursor.fetchall())
"""


def test_a_fork_hook_cannot_leave_a_worker_traced(run_python):
    assert run_python(TRACED) == "[(False,)]\n"
