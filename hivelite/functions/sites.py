"""One mention of a Python function in a statement, as udf_bridge/python drives it."""

from __future__ import annotations

from itertools import tee

from hivelite.functions.annotations import declared_type, struct_type
from hivelite.functions.conversion import converter_for, converting
from hivelite.functions.inference import type_of_rows, type_of_values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hivelite.functions.overload import Overload

SCALAR, VECTORIZED, AGGREGATE, TABLE, CLOSING_TABLE, MERGING_AGGREGATE = range(6)
PARTIAL_METHODS = ("terminate_partial", "terminatePartial")


class Argument:
    """What a class's ``initialize`` is told of an argument. Only a constant has a ``value``."""

    def __init__(self, hive_type: str, *constant: object) -> None:
        self.type = hive_type
        self.is_constant = bool(constant)
        self.value: Any = constant[0] if constant else None

    def __repr__(self) -> str:
        return (
            f"Argument({self.type!r}, {self.value!r})"
            if self.is_constant
            else f"Argument({self.type!r})"
        )


def _snapshot(result: object) -> object:
    """For the journal, since a function may give one list again and again, changing it."""
    if isinstance(result, (int, float, str, bytes)) or result is None:
        return result
    import copy

    try:
        return copy.deepcopy(result)
    except TypeError:
        return result


class Site:
    """A scalar function's, and the base of the other kinds'."""

    def __init__(self, overload: Overload, arguments: list[Argument], alias_count: int) -> None:
        self._overload = overload
        self._journal = journal = overload.journal
        self._arguments = arguments
        self._alias_count = alias_count
        self._key = (overload, repr(arguments), alias_count)
        self._mention = journal.mention(self._key)
        parameters = [overload.signature.parameter(i) for i in range(len(arguments))]
        self._takes_none = bytes(one.takes_none for one in parameters)
        self._converters = [converter_for(one) for one in parameters]
        if self._mention not in journal.sites:
            journal.sites[self._mention] = self._set_up()
        self._function, chosen = journal.sites[self._mention]
        known = chosen or overload.result_type or journal.types.get(self._key)
        self._results: list[Any] | None = None if known else []
        self.result_type = known or self._unknown_type()
        journal.is_learning |= not known

    def _initialize(self, instance: Any) -> str | None:
        hook = getattr(instance, "initialize", None)
        return declared_type(hook(self._arguments)) if hook else None

    def _set_up(self) -> tuple[Any, str | None]:
        """What to call, and the result type that its class chose."""
        overload = self._overload
        if overload.method is None:
            return overload.target, None
        instance = overload.target() if isinstance(overload.target, type) else overload.target
        chosen = self._initialize(instance)
        if hasattr(instance, "close"):
            self._journal.closers[self._mention] = overload.name, instance.close
        return getattr(instance, overload.method), chosen

    def _unknown_type(self) -> str:
        return "void"

    def _type_of(self, results: list[Any]) -> str:
        return type_of_values(results)

    def _is_journaled(self) -> bool:
        return False

    def open(self) -> tuple[bytes, tuple[object, ...], list[Any] | None, bool]:
        """As ``read_site`` takes it. A constant that could be changed is made anew for each row."""
        constants = (
            None if isinstance(one.value, (list, dict)) else one.value for one in self._arguments
        )
        return self._takes_none, tuple(constants), self._results, self._is_journaled()

    def start_batch(self) -> Callable[..., Any]:
        function = converting(self._function, self._converters)
        return self._journaled(function) if self._journal.is_active else function

    def _journaled(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: object) -> object:
            return self._kept(function(*arguments))

        recall, mention = self._journal.recall, self._mention
        return lambda *arguments: recall((mention, repr(arguments)), call, *arguments)

    def _kept(self, result: Any) -> object:
        return _snapshot(result)

    def learn(self) -> bool:
        """Whether the results so far settle the type, so that the statement must be bound again."""
        assert self._results is not None
        found = self._type_of(self._results)
        self._results.clear()
        if found != "void":
            self._journal.types[self._key] = found
            self._journal.start_again()
        return found != "void"

    def describe(self, *arguments: object) -> str:
        return f"{self._overload.name}({', '.join(f'{one!r:.200}' for one in arguments)})"

    def prepare_fork(self) -> bool:
        from hivelite.functions.forking import prepare_fork

        return not self._journal.is_learning and prepare_fork(self._function)

    def enter_worker(self) -> None:
        """The parent's garbage is not the worker's to collect: it may own files. A tracer, such as
        a fork hook may set, would slow it, and would be killed before it could report."""
        import gc
        import sys

        gc.freeze()
        sys.settrace(None)
        sys.setprofile(None)


class VectorizedSite(Site):
    """Its results, while it learns, are the names of the types of the arrays that it gave."""

    def _type_of(self, results: list[Any]) -> str:
        return str(results[0])

    def start_batch(self) -> Callable[..., Any]:
        return self._call

    def _call(self, given: tuple[int, int], wanted: tuple[int, int]) -> None:
        """Each pair is the addresses of an ArrowArray and its ArrowSchema."""
        import pyarrow as pa

        arrays = pa.RecordBatch._import_from_c(*given).columns
        if self._journal.is_active:
            key = self._mention, repr([array.to_pylist() for array in arrays])
            result = self._journal.recall(key, self._function, *arrays)
        else:
            result = self._function(*arrays)
        if not isinstance(result, (pa.Array, pa.ChunkedArray)):
            result = pa.array(result)
        if isinstance(result, pa.ChunkedArray):
            result = result.combine_chunks()
        result._export_to_c(*wanted)


class TableSite(Site):
    def _unknown_type(self) -> str:
        return (
            struct_type((f"col{i + 1}", "void") for i in range(self._alias_count))
            if self._alias_count > 1
            else "void"
        )

    def _type_of(self, results: list[Any]) -> str:
        return type_of_rows(results, self._alias_count)

    def _journaled(self, function: Callable[..., Any]) -> Callable[..., Any]:
        recorded = super()._journaled(function)
        return lambda *arguments: tee(recorded(*arguments))[1]

    def _kept(self, result: Any) -> object:
        """The record keeps an unread copy of each iterator, which may never end."""
        return tee(map(_snapshot, () if result is None else result))[1]

    def finish(self) -> object:
        """The rows that ``close`` gives."""

        def close(_: object) -> object:
            closer = self._journal.closers.pop(self._mention, None)
            return closer[1]() if closer else None

        return (self._journaled(close) if self._journal.is_active else close)(...)


class AggregateSite(Site):
    """While the journal is learning, groups are kept under the digests of their rows. When the
    statement is bound again they are found by those, and are not given the rows a second time."""

    def _set_up(self) -> tuple[Any, str | None]:
        has_hook = hasattr(self._overload.target, "initialize")
        return _KeptGroups(), self._initialize(self._overload.target()) if has_hook else None

    def _is_journaled(self) -> bool:
        kept: _KeptGroups = self._function
        self._is_replaying = kept.start()
        return self._is_replaying or (self._journal.is_learning and not kept.has_failed)

    def start_group(self) -> object:
        if self._is_replaying:
            return None
        instance = self._overload.target()
        if hasattr(instance, "initialize"):
            instance.initialize(self._arguments)
        if hasattr(instance, "init"):
            instance.init()
        return instance

    def start_batch(self) -> Callable[..., Any]:
        return converting(self._overload.target.iterate, [None, *self._converters])

    def terminate(self, instance: Any, digest: int) -> object:
        """A journaled group's result, or the site itself if the statement must start again."""
        kept: _KeptGroups = self._function
        if instance is None:
            instance = kept.take(digest)
        if instance is None:
            self._journal.start_again()
            return self
        self._journal.has_terminated = True
        return kept.result_of(instance, digest)

    def save(self, instance: object) -> bytes:
        """A group's partial result, for another machine's ``merge``."""
        import cloudpickle

        method = next(name for name in PARTIAL_METHODS if hasattr(instance, name))
        saved: bytes = cloudpickle.dumps(getattr(instance, method)())
        return saved

    def merge(self, instance: Any, saved: bytes) -> None:
        import pickle

        partial = pickle.loads(saved)
        if partial is not None or self._overload.merges_none():
            instance.merge(partial)

    def keep(self, instance: object, digest: int) -> None:
        if instance is not None and self._journal.has_terminated:  # Or it lacks some of its rows.
            self._function.add(instance, digest)


class _KeptGroups:
    """The instances of one mention of an aggregate."""

    def __init__(self) -> None:
        self.has_failed = False  # A replay met a group that was not kept.
        self._instances: dict[int, list[object]] = {}
        self._results: dict[tuple[int, int], tuple[object, object]] = {}
        self._unused: dict[int, list[object]] = {}

    def start(self) -> bool:
        """Whether there are groups to replay."""
        if self._instances and not self._unused:
            self._unused = {digest: same[::-1] for digest, same in self._instances.items()}
        return bool(self._instances)

    def add(self, instance: object, digest: int) -> None:
        self._instances.setdefault(digest, []).append(instance)

    def take(self, digest: int) -> object:
        if self._unused.get(digest):
            return self._unused[digest].pop()
        self.has_failed = True
        self._instances.clear()
        return None

    def result_of(self, instance: Any, digest: int) -> object:
        key = id(instance), digest
        if key not in self._results:
            self._results[key] = instance, instance.terminate()
        return self._results[key][1]
