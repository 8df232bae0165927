from datetime import date, datetime
from decimal import Decimal

import pandas as pd
import pytest
import sqlalchemy as sa
from sqlalchemy import orm


@pytest.fixture
def engine():
    opened = sa.create_engine("hivelite://?warehouse=:temp:")
    yield opened
    opened.dispose()


def run(engine, *statements):
    with engine.begin() as connection:
        for statement in statements:
            result = connection.execute(sa.text(statement) if type(statement) is str else statement)
        return result.all() if result.returns_rows else None


def test_core(engine):
    run(engine, "CREATE DATABASE shop")
    orders = sa.Table(
        "order",
        sa.MetaData(schema="shop"),
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("from", sa.String, index=True, comment="it's 100%"),
        sa.Column("price", sa.Numeric(6, 2)),
        sa.Column("ratio", sa.Float),
        sa.Column("day", sa.Date),
        sa.Column("seen", sa.DateTime),
        sa.Column("paid", sa.Boolean),
        sa.Column("blob", sa.LargeBinary),
        comment="Sales",
    )
    orders.metadata.create_all(engine)
    rest = (Decimal("1.50"), 0.1, date(2024, 1, 5), datetime(2024, 1, 5, 10), True, b"\xff")
    rows = [(n, f"50%\n${{x}}'{n}", *rest) for n in range(5)]
    with engine.begin() as connection:
        dicts = [dict(zip(orders.c.keys(), row, strict=True)) for row in rows]
        connection.execute(orders.insert(), dicts[0])
        connection.execute(orders.insert(), dicts[1:])

    query = sa.select(orders).order_by(orders.c.id)
    assert run(engine, query) == rows
    assert run(engine, query.limit(2).offset(1)) == rows[1:3]
    assert run(engine, query.offset(4)) == rows[4:]
    assert run(engine, query.where(orders.c.id.in_([]))) == []
    assert run(engine, query.where(orders.c.id % 2 == 1, orders.c.paid)) == rows[1::2]
    assert run(engine, query.where(orders.c["from"].endswith("'3"))) == [rows[3]]
    inline = sa.literal(rows[0][1], literal_execute=True)
    assert run(engine, sa.select(sa.func.count()).where(orders.c["from"] == inline)) == [(1,)]

    reflected = sa.Table("order", sa.MetaData(schema="shop"), autoload_with=engine)
    assert (reflected.comment, reflected.c["from"].comment) == ("Sales", "it's 100%")
    assert run(engine, sa.select(reflected).where(reflected.c.id == 0)) == rows[:1]
    orders.metadata.drop_all(engine)
    assert sa.inspect(engine).get_table_names("shop") == []


def test_reflection(engine):
    columns = "a TINYINT, b DECIMAL(5,2), c VARCHAR(3), d FLOAT, e MAP<STRING,DECIMAL(3,1)>"
    run(engine, f"CREATE TABLE t ({columns}) PARTITIONED BY (p DATE)", "CREATE VIEW v AS SELECT 1")
    inspector = sa.inspect(engine)
    assert (inspector.get_table_names(), inspector.get_view_names()) == (["t"], ["v"])
    assert inspector.get_schema_names() == [inspector.default_schema_name] == ["default"]
    names = [column["type"].compile(engine.dialect) for column in inspector.get_columns("t")]
    assert " ".join(names) == "TINYINT DECIMAL(5,2) VARCHAR(3) FLOAT map<string,decimal(3,1)> DATE"
    assert not inspector.has_table("missing")
    assert not inspector.has_table("t", "missing")
    with pytest.raises(sa.exc.OperationalError, match="Table not found"):
        run(engine, "SELECT * FROM missing")


def test_orm(engine):
    class Base(orm.DeclarativeBase):
        pass

    class User(Base):
        __tablename__ = "users"
        id: orm.Mapped[int] = orm.mapped_column(primary_key=True)
        name: orm.Mapped[str]

    Base.metadata.create_all(engine)
    with orm.Session(engine) as session:
        session.add_all([User(id=1, name="a"), User(id=2, name="b")])
        session.commit()
        assert session.get(User, 2).name == "b"


@pytest.mark.parametrize("method", [None, "multi"])
def test_pandas(tmp_path, method):
    engine = sa.create_engine(f"hivelite:///default?warehouse={tmp_path}/w")
    frame = pd.DataFrame(
        {
            "text": ["a\tb\nc", None],
            "real": [0.1, None],
            "seen": pd.to_datetime(["2024-01-05 10:00", None]).as_unit("us"),
            "a (b)": [True, False],
        }
    )
    for if_exists in "fail", "replace", "append":
        frame.to_sql("t", engine, if_exists=if_exists, method=method)
    twice = pd.concat([frame, frame]).rename_axis("index")
    read = pd.read_sql_table("t", engine, index_col="index")
    read["seen"] = read["seen"].dt.as_unit("us")  # pandas 2 reads nanoseconds.
    pd.testing.assert_frame_equal(read, twice)
    pd.testing.assert_frame_equal(pd.read_sql("SELECT * FROM t", engine, index_col="index"), twice)
    engine.dispose()
