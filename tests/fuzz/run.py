"""Runs fuzz targets, one after another: run.py BUILD_FOLDER [target...] [-libFuzzer_flag...]

Each starts from the SQL tests and from what its earlier runs kept in BUILD_FOLDER/corpus.
"""

import hashlib
import io
import os
import random
import re
import subprocess
import sys
import tempfile
from decimal import Decimal
from pathlib import Path

import fastavro
from oracle.expressions import read_templates
from oracle.queries import expand
from sql_script import read_records

ROOT = Path(__file__).resolve().parents[2]
LITERAL = r"'(?:[^'\\]|\\.)*'|-?\b[\d.]+"
ROW = b"a,1,2.5,3.125,2024-02-29 10:11:12.5,x|y,k:1;2|l:3,2024-01-01|true,AAE=,abcd,7,0|1,1e3,9\n"
FILES = [
    ROW * 4,
    ROW.replace(b",", b",,"),
    ROW.translate(bytes.maketrans(b",|:;", b"\1\2\3\4")),
    b'\xef\xbb\xbf"a,""b",c\\,d,\\N\r\n1,2024/01/02 03:04,|x|\r\xc4\xe3,7\n\n\n',
    b'{"a":"\\u00e9\\n","b":1,"c":2e3,"d":3.1,"e":"2024-02-29 10:11:12","f":["x",null],'
    b'"g":{"k":[1,2]},"h":{"a":"2024-01-01","b":true},"i":"AAE=","j":"abcd","k":7,"x":{"y.z":[]}}\n',
]
DEFAULT_FLAGS = ["-max_len=4096", "-timeout=60", "-print_final_stats=1", "-print_funcs=0"]


def statements_by_file():
    for path in sorted((ROOT / "tests" / "sql").rglob("*.test")):
        yield [record.body for record in read_records(path) if record.kind != "file"]


def sql_seeds():
    """Each statement of the tests, after those that made its tables; and random queries."""
    for statements in statements_by_file():
        makers = []
        for sql in statements:
            words = set(re.findall(r"\w+", sql))
            yield ";\n".join([*(maker for name, maker in makers if name in words), sql]).encode()
            if made := re.match(r"(?:CREATE[A-Z ]*|INSERT INTO(?: TABLE)?) ([a-z]\w*)", sql):
                makers.append((made[1], sql))
    grammar, chooser = read_templates("queries.txt"), random.Random(1)
    yield from (expand(grammar, chooser, "top", 1).encode() for _ in range(300))
    examples = re.findall(r"^    > (.*);$", (ROOT / "docs" / "functions.rst").read_text(), re.M)
    yield from map(str.encode, examples)


def call_seeds():
    """Each function that the tests call, and the literals that follow it."""
    for sql in (sql for statements in statements_by_file() for sql in statements):
        for call in re.finditer(r"(\w+) ?\(|(INTERVAL)", sql):
            literals = re.findall(LITERAL, sql[call.end() :])[:3]
            lines = [(call[1] or call[2]).lower(), *(text.strip("'") for text in literals)]
            yield "\n".join(lines).replace("\\\\", "\\").encode()


def avro_seeds():
    """Files with fields that the table has, and others that it passes over."""
    decimal = {"logicalType": "decimal", "precision": 12, "scale": 3}
    pair = [
        {"name": "a", "type": {"type": "int", "logicalType": "date"}},
        {"name": "b", "type": "boolean"},
    ]
    fields = {
        "a": ({"type": "enum", "name": "suit", "symbols": ["A", "B"]}, "B"),
        "b": (["null", "int"], 1),
        "c": ("double", 2.5),
        "d": ({"type": "bytes"} | decimal, Decimal("-3.125")),
        "e": ({"type": "long", "logicalType": "timestamp-millis"}, 10**12),
        "f": ({"type": "array", "items": ["string", "null"]}, ["é", None]),
        "g": ({"type": "map", "values": {"type": "array", "items": "long"}}, {"k": [1, 2]}),
        "h": ({"type": "record", "name": "x.pair", "fields": pair}, {"a": 1, "b": True}),
        "k": ({"type": "fixed", "name": "digits", "size": 17} | decimal, Decimal(7)),
        "l": (["int", "null", "string"], "s"),
        "m": ("float", 1.0),
        "x": ({"type": "map", "values": ["x.pair", "suit"]}, {"k": "A"}),
    }
    for names in (fields, *(name for name in fields if name != "x")):
        listed = [{"name": name, "type": fields[name][0]} for name in names]
        schema = {"type": "record", "name": "r", "fields": listed}
        for codec in ("null", "deflate", "bzip2"):
            records = [{name: fields[name][1] for name in names}] * 4
            fastavro.writer(file := io.BytesIO(), schema, records, codec, sync_interval=20)
            yield file.getvalue()


def reader_seeds():
    yield from (bytes([table]) + contents for table in range(10) for contents in FILES)
    yield from (bytes([10]) + contents for contents in avro_seeds())


SEEDS = {
    "sql": sql_seeds,
    "allocations": sql_seeds,
    "readers": reader_seeds,
    "regex": call_seeds,
    "values": call_seeds,
}


def fuzz(build, target, flags):
    corpus = build / "corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as seeds, tempfile.TemporaryDirectory() as scratch:
        for seed in SEEDS[target]():
            Path(seeds, hashlib.sha1(seed).hexdigest()).write_bytes(seed)
        program = build / "tests" / "fuzz" / f"fuzz_{target}"
        findings = f"-artifact_prefix={build}/{target}-"
        print(f"Fuzzing {target}", flush=True)
        return subprocess.run(
            [program, findings, *DEFAULT_FLAGS, *flags, corpus, seeds],
            cwd=scratch,
            env={**os.environ, "TMPDIR": scratch, "UBSAN_OPTIONS": "print_stacktrace=1"},
            check=False,
        ).returncode


def main(build, *arguments):
    flags = [one for one in arguments if one.startswith("-")]
    targets = [one for one in arguments if one not in flags] or SEEDS
    return any(fuzz(Path(build).resolve(), target, flags) for target in targets)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
