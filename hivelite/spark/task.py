"""What runs on an executor: one task of a stage."""

from __future__ import annotations

import contextlib
import itertools
import os
import pickle
import sys
import tempfile
import time
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NoReturn

import cloudpickle

from hivelite import _engine, exc
from hivelite.functions.definition import define
from hivelite.host import Host
from hivelite.spark.baggage import Baggage, Unpacked
from hivelite.spark.blocks import Outbox, Pair

if TYPE_CHECKING:
    from hivelite.functions.definition import Definition


class ExecutorTraceback(Exception):  # noqa: N818 - it is never raised
    """The ``__cause__`` of an exception that was raised on an executor."""


class StageError(Exception):
    """The engine's error of that kind, on its way from a task to the statement."""

    def __init__(self, kind: int, message: str, cause: BaseException | None = None) -> None:
        super().__init__(message)
        self.kind, self.message, self.cause = kind, message, cause

    def __reduce__(self) -> tuple[Any, ...]:
        if self.cause is None:
            return StageError, (self.kind, self.message)
        try:
            pickled = cloudpickle.dumps(self.cause)
        except Exception:
            pickled = b""
        text = "".join(traceback.format_exception(self.cause))
        return _restore_error, (self.kind, self.message, pickled, text)


def _restore_error(kind: int, message: str, pickled: bytes, text: str) -> StageError:
    cause: BaseException = ExecutorTraceback(f"\n{text}")
    with contextlib.suppress(Exception):  # Many exceptions cannot be made again from their args.
        original = pickle.loads(pickled)
        original.__cause__, cause = cause, original
    return StageError(kind, message, cause)


def describe(error: BaseException) -> tuple[int, bytes, BaseException | None]:
    """For csrc/python/cluster_host.c."""
    if not isinstance(error, StageError):
        error = StageError(exc.RUNTIME, f"{type(error).__name__}: {error}", error)
    return error.kind, error.message.replace("\0", "").encode(errors="replace"), error.cause


def portable(key: Any) -> object:
    """A key of a journal's types, as every process knows it."""
    overload, *rest = key
    return overload.name, overload.hive_signature, *rest


@dataclass(frozen=True)
class Order:
    """What all of a stage's tasks are told."""

    stage: int
    sql: bytes
    job: bytes
    types: dict[object, str]  # Those that functions have been found to give.
    inline_size: int  # No more than this is also sent with the receipt.


@dataclass
class Receipt:
    """What a task tells the driver."""

    size: int = 0
    digest: int = 0
    processor_seconds: float = 0
    blocks: list[bytes] | None = None
    warnings: list[str] = field(default_factory=list)
    types: dict[object, str] = field(default_factory=dict)
    failure: StageError | None = None


class _Types(dict[object, str]):
    """Starts from what the driver knows."""

    def __init__(self, known: dict[object, str]) -> None:
        self._known = known

    def get(self, key: object, default: Any = None) -> Any:
        return self._known.get(portable(key), default)


class _Task(Host):
    """The host of a task's connection, and its side of the cluster."""

    describe = staticmethod(describe)

    def __init__(self, unpacked: Unpacked, blocks: Iterable[bytes], outbox: Outbox) -> None:
        super().__init__()
        self.emit = outbox.add
        self._unpacked = unpacked
        self._blocks = iter(blocks)

    @property
    def cluster(self) -> _Task:  # type: ignore[override]
        return self

    def receive(self) -> bytes:
        return next(self._blocks, b"")

    def locate(self, path: bytes) -> bytes:
        return os.fsencode(self._unpacked.locate(os.fsdecode(path)))

    def load_function(
        self, name: str, class_name: str | None, resources: list[str], java_classpath: str | None
    ) -> Definition:
        created = self._unpacked.function(name) if class_name is None else None
        if created is not None:
            return define(name, created[0], self.journal, **created[1])
        definition = super().load_function(name, class_name, resources, java_classpath)
        # A partial result may hold a resource's class, whose module has another name elsewhere.
        for module_name, module in list(sys.modules.items()):
            if module_name.startswith("_hivelite_") and "." not in module_name:
                cloudpickle.register_pickle_by_value(module)
        return definition

    def fail(self, kind: int, message: bytes, cause: BaseException | None) -> NoReturn:
        raise StageError(kind, message.decode(errors="replace"), cause)


def _run(host: _Task, order: Order, index: int, receipt: Receipt) -> None:
    types = host.journal.types = _Types(order.types)
    try:
        with contextlib.closing(_engine.Connection(None, host)) as engine:
            engine.use_cluster()
            engine.run_task(order.sql, order.job, order.stage, index)
    except StageError as error:
        receipt.failure = error
    receipt.types = {portable(key): found for key, found in types.items()}
    receipt.warnings = host.warnings
    if (unclosed := host.journal.end()) and not receipt.failure:
        name, cause = unclosed
        receipt.failure = StageError(
            exc.RUNTIME, f"function {name}: close() raised {cause!r}", cause
        )


def _drain(outbox: Outbox) -> Iterator[Pair]:
    with contextlib.closing(outbox):
        yield from outbox


def run_task(
    order: Order, baggage: Baggage, index: int, *inputs: Iterable[bytes]
) -> tuple[Receipt, Iterable[Pair]]:
    """A task that has failed gives no blocks."""
    started = time.thread_time()
    receipt, outbox = Receipt(), Outbox()
    with tempfile.TemporaryDirectory(prefix="hivelite-") as folder:
        host = _Task(Unpacked(baggage, folder), itertools.chain(*inputs), outbox)
        with contextlib.closing(host):
            _run(host, order, index, receipt)
    if receipt.failure:
        outbox.close()
        return receipt, ()
    receipt.size, receipt.digest = outbox.size, outbox.digest
    receipt.processor_seconds = time.thread_time() - started
    if outbox.size <= order.inline_size:
        receipt.blocks = [block for _, block in outbox]
    return receipt, _drain(outbox)
