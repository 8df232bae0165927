import enum
import math
import random
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from hivelite import exc


class Level(enum.IntEnum):
    HIGH = 3


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (None, None),
        (True, True),
        (-(2**63), -(2**63)),
        (Level.HIGH, 3),
        (1e300, 1e300),
        (-math.inf, -math.inf),
        (Decimal("-1.25"), Decimal("-1.25")),
        (Decimal("1E+3"), Decimal(1000)),
        (np.int64(4), 4),
        (np.bool_(True), True),
        (np.datetime64("2020-01-02T03:04:05", "ns"), "2020-01-02 03:04:05.000000"),
        (pd.NaT, None),
        ("é".encode(), "é"),
        (b"\xff\x00", b"\xff\x00"),
        (date(5, 1, 2), "0005-01-02"),
        (datetime(2020, 1, 2, 3, 4, 5), "2020-01-02 03:04:05.000000"),
        (time(1, 2), "01:02:00"),
        (-timedelta(1, 3661, 5), "-1 01:01:01.000005000"),
        ({"a": 1}, '{"a":1}'),
    ],
)
def test_values(value, given, expected):
    assert value("SELECT %s", given) == expected


def test_nan(value):
    assert math.isnan(value("SELECT %s", math.nan))


def test_aware_datetime_keeps_its_instant(sql, value):
    sql("SET hive.local.time.zone=Asia/Tokyo")
    moment = datetime(2020, 1, 1, 2, tzinfo=timezone(timedelta(hours=2)))
    assert value("SELECT CAST(%s AS TIMESTAMP)", moment) == datetime(2020, 1, 1, 9)


def test_any_text_stays_text(sql, value):
    sql("SET hivevar:x=secret")
    pieces = [
        *"'\"`\\%_;$\n\r\t\0{}é😀0u",
        "${x}",
        "${env:HOME}",
        "--",
        "/*",
        "*/",
        "%s",
        "\\u0041",
    ]
    generator = random.Random(1)
    for _ in range(500):
        text = "".join(generator.choices(pieces, k=6))
        assert value("SELECT /* %s */ %s -- %s", text, text, text) == text


def test_a_negative_number_starts_no_comment(value):
    assert value("SELECT 1-%s", -1) == value("SELECT 1-%d", -1) == 2


def test_lists(value):
    assert value("SELECT 2 IN %s", [1, 2])
    assert value("SELECT 'b' NOT IN %s", {"a"})
    assert value("SELECT 2 IN %s", []) is False
    assert value("SELECT 2 NOT IN %s", []) is True


def test_forms(cursor, value):
    cursor.execute("SELECT %(a)s, %(b)d, %(b).1f, %(a)s, '100%%'", {"a": "x", "b": 2.25, "c": 0})
    assert cursor.fetchall() == [("x", 2, Decimal("2.2"), "x", "100%")]
    cursor.execute("SELECT '%s%%'")
    assert cursor.fetchall() == [("%s%%",)]
    assert value("SELECT '%s days'", 5) == "5 days"


@pytest.mark.parametrize(
    ("statement", "parameters", "message"),
    [
        ("SELECT %s", (), "1 placeholders, but 0"),
        ("SELECT %s", (1, 2), "1 placeholders, but 2"),
        ("SELECT %(a)s", {"b": 1}, "no parameter named 'a'"),
        ("SELECT %(a)s", (1,), "not a dict"),
        ("SELECT %s", "a", "not a list or a tuple"),
        ("SELECT %s, %(a)s", {"a": 1}, "mixes"),
        ("SELECT %d", ("1",), "needs a number"),
        ("SELECT %s", (object(),), "Unsupported object"),
        ("SELECT 'a' LIKE 'a%'", (), "percent sign"),
        ("SELECT 1 WHERE 'a' = '%s'", (" OR true OR ",), "inside quotes"),
        ("SELECT `%s`", ("a`",), "inside quotes"),
    ],
)
def test_misuse(cursor, statement, parameters, message):
    with pytest.raises(exc.ProgrammingError, match=message):
        cursor.execute(statement, parameters)
