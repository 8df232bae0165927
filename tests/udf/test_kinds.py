"""Classes, aggregates, table functions and vectorized functions in Python."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc
import pytest

from hivelite import exc
from hivelite.testing import check_aggregate

# ---- Classes with evaluate ----


def test_an_instance_lasts_for_one_mention_in_one_statement(define, sql, numbers):
    events = []

    @define
    class Counter:
        def __init__(self):
            self.count = 0

        def initialize(self, arguments):
            events.append("initialize")

        def evaluate(self) -> int:
            self.count += 1
            return self.count

        def close(self):
            events.append(self.count)

    numbers(3)
    for _ in range(2):
        assert sql("SELECT counter(), counter() FROM numbers") == [(1, 1), (2, 2), (3, 3)]
    assert events == ["initialize", "initialize", 3, 3] * 2


def test_initialize_sees_types_and_constants_and_picks_the_result(define, sql, numbers):
    seen = []

    @define
    class Repeat:
        def initialize(self, arguments):
            seen.extend((one.type, one.is_constant, one.value) for one in arguments)
            if not arguments[1].is_constant:
                raise TypeError("the count must be a constant")
            return f"array<{arguments[0].type}>"

        def evaluate(self, value, count):
            return [value] * count

    numbers(1)
    assert sql("SELECT repeat(n, 1 + 1) FROM numbers", native=True) == [([0, 0],)]
    assert seen == [("bigint", False, None), ("int", True, 2)]
    with pytest.raises(exc.SemanticError, match=r"repeat.*must be a constant") as caught:
        sql("SELECT repeat(1, n) FROM numbers")
    assert isinstance(caught.value.__cause__, TypeError)


def test_close_follows_a_failure_and_its_own_is_reported(define, sql):
    closed = []

    @define
    class Fragile:
        def evaluate(self, n: int) -> float:
            return 1 / n

        def close(self):
            closed.append(True)
            raise OSError("disk")

    with pytest.raises(exc.OperationalError, match="ZeroDivisionError"):
        sql("SELECT fragile(0)")
    with pytest.raises(exc.OperationalError, match=r"close\(\) raised OSError"):
        sql("SELECT fragile(1)")
    assert closed == [True, True]


# ---- Aggregates ----


class Joined:
    """With no merge, and so in order."""

    def __init__(self):
        self.parts = []

    def iterate(self, value: str, suffix: str = ""):
        self.parts.append(value + suffix)

    def terminate(self) -> str:
        return "".join(self.parts)


class Mean:
    def init(self):
        self.total = self.count = 0

    def iterate(self, value: float):
        self.total += value
        self.count += 1
        return True

    def terminatePartial(self):  # noqa: N802 - Hive's spelling
        return self.total, self.count

    def merge(self, partial):
        self.total += partial[0]
        self.count += partial[1]

    def terminate(self) -> float | None:
        return self.total / self.count if self.count else None


def test_an_aggregate_without_merge_sees_its_rows_in_order(define, sql, numbers):
    define(Joined)
    numbers(9000)
    assert sql("SELECT joined(n, ',') FROM numbers GROUP BY n % 2 ORDER BY 1") == [
        ("".join(f"{n}," for n in range(first, 9000, 2)),) for first in (0, 1)
    ]


@pytest.mark.parametrize("setting", ["hivelite.threads=3", "hivelite.spill.size=1"])
@pytest.mark.parametrize(
    "query",
    [
        "SELECT f(n), f(DISTINCT n % 7), count(*), f(nullif(n % 3, 0)) FROM numbers",
        "SELECT f(n) FROM numbers WHERE n < 0",
        "SELECT n % 1000, f(n), f(DISTINCT n % 3), max(n) FROM numbers GROUP BY n % 1000",
        "SELECT n % 2, n % 3, f(n) FROM numbers GROUP BY n % 2, n % 3 WITH CUBE",
        "SELECT n % 5 FROM numbers GROUP BY n % 5 HAVING f(n) > 2499",
        "SELECT n, f(n) OVER (PARTITION BY n % 9), f(n) OVER (ORDER BY n) FROM numbers",
        "SELECT n, f(n) OVER (ORDER BY n ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING) FROM numbers",
    ],
)
def test_an_aggregate_stands_wherever_a_built_in_can(connection, sql, numbers, query, setting):
    connection.create_function("f", Mean)
    numbers(5000)
    sql(f"SET {setting}")
    assert sorted(sql(query), key=repr) == sorted(sql(query.replace(" f(", " avg(")), key=repr)


@pytest.mark.parametrize(
    ("method", "message"),
    [("init", r"init\(\) raised"), ("iterate", r"f\(1.0\) raised"), ("terminate", "terminate")],
)
def test_an_aggregates_failure_names_the_method(connection, sql, method, message):
    def fail(self, *values: float) -> float:
        raise KeyError("lost")

    connection.create_function("f", type("Broken", (Mean,), {method: fail}))
    with pytest.raises(exc.ExecutionError, match=message) as caught:
        sql("SELECT f(1)")
    assert isinstance(caught.value.__cause__, KeyError)


def test_check_aggregate_passes_a_sound_one():
    assert check_aggregate(Mean, [1, 2, None, 6]) == 3


def test_check_aggregate_finds_a_mean_of_means():
    class MeanOfMeans(Mean):
        def merge(self, partial):
            if partial[1]:
                self.iterate(partial[0] / partial[1])

    with pytest.raises(AssertionError, match=r"gives 3.0 unsplit, but 2.5 for merge\("):
        check_aggregate(MeanOfMeans, [1, 2, 6])


def test_check_aggregate_finds_a_failure_on_an_empty_task():
    class Careless(Mean):
        def terminatePartial(self):  # noqa: N802
            return self.total / self.count * self.count, self.count

    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        check_aggregate(Careless, [1, 2])


def test_check_aggregate_finds_a_reliance_on_order():
    class Ordered(Joined):
        def terminate_partial(self):
            return self.parts

        def merge(self, parts):
            self.parts += parts

    assert check_aggregate(Ordered, "abc", ordered=True) == "abc"
    with pytest.raises(AssertionError, match="gives 'abc' unsplit"):
        check_aggregate(Ordered, "abc")


# ---- Table functions ----


@dataclass
class Letter:
    position: int
    letter: str


def letters(text: str) -> Iterator[Letter]:
    yield from itertools.starmap(Letter, enumerate(text))


def test_a_table_function_in_select_and_in_lateral_views(define, sql):
    define(letters)
    assert sql("SELECT letter FROM (SELECT letters('ab')) t") == [("a",), ("b",)]
    texts = "(SELECT explode(array('a', '', NULL, 'bc')) AS text) t"
    assert sql(f"SELECT text, p, l FROM {texts} LATERAL VIEW OUTER letters(text) v AS p, l") == [
        ("a", 0, "a"),
        ("", None, None),
        (None, None, None),
        ("bc", 0, "b"),
        ("bc", 1, "c"),
    ]
    with pytest.raises(exc.SemanticError, match="2 columns, but 1 aliases"):
        sql("SELECT letters('a') AS x")


@pytest.mark.parametrize("options", [{}, {"returns": "bigint"}, {"deterministic": True}])
def test_its_rows_are_streamed(connection, sql, numbers, options):
    finished = []

    def endless(n):
        try:
            yield from itertools.count(n)
        finally:
            finished.append(n)

    connection.create_function("endless", endless, **options)
    numbers(10)
    assert sql("SELECT endless(n) FROM numbers LIMIT 4999, 1") == [(4999,)]
    sql("SELECT 1")
    assert set(finished) == {0}


@pytest.mark.parametrize("returns", [None, "bigint"])
def test_it_can_give_rows_at_close(define, sql, numbers, returns):
    @define(returns=returns)
    class Tally:
        count = 0

        def process(self, n):
            self.count += 1

        def close(self):
            yield self.count
            yield -1

    numbers(9000)
    assert sql("SELECT tally(n) FROM numbers") == [(9000,), (-1,)]
    assert sql("SELECT tally(n) FROM numbers WHERE n < 0") == [(0,), (-1,)]


def test_its_failures_name_the_arguments(define, sql):
    @define
    def pairs(n: int) -> Iterator[tuple[int, int]]:
        yield 1, 1 // n
        yield (1,)

    with pytest.raises(exc.ExecutionError, match=r"pairs\(0\) raised ZeroDivisionError"):
        sql("SELECT pairs(0)")
    with pytest.raises(exc.ExecutionError, match=r"pairs\(1\) gave a bad value.*\(1,\)"):
        sql("SELECT pairs(1)")


# ---- Vectorized functions ----


@pytest.mark.parametrize("returns", [None, "double"])
def test_a_vectorized_function_takes_and_gives_arrays(connection, sql, numbers, returns):
    kept = []

    def scale(values, factor):
        kept.append(values)
        return pc.multiply(values, factor)

    connection.create_function("scale", scale, returns=returns, vectorized=True)
    numbers(9000)
    rows = sql("SELECT scale(nullif(n, 1), 0.5D) FROM numbers")
    assert rows == [(None if n == 1 else n / 2,) for n in range(9000)]
    assert pa.concat_arrays(kept).to_pylist() == [0, None, *range(2, 9000)]
    assert len(kept) < 100


@pytest.mark.parametrize(
    "value",
    [
        "n > 1",
        "CAST(n AS INT)",
        "CAST(n AS FLOAT)",
        "CAST(n AS DECIMAL(9,2))",
        "repeat('é', CAST(n AS INT))",
        "date_add(DATE '2020-01-01', CAST(n AS INT))",
        "CAST(concat('2020-01-01 00:00:0', n) AS TIMESTAMP)",
        "map(n, array(named_struct('a', nullif(n, 1))))",
    ],
)
def test_types_survive_the_trip_through_arrow(connection, sql, numbers, value):
    connection.create_function("same", lambda values: values, vectorized=True)
    numbers(4)
    query = f"SELECT same(if(n = 2, NULL, {value})) FROM numbers"
    assert sql(query) == sql(query.replace("same", ""))


def test_a_vectorized_function_sees_only_the_rows_that_reach_it(define, sql, numbers):
    @define(vectorized=True, args=["bigint"], returns="bigint")
    def inverse(values: pa.Array) -> pa.Array:
        return pc.divide_checked(6, values)

    numbers(4)
    assert sql("SELECT if(n > 0, inverse(n), 0) FROM numbers") == [(0,), (6,), (3,), (2,)]


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda values: [1], "gave 1 values for 3 rows"),
        (lambda values: ["a", "b", "c"], "string"),
        (lambda values: [0.5, 1, 2], "0.5 does not fit"),
        (lambda values: [True, True, False], "boolean"),
        (lambda values: [1, 2, 2**40], "1099511627776"),
        (lambda values: values.missing, "AttributeError"),
    ],
)
def test_a_vectorized_functions_bad_result_is_an_error(connection, sql, function, message):
    connection.create_function("f", function, returns="int", vectorized=True)
    with pytest.raises(exc.ExecutionError, match=f"function f.*({message})"):
        sql("SELECT f(n) FROM (SELECT explode(array(1, 2, 3)) AS n) t")
