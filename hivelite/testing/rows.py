"""Comparing rows, and showing how they differ."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

_MAX_SHOWN = 50
_CONTEXT = 2

Line = tuple[str, Any]  # A mark, and a row.


class Rows(list[dict[str, Any]]):
    """A list of dicts. When ``==`` fails on one, pytest shows a table of the differences."""


def _is_same(actual: object, expected: object) -> bool:
    """A tuple stands for a dict's values in order, and NaN matches NaN."""
    if isinstance(actual, Mapping) and isinstance(expected, Mapping):
        return actual.keys() == expected.keys() and all(
            _is_same(value, expected[key]) for key, value in actual.items()
        )
    if isinstance(actual, Mapping) and isinstance(expected, (tuple, list)):
        actual = tuple(actual.values())
    if isinstance(actual, (tuple, list)) and isinstance(expected, (tuple, list)):
        return len(actual) == len(expected) and all(map(_is_same, actual, expected))
    is_nan = isinstance(expected, float) and expected != expected
    return bool(actual != actual if is_nan else actual == expected)


def _fingerprint(row: object) -> tuple[str, ...]:
    values = row.values() if isinstance(row, Mapping) else row if isinstance(row, tuple) else [row]
    return tuple(sorted(map(repr, values)))


def _pair_up(actual: Sequence[object], expected: Sequence[object]) -> dict[int, int]:
    """The position of the expected row that each actual one matches, if any does."""
    pairs: dict[int, int] = {}

    def claim(position: int, candidates: list[int]) -> None:
        found = next((one for one in candidates if _is_same(actual[position], expected[one])), None)
        if found is not None:
            pairs[position] = found
            candidates.remove(found)

    alike = defaultdict(list)
    for position, row in enumerate(expected):
        alike[_fingerprint(row)].append(position)
    for position, row in enumerate(actual):
        claim(position, alike[_fingerprint(row)])
    # What is equal need not look alike: 1 and 1.0, or pytest.approx.
    left = sorted(position for candidates in alike.values() for position in candidates)
    for position in range(len(actual)):
        if position not in pairs:
            claim(position, left)
    return pairs


def _near_differences(lines: list[Line]) -> list[Line]:
    near = {
        position + distance
        for position, (mark, _) in enumerate(lines)
        if mark != " "
        for distance in range(-_CONTEXT, _CONTEXT + 1)
    }
    return [line for position, line in enumerate(lines) if position in near]


def _tabulate(lines: list[Line], names: list[Any]) -> list[str]:
    def by_name(row: Any) -> Mapping[Any, object]:
        if isinstance(row, Mapping):
            return row
        values = row if isinstance(row, (tuple, list)) else [row]
        return {names[i] if i < len(names) else f"#{i + 1}": one for i, one in enumerate(values)}

    rows = [by_name(row) for _, row in lines]
    names = list(dict.fromkeys([*names, *(name for row in rows for name in row)]))
    table = [[" ", *map(str, names)]] + [
        [mark, *(repr(row[name]) if name in row else "" for name in names)]
        for (mark, _), row in zip(lines, rows, strict=True)
    ]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return [" | ".join(map(str.ljust, cells, widths)).rstrip() for cells in table]


def describe_difference(actual: Sequence[Any], expected: Sequence[Any], ordered: bool) -> list[str]:
    """The lines of a report, or none if the rows match."""
    pairs = _pair_up(actual, expected)
    missing = sorted(set(range(len(expected))) - set(pairs.values()))
    if missing or len(pairs) < len(actual):
        title = (
            f"rows differ: {len(missing)} missing (-), {len(actual) - len(pairs)} unexpected (+)"
        )
        placed = [(position, "-", expected[position]) for position in missing] + [
            (position, " " if position in pairs else "+", row)
            for position, row in enumerate(actual)
        ]
        lines = [(mark, row) for _, mark, row in sorted(placed, key=lambda line: line[0])]
    elif ordered and not _is_same(list(actual), list(expected)):
        title = "the rows are the same, but their order is not: expected (-), actual (+)"
        lines = []
        for got, wanted in zip(actual, expected, strict=True):
            lines += [(" ", got)] if _is_same(got, wanted) else [("-", wanted), ("+", got)]
    else:
        return []
    shown = _near_differences(lines)[:_MAX_SHOWN]
    names = list(actual[0]) if actual and isinstance(actual[0], Mapping) else []
    rest = [f"... and {len(lines) - len(shown)} more rows"] if len(lines) > len(shown) else []
    return [title, *_tabulate(shown, names), *rest]


def assert_rows(actual: Iterable[Any], expected: Iterable[Any], *, ordered: bool = False) -> None:
    """Fail with a table of differences unless the rows match. They may be dicts or tuples."""
    __tracebackhide__ = True
    report = describe_difference(list(actual), list(expected), ordered)
    if report:
        raise AssertionError("\n".join(report))
