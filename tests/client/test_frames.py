from datetime import date, datetime, timezone
from decimal import Decimal

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from hivelite import exc

ROW = {
    "n": 1,
    "text": "é",
    "money": Decimal("1.25"),
    "day": date(2020, 1, 2),
    "moment": datetime(2020, 1, 2, 3, 4, 5, 6),
    "instant": datetime(2020, 1, 2, tzinfo=timezone.utc),
    "list": [1, None],
    "record": {"x": 0.5},
    "bytes": b"\xff",
}
TABLE = pa.Table.from_pylist([ROW, dict.fromkeys(ROW)])


@pytest.mark.parametrize(
    "make", [lambda t: t, pl.from_arrow, pa.Table.to_reader, pa.Table.to_pydict]
)
def test_round_trip(connection, cursor, make):
    connection.register("Frame", make(TABLE))
    for _ in range(2):
        cursor.execute("SELECT * FROM frame")
        assert cursor.fetch_arrow_table().to_pylist() == TABLE.to_pylist()


def test_instants_are_shown_in_the_sessions_zone(connection, sql):
    connection.register("frame", TABLE)
    query = "SELECT CAST(instant AS TIMESTAMP) FROM frame WHERE n = 1"
    assert sql("SET hive.local.time.zone=Asia/Tokyo", query) == [(datetime(2020, 1, 2, 9),)]


def test_pandas(connection, cursor):
    frame = pd.DataFrame({"Id": [3, 1, 2], "kind": pd.Categorical(["a", None, "b"])})
    connection.register("frame", frame.sort_values("Id"))
    cursor.execute("SELECT *, IF(id = 1, NULL, 9007199254740993) AS big FROM frame")
    result = cursor.fetch_df()
    assert list(result.columns) == ["id", "kind", "big"]
    assert result["id"].tolist() == [1, 2, 3]
    assert result["kind"].isna().tolist() == [True, False, False]
    assert result["big"].tolist() == [pd.NA, 9007199254740993, 9007199254740993]


@pytest.mark.parametrize("batch_rows", [100, 2048])
def test_many_chunks_on_many_threads(connection, cursor, sql, batch_rows):
    sql("SET hivelite.threads=3", f"SET hivelite.batch.rows={batch_rows}")
    chunks = pa.chunked_array([range(50_000), range(0), range(50_000, 90_000)], pa.int64())
    connection.register("frame", pa.table({"n": chunks}).slice(7))
    cursor.execute("SELECT a.n FROM frame a JOIN frame b ON a.n = b.n + 1 ORDER BY 1")
    assert pl.DataFrame(cursor)["n"].to_list() == list(range(8, 90_000))


def test_arrow_continues_after_tuples(cursor, numbers):
    numbers(30_000)
    cursor.execute("SELECT n, repeat('x', 1000) FROM numbers")
    cursor.fetchmany(3000)
    batches = list(cursor.fetch_arrow_reader())
    assert len(batches) > 1
    assert pa.Table.from_batches(batches)["n"].to_pylist() == list(range(3000, 30_000))
    assert (cursor.rownumber, cursor.fetchone(), len(cursor.fetch_df())) == (30_000, None, 0)


def test_no_rows_still_have_types(connection, cursor):
    connection.register("frame", TABLE.slice(0, 0))
    cursor.execute("SELECT n, day FROM frame")
    assert cursor.fetch_arrow_table().schema == pa.schema({"n": pa.int64(), "day": pa.date32()})


def test_a_name_hides_a_table_but_not_from_views(connection, cursor, sql):
    sql("CREATE TABLE t AS SELECT 1L AS n", "CREATE VIEW v AS SELECT n FROM t")
    connection.register("t", {"n": [2]})
    connection.register("only", {"n": [3]})
    assert sql("SELECT * FROM t, v, default.t u") == [(2, 1, 1)]
    with pytest.raises(exc.SemanticError, match="Table not found"):
        sql("CREATE VIEW w AS SELECT * FROM `only`")
    connection.unregister("t")
    assert sql("SELECT * FROM t") == [(1,)]


def test_a_result_outlives_its_frame(connection, cursor):
    connection.register("frame", pa.table({"text": [str(n) for n in range(50_000)]}))
    cursor.execute("SELECT * FROM frame")
    connection.unregister("frame")
    connection.register("frame", cursor)
    cursor.execute("SELECT count(DISTINCT text) FROM frame")
    assert cursor.fetchall() == [(50_000,)]


@pytest.mark.parametrize("frame", [5, pa.chunked_array([[1]]), {"a": [1], "A": [2]}])
def test_unfit_frames(connection, frame):
    with pytest.raises(exc.DataError, match="cannot register frame"):
        connection.register("frame", frame)


@pytest.mark.filterwarnings("ignore:pandas only supports SQLAlchemy")
def test_read_sql_and_read_database(connection, sql):
    sql("CREATE TABLE t AS SELECT 1 AS n")
    frame = pd.read_sql("SELECT * FROM t WHERE n = %s", connection, params=(1,))
    assert frame.to_dict("list") == {"t.n": [1]}
    assert pl.read_database("SELECT n FROM t", connection).to_dicts() == [{"n": 1}]


def test_what_arrows_consumers_could_not_read(cursor):
    text = "CAST(unhex('61ff') AS STRING)"
    cursor.execute(f"SELECT {text} a, array('é', {text}) b, create_union(1, 0, 'x') c")
    table = cursor.fetch_arrow_table()
    table.validate(full=True)
    union = {"tag": 1, "field0": None, "field1": "x"}
    assert table.to_pylist() == [{"a": "a\ufffd", "b": ["é", "a\ufffd"], "c": union}]


def test_pandas_nulls_as_parameters(cursor, sql):
    sql("CREATE TABLE t (seen TIMESTAMP, n INT)")
    for n in None, pd.NA:
        cursor.executemany("INSERT INTO t VALUES (%s, %s)", [(pd.NaT, n)])
    assert sql("SELECT * FROM t") == [(None, None)] * 2


def test_lazy_frame(connection, sql):
    connection.register("frame", pl.LazyFrame({"n": [1, 2]}).filter(pl.col("n") > 1))
    assert sql("SELECT * FROM frame") == [(2,)]
