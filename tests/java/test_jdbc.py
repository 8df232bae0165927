"""Hive's own JDBC driver, against `hivelite serve`."""

import subprocess
from pathlib import Path

import pytest
from java_setup import JDBC_FOLDER, UDF_JAR

from hivelite.server import Options, Server

pytestmark = pytest.mark.unsanitized

EXPECTED = """\
rows? false
query [2, two]
query [3, null]
log INFO  : Executing command: SELECT foo, low(bar) AS bar FROM pokes WHERE foo > 1
decimal 5,2
types [1.50, 2020-01-02 03:04:05.123456789, 2020-01-02, [1,2], true, 0.1, null]
Apache Hive 4
schema [default]
table [pokes, TABLE, a table]
column [foo, 4, 10, null]
column [bar, 12, 9, words]
function [default.low]
type info true
HiveSQLException 42S02 10001
SQLTimeoutException null 0
"""


def test_the_driver_creates_loads_registers_and_queries(tmp_path):
    (tmp_path / "pokes.csv").write_text("1,ONE\n2,TWO\n3,\\N\n")
    classpath = f"{JDBC_FOLDER}/*"
    program = Path(__file__).with_name("JdbcClient.java")
    with Server(Options(port=0, warehouse=":temp:")) as server:
        arguments = f"jdbc:hive2://localhost:{server.port}/default", tmp_path / "pokes.csv", UDF_JAR
        command = ["java", "-XX:TieredStopAtLevel=1", "-cp", classpath, program, *arguments]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.stdout == EXPECTED, done.stderr
