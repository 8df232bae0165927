"""The ``@hivelite.udf`` decorator."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, TypeVar

    Decorated = TypeVar("Decorated")

_ATTRIBUTE = "__hivelite_options__"


def udf(
    *, args: Sequence[str] | None = None, returns: str | None = None, deterministic: bool = False
) -> Callable[[Decorated], Decorated]:
    """Keep ``create_function``'s options on a function, for ``CREATE FUNCTION`` to find."""

    def decorate(function: Decorated) -> Decorated:
        setattr(
            function, _ATTRIBUTE, {"args": args, "returns": returns, "deterministic": deterministic}
        )
        return function

    return decorate


def options_of(function: object, given: dict[str, Any]) -> dict[str, Any]:
    """The decorator's options, overridden by those of ``given`` that are set."""
    kept: dict[str, Any] = getattr(function, "__dict__", {}).get(_ATTRIBUTE, {})
    return kept | {key: value for key, value in given.items() if value not in (None, False)}
