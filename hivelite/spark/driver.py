"""A connection's side of the cluster: it has a scheduler run the stages that the engine cuts."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol

from hivelite import exc
from hivelite.spark.baggage import Baggage, Created, UnsendableError, pack
from hivelite.spark.blocks import Outbox, Pair
from hivelite.spark.task import Order, Receipt, StageError, describe, portable

if TYPE_CHECKING:
    from hivelite.host import Host


class Input(NamedTuple):
    """As HlStageInput, in csrc/include/hivelite_cluster.h."""

    stage: int
    first_task: int
    task_count: int
    is_broadcast: bool


@dataclass
class Stage:
    number: int
    task_count: int  # Zero if the driver made its blocks.
    bucket_count: int  # Zero if each task's blocks are a bucket.
    inputs: list[Input]
    receipts: dict[int, Receipt] = field(default_factory=dict)
    started: float = field(default_factory=time.perf_counter)


class Report(NamedTuple):
    """How a stage of the last statement went."""

    stage: int
    task_count: int
    is_shuffled: bool
    size: int  # Of the rows that it sent on, before Spark's compression.
    processor_seconds: float  # In all of its tasks.
    seconds: float


class Scheduler(Protocol):
    """Runs tasks, and keeps their blocks. Tests have one that needs no JVM."""

    def begin(self, baggage: Baggage) -> int:
        """Give the number of tasks that can run at once."""

    def put(self, stage: Stage, pairs: Iterable[Pair]) -> None:
        """Keep blocks that the driver has made."""

    def broadcast(self, number: int, blocks: list[bytes]) -> None:
        """Let every task have these, as all of a stage's."""

    def start(self, stage: Stage, order: Order) -> None: ...

    def wait(self) -> bool:
        """Wait briefly, and say whether that stage is done."""

    def take_receipts(self) -> Iterable[tuple[int, int, Receipt]]:
        """Those that have come since the last call, each after its stage and task."""

    def collect(self, number: int) -> Iterable[bytes]: ...

    def end(self) -> None:
        """Stop what still runs, and let go of all that is kept."""


class Driver:
    """Answers the calls of csrc/python/cluster_host.c."""

    describe = staticmethod(describe)

    def __init__(self, scheduler: Scheduler, host: Host) -> None:
        self.created: dict[str, Created] = {}
        self.reports: list[Report] = []
        self._scheduler = scheduler
        self._host = host
        self._journal = host.journal
        self._stages: list[Stage] = []
        self._outboxes = [Outbox()]  # One for each stage, and one for the next.
        self._incoming: Iterator[bytes] = iter(())

    def begin(self, paths: list[str], names: list[str]) -> tuple[int, str | None]:
        self.end()
        self.reports = []
        try:
            baggage = pack(paths, {name: self.created[name.lower()] for name in names})
        except UnsendableError as error:
            return 0, str(error)
        return self._scheduler.begin(baggage), None

    def end(self) -> None:
        for outbox in self._outboxes:
            outbox.close()
        self._stages, self._outboxes, self._incoming = [], [Outbox()], iter(())
        self._scheduler.end()

    def emit(self, bucket: int, block: bytes) -> None:
        self._outboxes[-1].add(bucket, block)

    def start(
        self,
        number: int,
        task_count: int,
        bucket_count: int,
        inputs: list[tuple[int, int, int, bool]],
        small_size: int,
        sql: bytes,
        job: bytes,
    ) -> None:
        stage = Stage(number, task_count, bucket_count, [Input(*one) for one in inputs])
        self._stages.append(stage)
        self._outboxes.append(Outbox())
        for one in stage.inputs:
            source = self._stages[one.stage - 1]
            if one.is_broadcast:
                self._scheduler.broadcast(one.stage, list(self._blocks_of(source)))
            elif source.task_count == 0:
                self._scheduler.put(source, self._outboxes[one.stage - 1])
        if task_count > 0:
            types = {portable(key): found for key, found in self._journal.types.items()}
            self._scheduler.start(stage, Order(number, sql, job, types, small_size // task_count))

    def wait(self) -> int | None:
        """The size of the last stage's blocks, once it is done."""
        stage = self._stages[-1]
        if stage.task_count == 0:
            return self._outboxes[-2].size
        is_done = self._scheduler.wait()
        self._check_receipts()
        if not is_done:
            return None
        if len(stage.receipts) < stage.task_count:
            raise StageError(
                exc.RUNTIME, f"Spark lost the outcome of a task of stage {stage.number}"
            )
        receipts = [stage.receipts[index] for index in range(stage.task_count)]
        warnings = next((one.warnings for one in receipts if one.warnings), [])
        self._host.warnings += (f"In a task of stage {stage.number}: {text}" for text in warnings)
        size = sum(one.size for one in receipts)
        busy, elapsed = (
            sum(one.processor_seconds for one in receipts),
            time.perf_counter() - stage.started,
        )
        self.reports.append(
            Report(stage.number, stage.task_count, stage.bucket_count > 0, size, busy, elapsed)
        )
        return size

    def collect(self, number: int) -> None:
        self._incoming = self._blocks_of(self._stages[number - 1])

    def receive(self) -> bytes:
        return next(self._incoming, b"")

    def _blocks_of(self, stage: Stage) -> Iterator[bytes]:
        if stage.task_count == 0:
            yield from (block for _, block in self._outboxes[stage.number - 1])
        elif all(one.blocks is not None for one in stage.receipts.values()):
            yield from (block for one in stage.receipts.values() for block in one.blocks or ())
        else:
            yield from self._scheduler.collect(stage.number)
            self._check_receipts()

    def _check_receipts(self) -> None:
        for number, index, receipt in self._scheduler.take_receipts():
            stage = self._stages[number - 1]
            if receipt.failure:
                self._learn(receipt.types)
                raise receipt.failure
            # Its readers may have had some buckets from each attempt, and so rows twice or never.
            if (
                stage.receipts.setdefault(index, receipt).digest != receipt.digest
                and stage.bucket_count
            ):
                self._journal.start_again()
                raise StageError(exc.REBIND, "tasks keep being lost, and give other rows each time")

    def _learn(self, types: dict[object, str]) -> None:
        """Take over the result types that a task has found, for the statement's next binding."""
        for key, _ in self._journal.sites:  # type: ignore[misc]
            if portable(key) in types:  # type: ignore[has-type]
                self._journal.types[key] = types[portable(key)]  # type: ignore[has-type]
        self._journal.start_again()
