"""Measures what calls of each kind of function leave behind.

    python tests/udf_leaks.py [CALLS]

Each kind is warmed up, and then called CALLS times over many statements, some of which fail.
"""

import contextlib
import ctypes
import datetime
import gc
import io
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import cffi
import pyarrow as pa

from hivelite import cli, exc, hive
from hivelite.functions import forking  # noqa: F401 - or its import, at the first fork, is growth

STATEMENTS = 100
SHARED = "a result that every call gives"


@dataclass
class Record:
    n: int
    text: str


def scalar(n: int, text: str, constant: str) -> str:
    return SHARED


def nested(record: Record, pairs: dict[str, list[int]], moment: datetime.datetime) -> Record:
    return Record(record.n, SHARED)


def decimal(n: Decimal, data: bytes) -> dict[str, list[Decimal]]:
    return {SHARED: [n, None]}


class Stateful:
    def initialize(self, arguments):
        self.kept = SHARED

    def evaluate(self, text: str) -> str:
        return self.kept

    def close(self):
        pass


class Aggregate:
    def iterate(self, text: str):
        self.kept = text, SHARED

    def terminate(self) -> str:
        return SHARED


class Table:
    def process(self, n: int) -> Iterator[tuple[int, str]]:
        yield n, SHARED

    def close(self):
        yield 0, SHARED


class Untyped(Aggregate):
    def terminate(self):
        return SHARED


def fail(n: int, text: str) -> int:
    if n == 0:
        raise ValueError(SHARED)
    return SHARED


PYTHON = {
    "python scalar": (scalar, "SELECT count(f(n, text, 'constant')) FROM t"),
    "python nested": (
        nested,
        "SELECT count(f(struct(n, text), map(text, array(n)), current_timestamp())) FROM t",
    ),
    "python decimal": (decimal, "SELECT count(f(n, binary(text))) FROM t"),
    "python class": (Stateful, "SELECT count(f(text)) FROM t"),
    "python untyped": (lambda n: [SHARED], "SELECT sum(size(f(n))) FROM t"),
    "python deterministic": (scalar, "SELECT count(f(n, text, '')) FROM t"),
    "python vectorized": (lambda texts: texts, "SELECT count(f(text)) FROM t"),
    "python aggregate": (Aggregate, "SELECT f(text) FROM t GROUP BY n % 100"),
    "python untyped aggregate": (Untyped, "SELECT f(text) FROM t GROUP BY n % 100"),
    "python table": (Table, "SELECT count(b) FROM t LATERAL VIEW f(n) v AS a, b"),
}
C = {
    "c scalar": ("same", "SELECT count(f(array(text))) FROM t"),
    "c aggregate": ("longest", "SELECT f(text) FROM t GROUP BY n % 100"),
    "c table": ("count_to", "SELECT count(a) FROM t LATERAL VIEW f(n % 3) v AS a"),
    "c plain": (None, "SELECT sum(f(text)) FROM t"),
}
KINDS = [*PYTHON, *C]


class Held(NamedTuple):
    blocks: int  # Of Python's allocator.
    references: int
    heap: int  # Bytes, of malloc's and of Arrow's.


class _HeapCounts(ctypes.Structure):
    _fields_ = (("counts", ctypes.c_size_t * 10),)


def held():
    hive.Connection(warehouse=":temp:").close()  # Which gives back the blocks kept for reuse.
    gc.collect()
    sys._clear_type_cache()
    read_heap = ctypes.CDLL(None).mallinfo2
    read_heap.restype = _HeapCounts
    heap = read_heap().counts
    mapped, in_use = heap[4], heap[7]
    watched = (SHARED, scalar, Record, Stateful, Aggregate, Untyped, Table, ValueError)
    return Held(
        sys.getallocatedblocks(),
        sum(map(sys.getrefcount, watched)),
        mapped + in_use + pa.total_allocated_bytes(),
    )


def build_library(folder):
    library = Path(folder, "functions.so")
    with contextlib.redirect_stdout(io.StringIO()):
        cli.main(
            ["udf", "build", str(Path(__file__).parent / "udf/functions.c"), "-o", str(library)]
        )
    return library


def growth(kind, calls, library):
    """How much more is held after the calls than before."""
    ffi = cffi.FFI()
    ffi.cdef("size_t strlen(const char *);")
    strlen = ffi.dlopen(None).strlen
    target, query = (PYTHON | C)[kind]
    options = {option: option in kind for option in ("deterministic", "vectorized")}
    with hive.Connection(warehouse=":temp:") as connection:
        cursor = connection.cursor()
        cursor.execute(f"ADD JAR '{library}'")
        cursor.execute(
            "CREATE TABLE t AS SELECT n, concat('some text ', n) AS text FROM "
            f"(SELECT posexplode(split(space({calls // STATEMENTS - 1}), ' ')) AS (n, s)) r"
        )

        def run(count):
            for i in range(count):
                if isinstance(target, str):
                    cursor.execute(f"CREATE TEMPORARY FUNCTION f AS 'functions.{target}'")
                else:
                    connection.create_function("f", target or strlen, **options)
                cursor.execute(query)
                assert cursor.fetchall()
                connection.create_function("fail", fail)
                with contextlib.suppress(exc.ExecutionError):
                    cursor.execute(f"SELECT fail({i % 2}, 'some text')")
            return held()

        before = run(STATEMENTS // 10 + 2)
        after = run(STATEMENTS)
    return Held(*(late - early for early, late in zip(before, after, strict=True)))


def is_flat(grown):
    """Less than a block, and than a small buffer, for each statement."""
    return grown.references == 0 and grown.blocks < STATEMENTS and grown.heap < 1000 * STATEMENTS


def main(calls=10_000_000):
    print(f"{'growth over ' + format(calls, ',') + ' calls':30}{'blocks':>8}{'refs':>6}{'heap':>9}")
    leaks = 0
    with tempfile.TemporaryDirectory() as folder:
        library = build_library(folder)
        for kind in KINDS:
            grown = growth(kind, calls, library)
            leaks += not is_flat(grown)
            print(f"{kind:30}{grown.blocks:8}{grown.references:6}{grown.heap:9}", flush=True)
    return f"{leaks} kinds leak" if leaks else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
