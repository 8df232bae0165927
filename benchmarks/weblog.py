"""A web log made from a seed: 12 tab-separated columns, about 330 bytes a row."""

import gzip
import json
import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

DATA = Path(__file__).resolve().parent.parent / "build" / "bench"

LOG_COLUMNS = {
    "event_id": "BIGINT",
    "logged_at": "TIMESTAMP",
    "user_id": "BIGINT",
    "country": "STRING",
    "url": "STRING",
    "status": "INT",
    "bytes_sent": "BIGINT",
    "latency": "DOUBLE",
    "price": "DECIMAL(10,2)",
    "user_agent": "STRING",
    "message": "STRING",
    "attributes": "STRING",
}
USER_COLUMNS = {"user_id": "BIGINT", "name": "STRING", "plan": "STRING"}

COUNTRIES = [
    "US",
    "IN",
    "DE",
    "BR",
    "GB",
    "FR",
    "JP",
    "ID",
    "MX",
    "ES",
    "IT",
    "CA",
    "KR",
    "NL",
    "PL",
    "TR",
    "SE",
    "NG",
    "AR",
    "AU",
    "VN",
    "EG",
    "ZA",
    "NO",
    "NZ",
]
WORDS = [
    "the",
    "a",
    "order",
    "page",
    "cart",
    "slow",
    "fast",
    "checkout",
    "failed",
    "thanks",
    "delivery",
    "where",
    "is",
    "my",
    "refund",
    "please",
    "great",
    "price",
    "item",
    "search",
    "login",
    "reset",
    "address",
    "card",
    "invoice",
    "never",
    "again",
    "love",
    "it",
    "size",
    "colour",
    "return",
    "help",
    "café",
    "größe",
    "naïve",
    "señor",
    "配送",
    "спасибо",
]
SYSTEMS = [
    "Windows NT 10.0; Win64; x64",
    "Macintosh; Intel Mac OS X 14_4",
    "X11; Linux x86_64",
    "Linux; Android 14; K",
]


def _skewed(generator: np.random.Generator, pool: list[str], count: int) -> pl.Series:
    return pl.Series(pool).gather((len(pool) * generator.random(count) ** 4).astype(np.int64))


def with_nulls(generator: np.random.Generator, values: pl.Series, share: float) -> pl.Series:
    return values.scatter(np.flatnonzero(generator.random(len(values)) < share), None)


def _log_columns(count: int, seed: int) -> list[pl.Series]:
    choose, generator = random.Random(seed), np.random.default_rng(seed)
    urls = [
        f"https://shop.example.com/{choose.choice(WORDS[:30])}/{choose.choice(WORDS[:30])}"
        f"/{n}?ref={n % 97}"
        for n in range(50_000)
    ]
    agents = [
        f"Mozilla/5.0 ({system}) AppleWebKit/537.36 Chrome/{version}.0 Safari/537.36"
        for version in range(100, 130)
        for system in SYSTEMS
    ]
    weights = [10] * (len(WORDS) - 6) + [1] * 6
    messages = [
        " ".join(choose.choices(WORDS, weights, k=choose.randint(2, 22))) for _ in range(300_000)
    ]
    attributes = [
        json.dumps(
            {
                "device": choose.choice(["phone", "desktop", "tablet"]),
                "test": n % 40,
                "items": [n % 7, n],
            }
        )
        for n in range(20_000)
    ]
    seconds = 1_735_689_600 + np.sort(generator.integers(0, 30 * 86_400, count))
    cents = pl.Series(generator.integers(99, 50_000, count)).cast(pl.Decimal(10, 2))
    return [
        pl.Series(np.arange(count) + 10_000_000),
        pl.from_epoch(pl.Series(seconds)),
        pl.Series(generator.integers(1, 1_050_000, count)),
        with_nulls(generator, _skewed(generator, COUNTRIES, count), 0.02),
        _skewed(generator, urls, count),
        pl.Series(generator.choice([200, 302, 404, 500], count, p=[0.8, 0.08, 0.09, 0.03])),
        pl.Series(generator.lognormal(8, 1.5, count).astype(np.int64)),
        pl.Series(generator.gamma(2, 60, count).round(3)),
        with_nulls(generator, (cents / 100).cast(pl.Decimal(10, 2)), 0.6),
        _skewed(generator, agents, count),
        with_nulls(
            generator, pl.Series(messages).gather(generator.integers(0, len(messages), count)), 0.05
        ),
        _skewed(generator, attributes, count),
    ]


def _user_columns(seed: int) -> list[pl.Series]:
    generator = np.random.default_rng(seed)
    ids = pl.Series(generator.permutation(1_050_000)[:200_000])
    return [
        ids,
        "user " + ids.cast(pl.String),
        _skewed(generator, ["free", "plus", "team", "staff"], len(ids)),
    ]


@dataclass
class Table:
    name: str
    columns: dict[str, str]
    folder: Path
    suffix: str = ".tsv"
    nullable: tuple[str, ...] = ()

    def size(self) -> int:
        return sum(file.stat().st_size for file in self.folder.iterdir())

    def filled(self, make_columns: Callable[[], list[pl.Series]], file_count: int = 1) -> "Table":
        if self.folder.exists():
            return self
        frame = pl.DataFrame(dict(zip(self.columns, make_columns(), strict=True)))
        draft = self.folder.with_name("draft")
        draft.mkdir(parents=True)
        for number, part in enumerate(frame.iter_slices(-(-len(frame) // file_count))):
            text = part.write_csv(
                include_header=False,
                separator="\t",
                null_value="\\N",
                quote_style="never",
                datetime_format="%F %T",
            ).encode()
            (draft / f"{number:06}{self.suffix}").write_bytes(
                gzip.compress(text, 6) if self.suffix.endswith(".gz") else text
            )
        draft.rename(self.folder)
        return self


def log(rows: int, seed: int, file_count: int = 1, is_gzipped: bool = False) -> Table:
    suffix = ".tsv.gz" if is_gzipped else ".tsv"
    folder = DATA / f"log-{rows}-{seed}-{file_count}{suffix.replace('.', '-')}"
    table = Table("logs", LOG_COLUMNS, folder, suffix, ("country", "price", "message"))
    return table.filled(lambda: _log_columns(rows, seed), file_count)


def users(seed: int) -> Table:
    return Table("users", USER_COLUMNS, DATA / f"users-{seed}").filled(lambda: _user_columns(seed))
