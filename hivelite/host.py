"""What the engine calls in Python: to load functions, to warn, and to raise its errors."""

from __future__ import annotations

from hivelite import exc
from hivelite.functions.inference import Inference

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from hivelite.functions.overload import Definition

_COMPILING = "Error while compiling statement: FAILED: "
_RUNNING = "Error while processing statement: FAILED: "

# In the order of HlErrorKind.
_ERRORS: tuple[tuple[type[exc.Error], str], ...] = (
    (exc.ParseError, _COMPILING + "ParseException "),
    (exc.SemanticError, _COMPILING + "SemanticException "),
    (exc.SemanticError, _COMPILING + "SemanticException [Error 10001]: "),
    (exc.SemanticError, _COMPILING + "SemanticException [Error 10004]: "),
    (exc.SemanticError, _COMPILING + "SemanticException [Error 10011]: "),
    (exc.SemanticError, _COMPILING + "SemanticException [Error 10072]: "),
    (exc.NotSupportedError, ""),
    (exc.ExecutionError, _RUNNING),
    (exc.ExecutionError, _RUNNING),
    (exc.ExecutionError, _RUNNING),
    (exc.CancelledError, _RUNNING),
    (exc.ExecutionError, _RUNNING),
)


class Host:
    """One connection's side of those calls. It holds no reference to the connection."""

    def __init__(self) -> None:
        self.inference = Inference()
        self._warnings: list[str] = []
        self._modules: dict[object, object] = {}

    def load_function(self, name: str, class_name: str, resources: list[str]) -> Definition:
        from hivelite.functions.loader import load_function

        return load_function(name, class_name, resources, self._modules, self.inference)

    def warn(self, message: bytes) -> None:
        self._warnings.append(message.decode(errors="replace"))

    def fail(self, kind: int, message: bytes, cause: BaseException | None) -> NoReturn:
        if cause is not None and not isinstance(cause, Exception):
            raise cause  # Ctrl-C, sys.exit and pytest.fail are not the statement's errors.
        error, prefix = _ERRORS[kind]
        raise error(prefix + message.decode(errors="replace")) from cause

    def refuse(self, message: str) -> NoReturn:
        raise exc.ProgrammingError(message)

    def end_statement(self) -> None:
        """Forget what the statement learnt, and issue its warnings."""
        self.inference.reset()
        if self._warnings:
            import warnings

            messages, self._warnings = self._warnings, []
            for message in dict.fromkeys(messages):
                warnings.warn(message, exc.HiveWarning, stacklevel=4)
