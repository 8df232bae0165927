"""Run queries over ten times the memory limit, check their answers, and print their peak memory.

"deaf" is the most processor time that passed without a chance for Ctrl-C to be noticed.
"""

import argparse
import multiprocessing
import resource
import signal
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from hivelite import hive

PRIME = 1_000_003  # Multiplying by it shuffles the numbers below any smaller count of thousands.
PARTITIONS = 10_000


def numbers(count: int) -> str:
    return f"(SELECT posexplode(split(space({count - 1}), ' ')) AS (n, blank))"


def workloads(rows: int) -> dict[str, tuple[str, tuple[int, ...]]]:
    """Each id is in the table once, and its text is in it for that id alone."""
    total = rows * (rows - 1) // 2
    return {
        "group by": (
            "SELECT count(*), sum(id) FROM (SELECT text, max(id) AS id FROM big GROUP BY text) x",
            (rows, total),
        ),
        "join": (
            "SELECT count(*), sum(y.id) FROM big x JOIN big y ON x.text = y.text AND x.id = y.id",
            (rows, total),
        ),
        "sort": (
            f"SELECT id, length(text) FROM big ORDER BY id, text LIMIT {rows - 2}, {rows}",
            (rows - 2, rows - 1),
        ),
        "distinct": ("SELECT count(DISTINCT text) FROM big", (rows,)),
        "window": (
            "SELECT count(DISTINCT place - id), max(length(text)) > 0 FROM "
            "(SELECT *, row_number() OVER (ORDER BY id) AS place FROM big) x",
            (1, True),
        ),
        "10,000 partitions": (
            f"CREATE TABLE parts PARTITIONED BY (p) AS SELECT *, id % {PARTITIONS} AS p FROM big;"
            "SELECT count(*), count(DISTINCT p), sum(id) FROM parts",
            (rows, PARTITIONS, total),
        ),
    }


def create_table(warehouse: str, rows: int, width: int) -> int:
    with hive.Connection(warehouse=warehouse) as connection:
        connection.cursor().execute(
            "CREATE TABLE big AS SELECT id, "
            f"rpad(concat(id * 7 % 1000, '-', id, '-'), {width}, 'abcdefg') AS text FROM "
            f"(SELECT (x.n * 1000L + y.n) * {PRIME} % {rows} AS id "
            f"FROM {numbers(rows // 1000)} x, {numbers(1000)} y) z"
        )
    return sum(file.stat().st_size for file in Path(warehouse, "big").iterdir())


def measure(warehouse: str, settings: dict[str, object], script: str) -> tuple[object, ...]:
    """In a process of its own, with few files to open."""
    resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))
    last, deaf = time.thread_time(), 0.0

    def listen(*_: object) -> None:
        nonlocal last, deaf
        last, deaf = time.thread_time(), max(deaf, time.thread_time() - last)

    with hive.Connection(warehouse=warehouse, configuration=settings) as connection:
        signal.signal(signal.SIGALRM, listen)
        signal.setitimer(signal.ITIMER_REAL, 0.002, 0.002)
        cursor = connection.cursor()
        cursor.executescript(script)
        rows = cursor.fetchall()
        signal.setitimer(signal.ITIMER_REAL, 0)
    peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) << 10
    answer = rows[0] if len(rows) == 1 else tuple(row[0] for row in rows)
    return answer, peak, time.process_time(), deaf


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="run the workloads whose names hold one of these")
    parser.add_argument("--limit", type=int, default=256, help="in MB")
    parser.add_argument("--size", type=int, help="of the table, in MB")
    parser.add_argument("--width", type=int, default=200, help="the bytes of text in a row")
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    size = (options.size or 10 * options.limit) << 20
    rows = -(-size // (options.width + 8) // 1000) * 1000
    settings = {"hivelite.memory.limit": f"{options.limit}MB", "hivelite.threads": options.threads}
    with tempfile.TemporaryDirectory() as warehouse:
        size = create_table(warehouse, rows, options.width)
        print(f"{rows:,} rows, {size >> 20:,} MB, a limit of {options.limit} MB")
        print(f"{'':20}{'peak MB':>8}{'of limit':>10}{'CPU s':>8}{'deaf ms':>9}")
        for name, (script, expected) in workloads(rows).items():
            if options.only and not any(word in name for word in options.only):
                continue
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                answer, peak, seconds, deaf = pool.submit(
                    measure, warehouse, settings, script
                ).result()
            if answer != expected:
                raise SystemExit(f"{name} gave {answer}, not {expected}")
            share = peak / (options.limit << 20)
            print(
                f"{name:20}{peak >> 20:8}{share:9.2f}x{seconds:8.1f}{deaf * 1000:9.0f}", flush=True
            )


if __name__ == "__main__":
    main()
