"""The DB-API's own compliance tests."""

import dbapi20
import pytest

from hivelite import hive


def differs(name, reason):
    def run(self):
        getattr(dbapi20.DatabaseAPI20Test, name)(self)

    return pytest.mark.xfail(reason=reason, strict=True)(run)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
class TestCompliance(dbapi20.DatabaseAPI20Test):
    driver = hive
    connect_kw_args = {"warehouse": ":temp:"}  # noqa: RUF012
    lower_func = None

    test_non_idempotent_close = differs("test_non_idempotent_close", "a second close is harmless")

    test_fetchmany = differs("test_fetchmany", "PyHive's arraysize is 1000, and not 1")

    def test_nextset(self):
        assert not hasattr(self._connect().cursor(), "nextset")

    def test_setoutputsize(self):
        cursor = self._connect().cursor()
        cursor.setoutputsize(1)
        cursor.execute("SELECT 'whole'")
        assert cursor.fetchall() == [("whole",)]
