"""PyHive's exceptions, and the subclasses that hivelite raises."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from typing_extensions import Self

    from hivelite.dbapi.ttypes import TStatus

# The subclasses that are raised in place of ours while a test stands in for PyHive.
substitutes: dict[type[Error], Any] = {}


class Warning(Exception):  # noqa: A001, N818 - the DB-API's name
    """The DB-API's warning."""


class Error(Exception):
    """The base of every error. A failed statement's ``args[0].status`` is as in PyHive."""

    kind: int | None = None  # A failed statement's HlErrorKind.
    reason = ""  # What went wrong with a statement: no prefix, position or excerpt.
    file: str | None = None
    line: int | None = None
    column: int | None = None
    _prefix = _excerpt = ""

    def __new__(cls, *arguments: object) -> Self:
        chosen: type[Self] = substitutes.get(cls, cls)
        return super().__new__(chosen, *arguments)

    @property
    def message(self) -> str:
        """The text for a person: ``str`` of a failed statement is PyHive's Thrift response."""
        return str(self.args[0].status.errorMessage if self.reason else self)

    def locate(self, file: str | None, line: int | None, column: int | None) -> None:
        """Say where the statement's fault is."""
        self.file, self.line, self.column = file, line, column
        if self.reason:
            place = (
                f"{file}:{line}:{column}: " if file else f"line {line}:{column} " if line else ""
            )
            status = self.args[0].status
            status.errorMessage = f"{self._prefix}{place}{self.reason}{self._excerpt}"
            status.infoMessages = [f"*{type(self).__name__}:{status.errorMessage}:0:0"]


class InterfaceError(Error):
    """A fault in the use of the interface."""


class DatabaseError(Error):
    """A fault in the database."""


class InternalError(DatabaseError):
    """The database is in a state that it should never be in."""


class OperationalError(DatabaseError):
    """A statement failed."""


class ProgrammingError(DatabaseError):
    """A cursor or connection was used in a way that it cannot be."""


class IntegrityError(DatabaseError):
    """A constraint was violated."""


class DataError(DatabaseError):
    """A value is unfit for its use."""


class NotSupportedError(DatabaseError):
    """Valid HiveQL, or a part of the DB-API, that hivelite lacks."""


class ParseError(OperationalError):
    """The statement is not HiveQL."""


class SemanticError(OperationalError):
    """The statement names something that does not exist, or misuses something that does."""


class ExecutionError(OperationalError):
    """The statement failed while it ran. A UDF's own exception is the ``__cause__``."""


class CancelledError(ExecutionError):
    """The statement was cancelled."""


class HiveWarning(UserWarning):
    """Issued through ``warnings`` when a statement succeeds, but perhaps not as intended."""


_COMPILING = "Error while compiling statement: FAILED: "
_SEMANTIC = _COMPILING + "SemanticException "
_RUNNING = "Error while processing statement: FAILED: "

# In the order of HlErrorKind: the class, the message's start, and Hive's code and SQL state.
SYNTAX, SEMANTIC, NO_TABLE, NO_COLUMN, NO_FUNCTION, NO_DATABASE, UNSUPPORTED, RUNTIME = range(8)
IO, MEMORY, _CANCELLED, REBIND = range(8, 12)
_KINDS: tuple[tuple[type[Error], str, int, str], ...] = (
    (ParseError, _COMPILING + "ParseException ", 40000, "42000"),
    (SemanticError, _SEMANTIC, 40000, "42000"),
    (SemanticError, _SEMANTIC + "[Error 10001]: ", 10001, "42S02"),
    (SemanticError, _SEMANTIC + "[Error 10004]: ", 10004, "42000"),
    (SemanticError, _SEMANTIC + "[Error 10011]: ", 10011, "42000"),
    (SemanticError, _SEMANTIC + "[Error 10072]: ", 10072, "42000"),
    (NotSupportedError, "", 40000, "0A000"),
    (ExecutionError, _RUNNING, 1, "08S01"),
    (ExecutionError, _RUNNING, 1, "08S01"),
    (ExecutionError, _RUNNING, 1, "08S01"),
    (CancelledError, _RUNNING, 1, "HY008"),
    (ExecutionError, _RUNNING, 1, "08S01"),
)


def failure(kind: int, text: str) -> Error:
    """A failed statement's error, from the engine's description of it."""
    import re

    from hivelite.dbapi.ttypes import TExecuteStatementResp, TStatus, TStatusCode

    error_class, prefix, code, sql_state = _KINDS[kind]
    error = error_class(TExecuteStatementResp(TStatus(TStatusCode.ERROR_STATUS, sql_state, code)))
    error.kind, error._prefix, error.reason = kind, prefix, text or "unknown error"
    found = re.fullmatch(r"line (\d+):(\d+) (.+?)(\n  [^\n]*\n +\^)?", text, re.S)
    if found:
        error.reason, error._excerpt = found[3], found[4] or ""
        error.locate(None, int(found[1]), int(found[2]))
    else:
        error.locate(None, None, None)
    return error


def cancellation() -> Error:
    return failure(_CANCELLED, "the statement was cancelled")


def copy_of(error: BaseException) -> Error:
    """An error that can be raised again, for a statement that ended with this one."""
    if not isinstance(error, Error):
        return failure(RUNTIME, f"the statement was stopped by {error!r}")
    copy = type(error)(*error.args)
    vars(copy).update(vars(error))
    copy.__cause__ = error.__cause__
    return copy


def status_of(error: BaseException) -> TStatus:
    error = copy_of(error)
    status: TStatus = (error if error.reason else failure(RUNTIME, str(error))).args[0].status
    return status
