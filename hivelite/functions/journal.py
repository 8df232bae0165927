"""What a connection's Python functions have done during its current statement.

A function that declares no result type is first bound as if it gave only NULLs. When it gives
something else, the statement is bound again with that type. Every Python call up to then has been
recorded, and is answered from the record the second time, so that no function sees a row twice.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class Journal:
    def __init__(self) -> None:
        self._reset()

    def _reset(self) -> None:
        self.types: dict[object, str] = {}
        self.is_learning = False
        self.has_terminated = False  # Whether an aggregate has given a result.
        self.sites: dict[object, Any] = {}  # What each mention keeps from one binding to the next.
        self.closers: dict[object, tuple[str, Callable[[], object]]] = {}
        self._mentions: dict[object, int] = {}
        self._records: dict[object, list[object]] = {}
        self._positions: dict[object, int] = {}
        self._unread = 0

    def mention(self, key: object) -> object:
        """Tells equal calls apart, in the same way each time that the statement is bound."""
        self._mentions[key] = self._mentions.get(key, 0) + 1
        return key, self._mentions[key]

    def start_again(self) -> None:
        """The statement is about to be bound again."""
        self.is_learning = False
        self._mentions.clear()
        self._positions.clear()
        self._unread = sum(map(len, self._records.values()))

    @property
    def is_active(self) -> bool:
        """Whether calls are being recorded, or the record has answers left."""
        return self.is_learning or self._unread > 0

    def recall(self, key: object, compute: Callable[..., Any], *arguments: object) -> Any:
        """The next recorded result under a key, or else a new one."""
        results = self._records.get(key, [])
        position = self._positions.get(key, 0)
        if position < len(results):
            self._unread -= 1
            result = results[position]
        else:
            result = compute(*arguments)
            if not self.is_learning:
                return result
            self._records.setdefault(key, results).append(result)
        self._positions[key] = position + 1
        if not self.is_active:
            self._records.clear()
        return result

    def end(self) -> tuple[str, Exception] | None:
        """Tears down the statement's instances. Gives the first that failed, and its exception."""
        closers, failure = self.closers, None
        self._reset()
        for name, close in closers.values():
            try:
                rows = close()
                for _ in rows if hasattr(rows, "__next__") else ():  # type: ignore[attr-defined]
                    pass
            except Exception as error:
                failure = failure or (name, error)
        return failure
