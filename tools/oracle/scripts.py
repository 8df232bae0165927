"""Statements from standard input, and .test files, on Hive."""

import re
import sys
import tempfile

from sql_script import read_records, write_file

from .answers import agree, print_difference, show
from .engines import open_hivelite


def read_statements():
    """Each ends with a semicolon at the end of a line."""
    return filter(None, map(str.strip, re.split(r"(?m);[ \t]*$", sys.stdin.read())))


def ask(hive):
    for sql in read_statements():
        answer = hive.run(sql)
        if answer.error or answer.columns:
            print(">", " ".join(sql.split())[:100])
            if answer.columns:
                print("#", ", ".join(" ".join(column) for column in answer.columns))
            for line in show(answer):
                print(line)
    return 0


def compare(hive):
    hive.start_afresh()
    differences = 0
    with open_hivelite() as hivelite:
        for sql in read_statements():
            wanted, got = hive.run(sql), hivelite.run(sql)
            if not agree(wanted, got):
                print_difference(sql, wanted, got)
                differences += 1
    return differences


def replay_script(hive, path):
    """Yields each statement and query of a .test file, with Hive's answer and its lines."""
    hive.start_afresh()
    with tempfile.TemporaryDirectory() as folder:
        for record in read_records(path):
            if record.kind == "file":
                write_file(record, folder)
                continue
            answer = hive.run(record.body.replace("{tmp}", folder))
            lines = [line.replace(folder, "{tmp}") for line in show(answer)]
            yield record, answer, sorted(lines) if record.options == "rowsort" else lines


def holds(record, answer, lines):
    """The wording of errors is our own, so it is not compared."""
    if record.options.startswith("error") != bool(answer.error):
        return False
    if record.kind == "statement" or answer.error:
        return True
    return lines == (sorted(record.expected) if record.options == "rowsort" else record.expected)


def report(path, record, lines):
    print(f"{path}:{record.line}: {record.kind} {record.options}\n{record.body}\nHive answers:")
    print(*lines or ["(no error and no rows)"], "", sep="\n")


def check(hive, paths):
    faults = 0
    for path in paths:
        for record, answer, lines in replay_script(hive, path):
            if not holds(record, answer, lines):
                report(path, record, lines)
                faults += 1
    return faults


def record_answers(hive, paths):
    """Writes Hive's rows under each query, and reports what else does not hold."""
    faults = 0
    for path in paths:
        text = [*path.read_text(encoding="utf-8").split("\n"), ""]
        for record, answer, lines in reversed(list(replay_script(hive, path))):
            if holds(record, answer, lines):
                continue
            if record.kind == "query" and not answer.error:
                end = text.index("", record.line)
                text[record.line : end] = [*record.body.split("\n"), "----", *lines]
            else:
                report(path, record, lines)
                faults += 1
        path.write_text("\n".join(text[:-1]), encoding="utf-8")
    return faults
