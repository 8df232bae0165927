"""A tutorial that names a class which its Python file does not have. Hive cannot run it."""

import zipfile
from pathlib import Path

import pytest

from hivelite import hive

SCRIPT = Path(__file__).with_name("wordcount.py")
QUERY = "SELECT freshers_in_wordcount('hello world') FROM mytable"


@pytest.fixture
def cursor(tmp_path, monkeypatch):
    monkeypatch.setenv("HIVELITE_WAREHOUSE", str(tmp_path / "warehouse"))
    with hive.Connection(host="localhost", port=10000, username="hiveuser") as connection:
        cursor = connection.cursor()
        cursor.execute("CREATE TABLE mytable (line STRING)")
        cursor.execute("INSERT INTO mytable VALUES ('one two three')")
        yield cursor


def test_from_an_added_file(cursor):
    cursor.execute(f"ADD FILE {SCRIPT};")
    cursor.execute("CREATE TEMPORARY FUNCTION freshers_in_wordcount AS 'wordcount.WordCount'")
    cursor.execute(QUERY)
    assert cursor.fetchall() == [(2,)]


def test_from_a_jar(cursor, tmp_path):
    with zipfile.ZipFile(tmp_path / "udf.jar", "w") as archive:
        archive.write(SCRIPT, "wordcount.py")
    cursor.execute("dfs -mkdir -p hdfs:///path/to")
    cursor.execute(f"dfs -put {tmp_path}/udf.jar hdfs:///path/to/udf.jar")
    cursor.execute(
        "CREATE FUNCTION freshers_in_wordcount AS 'myudfs.wordcount.WordCount' "
        "USING JAR 'hdfs:///path/to/udf.jar'"
    )
    cursor.execute(QUERY)
    assert cursor.fetchall() == [(2,)]
