import os
import shutil

import pytest
from in_process_cluster import SHUFFLED, InProcessScheduler, connect

from hivelite import exc
from hivelite.spark import last_stages


@pytest.fixture
def connection():
    """Every task runs twice, as if its first outcome had been lost."""
    with connect(configuration=SHUFFLED, scheduler=InProcessScheduler(attempt_count=2)) as opened:
        yield opened
        assert not os.listdir(f"{opened.warehouse}/.hivelite/work")


@pytest.fixture(autouse=True)
def _source(numbers):
    numbers(100)


@pytest.mark.parametrize("storage", ["TEXTFILE", "PARQUET", "ORC"])
def test_retried_tasks_write_each_row_once(connection, sql, storage):
    sql(
        "CREATE TABLE t (n BIGINT) PARTITIONED BY (p INT) "
        f"CLUSTERED BY (n) INTO 2 BUCKETS STORED AS {storage}",
        "INSERT INTO t PARTITION (p = 9) SELECT 1000",
        "INSERT OVERWRITE TABLE t SELECT n, nullif(n % 3, 2) FROM numbers",
    )
    assert last_stages(connection)[0].task_count == 3
    expected = [(n, (0, 1, None)[n % 3]) for n in range(100)]
    assert sql("SELECT * FROM t ORDER BY n") == [*expected, (1000, 9)]


@pytest.mark.parametrize("clause", ["", "DISTRIBUTE BY n % 5"])
def test_buckets_are_the_files_that_one_process_writes(sql, clause):
    def write(table):
        return sql(
            f"CREATE TABLE {table} (n BIGINT) CLUSTERED BY (n) SORTED BY (n DESC) INTO 4 BUCKETS",
            f"INSERT INTO {table} SELECT n FROM numbers {clause}",
            f"SELECT substring_index(input__file__name, '/', -1), n FROM {table}",
        )

    distributed = write("on_cluster")
    sql("RESET")
    assert distributed == write("embedded")


def test_multi_insert(sql, tmp_path):
    sql(
        "CREATE TABLE totals (n BIGINT)",
        "CREATE TABLE evens (n BIGINT)",
        "FROM numbers INSERT INTO totals SELECT sum(n) INSERT INTO evens SELECT n WHERE n % 2 = 0 "
        f"INSERT OVERWRITE DIRECTORY '{tmp_path}/out' SELECT n WHERE n > 97",
    )
    assert sql("SELECT * FROM totals") == [(4950,)]
    assert sql("SELECT * FROM evens") == [(n,) for n in range(0, 100, 2)]
    assert [file.read_text() for file in (tmp_path / "out").iterdir()] == ["98\n99\n"]


def test_the_driver_writes_a_local_directory(sql, tmp_path):
    sql(f"INSERT OVERWRITE LOCAL DIRECTORY '{tmp_path}/out' SELECT n FROM numbers WHERE n % 40 = 0")
    assert [file.read_text() for file in (tmp_path / "out").iterdir()] == ["0\n40\n80\n"]


def test_distribute_by_gives_a_partition_one_sorted_file(sql):
    sql(
        "CREATE TABLE t (n BIGINT) PARTITIONED BY (p INT)",
        "INSERT INTO t SELECT n, n % 4 AS p FROM numbers DISTRIBUTE BY p SORT BY n DESC",
    )
    assert sql("SELECT count(DISTINCT input__file__name) FROM t") == [(4,)]
    assert sql("SELECT n FROM t WHERE p = 1") == [(n,) for n in range(97, 0, -4)]


def test_a_failed_task_changes_nothing(sql):
    sql("CREATE TABLE t AS SELECT 5 AS n")
    with pytest.raises(exc.ExecutionError, match="ASSERT_TRUE"):
        sql("INSERT OVERWRITE TABLE t SELECT n FROM numbers WHERE assert_true(n != 90) IS NULL")
    assert sql("SELECT * FROM t") == [(5,)]


def test_the_limit_on_partitions_is_for_all_tasks(sql):
    sql(
        "CREATE TABLE t (n BIGINT) PARTITIONED BY (p INT)", "SET hive.exec.max.dynamic.partitions=7"
    )
    with pytest.raises(exc.ExecutionError, match="more than 7 dynamic partitions"):
        sql("INSERT INTO t SELECT n, n DIV 10 FROM numbers")


def test_a_shuffle_that_a_retry_changes_is_run_again(connection, sql, tmp_path):
    """Otherwise its readers could have had a row from both attempts, or from neither."""

    def unsteady(n: int) -> int:
        with open(tmp_path / "calls", "a") as calls:
            return n + (calls.tell() == 0) * calls.write("x")

    connection.create_function("unsteady", unsteady)
    sql("CREATE TABLE t AS SELECT DISTINCT unsteady(n) AS n FROM numbers")
    assert sql("SELECT n FROM t ORDER BY n") == [(n,) for n in range(100)]


def test_update_says_that_it_stays_on_the_driver(sql):
    sql("CREATE TRANSACTIONAL TABLE t STORED AS ORC AS SELECT n FROM numbers")
    with pytest.warns(exc.HiveWarning, match="only queries, INSERT and CREATE TABLE AS"):
        sql("DELETE FROM t WHERE n > 0")
    assert sql("SELECT * FROM t") == [(0,)]


def test_storage_that_executors_lack(tmp_path):
    class Elsewhere(InProcessScheduler):
        def start(self, stage, order):
            shutil.rmtree(tmp_path / "numbers")
            super().start(stage, order)

    with connect(scheduler=Elsewhere()) as connection:
        cursor = connection.cursor()
        cursor.execute(f"CREATE EXTERNAL TABLE numbers (n INT) LOCATION '{tmp_path}/numbers'")
        with pytest.raises(
            exc.ExecutionError, match="storage that every node has at the same path"
        ):
            cursor.execute("SELECT * FROM numbers")
