"""Every built-in has a summary, and an example that gives the result it shows."""

import pytest
from function_reference import describe, list_names

from hivelite import hive
from hivelite.cursor import TEXT, Cursor

with hive.Connection(warehouse=":temp:") as listing:
    NAMES = list_names(listing.cursor())


@pytest.fixture(scope="module")
def cursor():
    with hive.Connection(warehouse=":temp:") as connection:
        yield Cursor(connection, style=TEXT)


@pytest.mark.parametrize("name", NAMES)
def test_example(cursor, name):
    function = describe(cursor, name)
    cursor.execute(function.example_sql)
    lines = ("\t".join("NULL" if cell is None else cell for cell in row) for row in cursor)
    assert "\n".join(lines) == function.example_result
