"""Inputs large enough for the short cuts that a grouping or a ranking takes only then."""

from collections import defaultdict

import pytest

COUNT = 150_000
LIMITS = ["8g", "40m"]


@pytest.fixture
def rows(sql, numbers):
    """The view t(n, k): `k` visits 50,021 values before it repeats one."""
    numbers(COUNT)
    sql("CREATE VIEW t AS SELECT n, n * 7919 % 50021 - 25000 AS k FROM numbers")
    groups = defaultdict(list)
    for n in range(COUNT):
        groups[n * 7919 % 50021 - 25000].append(n)
    return groups


@pytest.mark.parametrize("limit", LIMITS)
def test_sums_of_deferred_rows(sql, rows, limit):
    found = sql(f"SET hivelite.memory.limit={limit}", "SELECT k, sum(n) FROM t GROUP BY k")
    assert sorted(found) == sorted((k, sum(members)) for k, members in rows.items())


@pytest.mark.parametrize("limit", LIMITS)
def test_deferred_rows_are_collected_in_order(sql, rows, limit):
    query = "SELECT k, collect_list(n), collect_set(n % 2) FROM t GROUP BY k"
    found = sql(f"SET hivelite.memory.limit={limit}", query, native=True)
    assert sorted(found) == sorted(
        (k, members, list(dict.fromkeys(n % 2 for n in members))) for k, members in rows.items()
    )


def test_a_users_aggregate_sees_every_row_in_order(connection, sql, rows):
    seen = []

    class Watch:
        def iterate(self, n: int):
            seen.append(n)

        def terminate(self) -> int:
            return 1

    connection.create_function("watch", Watch)
    assert sql("SELECT sum(w) FROM (SELECT watch(n) w FROM t GROUP BY k) g") == [(len(rows),)]
    assert seen == list(range(COUNT))


@pytest.mark.parametrize("step", [1, 63, 64, 10**13])
def test_distinct_integers_near_and_far(sql, rows, step):
    query = f"SELECT count(DISTINCT k * {step}), sum(DISTINCT k * {step}) FROM t WHERE k < 25000"
    keys = [k * step for k in rows if k < 25000]
    assert sql(query) == [(len(keys), sum(keys))]


@pytest.mark.parametrize(
    "keys", [[0, None, -1, 2**62], ["", None, "a", "a ", "seven b", "eight by", "eight bz"]]
)
def test_common_keys(sql, numbers, keys):
    numbers(len(keys) * 20_000)
    choices = ", ".join("NULL" if key is None else repr(key) for key in keys)
    key = f"array({choices})[CAST(n % {len(keys)} AS INT)]"
    assert dict(sql(f"SELECT {key}, count(*) FROM numbers GROUP BY {key}")) == dict.fromkeys(
        keys, 20_000
    )


@pytest.mark.parametrize("limit", LIMITS)
@pytest.mark.parametrize("most", [1, 2])
def test_the_latest_rows_of_each_key(sql, rows, limit, most):
    ranked = (
        "SELECT k, n, row_number() OVER (PARTITION BY concat('key ', k) ORDER BY n DESC) r FROM t"
    )
    found = sql(
        f"SET hivelite.memory.limit={limit}", f"SELECT k, n FROM ({ranked}) x WHERE r <= {most}"
    )
    assert sorted(found) == [(k, n) for k in sorted(rows) for n in rows[k][-most:]]


def test_a_rank_limit_over_groups_too_many_to_trim(sql, numbers):
    numbers(300_000)
    ranked = "SELECT n, rank() OVER (PARTITION BY n % 100000 ORDER BY n DESC) r FROM numbers"
    found = sql(
        "SET hivelite.threads=1",
        f"SELECT r, min(n), count(*) FROM ({ranked}) t WHERE r <= 2 GROUP BY r",
    )
    assert found == [(1, 200_000, 100_000), (2, 100_000, 100_000)]


@pytest.mark.parametrize("limit", LIMITS)
def test_the_first_of_rows_that_tie(sql, rows, limit):
    ranked = "SELECT k, repeat('x', CAST(n % 40 AS INT)) x, n, row_number() OVER w r FROM t"
    window = "WINDOW w AS (PARTITION BY k ORDER BY n % 2)"
    query = f"SELECT k, x, n, r FROM ({ranked} {window}) x WHERE r = 1"
    firsts = {k: min(members, key=lambda n: n % 2) for k, members in sorted(rows.items())}
    found = sql(f"SET hivelite.memory.limit={limit}", query)
    assert sorted(found) == [(k, "x" * (n % 40), n, 1) for k, n in firsts.items()]
