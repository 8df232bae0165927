"""Checks that exported scripts give the answers of the functions that they were made from.

tests/udf/test_export.py runs them in hivelite. To run them in real Hive, after `make oracle`:

    PYTHONPATH=tools:tests python -m udf_exports
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from oracle.engines import open_hive, open_hivelite, run_all

SOURCE = Path(__file__).parent / "udf" / "exported" / "shapes.py"

TABLE = r"""
CREATE TABLE t STORED AS ORC AS
SELECT n, n % 2 AS k, text,
  named_struct('label', text, 'sizes', array(real, NULL)) AS parcel,
  map(CAST(nvl(n, 0) AS BIGINT), array(text), 9L, array('', NULL)) AS notes,
  CAST(concat(n, '234567890123456789012345678.01234567') AS DECIMAL(38,10)) AS exact,
  date_add(DATE '1969-12-29', n) AS `day`,
  CAST(concat('2020-01-02 03:04:05.00', n) AS TIMESTAMP) AS moment,
  unhex(concat('00090AFF0', n)) AS data, n > 2 AS flag, real
FROM (SELECT stack(6,
  1, 'a\tb\nc\rd', 0.1D,  2, '\\N', 1e300D,  3, CAST(NULL AS STRING), CAST('NaN' AS DOUBLE),
  4, '', CAST('-Infinity' AS DOUBLE),  5, 'é "☕" \\ \001\002', CAST(NULL AS DOUBLE),
  CAST(NULL AS INT), 'x', 2D) AS (n, text, real)) r
""".replace("real", "`real`")

# What follows `hivelite udf export FILE`, and the query that calls the function itself.
CASES = [
    (["show", "--keep", "k int"], "SELECT k, f(text, n) FROM t"),
    (["repack"], "SELECT f(parcel, notes) FROM t"),
    (["echo"], "SELECT f(exact, `day`, moment, data, flag, `real`) FROM t"),
    (["Longest", "--keep", "k int"], "SELECT k, f(text) FROM t GROUP BY k"),
    (["Longest"], "SELECT f(text) FROM t"),
    (["lines", "--keep", "n int"], "SELECT n, v.* FROM t LATERAL VIEW f(text) v"),
    (["untyped", "--args", "text string", "--returns", "int"], "SELECT f(text) FROM t"),
]


def export(folder, *arguments):
    command = [sys.executable, "-B", "-m", "hivelite", "udf", "export", SOURCE, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def answers(engine, folder, arguments, query):
    """The rows that the script gives in an engine, and those that the function gives."""
    script = f"{arguments[0]}{len(arguments)}.py"  # Hive keeps the first file of each name.
    done = export(folder, *arguments, "--table", "t", "-o", script)
    assert done.returncode == 0, done.stderr
    add, transform = done.stdout.strip().removesuffix(";").split(";\n")
    run_all(engine, [add])
    scripted = engine.run(transform)
    assert not scripted.error, scripted.error
    with open_hivelite() as own:
        files = f"FILE '{SOURCE}', FILE '{SOURCE.with_name('wording.py')}'"
        run_all(own, [TABLE, f"CREATE FUNCTION f AS 'shapes.{arguments[0]}' USING {files}"])
        return sorted(scripted.rows, key=repr), sorted(own.run(query).rows, key=repr)


def main():
    with tempfile.TemporaryDirectory() as folder, open_hive() as hive:
        run_all(hive, [TABLE])
        for arguments, query in CASES:
            scripted, expected = answers(hive, folder, arguments, query)
            assert scripted == expected, f"{arguments}:\n{scripted}\n{expected}"
            print("Hive agrees:", *arguments, flush=True)


if __name__ == "__main__":
    main()
