import os
import subprocess
import sys
import threading

import pytest

from hivelite import exc, hive


def test_module_constants():
    assert (hive.apilevel, hive.threadsafety, hive.paramstyle) == ("2.0", 2, "pyformat")
    assert hive.INT_TYPE == "INT_TYPE" == hive.NUMBER != "STRING_TYPE"
    assert hive.constants.TYPE_NAMES[3] == "INT"
    assert hive.ttypes.TOperationState._VALUES_TO_NAMES[3] == "CANCELED_STATE"
    assert hive.HiveParamEscaper().escape_args({"a": "it's"}) == {"a": r"'it\'s'"}
    assert not hasattr(hive, "ARRAY_TYPE")


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"password": "x"}, ValueError),
        ({"auth": "LDAP"}, ValueError),
        ({"auth": "KERBEROS"}, ValueError),
        ({"kerberos_service_name": "hive"}, ValueError),
        ({"thrift_transport": object(), "port": 1}, ValueError),
        ({"auth": "MAGIC"}, NotImplementedError),
        ({"host": "hive.invalid"}, exc.OperationalError),
        ({"thrift_transport": object()}, exc.OperationalError),
        ({"database": "missing"}, exc.OperationalError),
    ],
)
def test_refused_arguments(arguments, error):
    with pytest.raises(error):
        hive.connect(**arguments, warehouse=":temp:")


def test_pyhives_arguments_in_order():
    settings = {"hive.exec.parallel": True, "set:hivevar:day": 5}
    with hive.connect("localhost", 10000, None, "ada", "default", "LDAP", settings, None, "x") as c:
        cursor = c.cursor()
        cursor.execute("SELECT current_user(), ${hiveconf:hive.exec.parallel}, ${day}")
        assert cursor.fetchall() == [("ada", True, 5)]
        assert c.warehouse == os.environ["HIVELITE_WAREHOUSE"]


def test_no_transactions(connection):
    connection.commit()
    with pytest.raises(exc.NotSupportedError):
        connection.rollback()


def test_closed(connection, cursor):
    connection.close()
    connection.close()
    with pytest.raises(exc.ProgrammingError, match="closed"):
        cursor.execute("SELECT 1")


def test_temporary_warehouse_is_removed():
    with hive.connect(warehouse=":temp:") as connection:
        folder = connection.warehouse
        assert os.path.isdir(folder)
    assert not os.path.exists(folder)


def test_tables_are_shared_and_sessions_are_not(connection, sql):
    connection.create_function("mine", lambda: 1)
    sql("CREATE DATABASE shop", "USE shop", "CREATE TABLE t AS SELECT 7 AS n", "SET a=b")
    with hive.connect(warehouse=connection.warehouse) as other:
        cursor = other.cursor()
        cursor.execute("SELECT n, current_database(), '${hiveconf:a}' FROM shop.t")
        assert cursor.fetchall() == [(7, "default", "${hiveconf:a}")]
        with pytest.raises(exc.OperationalError, match="mine"):
            cursor.execute("SELECT mine()")


def test_threads_and_processes_share_a_warehouse():
    def insert(connection, start):
        for n in range(start, start + 5):
            connection.cursor().execute("INSERT INTO t VALUES (%s)", (n,))

    with hive.connect() as shared, hive.connect() as own:
        cursor = shared.cursor()
        cursor.execute("CREATE TABLE t (n INT)")
        program = "from hivelite import hive\n"
        program += "hive.connect().cursor().execute('INSERT INTO t VALUES (15)')"
        with subprocess.Popen([sys.executable, "-c", program]):
            work = [(shared, 0), (shared, 5), (own, 10)]
            threads = [threading.Thread(target=insert, args=one) for one in work]
            for thread in threads:
                thread.start()
            for thread in threads:
                thread.join()
        cursor.execute("SELECT n FROM t ORDER BY n")
        assert cursor.fetchall() == [(n,) for n in range(16)]


def test_nothing_slow_is_imported(run_python):
    program = """
import sys
before = set(sys.modules)
from hivelite import hive
def shout(text: str) -> str:
    return text.upper()
connection = hive.connect(warehouse=":temp:")
connection.create_function("shout", shout)
cursor = connection.cursor()
cursor.execute("SELECT shout('a')")
assert cursor.fetchall() == [("A",)]
print(*set(sys.modules) - before)
"""
    slow = {"typing", "logging", "inspect", "dataclasses", "re", "pyarrow", "threading"}
    assert slow.isdisjoint(run_python(program).split())
