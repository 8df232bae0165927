"""Reads and runs .test files. docs/development.rst describes them."""

import codecs
import difflib
import tempfile
import warnings
from dataclasses import dataclass
from pathlib import Path

from hivelite import exc, hive
from hivelite.cursor import TEXT, Cursor

MODES = {
    "default": {},
    "unoptimized": {
        "hivelite.optimize": "false",
        "hivelite.threads": "1",
        "hivelite.simd": "false",
    },
    "fragmented": {
        "hivelite.threads": "3",
        "hivelite.batch.rows": "3",
        "hivelite.morsel.size": "16",
    },
    "spilled": {
        "hivelite.threads": "2",
        "hivelite.batch.rows": "2",
        "hivelite.morsel.size": "64",
        "hivelite.spill.size": "1",
    },
}


@dataclass
class Record:
    line: int
    kind: str  # "statement", "query" or "file"
    options: str
    body: str
    expected: list[str]


def read_records(path):
    lines = [*path.read_text(encoding="utf-8").split("\n"), ""]
    position = 0
    while position < len(lines):
        if not lines[position] or lines[position].startswith("#"):
            position += 1
            continue
        end = lines.index("", position)
        header, *rest = lines[position:end]
        split = rest.index("----") if "----" in rest else len(rest)
        kind, _, options = header.partition(" ")
        yield Record(position + 1, kind, options, "\n".join(rest[:split]), rest[split + 1 :])
        position = end


def render_row(row):
    cells = ("NULL" if value is None else value or "(empty)" for value in row)
    return "\t".join(cell.replace("\n", "\\n").replace("\t", "\\t") for cell in cells)


def write_file(record, folder):
    path = Path(folder, record.options)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(codecs.escape_decode(record.body.encode() + b"\n")[0])


def find_fault(record, cursor, folder):
    """None if the record holds."""
    expectation, _, fragment = record.options.partition(" ")
    with warnings.catch_warnings(record=True) as issued:
        warnings.simplefilter("always")
        try:
            cursor.execute(record.body.replace("{tmp}", folder))
            rows = cursor.fetchall() if cursor.description else []
        except exc.Error as error:
            wanted = "unsupported" if isinstance(error, exc.NotSupportedError) else "error"
            is_expected = expectation == wanted and fragment in str(error).replace(folder, "{tmp}")
            return None if is_expected else f"{type(error).__name__}: {error}"
    if expectation in ("error", "unsupported"):
        return "no error was raised"
    if expectation == "warning" and not any(fragment in str(one.message) for one in issued):
        return f"no such warning among {[str(one.message) for one in issued]}"
    if record.kind == "statement":
        return None
    got, expected = [render_row(row).replace(folder, "{tmp}") for row in rows], record.expected
    if expectation == "rowsort":
        got, expected = sorted(got), sorted(expected)
    return "\n".join(difflib.unified_diff(expected, got, "expected", "got", lineterm="")) or None


def run_script(path, settings, connect=hive.Connection):
    faults = []
    with (
        tempfile.TemporaryDirectory() as folder,
        connect(warehouse=":temp:", configuration=settings) as connection,
    ):
        cursor = Cursor(connection, style=TEXT)
        for record in read_records(path):
            assert record.kind in ("statement", "query", "file"), (
                f"{path}:{record.line}: bad record"
            )
            if record.kind == "file":
                write_file(record, folder)
            elif fault := find_fault(record, cursor, folder):
                faults.append(f"{path}:{record.line}:\n{record.body}\n=> {fault}")
    assert not faults, "\n\n".join(faults)
