"""What the engine calls in Python: to load functions, to warn, and to raise its errors."""

from __future__ import annotations

import os
import sys

from hivelite import exc
from hivelite.functions.definition import define
from hivelite.functions.journal import Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from hivelite.functions.definition import Definition
    from hivelite.functions.loader import Loader
    from hivelite.remote import Entry
    from hivelite.spark.driver import Driver


def _depth_of_caller() -> int:
    """The ``stacklevel`` of the nearest code that is not hivelite's."""
    frame, depth = sys._getframe(1), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("hivelite."):
        frame, depth = frame.f_back, depth + 1
    return depth


class Host:
    """One connection's side of those calls. It holds no reference to the connection."""

    # So that USING 'python script.py' works in a virtual environment that has not been activated.
    program_folder = os.fsencode(os.path.dirname(sys.executable or ""))

    cluster: Driver | None = None

    def __init__(self) -> None:
        self.journal = Journal()
        self.warnings: list[str] = []
        self.stubs: dict[str, tuple[object, dict[str, Any]]] = {}  # By class name, with options.
        self._loader: Loader | None = None

    @property
    def loader(self) -> Loader:
        if self._loader is None:
            from hivelite.functions.loader import Loader

            self._loader = Loader(self.journal)
        return self._loader

    def load_function(
        self, name: str, class_name: str | None, resources: list[str], java_classpath: str | None
    ) -> Definition:
        if class_name is None:
            return self.loader.load_installed(name)
        if class_name in self.stubs:
            function, options = self.stubs[class_name]
            return define(name, function, self.journal, **options)
        return self.loader.load(name, class_name, resources, java_classpath)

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
        self.warnings.append(message.decode(errors="replace"))

    def fail(self, kind: int, message: bytes, cause: BaseException | None) -> NoReturn:
        if cause is not None and not isinstance(cause, Exception):
            raise cause  # Ctrl-C, sys.exit and pytest.fail are not the statement's errors.
        if isinstance(cause, OSError) and kind == exc.IO:
            from traceback import clear_frames

            clear_frames(cause.__traceback__)  # They would keep a discarded file open.
        raise exc.failure(kind, message.decode(errors="replace")) from cause

    def refuse(self, message: str) -> NoReturn:
        raise exc.ProgrammingError(message)

    def end_statement(self, has_failed: bool) -> None:
        """Tear down the statement's functions, and issue its warnings."""
        if self.cluster is not None:
            self.cluster.end()
        failure = self.journal.end()
        if failure and not has_failed:
            name, error = failure
            raise exc.failure(
                exc.RUNTIME,
                f"function {name}: close() raised {error!r} after the statement had finished",
            ) from error
        if self.warnings:
            import warnings

            messages, self.warnings = self.warnings, []
            for message in dict.fromkeys(messages):
                warnings.warn(message, exc.HiveWarning, stacklevel=_depth_of_caller())
