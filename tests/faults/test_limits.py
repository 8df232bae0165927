"""Large statements and values work, and those beyond the limits are refused without a crash."""

import json

import pytest

from hivelite import exc

TABLE = "CREATE TABLE t AS SELECT 7 AS a"


def nest(before, middle, after, levels):
    return before * levels + middle + after * levels


def chain(first, step, count):
    """A query over `count` CTEs, each of which is `step` with the one before it for {}."""
    links = (f"c{i + 1} AS ({step.format(f'c{i}')})" for i in range(count))
    return f"WITH c0 AS ({first}), {', '.join(links)} SELECT * FROM c{count}"


def test_a_case_with_5000_branches(sql):
    branches = " ".join(f"WHEN a = {5000 - i} THEN 'v{i}'" for i in range(5000))
    assert sql(TABLE, f"SELECT CASE {branches} END FROM t") == [("v4993",)]


def test_an_in_list_with_100000_items(sql):
    items = ", ".join(str(2 * i + 1) for i in range(100000))
    assert sql(TABLE, f"SELECT a IN ({items}), a + 1 IN ({items}) FROM t") == [(True, False)]


def test_a_table_with_2000_columns(sql):
    columns = ", ".join(f"a + {i} AS c{i}" for i in range(2000))
    sql(TABLE, f"CREATE TABLE wide AS SELECT {columns} FROM t")
    rows = sql("SELECT DISTINCT y.* FROM wide x JOIN wide y ON x.c0 = y.c0 ORDER BY c1")
    assert rows == [tuple(range(7, 2007))]


@pytest.mark.parametrize(
    ("storage", "line"),
    [
        ("", "1\x01{}\n"),
        ("ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'", '1,"{}"\n'),
        ("STORED AS JSONFILE", '{{"a": "1", "b": "{}"}}\n'),
    ],
    ids=["text", "csv", "json"],
)
def test_a_line_of_100_megabytes(sql, tmp_path, storage, line):
    (tmp_path / "data").write_text(line.format("x" * 100_000_000) + line.format("y"))
    sql(f"CREATE EXTERNAL TABLE t (a STRING, b STRING) {storage} LOCATION '{tmp_path}'")
    assert sql("SELECT a, octet_length(b) FROM t") == [("1", 100_000_000), ("1", 1)]
    (tmp_path / "data").unlink()


EXCESSES = {
    "parentheses": ("SELECT " + nest("(", "1", ")", 5000), "limit of 1000 levels"),
    "sum": ("SELECT " + "+".join("a" * 5000) + " FROM t", "limit of 1000 levels"),
    "ctes": (chain("SELECT * FROM t", "SELECT * FROM {}", 600), "limit of 500 levels"),
    "steps": (" EXCEPT ".join(["SELECT 1"] * 3000), "limit of 2500 joins"),
    "windows": (
        f"SELECT {', '.join(f'rank() OVER (ORDER BY a + {n})' for n in range(3000))} FROM t",
        "limit of 250 ways",
    ),
    "wide_type": (chain("SELECT a FROM t", "SELECT struct(a, a) a FROM {}", 60), "100000 parts"),
    "repeat": ("SELECT repeat('abc', 2147483647)", "limit of 2 GB"),
    "space": ("SELECT space(2147483647)", "hivelite.memory.limit"),
    "padding": ("SELECT lpad('a', 2000000000, 'b')", "hivelite.memory.limit"),
    "printf": ("SELECT printf('%2000000000d', 1)", "hivelite.memory.limit"),
    "backtracking": ("SELECT repeat('a', 99) RLIKE '^(a+)+b|c'", "backtracks too much"),
}


@pytest.mark.parametrize("name", EXCESSES)
def test_what_is_past_a_limit_is_refused(sql, name):
    statement, message = EXCESSES[name]
    with pytest.raises(exc.OperationalError, match=message):
        sql(TABLE, "SET hivelite.memory.limit=256MB", statement)


@pytest.mark.unsanitized
def test_views_that_double_at_each_level_are_refused(sql):
    sql("CREATE TABLE v0 (a INT)")
    with pytest.raises(exc.SemanticError, match="names tables more than"):
        sql(*(f"CREATE VIEW v{i + 1} AS SELECT x.a FROM v{i} x, v{i} y" for i in range(40)))


ON_A_SMALL_STACK = """
import json, sys, threading
from hivelite import exc, hive

def work():
    cursor = hive.Connection(warehouse=":temp:").cursor()
    for statement in json.load(open("statements.json")):
        try:
            cursor.execute(statement)
            cursor.description and cursor.fetchall()
            print("done")
        except exc.OperationalError as error:
            assert "too deeply" in str(error) or "limit" in str(error), error
            print("refused")

threading.stack_size(int(sys.argv[1]) << 10)
threading.Thread(target=work).start()
"""


def deep_statements(levels):
    yield "SELECT " + nest("(", "1", ")", levels)
    yield f"SELECT {nest('abs(', 'a', ')', levels)} FROM t"
    yield f"SELECT {nest('if(a = 0, 1, ', 'a', ')', levels)} FROM t"
    yield f"SELECT DISTINCT {nest('array(', 'a', ')', levels)} FROM t"
    yield f"SELECT {'+'.join('a' * levels)} FROM t"
    yield f"SELECT get_json_object('{nest('[', '', ']', levels)}', '$[0]')"
    yield nest("SELECT max(a) a FROM (", "SELECT a FROM t", ") x", levels)
    yield nest("SELECT (", "SELECT a FROM t ORDER BY a", ")", levels)
    yield " EXCEPT ".join(["SELECT a FROM t"] * levels)
    yield chain("SELECT a FROM t", f"SELECT {nest('abs(', 'a', ')', 20)} a FROM {{}}", levels)
    yield chain("SELECT a FROM t", "SELECT rank() OVER (ORDER BY a) a FROM {}", levels)


@pytest.mark.unsanitized
@pytest.mark.parametrize("kilobytes", [128, 512, 2048])
def test_deep_statements_never_overflow_a_small_stack(run_python, tmp_path, kilobytes):
    statements = [TABLE, *(sql for n in (2, 10, 30, 90, 270, 950) for sql in deep_statements(n))]
    (tmp_path / "statements.json").write_text(json.dumps(statements))
    outcomes = run_python(ON_A_SMALL_STACK, kilobytes).split()
    assert len(outcomes) == len(statements)
    assert outcomes[:12] == ["done"] * 12
