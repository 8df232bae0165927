"""The work that is timed. Each gives every engine's way of doing it, by name."""

import polars as pl

from benchmarks.engines import Engines, Run


def linear(x: int) -> float:
    return 1.5 * x + 2


def word_count(text: str) -> int:
    return len(text.split())


def filter_and_group(engines: Engines) -> dict[str, Run]:
    return engines.on_all(
        "SELECT country, count(*), sum(bytes_sent), avg(latency) FROM logs "
        "WHERE status = 200 GROUP BY country",
        engines.logs.filter(pl.col("status") == 200)
        .group_by("country")
        .agg(pl.len(), pl.col("bytes_sent").sum(), pl.col("latency").mean()),
    )


def group_by_many_keys(engines: Engines) -> dict[str, Run]:
    return engines.on_all(
        "SELECT user_id, sum(bytes_sent) AS total FROM logs GROUP BY user_id "
        "ORDER BY total DESC, user_id LIMIT 10",
        engines.logs.group_by("user_id")
        .agg(pl.col("bytes_sent").sum())
        .sort("bytes_sent", "user_id", descending=[True, False])
        .head(10),
    )


def count_distinct(engines: Engines) -> dict[str, Run]:
    return engines.on_all(
        "SELECT count(DISTINCT user_id) FROM logs",
        engines.logs.select(pl.col("user_id").n_unique()),
    )


def python_udf_arithmetic(engines: Engines) -> dict[str, Run]:
    return engines.summing(linear, "bytes_sent")


def python_udf_word_count(engines: Engines) -> dict[str, Run]:
    return engines.summing(word_count, "message")


def c_udf_hash(engines: Engines) -> dict[str, Run]:
    return engines.on_hivelite("SELECT sum(fnv(url)) FROM logs")


WORKLOADS = [
    filter_and_group,
    group_by_many_keys,
    count_distinct,
    python_udf_arithmetic,
    python_udf_word_count,
    c_udf_hash,
]
