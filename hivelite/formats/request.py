"""What the engine asks for when it opens a file."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cache
from typing import Any

# A kind of value, and the least and greatest that some rows have. See csrc/formats/bounds.c.
Statistics = tuple[str, Any, Any]
ONLY_NULLS: Statistics = ("null", None, None)
StatisticsOf = Callable[[int], Statistics | None]  # A column's.

_FIRST_GREGORIAN_DAY = -141427
_DAY = 86400


def date_statistics(first: int, last: int) -> Statistics | None:
    """In days. Early ones depend on the file's calendar."""
    return ("date", first, last) if first >= _FIRST_GREGORIAN_DAY else None


def timestamp_statistics(first: int, last: int) -> Statistics | None:
    """In seconds, widened so that they hold in any time zone."""
    if first < _FIRST_GREGORIAN_DAY * _DAY:
        return None
    return "timestamp", first - 2 * _DAY, last + 2 * _DAY


def path_of(descriptor: int) -> str:
    """Files go by the engine's descriptors, since a commit may move one at any time."""
    return f"/dev/fd/{descriptor}"


def _parse_end(kind: str, text: str | None) -> Any:
    if text is None:
        return None
    if kind == "string":
        return text.encode(errors="surrogateescape")
    return float(text) if kind in ("float", "double") else Decimal(text)


def _plan_test(bounds: Any) -> Callable[[StatisticsOf], bool] | None:
    """None if any rows could be within the bounds. See csrc/formats/bounds.h."""
    if isinstance(bounds, dict):
        ((word, parts),) = bounds.items()
        tests = [test for test in map(_plan_test, parts) if test]
        combine = any if word == "any" else all
        if not tests or (combine is any and len(tests) < len(parts)):
            return None
        return lambda statistics_of: combine(test(statistics_of) for test in tests)
    if bounds is None:
        return None
    column, kind = bounds[:2]
    length = None
    if kind.startswith("varchar "):  # Cutting a string short can only make it less.
        kind, length = "string", int(kind.split()[1])
    low, high = (_parse_end(kind, text) for text in bounds[2:])

    def overlaps(statistics_of: StatisticsOf) -> bool:
        statistics = statistics_of(column)
        if statistics is None or statistics[0] != kind:
            return statistics is not ONLY_NULLS
        _, least, greatest = statistics
        least = least[:length] if length else least
        return not ((low is not None and greatest < low) or (high is not None and least > high))

    return overlaps


class Request:
    def __init__(self, text: bytes) -> None:
        fields = json.loads(text.decode(errors="surrogateescape"))
        self.format: str = fields["format"]  # Or a codec.
        self.is_for_writing: bool = fields["is_for_writing"]
        self.path = path_of(fields["descriptor"])
        self.columns: list[str] = fields["columns"]
        self.wanted: list[int] = fields["wanted"]
        self.stands_in: bool = fields["stands_in"]  # For SequenceFile or RCFile.
        self.thread_count: int = fields["thread_count"]  # That it may keep busy.
        # The session's settings, and over them the table's properties.
        self.properties: dict[str, str] = fields["properties"]
        self._test = _plan_test(fields["bounds"])

    def flag(self, key: str, default: bool = False) -> bool:
        return self.properties.get(key, str(default)).lower() == "true"

    def choice(self, key: str, default: str, choices: dict[str, str]) -> str:
        """What `choices` makes of a property's value."""
        value = self.properties.get(key, default)
        if value.lower() not in choices:
            raise NotImplementedError(f"{key} is {value}; use one of {', '.join(choices)}")
        return choices[value.lower()]

    def match(self, names: Sequence[str], by_position: bool) -> dict[int, int]:
        """For each wanted column that a file has, which of its fields that is."""
        if by_position:
            return {column: column for column in self.wanted if column < len(names)}
        fields = {name.lower(): field for field, name in enumerate(names)}
        found = ((column, fields.get(self.columns[column].lower())) for column in self.wanted)
        return {column: field for column, field in found if field is not None}

    def may_want(self, statistics_of: StatisticsOf) -> bool:
        """Whether rows whose columns have these statistics could meet the scan's conditions."""
        return self._test is None or self._test(cache(statistics_of))
