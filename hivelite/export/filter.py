"""Runs a function over lines of JSON, as the engine would over rows.

This module is copied into exported scripts. Each input line holds the columns that are kept and
then the arguments; each output line the kept columns and then the results.
"""

from __future__ import annotations

import itertools
import json
import sys
from collections.abc import Iterable, Iterator
from decimal import Decimal
from importlib import import_module
from typing import Any, NamedTuple

from hivelite.export.values import HiveType, from_json, parse_type, to_json
from hivelite.functions import sites
from hivelite.functions.journal import Journal
from hivelite.functions.options import options_of
from hivelite.functions.overload import Overload

Row = tuple[
    list[Any], list[Any] | None
]  # The kept columns, and the arguments unless it is skipped.
Results = Iterator[tuple[list[Any], Any]]


class Job(NamedTuple):
    module: str
    name: str
    kept_count: int
    argument_types: list[str]
    result_type: str | None


def bind(job: Job, target: object, journal: Journal) -> sites.Site:
    options = options_of(target, {"returns": job.result_type})
    return Overload(job.name, target, journal, **options).bind(
        [(name,) for name in job.argument_types], 0
    )


def _read_rows(lines: Iterable[bytes], job: Job, takes_none: bytes) -> Iterator[Row]:
    types = [parse_type(name) for name in job.argument_types]
    decode = json.JSONDecoder(parse_float=Decimal).decode
    for line in lines:
        values = list(decode(line.decode(errors="replace")).values())
        arguments = list(map(from_json, values[job.kept_count :], types))
        is_taken = all(
            takes or value is not None for takes, value in zip(takes_none, arguments, strict=True)
        )
        yield values[: job.kept_count], arguments if is_taken else None


def _run_scalar(site: sites.Site, rows: Iterable[Row]) -> Results:
    function = site.start_batch()
    for kept, arguments in rows:
        yield kept, None if arguments is None else function(*arguments)


def _run_aggregate(site: sites.AggregateSite, rows: Iterable[Row]) -> Results:
    iterate = site.start_batch()
    for kept, group in itertools.groupby(rows, key=lambda row: row[0]):
        instance: Any = site.start_group()
        for _, arguments in group:
            if arguments is not None:
                iterate(instance, *arguments)
        yield kept, instance.terminate()


def _run_table(site: sites.TableSite, rows: Iterable[Row], kept_count: int) -> Results:
    kept: list[Any] = [None] * kept_count
    for kept, results in _run_scalar(site, rows):
        yield from ((kept, result) for result in (() if results is None else results))
    closing: Any = site.finish()
    yield from ((kept, result) for result in (() if closing is None else closing))


def _table_columns(row: Any, hive_type: HiveType) -> list[Any]:
    """A row of one column may be given bare or in a tuple."""
    if hive_type.kind != "struct":
        is_wrapped = isinstance(row, tuple) and len(row) == 1 and not hive_type.children
        return [to_json(row[0] if is_wrapped else row, hive_type)]
    is_record = isinstance(row, (tuple, list, dict)) or hasattr(row, "__dataclass_fields__")
    fields = to_json(row if is_record or len(hive_type.names) > 1 else (row,), hive_type)
    return list(fields.values()) if fields else [None] * len(hive_type.names)


def main(job: Job) -> None:
    output, sys.stdout = sys.stdout, sys.stderr  # What the function prints is not a row.
    journal = Journal()
    site = bind(job, getattr(import_module(job.module), job.name), journal)
    result_type = parse_type(site.result_type)
    rows = _read_rows(sys.stdin.buffer, job, site.open()[0])
    if isinstance(site, sites.TableSite):
        results = _run_table(site, rows, job.kept_count)
        lines = (kept + _table_columns(row, result_type) for kept, row in results)
    else:
        is_aggregate = isinstance(site, sites.AggregateSite)
        results = (_run_aggregate if is_aggregate else _run_scalar)(site, rows)  # type: ignore[arg-type]
        lines = ([*kept, to_json(value, result_type)] for kept, value in results)
    encode = json.JSONEncoder(default=str).encode
    for values in lines:
        output.write(encode({f"_col{i}": value for i, value in enumerate(values)}) + "\n")
    output.flush()
    if failure := journal.end():
        raise failure[1]
