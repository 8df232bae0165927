"""The pytest plugin. It imports the engine only when a test asks for the fixture."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from hivelite.testing import HiveWarehouse


@pytest.fixture
def hive_warehouse(request: pytest.FixtureRequest) -> Iterator[HiveWarehouse]:
    """A fresh, sandboxed Hive warehouse, which PyHive's connections reach too."""
    from hivelite.testing.warehouse import HiveWarehouse

    # Making a tmp_path takes as long as a small test, so it is the sandbox only if there is one.
    folder = request.getfixturevalue("tmp_path") if "tmp_path" in request.fixturenames else None
    with HiveWarehouse(folder) as warehouse:
        yield warehouse


def pytest_assertrepr_compare(op: str, left: object, right: object) -> list[str] | None:
    rows = sys.modules.get("hivelite.testing.rows")
    if rows is None or op != "==":
        return None
    actual, expected = (left, right) if isinstance(left, rows.Rows) else (right, left)
    if not (isinstance(actual, rows.Rows) and isinstance(expected, list)):
        return None
    lines: list[str] = rows.describe_difference(actual, expected, ordered=True)
    return lines or None
