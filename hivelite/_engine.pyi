from collections.abc import Callable
from typing import Any, TypeVar, final

from hivelite.functions.definition import Definition
from hivelite.host import Host

_T = TypeVar("_T")

def split_script(script: bytes, /) -> list[tuple[int, int, bool]]:
    """Where each statement starts and ends, and whether a semicolon follows it."""

@final
class Connection:
    def __new__(cls, warehouse: bytes | None, host: Host, /) -> Connection: ...
    def set(self, key: str, value: str, /) -> None: ...
    def substitute(self, text: str, /) -> str: ...
    def resolve(self, uri: str, /) -> str: ...
    def progress(self) -> float:
        """How much of the running statement's current stage is done, from 0 to 1."""

    def add_function(self, name: str, definition: Definition, /) -> None: ...
    def register(self, name: str, source: object, row_type: str = ..., /) -> None:
        """`source` is an Arrow stream's capsule, a list of `row_type` rows, or None to forget.

        Raises ValueError if it is unfit.
        """

    def use_cluster(self) -> None:
        """From now on the host's `cluster` runs large statements."""

    def run_task(self, sql: bytes, job: bytes, stage: int, index: int, /) -> None: ...
    def warehouse(self) -> str: ...
    def close(self) -> None: ...

@final
class Statement:
    def __new__(cls, connection: Connection, /) -> Statement: ...
    def execute(self, sql: str, /) -> list[tuple[str, str, int, str]] | None:
        """If there is a result: each column's label, name, HlTypeKind and type."""

    def cancel(self) -> None: ...
    def fetch(self, rows: list[tuple[Any, ...]], wanted: int, style: int, /) -> None:
        """Append whole batches until the list has `wanted` rows or there are no more."""

    def fetch_arrow(self, take: Callable[[int, int, int], _T], repeated: int, /) -> _T | None:
        """Give `take` the next record batch, which starts with the last `repeated` rows fetched.

        Its arguments are the addresses of the array and the schema, and the rows to skip.
        """

    def fetch_text(self) -> tuple[bytes, int]:
        """The next batch as lines of tab-separated text, and its rows: none after the last."""

    def skip(self) -> None:
        """Compute the remaining rows, and drop them."""
