"""The quick form of tests/udf_leaks.py, in a process that nothing else has used."""

import subprocess
import sys

import pytest
import udf_leaks


@pytest.mark.unsanitized
def test_no_kind_of_function_leaks():
    command = [sys.executable, udf_leaks.__file__, "30000"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert len(done.stdout.splitlines()) == 1 + len(udf_leaks.KINDS)
