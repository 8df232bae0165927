"""The idioms of Hive jobs, over tables unlike the log: narrow, wide and sparse, and long-winded."""

import numpy as np
import polars as pl

from benchmarks.engines import Engines, Runs
from benchmarks.weblog import DATA, WORDS, Table, with_nulls

EVENT_COLUMNS = {
    "id": "BIGINT",
    "account": "BIGINT",
    "visit": "STRING",
    "item": "INT",
    "kind": "STRING",
    "amount": "DOUBLE",
    "dt": "STRING",
}
ACCOUNT_COLUMNS = {"account": "BIGINT", "city": "STRING"}
FEATURE_COLUMNS = {f"f{number}": "DOUBLE" for number in range(200)}
DOCUMENT_COLUMNS = {"id": "BIGINT", "body": "STRING"}


def _scattered(numbers: np.ndarray) -> np.ndarray:
    return numbers * 2654435761 % (1 << 40)


def _events(generator: np.random.Generator, count: int) -> list[pl.Series]:
    owners = generator.integers(0, count // 4, count)
    kinds = pl.Series(["view", "click", "add_to_cart", "purchase"])
    days = pl.Series([f"2026-03-{day:02}" for day in range(1, 31)])
    return [
        pl.Series(np.arange(count)),
        pl.Series(_scattered(owners)),
        "visit-" + pl.Series(owners * 7919).cast(pl.String),
        pl.Series((200_000 * generator.random(count) ** 3).astype(np.int32)),
        kinds.gather(generator.integers(0, len(kinds), count)),
        pl.Series(generator.gamma(2, 30, count).round(2)),
        days.gather(generator.integers(0, len(days), count)),
    ]


def _accounts(generator: np.random.Generator, count: int) -> list[pl.Series]:
    cities = pl.Series(generator.integers(0, 3000, count)).cast(pl.String)
    return [pl.Series(_scattered(generator.permutation(count))), "city of " + cities]


def _features(generator: np.random.Generator, count: int) -> list[pl.Series]:
    return [
        with_nulls(generator, pl.Series(generator.random(count).round(4)), 0.7)
        for _ in FEATURE_COLUMNS
    ]


def _documents(generator: np.random.Generator, count: int) -> list[pl.Series]:
    paragraphs = pl.Series([" ".join(generator.choice(WORDS, 150)) for _ in range(5000)])
    parts = [paragraphs.gather(generator.integers(0, 5000, count)) for _ in range(5)]
    return [pl.Series(np.arange(count)), pl.select(pl.concat_str(parts, separator=" ")).to_series()]


def tables(rows: int, seed: int) -> list[Table]:
    """Each of the large ones has about a third of the bytes of a log of so many rows."""

    def table(name, columns, make, count, nullable=()) -> Table:
        empty = Table(name, columns, DATA / f"{name}-{rows}-{seed}", nullable=tuple(nullable))
        return empty.filled(lambda: make(np.random.default_rng(seed), count))

    return [
        table("events", EVENT_COLUMNS, _events, 2 * rows),
        table("accounts", ACCOUNT_COLUMNS, _accounts, rows // 2),
        table("features", FEATURE_COLUMNS, _features, rows // 8, FEATURE_COLUMNS),
        table("documents", DOCUMENT_COLUMNS, _documents, rows // 40),
    ]


def narrow_group_by_two_strings(engines: Engines) -> Runs:
    return engines.on_all(
        "SELECT concat(dt, kind), count(*), sum(amount) FROM events "
        "WHERE amount > 20 AND kind <> 'view' GROUP BY dt, kind",
        engines.frames["events"]
        .filter(pl.col("amount") > 20, pl.col("kind") != "view")
        .group_by("dt", "kind")
        .agg(pl.len(), pl.col("amount").sum())
        .select(pl.col("dt") + pl.col("kind"), "len", "amount"),
    )


def narrow_pivot(engines: Engines) -> Runs:
    kind, amount = pl.col("kind"), pl.col("amount")
    return engines.on_all(
        "SELECT dt, sum(CASE WHEN kind = 'view' THEN amount ELSE 0 END), "
        "sum(CASE WHEN kind = 'click' THEN amount ELSE 0 END), "
        "count(CASE WHEN kind IN ('add_to_cart', 'purchase') THEN 1 END) FROM events GROUP BY dt",
        engines.frames["events"]
        .group_by("dt")
        .agg(
            views=pl.when(kind == "view").then(amount).otherwise(0).sum(),
            clicks=pl.when(kind == "click").then(amount).otherwise(0).sum(),
            sales=kind.is_in(["add_to_cart", "purchase"]).sum(),
        ),
    )


def narrow_daily_distinct(engines: Engines) -> Runs:
    return engines.on_all(
        "SELECT dt, count(DISTINCT visit), count(DISTINCT account) FROM events GROUP BY dt",
        engines.frames["events"].group_by("dt").agg(pl.col("visit", "account").n_unique()),
    )


def narrow_large_join(engines: Engines) -> Runs:
    return engines.on_all(
        "SELECT city, sum(amount) FROM events e JOIN accounts a ON e.account = a.account "
        "GROUP BY city",
        engines.frames["events"]
        .join(engines.frames["accounts"], on="account")
        .group_by("city")
        .agg(pl.col("amount").sum()),
    )


def narrow_latest_row_of_each_key(engines: Engines) -> Runs:
    return engines.on_all(
        "SELECT count(*), sum(amount) FROM (SELECT amount, row_number() OVER "
        "(PARTITION BY account ORDER BY id DESC) AS place FROM events) t WHERE place = 1",
        engines.frames["events"]
        .group_by("account")
        .agg(pl.col("amount").max_by("id"))
        .select(pl.len(), pl.col("amount").sum()),
    )


def narrow_running_total(engines: Engines) -> Runs:
    return engines.on_all(
        "SELECT sum(total) FROM (SELECT sum(amount) OVER (PARTITION BY account ORDER BY id) "
        "AS total FROM events) t",
        engines.frames["events"].select(
            pl.col("amount").cum_sum().over("account", order_by="id").sum()
        ),
    )


def narrow_collect_set(engines: Engines) -> Runs:
    query = "SELECT sum({}(days)) FROM (SELECT {} AS days FROM events GROUP BY item) t"
    return engines.on_all(
        query.format("size", "collect_set(dt)"),
        engines.frames["events"]
        .group_by("item")
        .agg(pl.col("dt").unique())
        .select(pl.col("dt").list.len().sum()),
        duckdb=query.format("len", "list(DISTINCT dt)"),
        chdb=query.format("length", "groupUniqArray(dt)"),
        datafusion=query.format("cardinality", "array_agg(DISTINCT dt)"),
    )


def wide_three_columns(engines: Engines) -> Runs:
    return engines.on_all(
        "SELECT count(f3), sum(f100), max(f199) FROM features",
        engines.frames["features"].select(
            pl.col("f3").count(), pl.col("f100").sum(), pl.col("f199").max()
        ),
    )


def wide_every_column(engines: Engines) -> Runs:
    return engines.on_all(
        f"SELECT {', '.join(f'sum({name})' for name in FEATURE_COLUMNS)} FROM features",
        engines.frames["features"].sum(),
    )


def long_strings_like(engines: Engines) -> Runs:
    return engines.on_all(
        "SELECT count(*), sum(id) FROM documents WHERE body LIKE '%refund my order%'",
        engines.frames["documents"]
        .filter(pl.col("body").str.contains("refund my order", literal=True))
        .select(pl.len(), pl.col("id").sum()),
    )


def long_strings_distinct(engines: Engines) -> Runs:
    return engines.on_all(
        "SELECT count(DISTINCT body) FROM documents",
        engines.frames["documents"].select(pl.col("body").n_unique()),
    )


WORKLOADS = dict.fromkeys(
    [
        narrow_group_by_two_strings,
        narrow_pivot,
        narrow_daily_distinct,
        narrow_large_join,
        narrow_latest_row_of_each_key,
        narrow_running_total,
        narrow_collect_set,
        wide_three_columns,
        wide_every_column,
        long_strings_like,
        long_strings_distinct,
    ],
    3,
)
