"""A progress bar on stderr, for a statement that takes a while."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hivelite.connection import Connection

_DELAY, _INTERVAL = 0.5, 0.1
_WIDTH = 30
_CLEAR = "\r\x1b[K"


class ProgressBar:
    """A thread draws it, so that the statement keeps the main one, where Ctrl-C arrives."""

    def __init__(self, connection: Connection, *, is_shown: bool) -> None:
        self._connection = connection
        self._is_shown = is_shown

    def __enter__(self) -> None:
        if self._is_shown:
            import threading

            self._is_over = threading.Event()
            self._thread = threading.Thread(target=self._draw, daemon=True)
            self._thread.start()

    def __exit__(self, *exception: object) -> None:
        if self._is_shown:
            self._is_over.set()
            self._thread.join()

    def _draw(self) -> None:
        started = time.perf_counter()
        if self._is_over.wait(_DELAY):
            return
        while not self._is_over.wait(_INTERVAL):
            fraction = self._connection._engine.progress()
            bar = ("█" * round(fraction * _WIDTH)).ljust(_WIDTH, "░")
            sys.stderr.write(
                f"{_CLEAR}{bar} {fraction:4.0%}  {time.perf_counter() - started:.1f} s"
            )
            sys.stderr.flush()
        sys.stderr.write(_CLEAR)
        sys.stderr.flush()
