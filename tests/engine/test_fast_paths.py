"""The branch-free readers, writers and hashes, against Python's answers for random values."""

import random
import re
import warnings
from collections import Counter
from decimal import ROUND_HALF_UP, Decimal

import pytest

NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)")


def load(sql, tmp_path, column_type, lines):
    (tmp_path / "t").mkdir()
    (tmp_path / "t" / "data").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    sql(f"CREATE EXTERNAL TABLE t (v {column_type}) LOCATION '{tmp_path}/t'")


def number_like_texts(longest):
    chosen = random.Random(longest)
    return [
        chosen.choice(["", "", "-"])
        + "".join(chosen.choices("0123456789.-:/ÿ", [8] * 10 + [8, 1, 1, 1, 1], k=size))
        for size in chosen.choices(range(longest), k=4000)
    ]


def as_integer(bits):
    def convert(text):
        value = int(Decimal(text))
        return value if -(2 ** (bits - 1)) <= value < 2 ** (bits - 1) else None

    return convert


def as_decimal(precision, scale):
    def convert(text):
        value = Decimal(text).quantize(Decimal(1).scaleb(-scale), ROUND_HALF_UP)
        return value if abs(value) < 10 ** (precision - scale) else None

    return convert


@pytest.mark.parametrize("longest", [8, 19])
@pytest.mark.parametrize(
    ("column_type", "convert"),
    [
        ("TINYINT", as_integer(8)),
        ("SMALLINT", as_integer(16)),
        ("INT", as_integer(32)),
        ("BIGINT", as_integer(64)),
        ("DOUBLE", float),
        ("DECIMAL(7,2)", as_decimal(7, 2)),
        ("DECIMAL(18,9)", as_decimal(18, 9)),
        ("DECIMAL(27,10)", as_decimal(27, 10)),
    ],
)
def test_numbers_are_read(sql, tmp_path, column_type, convert, longest):
    texts = number_like_texts(longest)
    if column_type.endswith("INT"):
        texts = [text for text in texts if not text.lstrip("-").startswith(".")]
    load(sql, tmp_path, column_type, texts)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        got = [value for (value,) in sql("SELECT v FROM t")]
    expected = [convert(text) if NUMBER.fullmatch(text) else None for text in texts]
    assert list(zip(texts, got, strict=True)) == list(zip(texts, expected, strict=True))


def test_a_negative_zero_keeps_its_sign(sql, tmp_path):
    load(sql, tmp_path, "DOUBLE", ["-0.0", "0.0"])
    assert sql("SELECT CAST(v AS STRING) FROM t") == [("-0.0",), ("0.0",)]


def test_integers_of_every_length_are_written(sql, tmp_path):
    values = [sign * (10**n + step) for n in range(19) for step in (-1, 0, 7) for sign in (1, -1)]
    values += [2**63 - 1, -(2**63)]
    load(sql, tmp_path, "BIGINT", values)
    assert sql("SELECT CAST(v AS STRING) FROM t") == [(str(value),) for value in values]


def test_keys_of_every_length_are_told_apart(sql, tmp_path):
    keys = ["a" * size for size in range(40)]
    keys += [f"{key[:at]}{odd}{key[at + 1 :]}" for key in keys for at in range(40) for odd in "b\0"]
    load(sql, tmp_path, "STRING", keys * 2)
    assert dict(sql("SELECT v, count(*) FROM t GROUP BY v")) == Counter(keys * 2)


def test_texts_of_every_length_are_split(sql, tmp_path):
    chosen = random.Random(1)
    texts = ["".join(chosen.choices("ab,é", k=size)) for size in range(200)] + ["," * 128]
    load(sql, tmp_path, "STRING", texts)
    assert sql("SELECT split(v, ','), length(v) FROM t", native=True) == [
        (text.split(","), len(text)) for text in texts
    ]
