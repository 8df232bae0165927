"""Groupings, sorts and windows too large for a .test file, beside the same in plain Python."""

import random
from collections import defaultdict
from itertools import groupby

import pytest

from hivelite import exc, hive

ROW_COUNT = 40_000
SETTINGS = {
    "one thread": {"hivelite.threads": "1"},
    "parallel": {"hivelite.threads": "3", "hivelite.morsel.size": "64KB"},
    "spilled": {
        "hivelite.threads": "2",
        "hivelite.morsel.size": "64KB",
        "hivelite.batch.rows": "100",
        "hivelite.spill.size": "20KB",
    },
}


@pytest.fixture(scope="module")
def rows():
    """(id, a key that is nearly unique, one of a few keys, a value or NULL)."""
    generator = random.Random(4)
    return [
        (
            number,
            f"user-{generator.randrange(ROW_COUNT)}",
            min(generator.randrange(40), 7),
            generator.choice([None, *(generator.randrange(-500, 500) for _ in range(9))]),
        )
        for number in range(ROW_COUNT)
    ]


@pytest.fixture(scope="module", params=SETTINGS)
def query(request, rows, tmp_path_factory):
    folder = tmp_path_factory.mktemp("visits")
    lines = ("\x01".join(r"\N" if cell is None else str(cell) for cell in row) for row in rows)
    (folder / "data").write_text("\n".join(lines))
    with hive.Connection(warehouse=":temp:", configuration=SETTINGS[request.param]) as connection:
        cursor = connection.cursor(native=True)
        cursor.execute(
            f"CREATE EXTERNAL TABLE visits (id INT, name STRING, kind INT, v INT) "
            f"LOCATION '{folder}'"
        )

        def run(sql):
            cursor.execute(sql)
            return cursor.fetchall()

        yield run


def grouped(rows, column):
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups


def values(rows):
    return [row[3] for row in rows if row[3] is not None]


def total(rows):
    return sum(values(rows)) if values(rows) else None


def test_many_groups(query, rows):
    got = query("SELECT name, count(*), sum(v), count(DISTINCT kind) FROM visits GROUP BY name")
    assert sorted(got) == [
        (name, len(group), total(group), len(grouped(group, 2)))
        for name, group in sorted(grouped(rows, 1).items())
    ]


def test_collected_values_keep_their_order(query, rows):
    got = query("SELECT name, collect_list(id), collect_set(kind) FROM visits GROUP BY name")
    assert sorted(got) == [
        (name, [row[0] for row in group], list(grouped(group, 2)))
        for name, group in sorted(grouped(rows, 1).items())
    ]


def test_few_groups_with_growing_states(query, rows):
    got = query(
        "SELECT kind, percentile_disc(v, 0.5), count(DISTINCT name) FROM visits GROUP BY kind"
    )
    assert sorted(got) == [
        (kind, sorted(values(group))[len(values(group)) // 2], len(grouped(group, 1)))
        for kind, group in sorted(grouped(rows, 2).items())
    ]


def test_estimates_are_close(query, rows):
    ((names, quartile, bins),) = query(
        "SELECT approx_distinct(name), percentile_approx(id * 7919 % 40000, 0.25),"
        " histogram_numeric(id, 2000) FROM visits"
    )
    assert names == pytest.approx(len(grouped(rows, 1)), rel=0.05)
    assert quartile == pytest.approx(ROW_COUNT / 4, rel=0.002)
    assert (len(bins), sum(one["y"] for one in bins)) == (2000, ROW_COUNT)


def test_common_ngrams_outlast_rare_ones(query, rows):
    ((best,),) = query("SELECT ngrams(array(name, concat(kind, '')), 1, 1) FROM visits")
    assert best == [{"ngram": ["7"], "estfrequency": len(grouped(rows, 2)[7])}]


def test_sort_is_stable(query, rows):
    assert query("SELECT * FROM visits ORDER BY name") == sorted(rows, key=lambda row: row[1])
    by_kind = sorted(rows, key=lambda row: -row[2])
    assert query("SELECT * FROM visits ORDER BY kind DESC") == by_kind
    assert query("SELECT * FROM visits ORDER BY kind DESC LIMIT 700") == by_kind[:700]
    assert query("SELECT * FROM visits ORDER BY id DESC LIMIT 5") == rows[:-6:-1]


@pytest.mark.parametrize(("before", "after"), [(0, 0), (3, 2), (5000, 1), (-2, 300)])
def test_sliding_frames(query, rows, before, after):
    start = f"{before} PRECEDING" if before > 0 else f"{-before} FOLLOWING"
    frame = f"{start} AND {after} FOLLOWING" if before else "CURRENT ROW AND CURRENT ROW"
    got = query(
        "SELECT id, sum(id) OVER w, max(id) OVER w, first_value(id) OVER w FROM visits"
        f" WINDOW w AS (PARTITION BY kind ORDER BY id ROWS BETWEEN {frame})"
    )
    expected = []
    for group in grouped(rows, 2).values():
        sums = [0]
        for row in group:
            sums.append(sums[-1] + row[0])
        for index, row in enumerate(group):
            first, end = max(index - before, 0), min(index + after + 1, len(group))
            found = first < end and (sums[end] - sums[first], group[end - 1][0], group[first][0])
            expected.append((row[0], *(found or [None] * 3)))
    assert sorted(got) == sorted(expected)


def test_many_partitions(query, rows):
    got = query(
        "SELECT id, lag(name) OVER w, sum(v) OVER w, count(DISTINCT kind) OVER (PARTITION BY name)"
        " FROM visits WINDOW w AS (PARTITION BY name ORDER BY id)"
    )
    assert sorted(got) == sorted(
        (row[0], name if index else None, total(group[: index + 1]), len(grouped(group, 2)))
        for name, group in grouped(rows, 1).items()
        for index, row in enumerate(group)
    )


@pytest.mark.parametrize("ranking", ["row_number", "rank", "dense_rank"])
def test_first_of_each_partition(query, rows, ranking):
    got = query(
        f"SELECT id, n FROM (SELECT id, {ranking}() OVER (PARTITION BY kind ORDER BY v) AS n"
        " FROM visits WHERE v IS NOT NULL) t WHERE n <= 4"
    )
    expected = []
    for group in grouped([row for row in rows if row[3] is not None], 2).values():
        numbered = enumerate(sorted(group, key=lambda row: row[3]), 1)
        for dense, (_, tied) in enumerate(groupby(numbered, lambda pair: pair[1][3]), 1):
            peers = list(tied)
            for number, row in peers:
                n = {"row_number": number, "rank": peers[0][0], "dense_rank": dense}[ranking]
                expected += [(row[0], n)] * (n <= 4)
    assert sorted(got) == sorted(expected)


@pytest.mark.parametrize(
    "inner",
    [
        "SELECT max(n) AS n FROM wide GROUP BY text",
        "SELECT DISTINCT text, n FROM wide",
        "SELECT text, n FROM wide ORDER BY text LIMIT 1000000",
        "SELECT lead(text) OVER w AS text, count(*) OVER w - 1 AS n FROM wide"
        " WINDOW w AS (ORDER BY text)",
    ],
)
def test_more_rows_than_the_memory_limit_holds(sql, numbers, inner):
    numbers(200_000)
    sql("SET hivelite.threads=2", "SET hivelite.memory.limit=24MB")
    wide = "WITH wide AS (SELECT n, concat(n * 7919 % 200000, space(200)) AS text FROM numbers)"
    kept = "206" if "GROUP BY" in inner else "max(length(text))"
    assert sql(f"{wide} SELECT sum(n), {kept} FROM ({inner}) t") == [(sum(range(200_000)), 206)]


def test_each_set_of_a_rollup_frees_its_memory_for_the_next(sql, numbers):
    numbers(200_000)
    sql("SET hivelite.threads=2", "SET hivelite.memory.limit=64MB")
    keys = ", ".join(f"n + {step}" for step in range(8))
    sets = f"SELECT sum(n) AS total FROM numbers GROUP BY ROLLUP ({keys})"
    assert sql(f"SELECT count(*), sum(total) FROM ({sets}) t") == [
        (8 * 200_000 + 1, 9 * sum(range(200_000)))
    ]


def test_one_group_that_outgrows_the_limit_is_an_error(sql, numbers):
    numbers(200_000)
    with pytest.raises(exc.OperationalError, match=r"hivelite\.memory\.limit"):
        sql(
            "SET hivelite.memory.limit=24MB",
            "SELECT collect_list(space(CAST(n % 500 AS int))) FROM numbers",
        )
    assert sql("SELECT count(*) FROM numbers") == [(200_000,)]
