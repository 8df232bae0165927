"""from_hive holds files that Hive 4.1 wrote, and the rows that it read from them."""

from pathlib import Path

import pytest
from every_type import FORMATS, create_table, insert_rows
from sql_script import render_row

from hivelite.cursor import TEXT, Cursor

FROM_HIVE = Path(__file__).parent / "from_hive"


def check_rows(connection, stored_as):
    cursor = Cursor(connection, style=TEXT)
    cursor.execute("SELECT * FROM t")
    expected = (FROM_HIVE / f"{stored_as}.txt").read_text("utf-8").splitlines()
    assert [render_row(row) for row in cursor.fetchall()] == expected


@pytest.mark.parametrize("zone", ["UTC", "America/Los_Angeles"])
@pytest.mark.parametrize("stored_as", FORMATS)
def test_hive_s_files_give_hive_s_rows(sql, connection, stored_as, zone):
    sql(f"SET hive.local.time.zone={zone}", create_table("t", stored_as, FROM_HIVE / stored_as))
    check_rows(connection, stored_as)


@pytest.mark.parametrize("stored_as", FORMATS)
def test_our_files_give_the_same(sql, connection, folder, stored_as):
    sql(create_table("t", stored_as, folder), insert_rows("t", stored_as))
    check_rows(connection, stored_as)


@pytest.mark.parametrize("stored_as", ["textfile", "jsonfile"])
def test_our_text_is_hive_s(sql, folder, stored_as):
    sql(create_table("t", stored_as, folder), insert_rows("t", stored_as))
    theirs = (FROM_HIVE / stored_as / "000000_0").read_bytes()
    assert (folder / "000000_0").read_bytes() == theirs.replace(b"-1E-10", b"-0.0000000001")


@pytest.mark.parametrize("stored_as", ["TEXTFILE", "PARQUET", "ORC", "AVRO"])
def test_threads_share_out_many_partitions(sql, stored_as):
    """There are more rows than the bins keep in memory, and each file has its own in order."""
    count, partition_count = 80_000, 40
    rows = sql(
        "SET hivelite.threads=3",
        f"CREATE TABLE t (n INT, s STRING) PARTITIONED BY (p INT) STORED AS {stored_as}",
        "INSERT INTO t SELECT n, space(IF(n = 77, 99999, 25 * (n % 97))),"
        f" n % {partition_count}"
        f" FROM (SELECT posexplode(split(space({count - 1}), ' ')) AS (n, blank)) numbers",
        "SELECT p, n, length(s) FROM t",
    )
    assert sorted(rows, key=lambda row: row[0]) == [
        (p, n, 99999 if n == 77 else 25 * (n % 97))
        for p in range(partition_count)
        for n in range(p, count, partition_count)
    ]
