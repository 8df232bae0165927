"""Unmodified clients. tests/java has the JDBC driver."""

import datetime
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from threading import Barrier

import impala.dbapi
import impala.error
import pytest
import sqlalchemy
from pyhive import exc, hive
from pyhive.sqlalchemy_hive import HiveDialect
from TCLIService.ttypes import TOperationState

import hivelite.hive

EVERY_TYPE = """SELECT true, 1Y, 2S, 3, 4L, cast(0.1 AS FLOAT), 1e300, 'é', cast('a' AS CHAR(3)),
    cast('ab' AS VARCHAR(3)), unhex('00ff'), cast(1.5 AS DECIMAL(30,2)), date '2020-01-02',
    timestamp '2020-01-02 03:04:05.678', INTERVAL '1-2' YEAR TO MONTH, INTERVAL '1' DAY,
    array(1, NULL), map(1, 'a'), named_struct('a', 1), create_union(0, 1), NULL,
    cast(NULL AS INT), cast(NULL AS BINARY), cast(NULL AS BOOLEAN)"""


def run_job(cursor, job):
    statements, query, rows = job
    for statement in statements:
        cursor.execute(statement)
        assert cursor.description is None
    cursor.execute(query)
    assert cursor.fetchall() == rows


def test_pyhive_on_the_default_port(serve, job):
    process, port = serve("--warehouse", ":temp:")
    assert port == 10000
    with hive.Connection(host="localhost", port=10000, username="hiveuser") as connection:
        cursor = connection.cursor()
        run_job(cursor, job)
        cursor.execute("SELECT current_user()")
        assert cursor.fetchall() == [("hiveuser",)]
    process.terminate()
    assert process.wait() == 0


def test_pyhive_without_sasl(server, job):
    with hive.Connection("localhost", server.port, auth="NOSASL") as connection:
        run_job(connection.cursor(), job)


def test_pyhive_sees_what_it_would_see_embedded(cursor):
    with hivelite.hive.Connection(warehouse=":temp:") as embedded:
        direct = embedded.cursor()
        for one in (cursor, direct):
            one.execute(EVERY_TYPE)
        assert cursor.description == direct.description
        assert cursor.fetchall() == direct.fetchall()


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SADeprecationWarning")
@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")
def test_pyhives_sqlalchemy_dialect(server, job):
    sqlalchemy.dialects.registry.register("pyhive", HiveDialect.__module__, "HiveDialect")
    engine = sqlalchemy.create_engine(f"pyhive://hiveuser@localhost:{server.port}/default")
    statements, query, rows = job
    with engine.connect() as connection:
        for statement in statements:
            connection.execute(sqlalchemy.text(statement))
        assert connection.execute(sqlalchemy.text(query)).all() == rows
        pokes = sqlalchemy.Table("pokes", sqlalchemy.MetaData(), autoload_with=connection)
        assert (
            connection.scalar(sqlalchemy.select(pokes.c.bar).where(pokes.c.foo == 1)) == "one word"
        )
        assert not sqlalchemy.inspect(connection).has_table("missing")
    engine.dispose()


@pytest.mark.parametrize("mechanism", ["PLAIN", "NOSASL"])
def test_impyla(server, job, mechanism):
    with (
        impala.dbapi.connect("localhost", server.port, auth_mechanism=mechanism) as connection,
        connection.cursor() as cursor,
    ):
        run_job(cursor, job)
        cursor.execute("SELECT 1.5, timestamp '2020-01-02 03:04:05', date '2020-01-02', NULL")
        assert cursor.fetchall() == [
            (
                Decimal("1.5"),
                datetime.datetime(2020, 1, 2, 3, 4, 5),
                datetime.date(2020, 1, 2),
                None,
            )
        ]
        assert cursor.table_exists("pokes", "default")
        assert cursor.get_table_schema("pokes") == [("foo", "INT"), ("bar", "STRING")]
        with pytest.raises(impala.error.HiveServer2Error, match="Table not found"):
            cursor.execute("SELECT * FROM missing")


def test_a_statements_own_settings_do_not_outlast_it(server):
    with (
        impala.dbapi.connect("localhost", server.port) as connection,
        connection.cursor() as cursor,
    ):
        cursor.execute("SET a.b=session")
        query = "SELECT '${hiveconf:a.b}', '${hiveconf:c}'"
        cursor.execute(query, configuration={"a.b": "x; y", "c": "z"})
        assert cursor.fetchall() == [("x; y", "z")]
        cursor.execute(query)
        assert cursor.fetchall() == [("session", "${hiveconf:c}")]


def test_sessions_share_tables_and_nothing_else(start):
    server = start(configuration={"a": "server", "b": "server"})
    settings = {"set:hiveconf:b": "client", "set:hivevar:c": "variable"}
    with (
        hive.Connection("localhost", server.port, configuration=settings) as first,
        hive.Connection("localhost", server.port) as second,
    ):
        first.cursor().execute("CREATE TABLE t AS SELECT '${hiveconf:a} ${hiveconf:b} ${c}' AS s")
        cursor = second.cursor()
        cursor.execute("SELECT s, '${hiveconf:b}' FROM t")
        assert cursor.fetchall() == [("server client variable", "server")]


def test_results_come_in_pages(cursor):
    cursor.arraysize = 333
    cursor.execute(
        "SELECT if(n % 7 = 0, NULL, n) "
        "FROM (SELECT posexplode(split(space(2499), ' ')) AS (n, s)) t"
    )
    assert cursor.fetchall() == [(n if n % 7 else None,) for n in range(2500)]


def test_errors_are_hives(cursor):
    with pytest.raises(exc.OperationalError) as raised:
        cursor.execute("SELECT * FROM missing")
    status = raised.value.args[0].status
    assert (status.statusCode, status.sqlState, status.errorCode) == (3, "42S02", 10001)
    assert status.errorMessage.startswith("Error while compiling statement: FAILED: ")


def finish(cursor):
    while (status := cursor.poll()).operationState == TOperationState.RUNNING_STATE:
        pass
    return status


def test_an_asynchronous_failure_is_polled(cursor):
    cursor.execute("CREATE TABLE t AS SELECT assert_true(rand() < 0) IS NULL AS b", async_=True)
    status = finish(cursor)
    assert status.operationState == TOperationState.ERROR_STATE
    assert "ASSERT_TRUE" in status.errorMessage
    assert cursor.fetch_logs()[-1].startswith("ERROR")
    assert cursor.fetch_logs() == []


@pytest.mark.parametrize(("start_of", "has_rows"), [("", True), ("CREATE TABLE t AS ", False)])
def test_cancel(cursor, endless, start_of, has_rows):
    cursor.execute(start_of + endless, async_=True)
    status = cursor.poll()
    assert (status.operationState, status.hasResultSet) == (TOperationState.RUNNING_STATE, has_rows)
    cursor.cancel()
    assert finish(cursor).operationState == TOperationState.CANCELED_STATE
    cursor.execute("SHOW TABLES")
    assert cursor.fetchall() == []


def test_an_error_in_a_later_page_is_raised(cursor):
    cursor.execute(
        "SELECT assert_true(n < 90000) "
        "FROM (SELECT posexplode(split(space(99999), ' ')) AS (n, s)) t"
    )
    with pytest.raises(exc.OperationalError, match="ASSERT_TRUE"):
        cursor.fetchall()


def test_a_signal_stops_a_busy_server(serve, endless):
    process, port = serve("--port", 0, "--warehouse", ":temp:")
    connection = hive.Connection("localhost", port)
    connection.cursor().execute(endless, async_=True)
    process.terminate()
    assert process.wait(60) == 0
    connection._transport.close()


def test_fifty_clients_at_once(server, cursor):
    cursor.execute("CREATE TABLE t (client INT, n INT)")
    together = Barrier(50, timeout=120)

    def work(client):
        together.wait()
        with hive.Connection("localhost", server.port, username=f"user{client}") as connection:
            own = connection.cursor()
            together.wait()
            own.execute(f"SET hivevar:me={client}")
            own.execute("INSERT INTO t VALUES (${me}, 1), (${me}, ${me})")
            own.execute("SELECT current_user(), sum(n) FROM t WHERE client = ${me}")
            return own.fetchall()

    with ThreadPoolExecutor(50) as pool:
        assert list(pool.map(work, range(50))) == [[(f"user{n}", n + 1)] for n in range(50)]
    cursor.execute("SELECT count(*) FROM t")
    assert cursor.fetchall() == [(100,)]
