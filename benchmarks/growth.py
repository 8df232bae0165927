"""What ten times as much of something costs. Each case sets up a size and gives its query."""

import tempfile
import timeit
from pathlib import Path

from hivelite import hive


def _table(cursor, folder: Path, column_count: int, row_count: int) -> None:
    lines = (",".join([str(row)] * column_count) + "\n" for row in range(row_count))
    (folder / "data").write_text("".join(lines))
    columns = ", ".join(f"c{number} INT" for number in range(column_count))
    cursor.execute(
        f"CREATE EXTERNAL TABLE t ({columns}) "
        f"ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '{folder}'"
    )


def rows(cursor, folder: Path, size: int) -> str:
    _table(cursor, folder, 2, size)
    return "SELECT count(DISTINCT c0), sum(c1) FROM t"


def columns(cursor, folder: Path, size: int) -> str:
    _table(cursor, folder, size, 1000)
    return f"SELECT {', '.join(f'sum(c{number})' for number in range(size))} FROM t"


def partitions(cursor, folder: Path, size: int) -> str:
    _table(cursor, folder, 1, size)
    cursor.execute(f"SET hive.exec.max.dynamic.partitions={size}")
    cursor.execute(f"SET hive.exec.max.dynamic.partitions.pernode={size}")
    cursor.execute("CREATE TABLE parts (n INT) PARTITIONED BY (part INT)")
    cursor.execute("INSERT INTO parts SELECT c0, c0 FROM t")
    return "SELECT sum(n) FROM parts"


def case_branches(cursor, folder: Path, size: int) -> str:
    _table(cursor, folder, 1, 10_000)
    branches = " ".join(f"WHEN c0 = {number} THEN {-number}" for number in range(size))
    return f"SELECT sum(CASE {branches} END) FROM t"


def union_arms(cursor, folder: Path, size: int) -> str:
    _table(cursor, folder, 1, 100)
    arms = " UNION ALL ".join(f"SELECT c0 + {number} AS n FROM t" for number in range(size))
    return f"SELECT sum(n) FROM ({arms}) u"


SIZES = {rows: 500_000, columns: 200, partitions: 1000, case_branches: 500, union_arms: 100}


def _milliseconds(case, size: int) -> float:
    with tempfile.TemporaryDirectory() as folder, hive.Connection(warehouse=":temp:") as connection:
        cursor = connection.cursor()
        query = case(cursor, Path(folder), size)
        runs = timeit.repeat(lambda: (cursor.execute(query), cursor.fetchall()), number=1, repeat=5)
        return 1000 * min(runs)


def report() -> None:
    print("\nMilliseconds at one size, then at ten times that")
    for case, size in SIZES.items():
        small, large = _milliseconds(case, size), _milliseconds(case, 10 * size)
        name = case.__name__.replace("_", " ")
        print(f"  {small:7.1f} {large:7.1f} {large / small:5.1f}x  {size:,} {name}", flush=True)
