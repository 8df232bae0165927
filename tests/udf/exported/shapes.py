"""The functions that test_export.py exports."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

import hivelite


@dataclass
class Parcel:
    label: str
    sizes: list[float]


def show(text: str | None, n: int) -> str:
    from wording import frame

    print("this is not a row")
    return frame(f"{text!r}\t{text}\n{n}")


def repack(parcel: Parcel, notes: dict[int, list[str]]) -> dict[int, Parcel]:
    return {n: Parcel(f"{lines}{parcel.label}", parcel.sizes) for n, lines in notes.items()}


@hivelite.udf(
    args=["decimal(38,10)", "date", "timestamp", "binary", "boolean", "double"],
    returns="struct<text:string,a:decimal(38,10),b:date,c:timestamp,d:binary,e:boolean,f:double>",
)
def echo(exact: Decimal, day: datetime.date, moment: datetime.datetime, data: bytes, flag, real):
    return repr((exact, day, moment, data, flag, real)), exact, day, moment, data, flag, real


class Longest:
    def __init__(self):
        self.longest = None

    def iterate(self, text: str):
        self.longest = max(self.longest or "", text, key=lambda one: (len(one), one))

    def terminate(self) -> str:
        return self.longest


class Line(NamedTuple):
    number: int
    line: str


def lines(text: str) -> Iterator[Line]:
    yield from map(Line._make, enumerate(text.split("\n")))


def untyped(text):
    return len(text or "")
