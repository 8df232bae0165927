"""Has Hive and hivelite each write tables, and both read them."""

import shutil
import tempfile
from pathlib import Path

from every_type import FORMATS, create_table, insert_rows

from .answers import agree, print_difference, show
from .engines import open_hivelite, run_all

# Enough rows for several of ORC's row groups, which Hive skips by their statistics.
MANY_ROWS = """
INSERT INTO {} SELECT n, IF(n % 7 = 0, NULL, CAST(concat(date_add('1900-01-01', n), ' 01:02:03.', n)
AS TIMESTAMP)), concat('row ', n % 100)
FROM (SELECT posexplode(split(space(49999), ' ')) AS (n, s)) x
"""
CONDITIONS = [
    "true",
    "t >= TIMESTAMP '2000-01-01 00:00:00' AND t < TIMESTAMP '2000-02-01 00:00:00'",
    "t < TIMESTAMP '1900-01-03 00:00:00'",
    "n = 30001",
]


def count_differences(hive, hivelite, sql):
    wanted, got = hive.run(sql), hivelite.run(sql)
    if wanted.rows and agree(wanted, got):
        return 0
    print_difference(sql, wanted, got)
    return 1


def exchange_every_type(engines, stored_as, folder):
    """Both must read the same rows, and the same whoever wrote them."""
    differences, answers = 0, []
    for writer, engine in engines.items():
        table = f"{stored_as}_by_{writer}"
        for each in engines.values():
            run_all(each, [create_table(table, stored_as, folder / table)])
        run_all(engine, [insert_rows(table, stored_as)])
        differences += count_differences(*engines.values(), f"SELECT * FROM {table}")
        answers.append(engines["hive"].run(f"SELECT * FROM {table}"))
    if not agree(*answers):
        print_difference(f"Hive's reading of each engine's {stored_as}", *answers)
        differences += 1
    return differences, answers[0]


def exchange_many_rows(engines, stored_as, folder):
    differences = 0
    for writer, engine in engines.items():
        table = f"many_{stored_as}_by_{writer}"
        for each in engines.values():
            definition = f"(n INT, t TIMESTAMP, s STRING) STORED AS {stored_as}"
            run_all(
                each, [f"CREATE EXTERNAL TABLE {table} {definition} LOCATION '{folder / table}'"]
            )
        run_all(engine, [MANY_ROWS.format(table)])
        for condition in CONDITIONS:
            digest = "count(*), sum(crc32(concat(n, t, s)))"
            sql = f"SELECT {digest} FROM {table} WHERE {condition}"
            differences += count_differences(*engines.values(), sql)
    return differences


def exchange_files(hive, keep):
    differences = 0
    hive.start_afresh()
    # Its optimizer fails on unions.
    run_all(hive, ["SET hive.cbo.enable=false"])
    with open_hivelite() as hivelite, tempfile.TemporaryDirectory() as name:
        engines, folder = {"hive": hive, "hivelite": hivelite}, Path(name)
        for stored_as in FORMATS:
            found, rows = exchange_every_type(engines, stored_as, folder)
            if stored_as in ("parquet", "orc"):
                found += exchange_many_rows(engines, stored_as, folder)
            print(stored_as, f"has {found} differences" if found else "agrees")
            differences += found
            if keep:
                (keep / stored_as).mkdir(parents=True, exist_ok=True)
                shutil.copy(folder / f"{stored_as}_by_hive" / "000000_0", keep / stored_as)
                (keep / f"{stored_as}.txt").write_text("\n".join([*show(rows), ""]), "utf-8")
    return differences
