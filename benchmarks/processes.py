"""What is measured against hivelite itself: start-up, threads and peak memory."""

import statistics
import subprocess
import sys
import tempfile
import threading
import time
import timeit
from pathlib import Path

from benchmarks.engines import THREADS, table_statement
from benchmarks.weblog import Table
from hivelite import hive

START_UP = """
import sys
from hivelite import hive
def shout(text: str) -> str:
    return text.upper()
connection = hive.Connection(warehouse=sys.argv[1])
connection.create_function("shout", shout)
cursor = connection.cursor()
cursor.execute("CREATE TABLE t (n INT, name STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','")
cursor.execute("LOAD DATA LOCAL INPATH 'rows.csv' INTO TABLE t")
cursor.execute("SELECT n, shout(name) FROM t")
assert len(cursor.fetchall()) == 100
connection.close()
"""

SCAN = """
import sys
from hivelite import hive
connection = hive.Connection(warehouse=":temp:")
connection.create_function("twice", lambda n: 2 * n, returns="bigint")
cursor = connection.cursor()
cursor.execute(sys.argv[1])
cursor.execute(sys.argv[2])
while cursor.fetchmany(1000):
    pass
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""

SCANS = [
    "SELECT country, sum(bytes_sent) FROM logs GROUP BY country",
    "SELECT event_id, url FROM logs",
    "SELECT twice(event_id), url FROM logs",
]


def _milliseconds(folder: str, *arguments: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", *arguments], cwd=folder, check=True)
    return 1000 * (time.perf_counter() - start)


def report_start_up(runs: int = 30) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rows.csv").write_text("".join(f"{n},name {n}\n" for n in range(100)))
        samples = [
            (
                _milliseconds(folder, "pass"),
                _milliseconds(folder, START_UP, ":temp:"),
                _milliseconds(folder, START_UP, f"warehouse{run}"),
            )
            for run in range(runs)
        ]
    empty, temporary, lasting = map(statistics.median, zip(*samples, strict=True))
    print(f"\nStart-up beyond `python -c pass` ({empty:.1f} ms), median of {runs}")
    print(f"  {temporary - empty:.1f} ms with a temporary warehouse")
    print(f"  {lasting - empty:.1f} ms with a new lasting one")


def _seconds(log: Table, threads: int, query: str) -> float:
    with hive.Connection(
        warehouse=":temp:", configuration={"hivelite.threads": str(threads)}
    ) as connection:
        connection.create_function("twice", lambda n: 2 * n, returns="bigint")
        cursor = connection.cursor()
        cursor.execute(table_statement(log))
        return min(timeit.repeat(lambda: cursor.execute(query), number=1, repeat=3))


def report_threads(log: Table) -> None:
    print(f"\nSeconds on one thread, then on {THREADS}")
    for query in (SCANS[0], "SELECT count(DISTINCT user_id) FROM logs"):
        one, many = (_seconds(log, threads, query) for threads in (1, THREADS))
        print(f"  {one:.3f} {many:.3f} {one / many:.1f}x  {query}")

    def spin() -> None:
        while not is_done.is_set():
            pass

    is_done = threading.Event()
    query = "SELECT sum(twice(event_id)) FROM logs"
    alone = _seconds(log, THREADS, query)
    threading.Thread(target=spin, daemon=True).start()
    beside = _seconds(log, THREADS, query)
    print(f"\nSeconds alone, then beside a busy Python thread\n  {alone:.3f} {beside:.3f}  {query}")
    is_done.set()


def report_memory(small: Table, large: Table) -> None:
    print("\nPeak resident memory: a tenth of the log, then all of it")
    for query in SCANS:
        peaks = [
            int(subprocess.check_output([sys.executable, "-c", SCAN, table_statement(log), query]))
            / 1024
            for log in (small, large)
        ]
        print(f"  {peaks[0]:5.1f} MB {peaks[1]:5.1f} MB  {query}")
