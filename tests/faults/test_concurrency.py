"""Many users of one warehouse, and what else can happen while a statement runs."""

import multiprocessing
import os
import random
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from hivelite import exc, hive

ROUNDS = int(os.environ.get("CONCURRENT_ROUNDS", "25"))
SETTINGS = {"hivelite.threads": 2, "hivelite.morsel.size": 16}
FILL = "SELECT {0} AS generation, p FROM (SELECT explode(array(1, 2, 3, 3)) AS p) x"


def run(connection, *statements):
    cursor = connection.cursor()
    for statement in statements:
        cursor.execute(statement)
    return cursor.fetchall() if cursor.description else None


def check_whole(connection, table):
    ((rows, generations),) = run(
        connection, f"SELECT count(*), count(DISTINCT generation) FROM {table}"
    )
    assert (rows, generations) == (4, 1), f"{table} was read in the middle of a change"


def churn(connection, chooser, stamp):
    """Makes, reads, renames or drops a table that others do the same to."""
    table, other = chooser.sample(["left_one", "right_one"], 2)
    try:
        match chooser.randrange(4):
            case 0:
                run(connection, f"CREATE TABLE {table} PARTITIONED BY (p) AS {FILL.format(stamp)}")
            case 1:
                run(connection, f"ALTER TABLE {table} RENAME TO {other}")
            case 2:
                run(connection, f"DROP TABLE IF EXISTS {table}")
            case 3:
                check_whole(connection, table)
    except exc.SemanticError as error:
        assert "already exists" in str(error) or "not found" in str(error)  # noqa: PT017


def work(warehouse, worker):
    chooser = random.Random(worker)
    with hive.Connection(warehouse=warehouse, configuration=SETTINGS) as connection:
        for stamp in range(worker * ROUNDS, (worker + 1) * ROUNDS):
            run(connection, f"INSERT INTO log VALUES ({stamp}, {stamp % 3})")
            run(connection, "INSERT OVERWRITE TABLE counter SELECT n + 1 FROM counter")
            run(
                connection,
                f"FROM ({FILL.format(stamp)}) x INSERT OVERWRITE TABLE parts SELECT * "
                "INSERT OVERWRITE TABLE twin SELECT *",
            )
            check_whole(connection, "parts")
            pairs = run(connection, "SELECT * FROM parts EXCEPT ALL SELECT * FROM twin")
            assert pairs == []
            churn(connection, chooser, stamp)


@pytest.mark.parametrize("kind", ["threads", "processes"])
def test_no_write_is_lost_and_no_reader_sees_a_mixture(tmp_path, kind):
    with hive.Connection(warehouse=tmp_path) as connection:
        run(
            connection,
            "CREATE TABLE log (stamp INT) PARTITIONED BY (p INT)",
            "CREATE TABLE counter AS SELECT 0 AS n",
            "CREATE TABLE parts (generation INT) PARTITIONED BY (p INT)",
            "CREATE TABLE twin (generation INT, p INT)",
        )
        with (
            ThreadPoolExecutor(4)
            if kind == "threads"
            else ProcessPoolExecutor(4, multiprocessing.get_context("spawn"))
        ) as pool:
            list(pool.map(work, [tmp_path] * 4, range(4)))
        stamps = run(connection, "SELECT stamp FROM log ORDER BY stamp")
        assert stamps == [(stamp,) for stamp in range(4 * ROUNDS)]
        assert run(connection, "SELECT n FROM counter") == [(4 * ROUNDS,)]
    assert list((tmp_path / ".hivelite" / "work").iterdir()) == []


def test_many_can_open_a_new_warehouse_at_once(tmp_path):
    barrier = threading.Barrier(6)

    def create(number):
        barrier.wait()
        with hive.Connection(warehouse=tmp_path / "new") as connection:
            run(connection, f"CREATE TABLE t{number} AS SELECT {number} AS n")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(create, range(6)))
    with hive.Connection(warehouse=tmp_path / "new") as connection:
        assert len(run(connection, "SHOW TABLES")) == 6


def test_threads_can_share_a_connection(connection, sql):
    sql("CREATE TABLE t (n INT)")

    def add(n):
        return run(connection, f"INSERT INTO t VALUES ({n})", f"SELECT n FROM t WHERE n = {n}")

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(add, range(40))) == [[(n,)] for n in range(40)]


@pytest.mark.parametrize(
    "change", ["DROP TABLE t", "ALTER TABLE t RENAME TO u", "TRUNCATE TABLE t"]
)
def test_a_reader_keeps_the_rows_that_it_started_with(tmp_path, change):
    with (
        hive.Connection(warehouse=tmp_path, configuration={"hivelite.threads": 1}) as reader,
        hive.Connection(warehouse=tmp_path) as writer,
    ):
        rows = "SELECT posexplode(split(space(29999), ' ')) AS (n, v)"
        run(writer, f"CREATE TABLE t PARTITIONED BY (p) AS SELECT n, n % 3 AS p FROM ({rows}) x")
        cursor = reader.cursor()
        cursor.execute("SELECT n FROM t")
        run(writer, change, "CREATE TABLE IF NOT EXISTS t (n INT) PARTITIONED BY (p INT)")
        run(writer, "INSERT INTO t VALUES (-1, 2)")
        assert sorted(cursor.fetchall()) == [(n,) for n in range(30000)]


def test_a_file_that_shrinks_during_a_scan_is_an_error(connection, sql, numbers, tmp_path):
    def shrink(n: int) -> int:
        os.truncate(tmp_path / "numbers" / "data", 10)
        return n

    numbers(5000)
    connection.create_function("shrink", shrink)
    with pytest.raises(exc.OperationalError, match="numbers/data shrank"):
        sql("SET hivelite.threads=1", "SELECT shrink(n) FROM numbers")
    assert sql("SELECT count(*) FROM numbers") == [(5,)]


def test_closing_a_connection_stops_its_statement(connection, sql, numbers):
    def begin(n: int) -> int:
        has_begun.set()
        return n

    has_begun = threading.Event()
    numbers(20000)
    connection.create_function("begin_with", begin)
    with ThreadPoolExecutor(1) as pool:
        query = pool.submit(sql, "SELECT sum(begin_with(x.n)) FROM numbers x, numbers y, numbers z")
        has_begun.wait()
        connection.close()
        with pytest.raises(exc.CancelledError):
            query.result()


PROGRAM = """
import os, sys, threading, time, warnings
from hivelite import exc, hive

warnings.simplefilter("ignore", DeprecationWarning)  # Of forking with threads.

def run(*statements):
    cursor = hive.Connection(warehouse="w", configuration={"hivelite.threads": 3}).cursor()
    for statement in statements:
        cursor.execute(statement)
    return cursor

def repeat(*statements):
    def work():
        while True:
            run(*statements)
    threading.Thread(target=work, daemon=True).start()

rows = "SELECT posexplode(split(space(99999), ' ')) AS (n, v)"
run(f"CREATE TABLE t STORED AS {sys.argv[1]} AS {rows}")
unfinished = run("SET hivelite.morsel.size=1000", "SELECT * FROM t")
"""


@pytest.mark.parametrize("storage", ["TEXTFILE", "PARQUET"])
def test_the_interpreter_can_exit_while_statements_run(run_python, tmp_path, storage):
    ending = """
repeat("SET hivelite.morsel.size=1000", "SELECT count(*) FROM t x, t y WHERE x.n + y.n < 0")
repeat("SET hivelite.morsel.size=1000", "INSERT OVERWRITE TABLE t SELECT * FROM t")
time.sleep(0.2)
"""
    run_python(PROGRAM + ending, storage)
    with hive.Connection(warehouse=tmp_path / "w") as connection:
        assert run(connection, "SELECT count(*) FROM t") == [(100000,)]


@pytest.mark.unsanitized  # A child can inherit a locked allocator from ASan.
def test_a_process_can_fork_while_statements_run(run_python):
    ending = """
run("CREATE TABLE log (n INT)", "CREATE TABLE busy (n INT)")
repeat("INSERT OVERWRITE TABLE busy SELECT 1", "ALTER TABLE busy SET TBLPROPERTIES ('a'='b')")
for n in range(20):
    if os.fork() == 0:
        try:
            unfinished.fetchall()
        except exc.ProgrammingError:
            run(f"INSERT INTO log VALUES ({n})", "CREATE TABLE IF NOT EXISTS made (n INT)")
        del unfinished
        os._exit(0)
    assert os.wait()[1] == 0
print(len(unfinished.fetchall()), run("SELECT count(DISTINCT n) FROM log").fetchall())
"""
    assert run_python(PROGRAM + ending, "TEXTFILE") == "100000 [(20,)]\n"
