import pytest


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "table").mkdir()
    return tmp_path / "table"


@pytest.fixture
def read(sql, folder):
    """Puts a table over one file, and gives its rows."""

    def run(contents, definition, name="rows", query="SELECT * FROM t"):
        (folder / name).write_bytes(contents)
        return sql(
            "DROP TABLE t",
            f"CREATE EXTERNAL TABLE t {definition}",
            f"ALTER TABLE t SET LOCATION '{folder}'",
            query,
        )

    return run
