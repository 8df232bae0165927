from pathlib import Path

import pytest

from hivelite.cli import main


@pytest.fixture
def check(capsys, monkeypatch, tmp_path):
    """Checks a folder of scripts, and gives the problems up to their messages' third word."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, **scripts):
        Path("jobs").mkdir()
        for name, text in scripts.items():
            Path("jobs", f"{name}.hql").write_text(text)
        status = main(["check", "jobs", *arguments])
        problems = capsys.readouterr().out.splitlines()
        assert status == bool(problems)
        return [" ".join(line.removeprefix("jobs/").split()[:4]) for line in problems]

    return run


def test_order_does_not_matter(check):
    assert not check(
        "-d",
        "db=shop",
        a="USE ${db}; CREATE TABLE tmp AS SELECT * FROM recent; SELECT m FROM tmp; DROP TABLE tmp",
        b="CREATE VIEW shop.recent AS SELECT * FROM shop.t; ALTER TABLE shop.t ADD COLUMNS (z INT)",
        c="CREATE TABLE shop.t (n INT, m INT) PARTITIONED BY (day STRING)",
        d="CREATE DATABASE shop; SELECT z FROM shop.t",
    )


def test_every_problem_has_its_place(check):
    assert check(
        a="SELECT n FROM t;\n  SELECT m FROM t;\nSELECT n\nFORM t x;\nINSERT INTO u SELECT 1;",
        b="SELECT * FROM missing;\nCREATE TABLE t (n INT);\nSELECT '${day}';\nsource none.hql;",
    ) == [
        "a.hql:2:10: Invalid table alias",
        "a.hql:4:6: expected the end",
        "a.hql:5:13: Table not found",
        "b.hql:1:15: Table not found",
        "b.hql:3:9: the variable ${day}",
        "b.hql:4:1: cannot read " + str(Path("none.hql").absolute()) + ":",
    ]


def test_one_fault_is_reported_once(check):
    problems = check(a="SELECT * FROM t", b="CREATE TABLE t (n INTEGRAL);\nSELECT n FROM t")
    assert [problem.split()[0] for problem in problems] == ["b.hql:1:19:"]


def test_functions_that_are_not_here(check):
    script = """ADD JAR hdfs:///udfs.jar; ADD FILE /opt/lookup.txt;
        CREATE TEMPORARY FUNCTION f AS 'com.example.F';
        CREATE TABLE t (k INT, v INT);
        SELECT f(v).field FROM t;
        SELECT k, f(v) FROM t GROUP BY k;
        SELECT a FROM t LATERAL VIEW f(v) parts AS a, b;
        SELECT f(nope) FROM t;
        SELECT g(v) FROM t"""
    assert check(a=script) == ["a.hql:7:18: Invalid table alias", "a.hql:8:16: Invalid function g"]


def test_no_data_is_touched(check, tmp_path):
    data = tmp_path / "data"
    data.mkdir()
    (data / "rows").write_text("1\n")
    script = f"""CREATE TABLE t (n INT) LOCATION '{data}';
        CREATE TABLE p (n INT) PARTITIONED BY (day STRING);
        LOAD DATA LOCAL INPATH 'not-here.txt' INTO TABLE t;
        LOAD DATA INPATH '{data}/rows' INTO TABLE p PARTITION (day='1');
        ALTER TABLE p PARTITION (day='2') SET LOCATION '/elsewhere';
        ALTER TABLE p DROP PARTITION (day='3');
        MSCK REPAIR TABLE p; ANALYZE TABLE p PARTITION (day='4') COMPUTE STATISTICS;
        INSERT OVERWRITE LOCAL DIRECTORY '{data}' SELECT 2;
        RESET; CREATE TABLE u AS SELECT TRANSFORM(1) USING 'touch {data}/ran' AS x;
        EXPLAIN ANALYZE SELECT TRANSFORM(1) USING 'touch {data}/ran' AS x;
        !touch {data}/ran; dfs -rm {data}/rows; TRUNCATE TABLE t; SHOW TABLES; DROP TABLE t PURGE"""
    assert not check(a=script)
    assert [(file.name, file.read_text()) for file in data.iterdir()] == [("rows", "1\n")]
    assert not (tmp_path / "default-warehouse").exists()


def test_the_example():
    job = Path(__file__).parents[2] / "examples" / "daily_report"
    assert main(["check", str(job), "-d", "db=web", "-d", "day=2024-03-01"]) == 0


def test_a_teardown_spoils_nothing(check):
    scripts = {"a": "CREATE TABLE t (n INT)", "b": "DROP TABLE t", "c": "SELECT n FROM t"}
    assert not check(**scripts, d="DROP TABLE IF EXISTS t; CREATE TABLE t (n INT, m INT)")


def test_more_scripts_than_open_files(run_python, tmp_path):
    for number in range(100):
        (tmp_path / f"job{number}.hql").write_text("SELECT n FROM t")
    (tmp_path / "schema.hql").write_text("CREATE TABLE t (n INT)")
    program = """
import resource
from hivelite.cli import main
resource.setrlimit(resource.RLIMIT_NOFILE, (50, 50))
print(main(["check", "."]))
"""
    assert run_python(program) == "0\n"
