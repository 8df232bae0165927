import pytest


@pytest.fixture
def cursor(connection):
    return connection.cursor()


@pytest.fixture
def value(cursor):
    """Runs a statement, and gives its one value."""

    def run(statement, *parameters):
        cursor.execute(statement, parameters)
        [(only,)] = cursor.fetchall()
        return only

    return run
