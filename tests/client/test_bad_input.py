import pytest

from hivelite import exc


@pytest.fixture
def failure(sql):
    sql("CREATE TABLE visits (country STRING, bytes INT)", "INSERT INTO visits VALUES ('fr', 1)")

    def run(statement):
        with pytest.raises(exc.OperationalError) as raised:
            sql(statement)
        assert sql("SELECT * FROM visits") == [("fr", 1)]
        assert sql("SHOW TABLES") == [("visits",)]
        return raised.value

    return run


@pytest.mark.parametrize(
    ("statement", "position", "offender", "suggestion"),
    [
        ("SELCT 1", (1, 1), "SELCT", "SELECT"),
        ("SELECT bytes\nFROM visits\n  GROUP BY contry", (3, 12), "contry", "country"),
        ("SELECT 'é', * FROM visit", (1, 20), "visit", "visits"),
        ("SELECT uper(country) FROM visits", (1, 8), "uper", "upper"),
        ("SELECT ‘fr’", (1, 8), "‘", "curly quote"),
        ("SELECT ${day}", (1, 8), "${day}", "has no value"),
    ],
)
def test_position_text_and_suggestion(failure, statement, position, offender, suggestion):
    error = failure(statement)
    assert (error.line, error.column) == position
    assert "line {}:{} ".format(*position) in error.message
    assert offender in error.reason
    assert suggestion in error.reason
    excerpt, caret = error.message.splitlines()[-2:]
    assert excerpt[caret.index("^") :].startswith(offender)


def test_missing_file_has_its_full_path(failure, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    error = failure("LOAD DATA LOCAL INPATH 'rows.txt' OVERWRITE INTO TABLE visits")
    assert str(tmp_path / "rows.txt") in error.message


@pytest.mark.parametrize("start", ["INSERT OVERWRITE TABLE visits", "CREATE TABLE other AS"])
def test_a_failed_statement_changes_nothing(failure, start):
    failure(f"{start} SELECT country, IF(assert_true(bytes < 0) IS NULL, 1, 2) AS n FROM visits")


def test_text_that_is_not_unicode(cursor):
    with pytest.raises(exc.ProgrammingError, match="Unicode"):
        cursor.execute("SELECT '\ud800'")
