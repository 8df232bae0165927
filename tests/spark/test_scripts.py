"""Every .test file gives its answers when tasks do the scanning."""

from pathlib import Path

import pytest
from in_process_cluster import FORCED, connect
from sql_script import run_script

SCRIPTS = Path(__file__).parent.parent / "sql"


@pytest.mark.parametrize(
    "path", sorted(SCRIPTS.rglob("*.test")), ids=lambda path: str(path.relative_to(SCRIPTS))
)
def test_script(path):
    run_script(path, FORCED | {"hivelite.morsel.size": "16"}, connect)
