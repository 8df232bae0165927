import re
import time


def figures(lines):
    """Each line's first two words, rows and milliseconds."""
    found = [
        re.fullmatch(r" *(\S+ \S+).*  \[(\d+) rows?, ([\d.]+) ms\]", line) for (line,) in lines
    ]
    return [(one[1], int(one[2]), float(one[3])) for one in found if one]


def test_rows_of_each_operator(sql, numbers):
    numbers(10_000)
    lines = sql("""EXPLAIN ANALYZE SELECT a.n % 7, count(*) FROM numbers a JOIN numbers b
        ON a.n = b.n WHERE a.n < 100 GROUP BY a.n % 7 ORDER BY 1 LIMIT 3""")
    rows = {name: count for name, count, _ in figures(lines)}
    assert len(figures(lines)) == len(lines)
    assert (rows["Inner join"], rows["Aggregate by"], rows["Limit 3"]) == (100, 7, 3)


def test_rows_and_time_of_each_function(connection, sql, numbers):
    def slow(n: int) -> int:
        time.sleep(0.002)
        return n

    def twice(n: int):
        yield from (n, n)

    numbers(100)
    connection.create_function("slow", slow)
    connection.create_function("twice", twice, returns="bigint")
    query = "SELECT slow(m) FROM numbers LATERAL VIEW twice(n) t AS m WHERE n < 5"
    measured = {name: rest for name, *rest in figures(sql(f"EXPLAIN ANALYZE {query}"))}
    assert (measured["Function twice"][0], measured["Function slow"][0]) == (100, 10)
    assert measured["Function slow"][1] >= 20


def test_a_script_is_one_operator(sql):
    lines = sql("EXPLAIN ANALYZE SELECT TRANSFORM(1) USING 'cat' AS x")
    assert ("Transform using", 1) in [line[:2] for line in figures(lines)]


def test_nothing_is_written(sql, numbers):
    numbers(10)
    for start in "INSERT INTO numbers", "CREATE TABLE t AS":
        assert figures(sql(f"EXPLAIN ANALYZE {start} SELECT n FROM numbers"))[0][1] == 10
    assert sql("SELECT count(*) FROM numbers") == [(10,)]
    assert sql("SHOW TABLES") == [("numbers",)]
