"""Plain SQL over the web log. Each workload gives every engine's way of doing it, by name."""

import polars as pl

from benchmarks.engines import Engines, Rows, Runs


def filter_and_group(engines: Engines) -> Runs:
    return engines.on_all(
        "SELECT country, count(*), sum(bytes_sent), avg(latency) FROM logs "
        "WHERE status = 200 GROUP BY country",
        engines.logs.filter(pl.col("status") == 200)
        .group_by("country")
        .agg(pl.len(), pl.col("bytes_sent").sum(), pl.col("latency").mean()),
    )


def text_functions(engines: Engines) -> Runs:
    query = """SELECT {device} AS device, count(*), max({path}), max(upper(substr(message, 1, 12))),
        sum({length}(user_agent)), max({day}) FROM logs GROUP BY {device}"""
    hive = {
        "device": "get_json_object(attributes, '$.device')",
        "path": "parse_url(url, 'PATH')",
        "length": "length",
        "day": "date_format(logged_at, 'yyyy/MM/dd')",
    }
    path = "substr(split_part(url, '?', 1), 25)"
    return engines.on_all(
        query.format(**hive),
        engines.logs.group_by(pl.col("attributes").str.json_path_match("$.device")).agg(
            pl.len(),
            pl.col("url").str.split_exact("?", 1).struct.field("field_0").str.slice(24).max(),
            pl.col("message").str.slice(0, 12).str.to_uppercase().max(),
            pl.col("user_agent").str.len_chars().cast(pl.Int64).sum(),
            pl.col("logged_at").dt.strftime("%Y/%m/%d").max(),
        ),
        duckdb=query.format(
            device="attributes ->> 'device'",
            path=path,
            length="length",
            day="strftime(logged_at, '%Y/%m/%d')",
        ),
        chdb=query.format(
            device="JSONExtractString(attributes, 'device')",
            path="path(url)",
            length="lengthUTF8",
            day="formatDateTime(logged_at, '%Y/%m/%d')",
        ).replace("upper(substr(", "upperUTF8(substringUTF8("),
        # It has no JSON functions, so it is given a shortcut that only this log allows.
        datafusion=query.format(
            device="split_part(attributes, '\"', 4)",
            path=path,
            length="length",
            day="to_char(logged_at, '%Y/%m/%d')",
        ),
    )


def regexp_extract(engines: Engines) -> Runs:
    pattern = "Chrome/([0-9]+)"
    query = "SELECT version, count(*) FROM (SELECT {} AS version FROM logs) t GROUP BY version"
    return engines.on_all(
        query.format(f"regexp_extract(user_agent, '{pattern}', 1)"),
        engines.logs.group_by(pl.col("user_agent").str.extract(pattern)).len(),
        chdb=query.format(f"extract(user_agent, '{pattern}')"),
        datafusion=query.format(f"regexp_match(user_agent, '{pattern}')[1]"),
    )


def join_and_group(engines: Engines) -> Runs:
    return engines.on_all(
        "SELECT u.plan, count(*), sum(l.bytes_sent) FROM logs l "
        "JOIN users u ON l.user_id = u.user_id GROUP BY u.plan",
        engines.logs.join(engines.frames["users"], on="user_id")
        .group_by("plan")
        .agg(pl.len(), pl.col("bytes_sent").sum()),
    )


def top_three_for_each_key(engines: Engines) -> Runs:
    return engines.on_all(
        "SELECT count(*), sum(bytes_sent) FROM (SELECT bytes_sent, row_number() OVER "
        "(PARTITION BY url ORDER BY bytes_sent DESC) AS place FROM logs) t WHERE place <= 3",
        engines.logs.group_by("url")
        .agg(pl.col("bytes_sent").top_k(3))
        .explode("bytes_sent")
        .select(pl.len(), pl.col("bytes_sent").sum()),
    )


def count_words(engines: Engines) -> Runs:
    query = "SELECT word, count(*) FROM (SELECT {} AS word FROM logs) t GROUP BY word"
    return engines.on_all(
        query.format("explode(split(message, ' '))"),
        engines.logs.select(pl.col("message").drop_nulls().str.split(" ").explode())
        .group_by("message")
        .len(),
        duckdb=query.format("unnest(string_split(message, ' '))"),
        chdb=query.format("arrayJoin(splitByChar(' ', assumeNotNull(message)))").replace(
            "logs", "logs WHERE message IS NOT NULL"
        ),
        datafusion=query.format("unnest(string_to_array(message, ' '))"),
    )


def group_by_many_keys(engines: Engines) -> Runs:
    return engines.on_all(
        "SELECT user_id, sum(bytes_sent) AS total FROM logs GROUP BY user_id "
        "ORDER BY total DESC, user_id LIMIT 10",
        engines.logs.group_by("user_id")
        .agg(pl.col("bytes_sent").sum())
        .sort("bytes_sent", "user_id", descending=[True, False])
        .head(10),
    )


def count_distinct(engines: Engines) -> Runs:
    return engines.on_all(
        "SELECT count(DISTINCT user_id) FROM logs",
        engines.logs.select(pl.col("user_id").n_unique()),
    )


def sort_and_write(engines: Engines) -> Runs:
    """Each engine's answer is the first line of its file."""
    columns = ["user_id", "event_id", "url", "bytes_sent"]
    query = f"SELECT {', '.join(columns)} FROM logs ORDER BY user_id, event_id"
    folder, file = engines.scratch / "sorted", engines.scratch / "sorted.tsv"
    frame = engines.logs.select(columns).sort("user_id", "event_id")
    writers = (
        engines.on_hivelite(
            f"INSERT OVERWRITE LOCAL DIRECTORY '{folder}' "
            f"ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' {query}"
        )
        | engines.on_duckdb(f"COPY ({query}) TO '{file}' (DELIMITER '\t', HEADER false)")
        | {
            "Polars": lambda: frame.sink_csv(file, separator="\t", include_header=False),
            "chDB": lambda: engines.chdb.query(
                f"INSERT INTO FUNCTION file('{file}', TSV) "
                f"SETTINGS engine_file_truncate_on_insert = 1 {query}"
            ),
        }
        | engines.on_datafusion(
            f"COPY ({query}) TO '{file}' STORED AS CSV "
            "OPTIONS ('format.delimiter' '\t', 'format.has_header' 'false')"
        )
    )

    def run(name: str) -> Rows:
        writers[name]()
        with (min(folder.glob("[!._]*")) if name == "hivelite" else file).open() as lines:
            return [(lines.readline(),)]

    return {name: lambda name=name: run(name) for name in writers}


# With the ratio to the fastest peer that each aims for.
WORKLOADS = {
    filter_and_group: 3.5,
    text_functions: 4,
    regexp_extract: 3,
    join_and_group: 3,
    top_three_for_each_key: 3,
    count_words: 3,
    group_by_many_keys: 3,
    count_distinct: 3,
    sort_and_write: 3,
}
