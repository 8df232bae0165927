"""A value of each Hive type: its type, as SQL writes it, and as a Python function sees it."""

from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

VALUES = [
    ("boolean", "true", True),
    ("tinyint", "-127Y", -127),
    ("smallint", "300S", 300),
    ("int", "-7", -7),
    ("bigint", "9223372036854775807L", 2**63 - 1),
    ("float", "CAST(0.1 AS FLOAT)", 0.1),
    ("double", "1e300", 1e300),
    ("decimal(5,2)", "CAST(-1.25 AS DECIMAL(5,2))", Decimal("-1.25")),
    ("decimal(38,10)", f"{'9' * 28}.{'1' * 10}", Decimal(f"{'9' * 28}.{'1' * 10}")),
    ("string", "'naïve café ☕ in a long line'", "naïve café ☕ in a long line"),
    ("string", "''", ""),
    ("varchar(3)", "CAST('abc' AS VARCHAR(3))", "abc"),
    ("char(3)", "CAST('a' AS CHAR(3))", "a  "),
    ("binary", "unhex('00FF')", b"\0\xff"),
    ("date", "DATE '0001-01-01'", date(1, 1, 1)),
    ("timestamp", "TIMESTAMP '1969-12-31 23:59:59.25'", datetime(1969, 12, 31, 23, 59, 59, 250000)),
    (
        "timestamp with local time zone",
        "CAST('2020-01-01 01:00:00 +01:00' AS TIMESTAMP WITH LOCAL TIME ZONE)",
        datetime(2020, 1, 1, tzinfo=timezone.utc),
    ),
    ("interval_day_time", "INTERVAL '-1 0:0:1.5' DAY TO SECOND", -timedelta(1, 1.5)),
    ("interval_year_month", "INTERVAL '1-2' YEAR TO MONTH", "1-2"),
    ("array<array<int>>", "array(array(1, NULL), NULL)", [[1, None], None]),
    ("map<date,array<string>>", "map(DATE '2020-01-01', array('a'))", {date(2020, 1, 1): ["a"]}),
    ("struct<a:int,b:string>", "named_struct('a', 1, 'b', 'x')", {"a": 1, "b": "x"}),
    ("uniontype<int,string>", "create_union(1, 2, 'a')", {1: "a"}),
]
