import pytest
from in_process_cluster import SHUFFLED, connect


@pytest.fixture
def connection():
    """With every table scanned by tasks, and every exchange a shuffle."""
    with connect(configuration=SHUFFLED | {"hivelite.morsel.size": "64"}) as opened:
        yield opened
