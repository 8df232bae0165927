"""One function of each kind. example.c has the same three."""

from collections.abc import Iterator
from typing import NamedTuple

import hivelite


@hivelite.udf(args=["int..."], returns="int", deterministic=True)
def add_integers(*values: int | None) -> int:
    """The sum of the arguments that are not NULL."""
    return sum(value for value in values if value is not None)


@hivelite.udf(deterministic=True)
def add_doubles(*values: float | None) -> float:
    return sum(value for value in values if value is not None)


example_add = [add_integers, add_doubles]


class ExampleAvg:
    """The mean of the values that are not NULL."""

    def init(self) -> None:
        self.total = 0.0
        self.count = 0

    def iterate(self, value: float) -> None:
        self.total += value
        self.count += 1

    def terminate_partial(self) -> tuple[float, int]:
        return self.total, self.count

    def merge(self, partial: tuple[float, int]) -> None:
        self.total += partial[0]
        self.count += partial[1]

    def terminate(self) -> float | None:
        return self.total / self.count if self.count else None


example_avg = ExampleAvg


class Word(NamedTuple):
    word: str
    length: int


def example_words(text: str) -> Iterator[Word]:
    """A row for each word of a text."""
    for word in text.split(" "):
        if word:
            yield Word(word, len(word.encode()))
