"""What needs a new process to measure: start-up time, and peak memory."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.engines import table_statement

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


def report_memory(small: Path, large: Path) -> None:
    print("\nPeak resident memory: a tenth of the log, then all of it")
    for query in SCANS:
        peaks = [
            int(
                subprocess.check_output(
                    [sys.executable, "-c", SCAN, table_statement(log.parent), query]
                )
            )
            / 1024
            for log in (small, large)
        ]
        print(f"  {peaks[0]:5.1f} MB {peaks[1]:5.1f} MB  {query}")
