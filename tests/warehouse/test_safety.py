"""Each test here would see a user's file lost or changed."""

import pytest

from hivelite import exc, hive


def contents_under(folder):
    return sorted(path.read_text() for path in folder.rglob("*") if path.name == "rows")


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "rows").write_text("7\n")
    return tmp_path / "mine"


# ---- Where paths lead ----


@pytest.mark.parametrize("prefix", ["", "file:", "file://", "file://localhost"])
def test_bare_paths_and_file_uris_are_local(sql, mine, prefix):
    assert sql(f"CREATE EXTERNAL TABLE t (n INT) LOCATION '{prefix}{mine}'", "SELECT * FROM t") == [
        (7,)
    ]


@pytest.mark.parametrize(
    ("setting", "prefix"),
    [
        ("file:///", "hdfs://"),
        ("file:///", "hdfs://namenode:8020"),
        ("file:///", "hdfs:///../../../../../../.."),
        ("hdfs:///", ""),
    ],
)
def test_a_cluster_s_paths_stay_inside_the_warehouse(sql, mine, warehouse, setting, prefix):
    sql(
        f"SET fs.defaultFS={setting}",
        f"dfs -rm -r -f -skipTrash {prefix}{mine}",
        f"INSERT OVERWRITE DIRECTORY '{prefix}{mine}' SELECT 1",
    )
    assert [(path.name, path.read_text()) for path in mine.iterdir()] == [("rows", "7\n")]
    assert (warehouse / ".hdfs" / mine.relative_to("/") / "000000_0").read_text() == "1\n"


def test_the_cluster_s_warehouse_folder_is_ours(sql):
    sql("CREATE TABLE t AS SELECT 1 AS n")
    assert sql("dfs -cat hdfs:///user/hive/warehouse/t/*") == [("1",)]


# ---- INSERT OVERWRITE DIRECTORY ----


@pytest.mark.parametrize("local", ["", "LOCAL"])
@pytest.mark.parametrize("name", ["rows", ".profile", "202401_1.csv", "000000_0/rows"])
def test_a_folder_with_other_files_is_not_overwritten(sql, tmp_path, local, name):
    path = tmp_path / "out" / name
    path.parent.mkdir(parents=True)
    path.write_text("7\n")
    with pytest.raises(exc.OperationalError, match="not a query's output"):
        sql(f"INSERT OVERWRITE {local} DIRECTORY '{tmp_path}/out' SELECT 1")
    assert path.read_text() == "7\n"


def test_a_file_that_arrives_during_the_query_is_not_lost(sql, connection, tmp_path):
    def drop_a_file() -> int:
        (tmp_path / "out").mkdir()
        return (tmp_path / "out" / "rows").write_text("7\n")

    connection.create_function("drop_a_file", drop_a_file)
    with pytest.raises(exc.OperationalError, match="not a query's output"):
        sql(f"INSERT OVERWRITE DIRECTORY '{tmp_path}/out' SELECT drop_a_file()")
    assert contents_under(tmp_path / "out") == ["7\n"]


def test_earlier_output_is_replaced(sql, tmp_path):
    for n in (1, 2):
        sql(f"INSERT OVERWRITE DIRECTORY '{tmp_path}/out' SELECT {n}")
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == ["2\n"]


# ---- The trash ----

REMOVALS = [
    "DROP TABLE d.t",
    "DROP DATABASE d CASCADE",
    "TRUNCATE TABLE d.t",
    "INSERT OVERWRITE TABLE d.t SELECT 1",
    "LOAD DATA LOCAL INPATH '{folder}/../new' OVERWRITE INTO TABLE d.t",
    "dfs -rm -r {folder}",
    "dfs -getmerge {folder}/../new {folder}/rows",
    "dfs -put -f {folder}/../new {folder}/rows",
]


@pytest.mark.parametrize("is_temporary", [False, True])
@pytest.mark.parametrize("statement", REMOVALS)
def test_files_outside_the_warehouse_outlive_it_in_the_trash(
    mine, tmp_path, warehouse, statement, is_temporary
):
    (tmp_path / "new").write_text("1\n")
    with hive.Connection(warehouse=":temp:" if is_temporary else str(warehouse)) as connection:
        connection.cursor().executescript(
            f"CREATE DATABASE d; CREATE TABLE d.t (n INT) LOCATION '{mine}';"
            + statement.format(folder=mine)
        )
    assert not (mine / "rows").exists() or (mine / "rows").read_text() == "1\n"
    assert "7\n" in contents_under(tmp_path)


def test_the_trash_keeps_each_file_that_had_one_name(mine):
    for number in "123":
        with hive.Connection(warehouse=":temp:") as connection:
            connection.cursor().executescript(
                f"CREATE TABLE t (n INT) LOCATION '{mine}';"
                + f"INSERT OVERWRITE TABLE t SELECT {number};" * 2
            )
    kept = sorted(path.read_text() for path in mine.rglob("*") if path.is_file())
    assert kept == [f"{number}\n" for number in "1122337"]


@pytest.mark.parametrize(
    "statement", ["DROP TABLE t PURGE", "dfs -rm -skipTrash {}/rows", "TRUNCATE TABLE purged"]
)
def test_a_purge_keeps_nothing(sql, mine, tmp_path, statement):
    sql(
        f"CREATE TABLE t (n INT) LOCATION '{mine}'",
        f"CREATE TABLE purged (n INT) LOCATION '{mine}' TBLPROPERTIES ('auto.purge' = 'true')",
        statement.format(mine),
    )
    assert "7\n" not in [
        path.read_text("latin-1") for path in tmp_path.rglob("*") if path.is_file()
    ]


def test_a_link_does_not_bring_files_into_the_warehouse(sql, mine, tmp_path, warehouse):
    (warehouse / "t").symlink_to(mine)
    sql("CREATE TABLE t (n INT)", "TRUNCATE TABLE t")
    assert contents_under(warehouse / ".hivelite" / "trash") == ["7\n"]


@pytest.mark.parametrize(
    "statement",
    [
        "dfs -rm -r {}",
        "dfs -rm -r {}/..",
        "dfs -rm {}/.hivelite/metastore.db",
        "INSERT OVERWRITE DIRECTORY 'hdfs:///user/hive/warehouse' SELECT 1",
        "CREATE TABLE u LOCATION '{}/.hivelite' AS SELECT 1",
    ],
)
def test_the_warehouse_itself_cannot_be_removed(sql, warehouse, statement):
    sql("CREATE TABLE t AS SELECT 1 AS n")
    with pytest.raises(exc.OperationalError, match="warehouse's own files"):
        sql(statement.format(warehouse))
    assert sql("SELECT * FROM t") == [(1,)]


def test_a_local_load_keeps_its_source(sql, mine):
    sql("CREATE TABLE t (n INT)", f"LOAD DATA LOCAL INPATH '{mine}' INTO TABLE t", "DROP TABLE t")
    assert contents_under(mine) == ["7\n"]


# ---- Values that text cannot hold ----


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("STRING", r"'a\nb'"),
        ("STRING", r"'a\rb'"),
        ("STRING", "'a,b'"),
        ("ARRAY<STRING>", r"array('a\002b')"),
        ("MAP<STRING,INT>", r"map('a\003b', 1)"),
    ],
)
def test_a_value_that_would_corrupt_a_table_is_refused(sql, kind, value):
    definition = f"(note {kind}, n INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
    sql(f"CREATE TABLE t {definition}", rf"CREATE TABLE escaped {definition} ESCAPED BY '\\'")
    with pytest.raises(exc.OperationalError, match=r"column note .*ESCAPED BY.*PARQUET.*SET"):
        sql(f"INSERT INTO t SELECT {value}, 1")
    assert sql("SELECT * FROM t") == []
    assert sql(f"INSERT INTO escaped SELECT {value}, 1", "SELECT * FROM escaped") == sql(
        f"SELECT {value}, 1"
    )


def test_a_setting_or_a_directory_takes_such_values_raw(sql, tmp_path):
    sql(rf"INSERT OVERWRITE DIRECTORY '{tmp_path}/out' SELECT 'a\nb\001c'")
    assert (tmp_path / "out" / "000000_0").read_text() == "a\nb\1c\n"
    sql("SET hivelite.text.allow.delimiters=true", r"CREATE TABLE t AS SELECT 'a\nb' AS s")
    assert sql("SELECT * FROM t") == [("a",), ("b",)]
