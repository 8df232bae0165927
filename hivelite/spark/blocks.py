"""The blocks that one task emits."""

from __future__ import annotations

import pickle
import tempfile
import zlib
from collections.abc import Iterator
from typing import IO

_MEMORY_SIZE = 32 << 20

Pair = tuple[int, bytes]  # A bucket, and a block for it.


class Outbox:
    """Holds them until the task has succeeded: the first in memory, and the rest in a file."""

    def __init__(self) -> None:
        self.size = 0
        self.digest = 0
        self._kept: list[Pair] = []
        self._file: IO[bytes] | None = None
        self._spilled_count = 0

    def add(self, bucket: int, block: bytes) -> None:
        self.size += len(block)
        self.digest = zlib.crc32(block, self.digest ^ bucket)
        if self.size <= _MEMORY_SIZE:
            self._kept.append((bucket, block))
            return
        if self._file is None:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115 - `close` closes it
        pickle.dump((bucket, block), self._file)
        self._spilled_count += 1

    def __iter__(self) -> Iterator[Pair]:
        yield from self._kept
        if self._file:
            self._file.seek(0)
            yield from (pickle.load(self._file) for _ in range(self._spilled_count))

    def close(self) -> None:
        if self._file:
            self._file.close()
