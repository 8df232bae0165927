import pytest


@pytest.fixture
def define(connection):
    """A decorator that makes a temporary function, under its own name."""

    def decorate(function=None, /, **options):
        if function is None:
            return lambda later: decorate(later, **options)
        connection.create_function(function.__name__, function, **options)
        return function

    return decorate
