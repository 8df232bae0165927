"""The ``@hivelite.udf`` decorator."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

_ATTRIBUTE = "__hivelite_options__"


def udf(
    function: Any = None,
    /,
    *,
    args: Sequence[object] | None = None,
    returns: object = None,
    deterministic: bool = False,
    vectorized: bool = False,
) -> Any:
    """Keep ``create_function``'s options on a function or class, for ``CREATE FUNCTION``."""
    options = {
        "args": args,
        "returns": returns,
        "deterministic": deterministic,
        "vectorized": vectorized,
    }

    def decorate(decorated: Any) -> Any:
        setattr(decorated, _ATTRIBUTE, options)
        return decorated

    return decorate if function is None else decorate(function)


def options_of(function: object, given: dict[str, Any]) -> dict[str, Any]:
    """The decorator's options, overridden by those of ``given`` that are set."""
    kept: dict[str, Any] = getattr(function, _ATTRIBUTE, {})
    return kept | {key: value for key, value in given.items() if value not in (None, False)}
