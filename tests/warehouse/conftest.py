import pytest

from hivelite import hive


@pytest.fixture
def warehouse(tmp_path):
    return tmp_path / "warehouse"


@pytest.fixture
def connection(warehouse):
    with hive.Connection(warehouse=str(warehouse)) as opened:
        yield opened
