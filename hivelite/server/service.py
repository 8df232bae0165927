"""TCLIService's calls."""

# ruff: noqa: N802 - the methods have Thrift's names
from __future__ import annotations

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

from TCLIService import TCLIService, ttypes
from thrift.Thrift import TMessageType

from hivelite import exc
from hivelite.server import catalog
from hivelite.server.operations import Operation
from hivelite.server.results import page_of, schema_of
from hivelite.server.sessions import InvalidHandleError, Session, Sessions

Fields = dict[str, Any]  # Of a response, besides its status.

_CODES = ttypes.TStatusCode
_TYPES = ttypes.TOperationType
_OLDEST_PROTOCOL = ttypes.TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V6  # The first with columns.
_NEWEST_PROTOCOL = ttypes.TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V10
_DEFAULT_PAGE_ROWS, _MAX_PAGE_ROWS = 1000, 10_000
_FETCH_LOG = 1
_ODBC_KEYWORDS = 10006
# An asynchronous statement has this long to fail or finish before its handle is sent.
_HEAD_START_SECONDS = 0.1
# JDBC asks for the status in a tight loop, and counts on the server to wait.
_LONG_POLL_SECONDS = 0.2


class _FailedError(Exception):
    """Carries the TGetOperationStatusResp of a statement that did not finish."""


class Service:
    """One client's. Each method takes a request, and gives the fields of its response."""

    def __init__(self, sessions: Sessions, client: object) -> None:
        self._sessions = sessions
        self._client = client

    def _session(self, request: Any) -> Session:
        return self._sessions.find(request.sessionHandle)

    def _operation(self, request: Any) -> Operation:
        return self._sessions.find_operation(request.operationHandle)[1]

    # Sessions

    def OpenSession(self, request: Any) -> Fields:
        if request.client_protocol < _OLDEST_PROTOCOL:
            raise exc.NotSupportedError("the client must be of Hive 0.13 or later")
        protocol = min(request.client_protocol, _NEWEST_PROTOCOL)
        session = self._sessions.open(
            self._client, protocol, request.username or "", request.configuration or {}
        )
        return {
            "serverProtocolVersion": protocol,
            "sessionHandle": ttypes.TSessionHandle(session.identifier),
            "configuration": {
                "hive.server2.thrift.resultset.default.fetch.size": str(_DEFAULT_PAGE_ROWS)
            },
        }

    def CloseSession(self, request: Any) -> Fields:
        self._sessions.close(self._session(request))
        return {}

    def GetInfo(self, request: Any) -> Fields:
        session, kinds = self._session(request), ttypes.TGetInfoType
        if request.infoType in (
            kinds.CLI_MAX_COLUMN_NAME_LEN,
            kinds.CLI_MAX_SCHEMA_NAME_LEN,
            kinds.CLI_MAX_TABLE_NAME_LEN,
        ):
            return {"infoValue": ttypes.TGetInfoValue(lenValue=128)}
        texts = {
            kinds.CLI_SERVER_NAME: "Hive",
            kinds.CLI_DBMS_NAME: "Apache Hive",  # Tools choose their dialect by this.
            kinds.CLI_DBMS_VER: "4.1.0",
            kinds.CLI_USER_NAME: session.user,
            _ODBC_KEYWORDS: "",
        }
        if request.infoType not in texts:
            raise exc.NotSupportedError(f"Unrecognized GetInfoType value: {request.infoType}")
        return {"infoValue": ttypes.TGetInfoValue(texts[request.infoType])}

    # Operations

    def ExecuteStatement(self, request: Any) -> Fields:
        session = self._session(request)
        timeout = request.queryTimeout if (request.queryTimeout or 0) > 0 else None
        statement = session.execute(request.statement, request.confOverlay or {}, timeout)
        handle = ttypes.TOperationHandle(session.add(statement), _TYPES.EXECUTE_STATEMENT)
        statement.wait(*([_HEAD_START_SECONDS] if request.runAsync else []))
        status = statement.status()
        # As in Hive, only a statement that does not compile fails an asynchronous call.
        if status.errorMessage and not (request.runAsync and status.errorCode in (None, 1)):
            self._sessions.find_operation(handle, remove=True)[1].close()
            raise _FailedError(status)
        handle.hasResultSet = status.hasResultSet
        return {"operationHandle": handle}

    def GetOperationStatus(self, request: Any) -> Fields:
        operation = self._operation(request)
        operation.wait(_LONG_POLL_SECONDS)
        return {name: value for name, value in vars(operation.status()).items() if name != "status"}

    def CancelOperation(self, request: Any) -> Fields:
        operation = self._operation(request)
        operation.cancel()
        operation.wait(_LONG_POLL_SECONDS)
        return {}

    def CloseOperation(self, request: Any) -> Fields:
        self._sessions.find_operation(request.operationHandle, remove=True)[1].close()
        return {}

    def GetResultSetMetadata(self, request: Any) -> Fields:
        session, operation = self._sessions.find_operation(request.operationHandle)
        return {"schema": schema_of(operation.columns(), session.protocol)}

    def FetchResults(self, request: Any) -> Fields:
        operation = self._operation(request)
        starts_again = request.orientation == ttypes.TFetchOrientation.FETCH_FIRST
        if not starts_again and request.orientation != ttypes.TFetchOrientation.FETCH_NEXT:
            raise exc.NotSupportedError("rows can be fetched only forwards")
        count = min(request.maxRows, _MAX_PAGE_ROWS) if request.maxRows > 0 else _DEFAULT_PAGE_ROWS
        if request.fetchType == _FETCH_LOG:
            offset = 0 if starts_again else operation.log_position
            lines = [(line,) for line in operation.log()[offset : offset + count]]
            operation.log_position = offset + len(lines)
            return {"hasMoreRows": False, "results": page_of([("log", "string")], lines, offset)}
        if starts_again:
            operation.rewind()
        rows = operation.fetch(count)
        return {
            "hasMoreRows": len(rows) == count,
            "results": page_of(operation.columns(), rows, operation.fetched - len(rows)),
        }

    # The catalog

    def _list(self, request: Any, kind: int, make: Callable[[Session], Operation]) -> Fields:
        session = self._session(request)
        return {"operationHandle": ttypes.TOperationHandle(session.add(make(session)), kind, True)}

    def GetTypeInfo(self, request: Any) -> Fields:
        return self._list(request, _TYPES.GET_TYPE_INFO, lambda _: catalog.list_types())

    def GetCatalogs(self, request: Any) -> Fields:
        return self._list(request, _TYPES.GET_CATALOGS, lambda _: catalog.list_catalogs())

    def GetTableTypes(self, request: Any) -> Fields:
        return self._list(request, _TYPES.GET_TABLE_TYPES, lambda _: catalog.list_table_types())

    def GetSchemas(self, request: Any) -> Fields:
        return self._list(
            request,
            _TYPES.GET_SCHEMAS,
            lambda session: catalog.list_schemas(session, request.schemaName),
        )

    def GetTables(self, request: Any) -> Fields:
        wanted = request.schemaName, request.tableName, request.tableTypes
        return self._list(
            request, _TYPES.GET_TABLES, lambda session: catalog.list_tables(session, *wanted)
        )

    def GetColumns(self, request: Any) -> Fields:
        wanted = request.schemaName, request.tableName, request.columnName
        return self._list(
            request, _TYPES.GET_COLUMNS, lambda session: catalog.list_columns(session, *wanted)
        )

    def GetFunctions(self, request: Any) -> Fields:
        return self._list(
            request,
            _TYPES.GET_FUNCTIONS,
            lambda session: catalog.list_functions(session, request.functionName),
        )

    def GetPrimaryKeys(self, request: Any) -> Fields:
        table = request.schemaName, request.tableName
        return self._list(
            request, _TYPES.UNKNOWN, lambda session: catalog.list_primary_keys(session, *table)
        )

    def GetCrossReference(self, request: Any) -> Fields:
        parent = request.parentSchemaName, request.parentTableName
        child = request.foreignSchemaName, request.foreignTableName
        return self._list(
            request,
            _TYPES.UNKNOWN,
            lambda session: catalog.list_foreign_keys(session, parent, child),
        )


def _status_of(error: BaseException) -> Any:
    if isinstance(error, _FailedError):
        failure = error.args[0]
    elif isinstance(error, exc.Error):
        failure = exc.status_of(error)
    else:
        failure = exc.status_of(exc.InternalError(f"{type(error).__name__}: {error}"))
    code = (
        _CODES.INVALID_HANDLE_STATUS
        if isinstance(error, InvalidHandleError)
        else _CODES.ERROR_STATUS
    )
    return ttypes.TStatus(code, None, failure.sqlState, failure.errorCode, failure.errorMessage)


def _answer(service: Service, name: str, request: Any) -> Any:
    try:
        if not hasattr(service, name):
            raise exc.NotSupportedError(f"hivelite does not support {name}")
        request.validate()
        status, fields = ttypes.TStatus(_CODES.SUCCESS_STATUS), getattr(service, name)(request)
    except BaseException as error:  # A UDF may even call sys.exit.
        status, fields = _status_of(error), _REQUIRED.get(name, {})
    return getattr(ttypes, f"T{name}Resp")(status=status, **fields)


# What a client insists on, even beside an error.
_REQUIRED: dict[str, Fields] = {
    "GetInfo": {"infoValue": ttypes.TGetInfoValue("")},
}


def _set_client_info(_processor: Any, sequence: int, requests: Any, replies: Any) -> None:
    """Newer than PyHive's TCLIService. What matters of it has the form of CloseSession."""
    TCLIService.CloseSession_args().read(requests)
    requests.readMessageEnd()
    replies.writeMessageBegin("SetClientInfo", TMessageType.REPLY, sequence)
    response = ttypes.TCloseSessionResp(ttypes.TStatus(_CODES.SUCCESS_STATUS))
    TCLIService.CloseSession_result(response).write(replies)
    replies.writeMessageEnd()


def make_processor(service: Service) -> Any:
    names = (name for name in vars(TCLIService.Iface) if not name.startswith("_"))
    processor = TCLIService.Processor(
        SimpleNamespace(**{name: partial(_answer, service, name) for name in names})
    )
    processor._processMap["SetClientInfo"] = _set_client_info
    del processor._processMap["GetLog"]  # Hive has dropped it, so clients use FetchResults.
    return processor
