"""What definitions do to folders, and what they must leave alone."""

import pytest

from hivelite import exc, hive


def files_in(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(str(path) for path in paths if path.parts[0] != ".hivelite")


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data" / "p=1").mkdir(parents=True)
    (tmp_path / "data" / "p=1" / "rows").write_text("7\n")
    return tmp_path / "data"


@pytest.mark.parametrize(
    "statement",
    [
        "DROP TABLE d.t",
        "DROP TABLE d.t PURGE",
        "DROP DATABASE d CASCADE",
        "ALTER TABLE d.t DROP PARTITION (p = 1) PURGE",
        "ALTER TABLE d.t RENAME TO u",
        "ALTER TABLE d.t PARTITION (p = 1) RENAME TO PARTITION (p = 2)",
    ],
)
def test_an_external_table_keeps_its_files(sql, data, statement):
    sql(
        f"CREATE DATABASE d LOCATION '{data.parent}'",
        f"CREATE EXTERNAL TABLE d.t (n INT) PARTITIONED BY (p INT) LOCATION '{data}'",
        "MSCK REPAIR TABLE d.t",
        statement,
    )
    assert files_in(data) == ["p=1/rows"]


@pytest.mark.parametrize(("purge", "kept"), [("", ["7\n"]), ("PURGE", [])])
def test_files_outside_the_warehouse_go_to_the_trash(sql, data, tmp_path, purge, kept):
    sql(
        "CREATE EXTERNAL TABLE t (n INT) PARTITIONED BY (p INT)"
        " TBLPROPERTIES ('external.table.purge'='true')",
        f"ALTER TABLE t ADD PARTITION (p = 1) LOCATION '{data}/p=1'",
        f"DROP TABLE t {purge}",
    )
    assert files_in(data) == []
    assert [path.read_text() for path in tmp_path.rglob("rows")] == kept


def test_folders_follow_hive_s_layout(sql, warehouse):
    sql(
        "CREATE DATABASE d",
        "CREATE TABLE t (n INT) PARTITIONED BY (a STRING, b INT)",
        "INSERT INTO t PARTITION (a, b) VALUES (1, '../x', 1), (2, 'y', 1), (3, 'y', 2)",
        "ALTER TABLE t RENAME TO d.`/u`",
        "ALTER TABLE d.`/u` DROP PARTITION (a = 'y')",
    )
    assert files_in(warehouse) == ["d.db/-47-u/a=..%2Fx/b=1/000000_0"]
    assert not (warehouse / "d.db/-47-u/a=y").exists()


def test_a_rename_never_replaces_a_folder(sql, warehouse):
    sql("CREATE EXTERNAL TABLE u AS SELECT 1 AS n", "DROP TABLE u", "CREATE TABLE t AS SELECT 2")
    with pytest.raises(exc.OperationalError, match="exists already"):
        sql("ALTER TABLE t RENAME TO u")
    assert sql("SELECT * FROM t") == [(2,)]
    assert files_in(warehouse) == ["t/000000_0", "u/000000_0"]


def test_a_new_table_never_takes_the_folder_of_a_renamed_one(sql):
    sql(
        "CREATE EXTERNAL TABLE t AS SELECT 'old' AS age",
        "ALTER TABLE t RENAME TO backup",
        "CREATE TABLE t AS SELECT 'new' AS age",
        "DROP TABLE t",
    )
    assert sql("SELECT * FROM backup") == [("old",)]


def test_a_failed_statement_makes_no_folder(sql, warehouse):
    sql("CREATE TABLE t (n INT) PARTITIONED BY (p STRING)")
    with pytest.raises(exc.OperationalError, match="too long"):
        sql(f"ALTER TABLE t ADD PARTITION (p = 'a') PARTITION (p = '{'b' * 300}')")
    assert sql("SHOW PARTITIONS t") == []
    assert list((warehouse / "t").iterdir()) == []


def test_a_temporary_table_is_private_and_goes_with_its_connection(sql, warehouse):
    with hive.Connection(warehouse=str(warehouse)) as other:
        cursor = other.cursor()
        cursor.execute("CREATE TEMPORARY TABLE t AS SELECT 1 AS n")
        assert sql("SHOW TABLES") == []
        sql("CREATE TEMPORARY TABLE t (s STRING)")
        cursor.execute("SELECT n FROM t")
        assert cursor.fetchall() == [(1,)]
    assert files_in(warehouse) == []


def test_the_temporary_tables_of_a_crashed_process_are_cleared(sql, warehouse, run_python):
    run_python(
        "import os, sys; from hivelite import hive\n"
        "connection = hive.Connection(warehouse=sys.argv[1])\n"
        "connection.cursor().execute('CREATE TEMPORARY TABLE t AS SELECT 1 AS n')\n"
        "os._exit(0)",
        warehouse,
    )
    assert len(files_in(warehouse)) == 1
    sql("CREATE TEMPORARY TABLE u (n INT)")
    assert files_in(warehouse) == []
