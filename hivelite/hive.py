"""PyHive's DB-API, over an engine that runs in this process."""

from __future__ import annotations

from hivelite.connection import Connection
from hivelite.cursor import Cursor
from hivelite.exc import (
    DatabaseError,
    DataError,
    Error,
    IntegrityError,
    InterfaceError,
    InternalError,
    NotSupportedError,
    OperationalError,
    ProgrammingError,
    Warning,  # noqa: A004 - the DB-API's name
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "Connection",
    "Cursor",
    "DataError",
    "DatabaseError",
    "Error",
    "IntegrityError",
    "InterfaceError",
    "InternalError",
    "NotSupportedError",
    "OperationalError",
    "ProgrammingError",
    "Warning",
    "apilevel",
    "connect",
    "paramstyle",
    "threadsafety",
]

apilevel = "2.0"
threadsafety = 2
paramstyle = "pyformat"

connect = Connection


def __getattr__(name: str) -> Any:
    """The type objects and the rest, which few programs want and all would wait for."""
    if not name.startswith("_"):
        from hivelite.dbapi import constants, parameters, ttypes, types

        rest = types.EXPORTS | {
            "HiveParamEscaper": parameters.HiveParamEscaper,
            "constants": constants,
            "ttypes": ttypes,
        }
        if name in rest:
            return rest[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
