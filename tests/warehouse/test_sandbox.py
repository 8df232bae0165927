"""hivelite.fs.sandbox, which keeps a script under test inside one folder."""

import pytest

from hivelite import exc, hive


@pytest.fixture
def sandbox(tmp_path):
    return tmp_path / "sandbox"


@pytest.fixture
def outside(tmp_path, monkeypatch):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "000000_0").write_text("7\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("hivelite.host.Host.reach_remote", lambda *_: pytest.fail("it left"))
    return tmp_path / "outside"


@pytest.fixture
def connection(sandbox):
    settings = {"hivelite.fs.sandbox": str(sandbox)}
    with hive.Connection(warehouse=str(sandbox / "warehouse"), configuration=settings) as opened:
        yield opened


@pytest.mark.parametrize(
    "uri",
    [
        "{}",
        "outside",
        "sandbox/../outside",
        "file://{}",
        "hdfs://namenode{}",
        "viewfs://cluster{}",
        "s3a://bucket/t",
        "s3://../../outside",
        "gs://bucket/../../../outside",
        "abfss://container@account/t",
    ],
)
def test_every_path_stays_inside(sql, sandbox, outside, uri):
    uri = uri.format(outside)
    sql(
        "RESET",
        "SET hivelite.fs.remote.writable=true",
        "SET hivelite.hdfs.cluster=memory://cluster",
        f"CREATE TABLE t (n INT) LOCATION '{uri}'",
    )
    assert sql("SELECT * FROM t") == []
    sql(f"INSERT OVERWRITE DIRECTORY '{uri}' SELECT 1")
    assert sql("SELECT * FROM t") == [(1,)]
    assert [path.read_text() for path in sandbox.rglob("000000_0")] == ["1\n"]
    sql("DROP TABLE t PURGE", f"dfs -rm -r -f -skipTrash {uri}")
    assert [path.read_text() for path in outside.iterdir()] == ["7\n"]
    assert sorted(path.name for path in outside.parent.iterdir()) == ["outside", "sandbox"]


def test_local_reads_are_real_and_local_writes_are_not(sql, outside):
    sql(
        "CREATE TABLE t (n INT)",
        f"LOAD DATA LOCAL INPATH '{outside}' INTO TABLE t",
        f"INSERT OVERWRITE LOCAL DIRECTORY '{outside}' SELECT 1",
        f"INSERT OVERWRITE LOCAL DIRECTORY '{outside}/new' SELECT 2",
        f"LOAD DATA LOCAL INPATH '{outside}/new' INTO TABLE t",
    )
    assert sql("SELECT * FROM t") == [(7,), (2,)]
    assert [path.read_text() for path in outside.iterdir()] == ["7\n"]


def test_a_script_cannot_leave(sql, outside):
    with pytest.raises(exc.OperationalError, match="cannot be changed"):
        sql(f"SET hivelite.fs.sandbox={outside}")
