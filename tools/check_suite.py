"""Run Hive's own query tests, and fail unless exactly the listed cases fail."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

KNOWN_FAILURES = Path(__file__).resolve().parent.parent / "tests" / "suite_failures.txt"


def read_known_failures(path):
    """Each line is a case and the reason that it fails."""
    known = set()
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            case, *reason = line.split()
            if not reason:
                sys.exit(f"{path}:{number}: {case} needs a reason")
            known.add(case)
    return known


def find_faults(results, known):
    for result in results:
        if result["passed"] and result["case"] in known:
            yield f"{result['case']} now passes: take it off the list"
        elif not result["passed"] and result["case"] not in known:
            yield f"{result['case']} fails:\n{result['sql']}\n=> {result['failure']}\n"
    for case in sorted(known - {result["case"] for result in results}):
        yield f"{case} is listed, but is not in the suite"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path, help="the folder that holds run.py")
    parser.add_argument("--known", type=Path, default=KNOWN_FAILURES, help="the list of failures")
    arguments = parser.parse_args()
    runner = arguments.suite / "run.py"
    if not runner.exists():
        print(f"Skipping Hive's query tests: there is no {runner}. Set SUITE to their folder.")
        return 0

    known = read_known_failures(arguments.known)
    command = [sys.executable, runner, "--json"]
    quiet = os.environ | {"PYTHONWARNINGS": "ignore"}  # Many cases read bad text on purpose.
    report = json.loads(subprocess.check_output(command, env=quiet))
    for group, tally in [*report["groups"].items(), ("total", report["total"])]:
        print(f"{group:16}{tally['cases_passed']:5} of {tally['cases']}")
    faults = list(find_faults(report["results"], known))
    print(*faults, f"{len(faults)} cases disagree with {arguments.known.name}", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
