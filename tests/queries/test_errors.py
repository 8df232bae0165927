"""A mistake in a query is shown by its line, its column and its text, with any near miss."""

import pytest

from hivelite import exc, hive


@pytest.fixture(scope="module")
def cursor():
    with hive.Connection(warehouse=":temp:") as connection:
        cursor = connection.cursor()
        cursor.execute("CREATE TABLE staff (name STRING, salary INT, home STRUCT<city: STRING>)")
        yield cursor


# A ^ stands before the place that the error points to.
@pytest.mark.parametrize(
    ("marked", "advice"),
    [
        ("^SELCT 1", "did you mean SELECT"),
        ("SELECT name FORM ^staff", "did you mean FROM"),
        ("SELECT name\nFROM staff\nORDER BY salary ^DSC", "did you mean DESC"),
        ("SELECT CAST(1 AS ^STRNG)", "did you mean STRING"),
        ("SELECT 1 AS ^unique", "it needs backquotes"),
        ("SELECT (1^", "expected ')'"),
        ("SELECT 'é',\n  'é', ^nmae FROM staff", "did you mean name?"),
        ("SELECT ^s.salry FROM staff s", "did you mean salary?"),
        ("SELECT ^staf.name FROM staff", "did you mean staff?"),
        ("SELECT ^staf.* FROM staff", "did you mean staff?"),
        ("SELECT ^home.cty FROM staff", "did you mean city?"),
        ("SELECT salary * 2 AS doubled FROM staff ORDER BY ^dubled", "did you mean doubled?"),
        ("SELECT ^uper(name) FROM staff", "did you mean upper?"),
        ("SELECT * FROM ^staf", "did you mean staff?"),
        ("WITH totals AS (SELECT 1) SELECT * FROM ^total", "did you mean totals?"),
        ("SELECT ^name, max(salary) FROM staff", "not in GROUP BY key 'name'"),
    ],
)
def test_a_mistake_is_pointed_out(cursor, marked, advice):
    before, after = marked.split("^")
    *earlier_lines, start = before.split("\n")
    with pytest.raises(exc.OperationalError) as raised:
        cursor.execute(before + after)
    message = str(raised.value)
    line = start + after.partition("\n")[0]
    assert f"line {len(earlier_lines) + 1}:{len(start) + 1} " in message
    assert advice in message
    assert message.endswith(f"\n  {line}\n  {' ' * len(start)}^")


@pytest.mark.parametrize(
    "statement",
    [
        "SELECT * FROM staff FOR SYSTEM_TIME AS OF '2020-01-01'",
        "SELECT * FROM default.staff.history",
        "SELECT s.ROW__ID.rowid FROM staff s",
        "EXPLAIN LOCKS SELECT * FROM staff",
        "FROM staff SELECT name SELECT salary",
        "CREATE CATALOG lake LOCATION '/lake'",
        "ALTER TABLE staff CREATE OR REPLACE TAG audited",
        "CREATE MATERIALIZED VIEW names AS SELECT name FROM staff",
        "CREATE POOL plan.small WITH alloc_fraction = 1",
        "OPTIMIZE TABLE staff REWRITE DATA",
        "GRANT SELECT ON staff TO USER someone",
    ],
)
def test_what_hivelite_lacks_is_no_parse_error(cursor, statement):
    with pytest.raises(exc.NotSupportedError):
        cursor.execute(statement)
