import pytest

from hivelite import exc


def test_variables_and_comments(cursor, monkeypatch):
    monkeypatch.setenv("REGION", "eu")
    script = """\ufeff-- It's a comment; with a semicolon.
        SET hivevar:table=t_${env:REGION};;
        CREATE TABLE ${table} AS SELECT 'a;${day}' AS /* don't; */ text;
        SELECT text, ${hiveconf:n}, '${env:OWN}' FROM t_eu -- no semicolon"""
    cursor.executescript(script, {"day": "mon", "hiveconf:n": 5, "env:OWN": "x"})
    assert cursor.fetchall() == [("a;mon", 5, "x")]


@pytest.mark.parametrize(
    ("script", "position"),
    [("SELECT 'é';  SELECT x", (1, 21)), ("SELECT 1;\n\n  SELECT 1,\n x;", (4, 2))],
)
def test_positions_are_in_the_script(cursor, script, position):
    with pytest.raises(exc.SemanticError, match="line {}:{} ".format(*position)):
        cursor.executescript(script)


def test_stops_at_a_failure_in_rows_that_are_not_fetched(cursor, sql, numbers):
    numbers(50_000)
    with pytest.raises(exc.ExecutionError, match="line 2:1"):
        cursor.executescript("\nSELECT assert_true(n < 49999) FROM numbers; DROP TABLE numbers")
    assert sql("SHOW TABLES") == [("numbers",)]


def test_source_and_exit(cursor, tmp_path):
    (tmp_path / "set.hql").write_text("SET hivevar:n=2;")
    (tmp_path / "loop.hql").write_text("source ${here}/loop.hql;")
    cursor.executescript("source ${here}/set.hql; SELECT ${n}; exit; bad", {"here": tmp_path})
    assert cursor.fetchall() == [(2,)]
    with pytest.raises(exc.SemanticError, match=r"loop\.hql:1:1: files source each other"):
        cursor.executescript("source ${here}/loop.hql")
    with pytest.raises(exc.SemanticError, match=f"cannot read {tmp_path}/none.hql"):
        cursor.executescript("source ${here}/none.hql")
