"""Showing and comparing answers."""

import math

from sql_script import render_row

ERROR_WIDTH = 400  # Tez's errors go on for pages.
REAL_TOLERANCE = 1e-14  # Java's StrictMath and the C library may differ in the last digit.


def show(answer):
    if answer.error:
        return ["!! " + answer.error.partition("\n")[0][:ERROR_WIDTH]]
    return [render_row(row) for row in answer.rows]


def same_cell(wanted, got, hive_type):
    if wanted != got and hive_type == "double" and None not in (wanted, got):
        try:
            return float(wanted) != 0 and math.isclose(
                float(wanted), float(got), rel_tol=REAL_TOLERANCE
            )
        except ValueError:
            return False
    if hive_type == "binary" and None not in (wanted, got):
        # Java and Python differ in how many replacement characters malformed bytes become.
        return wanted.replace("\ufffd", "") == got.replace("\ufffd", "")
    return wanted == got


def agree(wanted, got):
    """Whether both are errors, or have the same rows in any order."""
    if wanted.error or got.error:
        return bool(wanted.error and got.error)
    if len(wanted.rows) != len(got.rows) or len(wanted.columns) != len(got.columns):
        return False
    types = [hive_type for _, hive_type in wanted.columns]
    rows = zip(sorted(wanted.rows, key=render_row), sorted(got.rows, key=render_row), strict=True)
    return all(all(map(same_cell, ours, theirs, types)) for ours, theirs in rows)


def print_difference(sql, wanted, got):
    """Shows the lines that only one side has."""
    theirs, ours = show(wanted), show(got)
    print(">", sql)
    for name, lines, others in (("hive    ", theirs, ours), ("hivelite", ours, theirs)):
        for line in [line for line in lines if lines.count(line) > others.count(line)][:8]:
            print(f"  {name}  {line}")
