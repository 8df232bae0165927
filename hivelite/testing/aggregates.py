"""Running an aggregate as a cluster would."""

from __future__ import annotations

import copy
import io
import itertools
import math
import pickle
import random
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, is_dataclass
from typing import Any

from hivelite.functions.annotations import fields_of
from hivelite.functions.overload import signature_of
from hivelite.functions.sites import PARTIAL_METHODS

Row = tuple[Any, ...]
_MAX_CUTS = 32
_RANDOM_PLANS = 64


@dataclass
class _Merge:
    """A task that merges the partial results of others. A list is a task that reads rows."""

    tasks: Sequence[_Merge | list[Row]]

    def __repr__(self) -> str:
        shown = (repr(one) if isinstance(one, _Merge) else reprlib.repr(one) for one in self.tasks)
        return f"merge({', '.join(itertools.islice(shown, 12))}{', ...' * (len(self.tasks) > 12)})"


class _Runner:
    def __init__(self, aggregate: type) -> None:
        self._aggregate = aggregate
        found = [name for name in PARTIAL_METHODS if hasattr(aggregate, name)]
        if not found or not all(
            hasattr(aggregate, one) for one in ("iterate", "merge", "terminate")
        ):
            raise TypeError(
                f"{aggregate!r} needs iterate, terminate_partial, merge and terminate to be split"
            )
        self._partial_method = found[0]
        self._iterate = signature_of(aggregate, "iterate")
        self._merges_none = signature_of(aggregate, "merge").parameter(0).takes_none

    def _skips(self, row: Row) -> bool:
        return any(
            value is None and not self._iterate.parameter(i).takes_none
            for i, value in enumerate(row)
        )

    def run(self, task: _Merge | list[Row]) -> Any:
        """The instance that has done the task."""
        instance = self._aggregate()
        if hasattr(instance, "init"):
            instance.init()
        if isinstance(task, list):
            for row in itertools.filterfalse(self._skips, task):
                instance.iterate(*copy.deepcopy(row))
            return instance
        for other in task.tasks:
            partial = _send(getattr(self.run(other), self._partial_method)())
            if partial is not None or self._merges_none:
                instance.merge(partial)
        return instance


class _Checker(pickle.Pickler):
    """Passes over classes, which may have been defined inside a test."""

    def persistent_id(self, value: object) -> int | None:
        return id(value) if isinstance(value, type) else None


def _send(partial: object) -> object:
    """What arrives at the other end of a shuffle."""
    _Checker(io.BytesIO()).dump(partial)
    return copy.deepcopy(partial)


def _cut(rows: list[Row], cuts: Iterable[int]) -> list[list[Row]]:
    return [rows[start:end] for start, end in itertools.pairwise([0, *sorted(cuts), len(rows)])]


def _random_tree(tasks: list[Any], chance: random.Random) -> _Merge:
    while len(tasks) > 2 and chance.random() < 0.7:
        start = chance.randrange(len(tasks) - 1)
        tasks[start : start + 2] = [_Merge(tasks[start : start + 2])]
    return _Merge(tasks)


def _plans(rows: list[Row], ordered: bool) -> Iterator[_Merge]:
    """The simplest first, so that a failure is easy to read."""
    yield _Merge([rows])
    step = len(rows) // _MAX_CUTS + 1
    yield from (_Merge(_cut(rows, [cut])) for cut in (*range(1, len(rows), step), 0, len(rows)))
    yield _Merge([[row] for row in rows])
    chance = random.Random(0)
    for _ in range(_RANDOM_PLANS):
        dealt = rows if ordered else chance.sample(rows, len(rows))
        cuts = chance.choices(range(len(rows) + 1), k=chance.randint(1, 7))
        yield _random_tree(list(_cut(dealt, cuts)), chance)


def _agree(left: Any, right: Any, tolerance: float) -> bool:
    if isinstance(left, float) and isinstance(right, (int, float)):
        both_nan = math.isnan(left) and math.isnan(right)
        return both_nan or math.isclose(left, right, rel_tol=tolerance, abs_tol=tolerance / 1000)
    if is_dataclass(left) and is_dataclass(right):
        return _agree(fields_of(left), fields_of(right), tolerance)
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(
            _agree(left[key], right[key], tolerance) for key in left
        )
    if isinstance(left, (list, tuple)) and isinstance(right, (list, tuple)):
        return len(left) == len(right) and all(
            _agree(*pair, tolerance) for pair in zip(left, right, strict=True)
        )
    return bool(left == right)


def check_aggregate(
    aggregate: type, rows: Iterable[Any], *, ordered: bool = False, tolerance: float = 1e-9
) -> Any:
    """Assert that an aggregate gives one result however its rows are split and merged.

    Each row is a tuple of arguments, or a lone argument. The rows are dealt to tasks, some of which
    get none, and the tasks' partial results are merged in one step or several. They are shuffled
    too, unless ``ordered`` is set. Floats must agree to the relative ``tolerance``.

    Returns the result. Raises AssertionError with the simplest split that gives another.
    """
    runner = _Runner(aggregate)
    listed = [row if type(row) is tuple else (row,) for row in rows]
    expected = runner.run(listed).terminate()
    for plan in _plans(listed, ordered):
        try:
            got = runner.run(plan).terminate()
        except Exception as error:
            raise AssertionError(f"{aggregate.__name__} raised {error!r} in {plan}") from error
        if not _agree(expected, got, tolerance):
            raise AssertionError(
                f"{aggregate.__name__} gives {expected!r} unsplit, but {got!r} for {plan}"
            )
    return expected
