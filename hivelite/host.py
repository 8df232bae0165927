"""What the engine calls in Python: to load functions, to warn, and to raise its errors."""

from __future__ import annotations

import os
import sys

from hivelite import exc
from hivelite.functions.journal import Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from hivelite.functions.definition import Definition
    from hivelite.functions.loader import Loader
    from hivelite.remote import Entry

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

    # So that USING 'python script.py' works in a virtual environment that has not been activated.
    program_folder = os.fsencode(os.path.dirname(sys.executable or ""))

    def __init__(self) -> None:
        self.journal = Journal()
        self._warnings: list[str] = []
        self._loader: Loader | None = None

    @property
    def loader(self) -> Loader:
        if self._loader is None:
            from hivelite.functions.loader import Loader

            self._loader = Loader(self.journal)
        return self._loader

    def load_function(self, name: str, class_name: str | None, resources: list[str]) -> Definition:
        if class_name is None:
            return self.loader.load_installed(name)
        return self.loader.load(name, class_name, resources)

    def list_installed(self) -> bytes:
        return "\n".join(self.loader.installed()).encode()

    def unpack_archive(self, path: bytes) -> bytes:
        return os.fsencode(self.loader.archives.unpack(os.fsdecode(path)))

    def close(self) -> None:
        if self._loader is not None:
            self._loader.close()

    def open_file(self, request: bytes) -> object:
        from hivelite.formats import open_file

        return open_file(request)

    def reach_remote(self, operation: int, uris: list[str], settings: list[str]) -> list[Entry]:
        from hivelite.remote import perform

        return perform(operation, uris, dict(zip(settings[::2], settings[1::2], strict=True)))

    def warn(self, message: bytes) -> None:
        self._warnings.append(message.decode(errors="replace"))

    def fail(self, kind: int, message: bytes, cause: BaseException | None) -> NoReturn:
        if cause is not None and not isinstance(cause, Exception):
            raise cause  # Ctrl-C, sys.exit and pytest.fail are not the statement's errors.
        error, prefix = _ERRORS[kind]
        raise error(prefix + message.decode(errors="replace")) from cause

    def refuse(self, message: str) -> NoReturn:
        raise exc.ProgrammingError(message)

    def end_statement(self, has_failed: bool) -> None:
        """Tear down the statement's functions, and issue its warnings."""
        failure = self.journal.end()
        if failure and not has_failed:
            name, error = failure
            raise exc.ExecutionError(
                f"function {name}: close() raised {error!r} after the statement had finished"
            ) from error
        if self._warnings:
            import warnings

            messages, self._warnings = self._warnings, []
            for message in dict.fromkeys(messages):
                warnings.warn(message, exc.HiveWarning, stacklevel=5)
