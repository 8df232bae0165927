"""PyHive's exceptions, and the subclasses that hivelite raises."""

from __future__ import annotations


class Warning(Exception):  # noqa: A001, N818 - the DB-API's name
    """The DB-API's warning."""


class Error(Exception):
    """The base of every error."""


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
