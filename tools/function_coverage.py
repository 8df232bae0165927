"""Write docs/function_coverage.rst, which sets hivelite's functions against Hive's."""

import fnmatch
import textwrap
from pathlib import Path

from function_reference import list_names

from hivelite import hive

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "function_coverage.rst"
HIVE_NAMES = ROOT / "tests" / "functions" / "hive_functions.txt"

LEFT_OUT = {
    "Sketches": "ds_* *bloom_filter *compute_bit_vector*",
    "Geospatial": "st_*",
    "Behind CAST, GROUPING and INTERVAL, which work": "udfto* toarray tomap tostruct grouping "
    "internal_interval",
    "Internal to Hive's planner, server and tests": "$sum0 assert_true_oom bucket_number "
    "cardinality_violation exception_in_vertex_* get_*splits get_sql_schema "
    "restrict_information_schema split_map_privs sq_count_check validate_acid_sort_order "
    "windowingtablefunction",
}
INTRODUCTION = """\
.. Written by tools/function_coverage.py.

Functions, against Hive's list
==============================

Hive 4.1.0's ``SHOW FUNCTIONS`` lists {count} names. A test checks that none is missing.

.. list-table::
   :header-rows: 1

   * - Group
     - Count
     - Names
"""


def classify(cursor):
    """Each group's title, with its names and how they are shown."""
    ours, theirs = set(list_names(cursor)), set(HIVE_NAMES.read_text().split())
    groups = {"In both": (ours & theirs, sorted(ours & theirs))}
    absent = theirs - ours
    for family, patterns in LEFT_OUT.items():
        matches = {pattern: fnmatch.filter(absent, pattern) for pattern in patterns.split()}
        names = set().union(*matches.values())
        groups[f"Left out: {family}"] = (names, [one for one in matches if matches[one]])
        absent -= names
    groups["Missing"] = (absent, sorted(absent))
    groups["Only in hivelite"] = (ours - theirs, sorted(ours - theirs))
    return groups


def render_page(cursor):
    page = INTRODUCTION.format(count=len(HIVE_NAMES.read_text().split()))
    for title, (names, shown) in classify(cursor).items():
        listing = " ".join(f"``{name}``" for name in shown) or "None"
        cell = textwrap.fill(
            listing,
            100,
            initial_indent="     - ",
            subsequent_indent=" " * 7,
            break_on_hyphens=False,
        )
        page += f"   * - {title}\n     - {len(names)}\n{cell}\n"
    return page


if __name__ == "__main__":
    with hive.Connection(warehouse=":temp:") as connection:
        PAGE.write_text(render_page(connection.cursor()), encoding="utf-8")
