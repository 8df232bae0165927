"""Users' code and files, on their way to tasks."""

import importlib
import sys
import threading
from collections import Counter

import cffi
import pytest

from hivelite import exc
from hivelite.spark import last_stages
from hivelite.spark.baggage import Unpacked
from hivelite.spark.scheduler import version_check


@pytest.fixture(autouse=True)
def _source(numbers):
    numbers(90)


class Total:
    """Gives the sum, and the number of partial results that made it. Its type is left to learn."""

    def __init__(self):
        self.total = self.merged = 0

    def iterate(self, value: int):
        self.total += value

    def terminate_partial(self):
        return self.total

    def merge(self, partial):
        self.total += partial
        self.merged += 1

    def terminate(self):
        return [self.total, self.merged]


def test_an_aggregate_travels_as_partials(connection, sql):
    connection.create_function("total", Total)
    assert sql("SELECT total(n) FROM numbers") == [("[4005,3]",)]
    rows = sql("SELECT total(n) FROM numbers GROUP BY n % 2 ORDER BY 1")
    assert rows == [("[1980,3]",), ("[2025,3]",)]


def test_an_aggregate_without_merge_gets_its_rows_in_order(connection, sql):
    class Joined(list):
        def iterate(self, value: str):
            self.append(value)

        def terminate(self) -> str:
            return " ".join(self)

    connection.create_function("joined", Joined)
    rows = sql("SELECT joined(n) FROM numbers WHERE n % 15 = 0 GROUP BY n % 2 ORDER BY 1")
    assert rows == [("0 30 60",), ("15 45 75",)]


def test_types_are_learnt_from_tasks(connection, sql):
    def pairs(n):
        yield from ((n, "a"), (n, "b"))

    connection.create_function("late", lambda n: n / 2 if n > 87 else None)
    connection.create_function("pairs", pairs)
    rows = sql("SELECT sum(late(m)), max(s) FROM numbers LATERAL VIEW pairs(n) p AS m, s")
    assert rows == [(177.0, "b")]


def test_an_exception_comes_back_with_its_traceback(connection, sql):
    def refuse(n: int) -> int:
        raise KeyError(n)

    connection.create_function("refuse", refuse)
    with pytest.raises(exc.ExecutionError, match=r"refuse\(\d+\) raised KeyError") as caught:
        sql("SELECT refuse(n) FROM numbers")
    assert isinstance(caught.value.__cause__, KeyError)
    assert "raise KeyError(n)" in str(caught.value.__cause__.__cause__)


def test_a_function_that_cannot_be_sent_runs_on_the_driver(connection, sql):
    lock = threading.Lock()
    connection.create_function("locked", lambda n: int(lock.locked()), returns="int")
    assert sql("SELECT count(*) FROM numbers") == [(90,)]
    with pytest.warns(exc.HiveWarning, match="function locked cannot be sent: cannot pickle"):
        assert sql("SELECT sum(locked(n)) FROM numbers") == [(0,)]
    assert not last_stages(connection)


def test_modules_that_are_not_installed_are_sent(connection, sql, tmp_path, monkeypatch):
    (tmp_path / "own_rates.py").write_text("RATE = 3\n")
    (tmp_path / "own_job.py").write_text(
        "import own_rates\ndef priced(n: int) -> int:\n    return n * own_rates.RATE\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    connection.create_function("priced", importlib.import_module("own_job").priced)
    baggage = []
    monkeypatch.setattr(
        connection._host.cluster._scheduler, "begin", lambda one: baggage.append(one) or 1
    )
    sql("EXPLAIN SELECT priced(n) FROM numbers")
    monkeypatch.undo()
    del sys.modules["own_job"], sys.modules["own_rates"]
    assert Unpacked(baggage[0], str(tmp_path)).function("priced")[0](2) == 6


def test_added_files_and_their_classes(connection, sql, tmp_path):
    (tmp_path / "modes.py").write_text(
        "import collections\n"
        "class Tally(collections.Counter): pass\n"
        "def here(n: int) -> str: return __file__\n"
        "class Mode:\n"
        "    def __init__(self): self.tally = Tally()\n"
        "    def iterate(self, n: int): self.tally[n] += 1\n"
        "    def terminate_partial(self): return self.tally\n"
        "    def merge(self, partial): self.tally.update(partial)\n"
        "    def terminate(self) -> int: return self.tally.most_common(1)[0][0]\n"
    )
    [(mode, file)] = sql(
        f"CREATE FUNCTION mode AS 'modes.Mode' USING FILE '{tmp_path}/modes.py'",
        "CREATE TEMPORARY FUNCTION here AS 'modes.here'",
        "SELECT mode(least(n, 70)), max(here(n)) FROM numbers",
    )
    assert mode == 70
    assert file.endswith("/modes.py")
    assert not file.startswith(str(tmp_path))


def test_c_functions(connection, sql, compile_c):
    library = compile_c(
        "mine",
        """
        #include <hivelite_udf.h>
        static long negate(long n) { return -n; }
        long (*hidden(void))(long) { return negate; }
        long twice(long n) { return 2 * n; }
        static int add(HlUdfCall *call, void *group, size_t row) {
            *(int64_t *)group += ((const int64_t *)call->arguments[0].values)[row];
            return HL_UDF_OK;
        }
        static int merge(HlUdfCall *call, void *group, const void *partial, size_t size) {
            *(int64_t *)group += *(const int64_t *)partial + 1000000;
            return HL_UDF_OK;
        }
        static int give(HlUdfCall *call, void *group, size_t row) {
            ((int64_t *)call->result->values)[row] = *(int64_t *)group;
            return HL_UDF_OK;
        }
        HL_UDF(total, .signature = "(bigint) -> bigint", .group_size = 8, .iterate = add,
               .merge = merge, .terminate = give);
        """,
    )
    ffi = cffi.FFI()
    ffi.cdef("long twice(long); long (*hidden(void))(long); int toupper(int);")
    opened = ffi.dlopen(str(library))
    connection.create_function("twice", opened.twice)
    connection.create_function("negate", opened.hidden())
    connection.create_function("upper_code", ffi.dlopen(None).toupper)
    [(total, *others)] = sql(
        f"CREATE TEMPORARY FUNCTION total AS 'mine.total' USING JAR '{library}'",
        "SELECT total(n), max(twice(n)), min(negate(n)), "
        "max(upper_code(CAST(n + 10 AS INT))) FROM numbers",
    )
    merge_count, total = divmod(total, 1000000)
    assert (total, *others) == (4005, 178, -89, 96)
    assert merge_count >= 3  # One for each task, and more if its threads shared the rows.


@pytest.mark.parametrize(
    "clauses", ["CLUSTER BY k", "DISTRIBUTE BY k SORT BY k, n DESC", "ORDER BY k", "SORT BY k"]
)
def test_a_reducer_script_gets_whole_groups(sql, tmp_path, clauses):
    (tmp_path / "reduce.sh").write_text("cut -f1 | uniq -c | awk '{print $2 \"\\t\" $1}'\n")
    rows = sql(
        f"ADD FILE {tmp_path}/reduce.sh",
        f"FROM (SELECT n % 7 AS k, n FROM numbers {clauses}) t "
        "REDUCE k, n USING 'sh reduce.sh' AS (k INT, c INT)",
    )
    assert sorted(rows) == sorted(Counter(n % 7 for n in range(90)).items())


def test_an_executor_without_hivelite(monkeypatch):
    find_fault = version_check()
    assert find_fault() is None
    monkeypatch.setitem(sys.modules, "hivelite", None)
    assert "cannot import hivelite" in find_fault()
