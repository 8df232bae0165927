"""The manual's pages for newcomers work as written."""

import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
NAMED_BLOCK = re.compile(r"in ``(\w+\.(?:py|c))``.*:\n\n\.\. code-block:: \w+\n((?:\n| {4}.*\n)+)")


@pytest.mark.parametrize(("page", "passed"), [("python_udfs.rst", 4), ("c_udfs.rst", 1)])
def test_a_pages_files_pass_their_tests(tmp_path, page, passed):
    def run(*arguments):
        command = [sys.executable, "-m", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    for name, block in NAMED_BLOCK.findall((DOCS / page).read_text()):
        (tmp_path / name).write_text(textwrap.dedent(block))
        if name.endswith(".c"):
            assert run("hivelite", "udf", "build", name).stderr == ""
    assert f"{passed} passed" in run("pytest", "-q").stdout
