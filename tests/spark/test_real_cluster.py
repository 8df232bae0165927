"""On Spark itself. These share one cluster, since starting it is most of their cost."""

import datetime
import decimal
import os
import signal
import threading
import time
from collections.abc import Iterator
from typing import NamedTuple

import cffi
import pytest
from in_process_cluster import FORCED, SHUFFLED
from local_spark import local_cluster

import hivelite.spark
from hivelite import exc, hive

pytestmark = [
    pytest.mark.unsanitized,
    pytest.mark.xdist_group("spark"),
    pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::DeprecationWarning"),
]

ROW_COUNT = 3000


@pytest.fixture(scope="module")
def spark():
    with local_cluster() as session:
        yield session


@pytest.fixture
def connection(spark):
    with hive.Connection(warehouse=":temp:", spark=spark, configuration=FORCED) as opened:
        yield opened


@pytest.fixture
def shuffled(sql, numbers):
    numbers(ROW_COUNT)
    sql(*(f"SET {key}={value}" for key, value in SHUFFLED.items()))


class Mean:
    def __init__(self):
        self.total = self.count = 0

    def iterate(self, value: int):
        self.merge((value, 1))

    def terminate_partial(self):
        return self.total, self.count

    def merge(self, partial):
        self.total += partial[0]
        self.count += partial[1]

    def terminate(self) -> float:
        return self.total / self.count


def test_stages_of_every_kind(connection, sql, shuffled):
    connection.create_function("mean", Mean)
    rows = sql(
        "SELECT a.n % 3 AS k, count(*), mean(b.n) FROM numbers a "
        "JOIN (SELECT n FROM numbers WHERE n < 9 UNION ALL SELECT 9) b ON a.n = b.n "
        "CROSS JOIN (SELECT max(n) AS top FROM numbers) c WHERE a.n < c.top "
        "GROUP BY a.n % 3 ORDER BY k"
    )
    assert rows == [(0, 4, 4.5), (1, 3, 4.0), (2, 3, 5.0)]
    assert sum(stage.is_shuffled for stage in hivelite.spark.last_stages(connection)) >= 4


def test_functions_run_in_other_processes(connection, sql, numbers):
    numbers(ROW_COUNT)
    connection.create_function("process", lambda n: os.getpid())
    processes = sql("SELECT DISTINCT process(n) FROM numbers")
    assert processes
    assert (os.getpid(),) not in processes


def test_a_functions_exception_is_the_cause(connection, sql, numbers):
    numbers(ROW_COUNT)
    connection.create_function("invert", lambda n: 1 / (n - 2000), returns="double")
    with pytest.raises(exc.ExecutionError, match=r"invert\(2000\) raised") as caught:
        sql("SELECT sum(invert(n)) FROM numbers")
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_another_version_is_refused(sql, numbers, monkeypatch):
    numbers(ROW_COUNT)
    monkeypatch.setattr(hivelite, "__version__", "0.0.0")
    with pytest.raises(exc.ExecutionError, match=r"has hivelite .*, and the driver has 0\.0\.0"):
        sql("SELECT count(n) FROM numbers")


def test_cancelling_stops_the_tasks(spark, connection, numbers, tmp_path):
    numbers(ROW_COUNT)
    started = tmp_path / "started"

    def stall(n: int) -> int:
        started.touch()
        time.sleep(60)

    def cancel():
        while not started.exists() and not done.wait(0.05):
            pass
        cursor.cancel()

    connection.create_function("stall", stall)
    cursor, done, canceller = (
        connection.cursor(),
        threading.Event(),
        threading.Thread(target=cancel),
    )
    canceller.start()
    try:
        with pytest.raises(exc.CancelledError):
            cursor.execute("SELECT sum(stall(n)) FROM numbers")
    finally:
        done.set()
        canceller.join()
    assert spark.sparkContext.parallelize([1, 2]).count() == 2


class Piece(NamedTuple):
    position: int
    word: str


def test_register(spark, compile_c):
    def initials(text: str) -> list[str]:
        return [word[0] for word in text.split()]

    def pieces(text: str) -> Iterator[Piece]:
        yield from enumerate(text.split())

    def later(moment: datetime.datetime, hours: decimal.Decimal | None) -> datetime.datetime:
        return moment + datetime.timedelta(hours=int(hours or 0))

    ffi = cffi.FFI()
    ffi.cdef("long twice(long);")
    library = ffi.dlopen(str(compile_c("twice", "long twice(long n) { return 2 * n; }")))
    spark.conf.set("spark.sql.session.timeZone", "Asia/Tokyo")
    for name, function in {
        "initials": initials,
        "pieces": pieces,
        "later": later,
        "average": Mean,
        "twice": library.twice,
    }.items():
        hivelite.spark.register(spark, name, function)
    spark.sql("CREATE TEMP VIEW t AS VALUES (1, 'a bc'), (NULL, NULL), (4, '') AS t(n, s)")

    def rows(query):
        return [tuple(row) for row in spark.sql(query).collect()]

    call = "later(TIMESTAMP '2024-01-05 23:00:00', n * 1.5)"
    assert rows(f"SELECT twice(n), initials(s), string({call}) FROM t") == [
        (2, ["a", "b"], "2024-01-06 00:00:00"),
        (None, None, "2024-01-05 23:00:00"),
        (8, [], "2024-01-06 05:00:00"),
    ]
    assert rows("SELECT average(twice(n)) FROM t") == [(5.0,)]
    assert rows(
        "SELECT n, p.* FROM t, LATERAL pieces(s) p "
        "UNION ALL SELECT n, p.* FROM t LATERAL VIEW inline(pieces(s)) p"
    ) == 2 * [(1, 0, "a"), (1, 1, "bc")]
    with pytest.raises(TypeError, match="annotate it, or pass returns="):
        hivelite.spark.register(spark, "untyped", lambda n: n)


def test_killing_an_executor_changes_nothing(connection, sql, shuffled, tmp_path):
    """It dies halfway through writing, and takes its share of the shuffle with it."""
    mark = tmp_path / "killed"

    def kill_once(n: int) -> int:
        if n == ROW_COUNT // 2 and not mark.exists():
            mark.touch()
            with open(f"/proc/{os.getppid()}/stat") as daemon:
                executor = int(daemon.read().rpartition(")")[2].split()[1])
            with open(f"/proc/{executor}/cmdline") as command:
                assert "CoarseGrainedExecutorBackend" in command.read()
            os.kill(executor, signal.SIGKILL)
            os._exit(1)
        return n

    connection.create_function("kill_once", kill_once)
    sql(
        "SET hivelite.batch.rows=100",
        "CREATE TABLE copied (n BIGINT, c BIGINT) PARTITIONED BY (p INT)",
        "INSERT INTO copied SELECT kill_once(n), count(*), n % 2 FROM numbers GROUP BY n",
        "RESET",
    )
    assert mark.exists()
    assert sql("SELECT * FROM copied ORDER BY n") == [(n, 1, n % 2) for n in range(ROW_COUNT)]
    assert not os.listdir(f"{connection.warehouse}/.hivelite/work")
