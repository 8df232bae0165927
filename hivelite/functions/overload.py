"""A Python callable or class with one Hive signature."""

from __future__ import annotations

from types import FunctionType

from hivelite.functions import sites
from hivelite.functions.annotations import Annotation, declared_type
from hivelite.functions.signatures import Signature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from hivelite.functions.journal import Journal

_METHODS = ("iterate", "evaluate", "process", "__call__")
_SITES = (sites.Site, sites.VectorizedSite, sites.AggregateSite, sites.TableSite, sites.TableSite)


def method_of(target: object) -> str | None:
    """The method that takes the rows, unless the target is called as it is."""
    if callable(target) and not isinstance(target, type):
        return None
    owner = target if isinstance(target, type) else type(target)
    return next((name for name in _METHODS if _is_written_in_python(_find(owner, name))), None)


def _find(owner: type, name: str) -> Any:
    return next((vars(base)[name] for base in owner.__mro__ if name in vars(base)), None)


def _is_written_in_python(method: object) -> bool:
    return isinstance(method, (FunctionType, staticmethod, classmethod)) or hasattr(
        method, "__wrapped__"
    )


def signature_of(target: object, method: str) -> Signature:
    """A method's signature as an instance would show it."""
    owner = target if isinstance(target, type) else type(target)
    return Signature(_find(owner, method).__get__(target, owner))


def format_signature(parameters: Sequence[object] | str, result: str | None) -> str:
    """``parameters`` are Hive's type names, or annotations."""
    listed = [parameters] if isinstance(parameters, str) else parameters
    patterns = (one if isinstance(one, str) else Annotation(one).pattern() for one in listed)
    return f"({', '.join(patterns)}) -> {result or '?'}"


def _summary_of(*owners: object) -> str | None:
    """The first docstring among them, without its indentation."""
    text = next(
        (doc for one in owners if isinstance(doc := getattr(one, "__doc__", None), str)), ""
    )
    first, *rest = text.strip().expandtabs().splitlines() or [""]
    margin = min((len(line) - len(line.lstrip()) for line in rest if line.strip()), default=0)
    return "\n".join([first, *(line[margin:] for line in rest)]).replace("\0", "") or None


class Overload:
    def __init__(
        self,
        name: str,
        target: Any,
        journal: Journal,
        *,
        args: Sequence[object] | None = None,
        returns: object = None,
        deterministic: bool = False,
        vectorized: bool = False,
    ) -> None:
        self.name = name
        self.target = target
        self.journal = journal
        self.method = method_of(target)
        if self.method is None and not callable(target):
            raise TypeError(
                f"function {name} must be a callable or a list of them, not {target!r:.100}"
            )
        if self.method is None and isinstance(target, type) and not Annotation(target).is_value:
            raise TypeError(
                f"class {target.__name__} needs evaluate, process, or iterate and terminate"
            )
        self.signature = signature_of(target, self.method) if self.method else Signature(target)
        self._kind = self._find_kind(vectorized)
        self.result_type = declared_type(returns) or self._annotated_result().result_type()
        self.hive_signature = format_signature(
            self.signature.patterns() if args is None else args, self.result_type
        )
        self._is_deterministic = deterministic

    def _find_kind(self, vectorized: bool) -> int:
        if self.method == "iterate":
            if not isinstance(self.target, type) or not hasattr(self.target, "terminate"):
                raise TypeError(
                    f"aggregate {self.name} must be a class with both iterate and terminate"
                )
            kind = sites.AGGREGATE
        elif self.method == "process" or self.signature.is_generator:
            kind = (
                sites.CLOSING_TABLE
                if self.method and hasattr(self.target, "close")
                else sites.TABLE
            )
        else:
            return sites.VECTORIZED if vectorized else sites.SCALAR
        if vectorized:
            raise TypeError(f"{self.name} cannot be vectorized: only a scalar function can")
        return kind

    def _annotated_result(self) -> Annotation:
        if self._kind == sites.AGGREGATE:
            return signature_of(self.target, "terminate").result
        if self._kind < sites.AGGREGATE:
            return self.signature.result
        rows = self.signature.result.parts()
        if not rows and self._kind == sites.CLOSING_TABLE:
            rows = signature_of(self.target, "close").result.parts()
        return rows[0] if rows else Annotation()

    def describe(self) -> tuple[object, ...]:
        """For udf_bridge/python/function.c."""
        summary = _summary_of(
            self.target, getattr(self.target, self.method) if self.method else self.target
        )
        kind = sites.MERGING_AGGREGATE if self._can_merge() else self._kind
        return self, kind, self.hive_signature, summary, self._is_deterministic

    def _can_merge(self) -> bool:
        return (
            self._kind == sites.AGGREGATE
            and hasattr(self.target, "merge")
            and any(hasattr(self.target, name) for name in sites.PARTIAL_METHODS)
        )

    def merges_none(self) -> bool:
        return signature_of(self.target, "merge").parameter(0).takes_none

    def bind(self, arguments: list[tuple[Any, ...]], alias_count: int) -> sites.Site:
        return _SITES[self._kind](self, [sites.Argument(*one) for one in arguments], alias_count)
