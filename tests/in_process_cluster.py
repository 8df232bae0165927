"""A cluster of three slots that is only this process, to test stages without a JVM."""

import pickle
import random
from collections import defaultdict

from hivelite import hive
from hivelite.spark.task import run_task

# Every table is scanned by tasks. With SHUFFLED, no result is small enough to be read whole.
FORCED = {"hivelite.spark.min.size": "1"}
SHUFFLED = FORCED | {"hivelite.spark.broadcast.size": "1"}


def _sent(value):
    return pickle.loads(pickle.dumps(value))


class InProcessScheduler:
    """As on a cluster, tasks run and blocks arrive in no particular order."""

    def __init__(self, attempt_count=1):
        self._attempt_count = attempt_count
        self._random = random.Random(0)
        self.end()

    def begin(self, baggage):
        self._baggage = _sent(baggage)
        return 3

    def _shuffled(self, items):
        return self._random.sample(items, len(items))

    def put(self, stage, pairs, task=0):
        for bucket, block in pairs:
            self._buckets[stage.number, bucket if stage.bucket_count else task].append(block)

    def broadcast(self, number, blocks):
        self._broadcasts[number] = blocks

    def _inputs_of(self, stage, task):
        return [
            block
            for one in stage.inputs
            if 0 <= task - one.first_task < one.task_count
            for block in (
                self._broadcasts[one.stage]
                if one.is_broadcast
                else self._buckets[one.stage, task - one.first_task]
            )
        ]

    def start(self, stage, order):
        for task in self._shuffled(range(stage.task_count)):
            for _ in range(self._attempt_count):
                blocks = self._shuffled(self._inputs_of(stage, task))
                receipt, pairs = run_task(_sent(order), self._baggage, task, blocks)
                self._receipts.append((stage.number, task, _sent(receipt)))
                pairs = list(pairs)
            self.put(stage, pairs, task)
        self._receipts.sort(key=lambda one: one[:2])

    def wait(self):
        return True

    def take_receipts(self):
        taken, self._receipts = self._receipts, []
        return taken

    def collect(self, number):
        kept = [one for key, some in self._buckets.items() if key[0] == number for one in some]
        return self._shuffled(kept)

    def end(self):
        self._buckets, self._broadcasts, self._receipts = defaultdict(list), {}, []


def connect(warehouse=":temp:", configuration=FORCED, scheduler=None):
    connection = hive.Connection(warehouse=warehouse, configuration=configuration)
    connection._use_scheduler(scheduler or InProcessScheduler())
    return connection


def connect_shuffled(warehouse=":temp:"):
    return connect(warehouse, SHUFFLED)
