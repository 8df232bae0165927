"""Kills and failing I/O at the steps of every kind of write. FAULT_STRIDE=1 tries every step."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
STRIDE = os.environ.get("FAULT_STRIDE", "23")


@pytest.fixture
def sweep(compile_c, tmp_path):
    def run(fault, stride, *statements):
        shim = compile_c("shim", (HERE / "shim.c").read_text())
        done = subprocess.run(
            [sys.executable, HERE / "sweep.py", tmp_path, fault, stride, *statements],
            env={
                **os.environ,
                "LD_PRELOAD": f"{os.environ.get('LD_PRELOAD', '')} {shim}",
                "PYTHONPATH": f"{os.environ.get('PYTHONPATH', HERE)}:{HERE}",
            },
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        print(f"{fault}: {done.stdout.strip()} faults")
        return int(done.stdout)

    return run


@pytest.mark.parametrize("fault", ["kill", "failed_write", "failed_read", "full_disk", "dead_disk"])
def test_a_table_is_wholly_old_or_wholly_new(sweep, fault):
    assert sweep(fault, STRIDE) > 0


def test_a_load_that_is_undone_leaves_the_file_whose_name_it_takes(sweep):
    assert sweep("failed_write", "1", "load_overwrite") > 0


def test_an_orc_file_can_fail_as_it_is_closed(sweep):
    assert sweep("full_disk", "1", "delete") > 0
