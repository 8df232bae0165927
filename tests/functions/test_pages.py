"""The generated pages are current. To renew one, run its script in tools/."""

import function_coverage
import function_reference
import pytest


@pytest.mark.parametrize("script", [function_coverage, function_reference])
def test_page_is_current(connection, script):
    assert script.PAGE.read_text(encoding="utf-8") == script.render_page(connection.cursor())


def test_none_of_hives_functions_is_missing(connection):
    missing, _ = function_coverage.classify(connection.cursor())["Missing"]
    assert not missing
