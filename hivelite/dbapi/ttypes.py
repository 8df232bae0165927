"""The few of HiveServer2's Thrift types that PyHive's callers see."""

from __future__ import annotations

from types import SimpleNamespace
from typing import ClassVar


class _Enumeration:
    _VALUES_TO_NAMES: ClassVar[dict[int, str]]
    _NAMES_TO_VALUES: ClassVar[dict[str, int]]

    def __init_subclass__(cls) -> None:
        cls._NAMES_TO_VALUES = {name: value for name, value in vars(cls).items() if name[0] != "_"}
        cls._VALUES_TO_NAMES = {value: name for name, value in cls._NAMES_TO_VALUES.items()}


class TOperationState(_Enumeration):
    INITIALIZED_STATE = 0
    RUNNING_STATE = 1
    FINISHED_STATE = 2
    CANCELED_STATE = 3
    CLOSED_STATE = 4
    ERROR_STATE = 5
    UKNOWN_STATE = 6
    PENDING_STATE = 7
    TIMEDOUT_STATE = 8


class TStatusCode(_Enumeration):
    SUCCESS_STATUS = 0
    SUCCESS_WITH_INFO_STATUS = 1
    STILL_EXECUTING_STATUS = 2
    ERROR_STATUS = 3
    INVALID_HANDLE_STATUS = 4


class TStatus(SimpleNamespace):
    def __init__(
        self,
        code: int = TStatusCode.SUCCESS_STATUS,
        sql_state: str | None = None,
        error_code: int | None = None,
    ) -> None:
        super().__init__(
            statusCode=code,
            infoMessages=None,
            sqlState=sql_state,
            errorCode=error_code,
            errorMessage=None,
        )


class TExecuteStatementResp(SimpleNamespace):
    """A failed statement's ``args[0]``."""

    def __init__(self, status: TStatus | None = None) -> None:
        super().__init__(status=status, operationHandle=None)

    def __repr__(self) -> str:
        """Callers search PyHive's form of this. The excerpt of the statement goes below it."""
        status = self.status
        message, newline, excerpt = status.errorMessage.partition("\n")
        return (
            f"TExecuteStatementResp(status=TStatus(statusCode={status.statusCode}, "
            f"sqlState={status.sqlState!r}, errorCode={status.errorCode}, "
            f'errorMessage="{message}")){newline}{excerpt}'
        )


class TGetOperationStatusResp(SimpleNamespace):
    """What ``poll`` gives."""


class TProgressUpdateResp(SimpleNamespace):
    """Its ``progressUpdateResponse``."""
