"""The check of Hive's query tests, on a stand-in for their runner."""

import json
import subprocess
import sys

import check_suite
import pytest

TALLY = {"cases_passed": 1, "cases": 2}
REPORT = {
    "groups": {"joins": TALLY},
    "total": TALLY,
    "results": [
        {"case": "joins/good", "passed": True},
        {"case": "joins/bad", "passed": False, "sql": "SELECT 1", "failure": "wrong rows"},
    ],
}


def check(folder, listing):
    (folder / "known").write_text(listing)
    command = [sys.executable, check_suite.__file__, folder, "--known", folder / "known"]
    done = subprocess.run(command, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("listing", "status", "message"),
    [
        ("# A comment\n\njoins/bad  a reason", 0, "0 cases disagree"),
        ("", 1, "joins/bad fails:\nSELECT 1\n=> wrong rows"),
        ("joins/bad why\njoins/good why", 1, "joins/good now passes"),
        ("joins/bad why\njoins/gone why", 1, "joins/gone is listed, but is not in the suite"),
        ("joins/bad", 1, "known:1: joins/bad needs a reason"),
    ],
)
def test_only_listed_cases_may_fail(tmp_path, listing, status, message):
    (tmp_path / "run.py").write_text(f"print({json.dumps(REPORT)!r})")
    returned, printed = check(tmp_path, listing)
    assert returned == status
    assert message in printed


def test_an_absent_suite_is_skipped(tmp_path):
    status, printed = check(tmp_path, "")
    assert status == 0
    assert printed.startswith("Skipping")
