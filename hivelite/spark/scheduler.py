"""Stages as RDDs of (bucket, block). The blocks are opaque to Spark, which only moves them."""

from __future__ import annotations

import contextlib
import itertools
import pickle
import uuid
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from typing import Any

from pyspark import RDD, InheritableThread, StorageLevel
from pyspark.accumulators import AddingAccumulatorParam

import hivelite
from hivelite import exc
from hivelite.spark.baggage import Baggage
from hivelite.spark.blocks import Pair
from hivelite.spark.driver import Stage
from hivelite.spark.task import Order, Receipt, StageError

_WAIT_SECONDS = 0.05
_STAGE_PROPERTY = "hivelite.stage"
_PASSING_FAULTS = (exc.IO, exc.MEMORY)
_RETRIES = 2


def version_check() -> Callable[[], str | None]:
    """Makes a function that says what is wrong with an executor's hivelite, and needs none."""
    version = hivelite.__version__

    def find_fault() -> str | None:
        import importlib
        import socket
        import sys

        place = f"the executor on {socket.gethostname()}, with {sys.executable},"
        advice = f"install hivelite[spark]=={version} on every node"
        try:
            found = importlib.import_module("hivelite").__version__
            if found == version:
                importlib.import_module("hivelite.spark.task")
                return None
        except ImportError as error:
            return f"{place} cannot import hivelite ({error}); {advice}"
        return f"{place} has hivelite {found}, and the driver has {version}; {advice}"

    return find_fault


def _task_function(
    stage: int, first_task: int, parcels: tuple[Any, Any], broadcasts: list[Any], receipts: Any
) -> Callable[[int, Iterable[Pair]], Iterable[Pair]]:
    """What it returns is sent by value, and names nothing of hivelite's until it has checked it."""
    find_fault = version_check()

    def run(offset: int, pairs: Iterable[Pair]) -> Iterable[Pair]:
        from pyspark import TaskContext

        index, context = first_task + offset, TaskContext.get()
        # Nothing reads a failed task's blocks, unless it is being run again for a later stage.
        is_awaited = context.getLocalProperty(_STAGE_PROPERTY) == str(stage)
        if fault := find_fault():
            if not is_awaited:
                raise RuntimeError(fault)
            receipts.add([(stage, index, fault)])
            return ()
        from hivelite.spark.task import run_task

        order, baggage = (parcel.value for parcel in parcels)
        shared = (one.value for first, count, one in broadcasts if first <= index < first + count)
        receipt, blocks = run_task(order, baggage, index, *shared, (block for _, block in pairs))
        if failure := receipt.failure:
            may_pass = failure.kind in _PASSING_FAULTS and context.attemptNumber() < _RETRIES
            if may_pass or not is_awaited:
                raise failure from failure.cause
        receipts.add([(stage, index, pickle.dumps(receipt))])
        return blocks

    return run


def _summarize(error: BaseException) -> str:
    java = getattr(error, "java_exception", None)
    return str(java.getMessage() if java is not None else error).partition("\n\tat ")[0]


class SparkScheduler:
    def __init__(self, session: Any) -> None:
        try:
            self._context = session.sparkContext
        except AttributeError as error:
            raise exc.ProgrammingError(
                f"spark= takes a classic SparkSession, and not {type(session).__module__}."
                f"{type(session).__name__}"
            ) from error
        self._cleanups = contextlib.ExitStack()
        self._outputs: dict[int, Any] = {}
        self._broadcasts: dict[int, Any] = {}
        self._baggage: Baggage | None = None
        self._shared_baggage: Any = None
        self._receipts: Any = None  # An accumulator, since a shuffle's tasks have no result.
        self._thread: Any = None
        self._failure: Exception | None = None
        self._tag = f"hivelite-{uuid.uuid4()}"

    def begin(self, baggage: Baggage) -> int:
        self._baggage = baggage
        self._shared_baggage = None  # EXPLAIN begins too, and starts nothing.
        return int(self._context.defaultParallelism)

    def _share(self, value: object) -> Any:
        shared = self._context.broadcast(value)
        self._cleanups.callback(shared.destroy)
        return shared

    def _shuffle(self, pairs: Any, bucket_count: int) -> Any:
        shuffled = pairs.partitionBy(bucket_count, int)
        self._cleanups.callback(shuffled.cleanShuffleDependencies)
        return shuffled

    def put(self, stage: Stage, pairs: Iterable[Pair]) -> None:
        rows = self._context.parallelize(list(pairs), max(stage.bucket_count, 1))
        self._outputs[stage.number] = (
            self._shuffle(rows, stage.bucket_count) if stage.bucket_count else rows
        )

    def broadcast(self, number: int, blocks: list[bytes]) -> None:
        self._broadcasts[number] = self._share(blocks)

    def _tasks(self, stage: Stage, order: Order) -> Any:
        """Runs of tasks that read the same stages, or none, one after another."""
        parcels = self._share(order), self._shared_baggage
        own = [one for one in stage.inputs if not one.is_broadcast]
        broadcasts = [
            (one.first_task, one.task_count, self._broadcasts[one.stage])
            for one in stage.inputs
            if one.is_broadcast
        ]
        bounds = {one.first_task + edge for one in own for edge in (0, one.task_count)}
        runs = []
        for first, end in itertools.pairwise(sorted({0, stage.task_count, *bounds})):
            read = [self._outputs[one.stage] for one in own if one.first_task == first]
            # Spark unites RDDs that were shuffled alike partition by partition.
            source = reduce(RDD.union, read) if read else self._context.parallelize([], end - first)
            assert source.getNumPartitions() == end - first
            function = _task_function(stage.number, first, parcels, broadcasts, self._receipts)
            runs.append(source.mapPartitionsWithIndex(function))
        return self._context.union(runs) if len(runs) > 1 else runs[0]

    def start(self, stage: Stage, order: Order) -> None:
        if self._shared_baggage is None:
            self._shared_baggage = self._share(self._baggage)
            self._receipts = self._context.accumulator([], AddingAccumulatorParam([]))
            self._cleanups.callback(self._receipts.value.clear)
        output = self._tasks(stage, order)
        if stage.bucket_count:
            output = self._shuffle(output, stage.bucket_count)
        else:
            self._cleanups.callback(output.persist(StorageLevel.DISK_ONLY).unpersist)
        self._outputs[stage.number] = output
        self._failure = None
        self._thread = InheritableThread(self._compute, args=(stage, order, output), daemon=True)
        self._thread.start()

    def _compute(self, stage: Stage, order: Order, output: Any) -> None:
        try:
            self._context.addJobTag(self._tag)
            self._context.setLocalProperty(_STAGE_PROPERTY, str(stage.number))
            text = order.sql[:200].decode(errors="replace")
            self._context.setJobDescription(f"hivelite stage {stage.number}: {text}")
            # In the JVM, so that no block passes through Python. One bucket needs all the tasks.
            if stage.bucket_count:
                output._jrdd.isEmpty()
            else:
                output._jrdd.count()
        except Exception as error:
            self._failure = error

    def wait(self) -> bool:
        self._thread.join(_WAIT_SECONDS)
        if self._thread.is_alive():
            return False
        if self._failure:
            raise StageError(
                exc.RUNTIME, f"Spark failed: {_summarize(self._failure)}", self._failure
            )
        return True

    def take_receipts(self) -> Iterator[tuple[int, int, Receipt]]:
        while self._receipts.value:
            stage, index, receipt = self._receipts.value.pop(0)
            if isinstance(receipt, str):
                raise StageError(exc.RUNTIME, receipt)
            yield stage, index, pickle.loads(receipt)

    def collect(self, number: int) -> Iterator[bytes]:
        return (block for _, block in self._outputs[number].toLocalIterator(True))

    def end(self) -> None:
        while self._thread is not None and self._thread.is_alive():
            self._context.cancelJobsWithTag(self._tag)
            self._thread.join(_WAIT_SECONDS)
        self._thread, self._outputs, self._broadcasts = None, {}, {}
        with contextlib.suppress(Exception):  # A context that has stopped keeps nothing.
            self._cleanups.close()
