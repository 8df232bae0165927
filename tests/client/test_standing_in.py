"""Code written for PyHive, which imports it before any fixture starts."""

from contextlib import closing

import pytest
import sqlalchemy
from pyhive import exc as pyhive_exc
from pyhive.hive import Connection, connect

from hivelite import exc, hive

HOST = {"host": "localhost", "port": 1}  # Were it not redirected, it would only be refused.


@pytest.mark.parametrize("open_connection", [Connection, connect, hive.connect])
def test_connections_reach_the_test(hive_warehouse, open_connection):
    hive_warehouse.sql("CREATE DATABASE shop; CREATE TABLE shop.t (day DATE, n INT)")
    with open_connection(**HOST, database="shop") as connection:
        hive_warehouse.stub("com.example.Seven", lambda: 7)
        hive_warehouse.freeze("2024-01-05")
        cursor = connection.cursor()
        cursor.execute("CREATE TEMPORARY FUNCTION seven AS 'com.example.Seven'")
        cursor.execute("INSERT INTO t SELECT current_date, seven()")
        cursor.execute("SELECT * FROM t")
        assert cursor.fetchall() == [("2024-01-05", 7)]
    assert len(hive_warehouse.rows("shop.t")) == 1


def test_any_host(hive_warehouse):
    connection = hive.connect("hive.invalid", auth="KERBEROS", kerberos_service_name="hive")
    assert connection.warehouse == hive_warehouse.folder
    with hive.connect(warehouse=":temp:") as own:
        assert own.warehouse != hive_warehouse.folder


def test_pyhives_errors_catch_ours(hive_warehouse):
    cursor = connect(**HOST).cursor()
    with pytest.raises(pyhive_exc.ProgrammingError, match="No query yet"):
        cursor.fetchall()
    with pytest.raises(pyhive_exc.OperationalError) as raised:
        cursor.execute("SELECT * FROM missing")
    assert isinstance(raised.value, exc.SemanticError)
    assert raised.value.args[0].status.errorCode == 10001


def test_nothing_is_redirected_afterwards(cursor):
    assert type(Connection.__new__(Connection, **HOST)) is Connection
    with pytest.raises(exc.ProgrammingError) as raised:
        cursor.fetchall()
    assert not isinstance(raised.value, pyhive_exc.Error)


def test_as_airflows_hook_does(hive_warehouse):
    arguments = {"auth": "NONE", "kerberos_service_name": None, "password": None}
    connection = connect(**HOST, **arguments, username="airflow", database="default")
    with closing(connection), closing(connection.cursor()) as cursor:
        cursor.arraysize = 1000
        cursor.execute("set airflow.ctx.dag_id=daily")
        with pytest.raises(pyhive_exc.ProgrammingError):
            list(cursor)
        cursor.execute("SELECT '${hiveconf:airflow.ctx.dag_id}' AS dag", None)
        assert (cursor.description[0][0], list(cursor)) == ("dag", [("daily",)])


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SADeprecationWarning")
def test_pyhives_own_dialect(hive_warehouse):
    hive_warehouse.sql("CREATE TABLE t (n INT) PARTITIONED BY (day STRING)")
    engine = sqlalchemy.create_engine("hive://localhost:1/default")
    inspector = sqlalchemy.inspect(engine)
    assert [column["name"] for column in inspector.get_columns("t")] == ["n", "day"]
    assert not inspector.has_table("missing")
    engine.dispose()


def test_where_pyhive_is_not_installed(run_python):
    program = """
import sys
sys.modules["pyhive"] = None
from hivelite.testing import HiveWarehouse
with HiveWarehouse():
    from pyhive import hive
    from pyhive.exc import OperationalError
    try:
        hive.connect("localhost").cursor().execute("USE missing")
    except OperationalError as error:
        print(error.args[0].status.errorCode)
print(sys.modules["pyhive"], "pyhive.hive" in sys.modules)
"""
    assert run_python(program).split() == ["10072", "None", "False"]
