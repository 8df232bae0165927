"""versions/N.zip is a warehouse as format N was released. None of them ever changes."""

import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from hivelite import exc, hive

VERSIONS = Path(__file__).parent / "versions"
ARCHIVES = sorted(VERSIONS.glob("*.zip"))


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.stem)
def warehouse(request, tmp_path):
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(tmp_path / "warehouse")
    return tmp_path / "warehouse"


def metastore(warehouse):
    return closing(sqlite3.connect(warehouse / ".hivelite" / "metastore.db"))


def test_a_view_that_could_no_longer_be_made_is_read(warehouse):
    with hive.Connection(warehouse=str(warehouse)) as connection:
        connection.cursor().execute("CREATE VIEW lenient AS SELECT '', 1L FROM shop.users")
    text = "SELECT CAST(id AS STRING), count(_u.*) FROM shop.users _u GROUP BY GROUPING SETS (id)"
    with metastore(warehouse) as store, store:
        store.execute("UPDATE tables SET view_text = ? WHERE name = 'lenient'", (text,))
    with hive.Connection(warehouse=str(warehouse)) as connection:
        cursor = connection.cursor()
        cursor.execute("SELECT * FROM lenient ORDER BY 1")
        assert cursor.fetchall() == [("1", 1), ("2", 1)]


def test_its_rows_are_read(sql):
    sql("USE shop")
    assert sql("SELECT id, CAST(price AS STRING), note, tags, site FROM orders ORDER BY id") == [
        (1, "1.50", "text", None, "a/b"),
        (2, "2.50", "text", None, "__HIVE_DEFAULT_PARTITION__"),
        (3, "3.50", "parquet", '["x"]', "c"),
    ]
    assert sql("SELECT id, CAST(seen AS STRING) FROM users ORDER BY id") == [
        (1, "1500-01-01 00:00:00.000000001"),
        (2, None),
    ]
    assert sql("SELECT day, flag, n, id FROM events, sequence, imported, dear") == [
        ("2024-01-05", True, 7, 3)
    ]


def test_its_definitions_hold(sql):
    sql("USE shop", "INSERT INTO orders (id, price, site) VALUES (4, 1, 'd')")
    assert sql("SELECT note, shorten('  x') FROM orders WHERE id = 4") == [("none", "x")]
    assert sql("SHOW TBLPROPERTIES orders ('owner.team')") == [("owner.team", "sales")]
    assert sql("UPDATE users SET seen = NULL", "SELECT count(seen) FROM users") == [(0,)]
    with pytest.raises(exc.OperationalError, match="CHECK"):
        sql("INSERT INTO orders (id, price, site) VALUES (5, 0, 'd')")


def test_the_current_format_has_an_archive(tmp_path):
    hive.Connection(warehouse=str(tmp_path)).close()
    with metastore(tmp_path) as store:
        (version,) = store.execute("PRAGMA user_version").fetchone()
    assert VERSIONS / f"{version}.zip" in ARCHIVES


def test_a_later_format_is_refused(warehouse):
    with metastore(warehouse) as store:
        store.execute("PRAGMA user_version = 1000")
    with pytest.raises(exc.Error, match="a newer hivelite wrote"):
        hive.Connection(warehouse=str(warehouse))


def test_a_view_from_before_hives_names_keeps_its_own(warehouse):
    with hive.Connection(warehouse=str(warehouse)) as connection:
        connection.cursor().execute("CREATE VIEW numbered AS SELECT '' a, 1 b FROM shop.users")
    text = """SELECT s.`_c0` a, h.`_c1` b FROM (SELECT CAST(id AS STRING) FROM shop.users) s,
        (SELECT /*+ MAPJOIN(u) */ 10 + 1, 20 + 2 FROM shop.users u WHERE id = 1) h"""
    with metastore(warehouse) as store, store:
        change = "UPDATE tables SET view_text = ?, properties = '[]' WHERE name = 'numbered'"
        store.execute(change, (text,))
    with hive.Connection(warehouse=str(warehouse)) as connection:
        cursor = connection.cursor()
        cursor.execute("SELECT * FROM numbered ORDER BY a")
        assert cursor.fetchall() == [("1", 22), ("2", 22)]
