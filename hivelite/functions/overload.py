"""A Python callable with one Hive signature, as udf_bridge/python/function.c uses it."""

from __future__ import annotations

from hivelite.functions.annotations import Parameter, hive_type, read_signature, takes_none
from hivelite.functions.options import options_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, TypeAlias

    from hivelite.functions.inference import Inference

    # Python overloads, or a shared object's path and the name that it exports.
    Definition: TypeAlias = "list[Overload] | tuple[str, str]"


class Overload:
    def __init__(
        self,
        name: str,
        function: Callable[..., object],
        inference: Inference,
        *,
        args: Sequence[str] | None = None,
        returns: str | None = None,
        deterministic: bool = False,
    ) -> None:
        self.name = name
        self.function = function
        self.inference = inference
        self.deterministic = deterministic
        self.parameters, result = read_signature(function)
        self.result_type = returns or hive_type(result, None)
        if isinstance(args, str):
            args = [args]
        elif args is None:
            args = [f"{hive_type(one.annotation, 'any')}{one.suffix}" for one in self.parameters]
        self.signature = f"({', '.join(args)}) -> {self.result_type or '?'}"

    def describe(self) -> tuple[str, str | None, bool]:
        summary = getattr(self.function, "__doc__", None)
        return self.signature, summary if isinstance(summary, str) else None, self.deterministic

    def bind(self, argument_types: tuple[str, ...]) -> CallSite:
        return CallSite(self, argument_types)


class CallSite:
    """One mention of an overload in a statement."""

    def __init__(self, overload: Overload, argument_types: tuple[str, ...]) -> None:
        self._overload = overload
        self._key = (overload, argument_types)
        self._results: list[object] = []
        known = overload.result_type or overload.inference.types.get(self._key)
        self._is_learning = known is None
        self.result_type = known or "void"
        overload.inference.is_learning |= self._is_learning
        parameters = overload.parameters or [Parameter()]
        self._takes_none = bytes(
            takes_none(parameters[min(i, len(parameters) - 1)].annotation)
            for i in range(len(argument_types))
        )

    def open(self) -> tuple[Callable[..., object], bytes, list[object] | None]:
        """What to call, which arguments may be None, and where results go while learning."""
        function = self._overload.inference.wrap(self._overload, self._overload.function)
        return function, self._takes_none, self._results if self._is_learning else None

    def learn(self) -> bool:
        return self._overload.inference.learn(self._key, self._results)

    def describe(self, *arguments: object) -> str:
        return f"{self._overload.name}({', '.join(f'{one!r:.200}' for one in arguments)})"


def define(name: str, function: object, inference: Inference, **options: Any) -> list[Overload]:
    """The overloads of a callable, or of a list of them."""
    functions: list[Any] = list(function) if isinstance(function, (list, tuple)) else [function]
    if not functions or not all(map(callable, functions)):
        raise TypeError(
            f"function {name} must be a callable or a list of them, not {function!r:.100}"
        )
    return [Overload(name, one, inference, **options_of(one, options)) for one in functions]
