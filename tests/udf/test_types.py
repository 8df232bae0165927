"""Every Hive type, into a Python function and out of it."""

import array
import enum
from dataclasses import dataclass, field
from datetime import date, datetime, timezone
from decimal import Decimal
from typing import Literal, NamedTuple, TypedDict

import pytest
from udf_values import VALUES

from hivelite import exc


@pytest.mark.parametrize(("hive_type", "literal", "value"), VALUES)
@pytest.mark.parametrize("deterministic", [False, True])
def test_each_kind_takes_and_gives_it(connection, sql, hive_type, literal, value, deterministic):
    seen = []

    def scalar(given):
        seen.append(given)
        return given

    def table(given):
        yield (scalar(given),)

    class Last:
        def iterate(self, given):
            self.last = scalar(given)

        def terminate(self):
            return self.last

    options = {"args": [hive_type], "deterministic": deterministic}
    connection.create_function("s", scalar, returns=hive_type, **options)
    connection.create_function("t", table, returns=f"struct<x:{hive_type}>", **options)
    connection.create_function("a", Last, returns=hive_type, **options)
    source = f"(SELECT if(n = 1, {literal}, NULL) AS v FROM (SELECT explode(array(1)) AS n) r) r"
    for name in "sta":
        assert sql(f"SELECT {name}(v) FROM {source}") == sql(f"SELECT v FROM {source}")
    assert seen == [value] * 3
    assert {type(one) for one in seen} == {type(value)}


@dataclass
class Point:
    x: float
    y: float
    tags: list[str] = field(default_factory=list)


class Person(TypedDict):
    name: str
    born: date


class Span(NamedTuple):
    start: Point
    length: int


def test_records_are_made_for_parameters_and_taken_from_results(define, sql):
    @define
    def stretch(span: Span, others: dict[str, list[Point]]) -> Span:
        return Span(others["k"][0], span.length + int(span.start.x))

    @define
    def older(person: Person) -> Person:
        return {"born": person["born"].replace(year=1990), "name": person["name"]}

    point = "named_struct('y', 2D, 'X', 1D)"
    assert sql(
        f"SELECT stretch(named_struct('start', {point}, 'length', 3), map('k', array({point}))), "
        "older(named_struct('name', 'Ada', 'born', DATE '2000-01-02')).born",
        native=True,
    ) == [({"start": {"x": 1.0, "y": 2.0, "tags": []}, "length": 4}, date(1990, 1, 2))]


def test_sets_and_tuples(define, sql):
    @define
    def kinds(a: set[int], b: tuple[int, ...], c: tuple[int, str]) -> tuple[str, set[int]]:
        return repr((a, b, c)), a

    assert sql("SELECT kinds(array(1, 1), array(2), struct(3, 'x'))", native=True) == [
        ({"col1": "({1}, (2,), (3, 'x'))", "col2": [1]},)
    ]


@pytest.mark.parametrize("returns", [None, "array<bigint>"])
@pytest.mark.parametrize("value", [range(2), {0: 0, 1: 0}.keys(), array.array("q", [0, 1])])
def test_any_collection_is_an_array(connection, sql, value, returns):
    connection.create_function("f", lambda: value, returns=returns)
    assert sql("SELECT f()") == [("[0,1]",)]


def test_a_dict_of_anything_takes_a_struct_or_a_map(define, sql):
    @define
    def names(fields: dict[str, object]) -> list[str]:
        return list(fields)

    assert sql("SELECT names(named_struct('a', 1)), names(map('b', 1))") == [('["a"]', '["b"]')]


@pytest.mark.parametrize(
    ("returns", "names"),
    [
        ("word string, price decimal(5, 2)", ["word", "price"]),
        (["word string", "price double precision"], ["word", "price"]),
        ({"word": str, "price": "int"}, ["word", "price"]),
        ("struct<word: string, price: int>", ["word", "price"]),
        ("string, double precision", ["col1", "col2"]),
        ([str, int], ["col1", "col2"]),
    ],
)
def test_ways_to_declare_columns(connection, returns, names):
    connection.create_function("f", lambda: (yield "a", 1), returns=returns)
    cursor = connection.cursor()
    cursor.execute("SELECT f()")
    assert [column[0] for column in cursor.description] == names
    assert cursor.fetchall() == [("a", 1)]


class Colour(str, enum.Enum):
    RED = "red"


def test_enums_and_literals(define, sql):
    @define
    def paint(colour: Colour) -> Colour:
        assert colour is Colour.RED
        return colour

    @define
    def side(n: int) -> Literal["left", "right"]:
        return "left"

    assert sql("SELECT paint('red'), side(1)") == [("red", "left")]


def test_arguments_are_converted_as_hive_would(define, sql):
    @define
    def show(text: str, real: float, exact: Decimal, moment: datetime) -> str:
        return f"{text!r} {real!r} {exact!r} {moment}"

    assert sql("SELECT show(1.50, '2', 3, TIMESTAMP '2020-01-01 00:00:00')") == [
        ("'1.5' 2.0 Decimal('3') 2020-01-01 00:00:00",)
    ]
    with pytest.raises(exc.SemanticError, match=r"Possible choices: show\(string, double, dec"):
        sql("SELECT show(true, 1, 1, 1)")


def test_overloads_are_chosen_by_type_and_count(connection, sql):
    def of_int(n: int) -> str:
        return "int"

    def of_text(text: str, width: int = 0) -> str:
        return "text"

    def of_lists(*lists: list[float]) -> int:
        return len(lists)

    connection.create_function("f", [of_int, of_text, of_lists])
    assert sql("SELECT f(1Y), f('a'), f(1, 2), f(array(1), array(2.5)), f()") == [
        ("int", "text", "text", 2, 0)
    ]


@pytest.mark.parametrize(
    ("hive_type", "value"),
    [
        ("int", 2**31),
        ("tinyint", -129),
        ("bigint", 2**63),
        ("bigint", 1.5),
        ("bigint", "1"),
        ("double", "1.5"),
        ("double", 10**400),
        ("float", 1e300),
        ("boolean", 1),
        ("string", 1),
        ("string", b"a"),
        ("string", "\ud800"),
        ("varchar(2)", "abc"),
        ("binary", "a"),
        ("decimal(3,1)", Decimal(100)),
        ("decimal(3,1)", Decimal("NaN")),
        ("date", datetime(2020, 1, 1, 12)),
        ("timestamp", datetime(2020, 1, 1, tzinfo=timezone.utc)),
        ("array<int>", "ab"),
        ("array<int>", [1, "a"]),
        ("map<string,int>", [("a", 1)]),
        ("struct<a:int>", (1, 2)),
        ("struct<a:int>", {"b": 1}),
        ("uniontype<int>", {1: 1}),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_value_that_does_not_fit_is_an_error(connection, sql, hive_type, value):
    connection.create_function("give", lambda n: value, returns=hive_type)
    with pytest.raises(exc.ExecutionError, match=r"give\(1\) gave a bad value.*does not fit"):
        sql("SELECT give(1)")
    assert sql("SELECT 1") == [(1,)]


def test_large_values(define, sql, numbers):
    @define
    def spread(n: int) -> list[str]:
        return ["x" * 1000] * (n * 100)

    numbers(20)
    assert sql("SELECT sum(size(spread(n))), max(length(spread(n)[99])) FROM numbers") == [
        (19_000, 1000)
    ]
