"""The SQLAlchemy dialect: ``hivelite:///database?warehouse=folder``."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import URL, Connection, Table, types
from sqlalchemy.engine import default, reflection
from sqlalchemy.engine.interfaces import ReflectedColumn, ReflectedTableComment
from sqlalchemy.exc import NoSuchTableError
from sqlalchemy.pool import Pool, QueuePool, StaticPool
from sqlalchemy.sql import compiler

from hivelite import exc, hive
from hivelite.cursor import NATIVE, Cursor
from hivelite.dbapi.parameters import literal
from hivelite.dbapi.schema import describe
from hivelite.sql_text import quote_name, quote_string


class HiveType(types.UserDefinedType[Any]):
    """A type by its name in Hive, such as ``HiveType("map<string,int>")``."""

    cache_ok = True

    def __init__(self, name: str) -> None:
        self.name = name

    def get_col_spec(self, **_: Any) -> str:
        return self.name


class TINYINT(types.SmallInteger):
    __visit_name__ = "TINYINT"


class _Cursor(Cursor):
    """Names a column without its table."""

    @property
    def description(self) -> Any:
        described = zip(self.column_names, super().description or (), strict=True)
        return [(name, *column[1:]) for name, column in described] or None


class _Context(default.DefaultExecutionContext):
    def create_default_cursor(self) -> Any:
        return _Cursor(_own(self.root_connection), style=NATIVE)


_TYPES: dict[str, Any] = {
    "boolean": types.BOOLEAN,
    "tinyint": TINYINT,
    "smallint": types.SMALLINT,
    "int": types.INTEGER,
    "bigint": types.BIGINT,
    "float": types.REAL,
    "double": types.DOUBLE,
    "decimal": types.DECIMAL,
    "string": types.String,
    "varchar": types.VARCHAR,
    "char": types.CHAR,
    "binary": types.LargeBinary,
    "date": types.DATE,
    "timestamp": types.TIMESTAMP,
}


def _reflect_type(name: str) -> Any:
    kind, _, sizes = name.partition("(")
    if kind in _TYPES:
        return _TYPES[kind](*map(int, re.findall(r"\d+", sizes)))
    return HiveType(name)


class _Preparer(compiler.IdentifierPreparer):
    def __init__(self, dialect: Any) -> None:
        super().__init__(dialect, initial_quote="`", escape_quote="`")

    def _requires_quotes(self, value: str) -> bool:
        return True


class _TypeCompiler(compiler.GenericTypeCompiler):
    _NAMES = {  # noqa: RUF012
        "TINYINT": "TINYINT",
        "INTEGER": "INT",
        "REAL": "FLOAT",
        **dict.fromkeys(["FLOAT", "DOUBLE", "DOUBLE_PRECISION", "float", "double"], "DOUBLE"),
        **dict.fromkeys(["BLOB", "BINARY", "VARBINARY", "large_binary"], "BINARY"),
        **dict.fromkeys(["CLOB", "TEXT", "text", "unicode_text", "TIME", "time"], "STRING"),
        **dict.fromkeys(["JSON", "enum", "uuid"], "STRING"),
    }

    def process(self, type_: Any, **kw: Any) -> str:
        return self._NAMES.get(type_.__visit_name__) or super().process(type_, **kw)

    def visit_VARCHAR(self, type_: Any, **kw: Any) -> str:  # noqa: N802
        return f"VARCHAR({type_.length})" if type_.length else "STRING"

    def visit_DECIMAL(self, type_: Any, **kw: Any) -> str:  # noqa: N802
        """Hive's own default has no digits after the point."""
        if type_.precision is None:
            return "DECIMAL(38,18)"
        return f"DECIMAL({type_.precision},{type_.scale or 0})"

    def visit_TIMESTAMP(self, type_: Any, **kw: Any) -> str:  # noqa: N802
        return "TIMESTAMP WITH LOCAL TIME ZONE" if type_.timezone else "TIMESTAMP"

    def visit_ARRAY(self, type_: Any, **kw: Any) -> str:  # noqa: N802
        return f"ARRAY<{self.process(type_.item_type)}>"

    visit_NVARCHAR = visit_VARCHAR  # noqa: N815
    visit_NUMERIC = visit_DECIMAL  # noqa: N815
    visit_DATETIME = visit_TIMESTAMP  # noqa: N815


class _Compiler(compiler.SQLCompiler):
    def limit_clause(self, select: Any, **kw: Any) -> str:
        limit, offset = select._limit_clause, select._offset_clause
        count = str(2**31 - 1) if limit is None else self.process(limit, **kw)
        skipped = "" if offset is None else f" OFFSET {self.process(offset, **kw)}"
        return f"\n LIMIT {count}{skipped}"

    def visit_column(self, column: Any, *arguments: Any, **kw: Any) -> str:
        """Hive knows a column by its table, and not by that table's database."""
        text: str = super().visit_column(column, *arguments, **kw)
        schema = column.table is not None and self.preparer.schema_for_object(column.table)
        return text.removeprefix(f"{self.preparer.quote_schema(schema)}.") if schema else text

    def visit_now_func(self, function: Any, **kw: Any) -> str:
        return "current_timestamp"

    def visit_empty_set_expr(self, element_types: Sequence[Any], **kw: Any) -> str:
        return f"SELECT {', '.join('NULL' for _ in element_types)} WHERE false"

    def render_literal_value(self, value: Any, type_: Any) -> str:
        if isinstance(value, str):
            return literal(value).replace("%", "%%")
        return super().render_literal_value(value, type_)


class _DDLCompiler(compiler.DDLCompiler):
    """Hive enforces no keys, and has no indexes."""

    def _leave_out(self, constraint: Any, **kw: Any) -> Any:
        return None

    visit_primary_key_constraint = visit_foreign_key_constraint = _leave_out
    visit_unique_constraint = _leave_out

    def _comment(self, item: Any) -> str:
        return f" COMMENT {quote_string(item.comment)}".replace("%", "%%") if item.comment else ""

    def get_column_specification(self, column: Any, **kw: Any) -> str:
        return super().get_column_specification(column, **kw) + self._comment(column)

    def post_create_table(self, table: Any) -> str:
        """Parquet by default, since a text table cannot hold every string."""
        stored_as = table.dialect_options["hivelite"]["stored_as"]
        return f"{self._comment(table)} STORED AS {stored_as}"

    def visit_create_index(self, *arguments: Any, **kw: Any) -> str:
        """pandas asks for one on a frame's index, and this is the cheapest statement there is."""
        return "SELECT NULL"

    visit_drop_index = visit_create_index


class HiveliteDialect(default.DefaultDialect):
    name = driver = "hivelite"
    default_paramstyle = "pyformat"
    preparer: Any = _Preparer
    statement_compiler = _Compiler
    ddl_compiler = _DDLCompiler
    type_compiler_cls = _TypeCompiler
    execution_ctx_cls = _Context
    construct_arguments = [(Table, {"stored_as": "PARQUET"})]  # noqa: RUF012

    supports_statement_cache = supports_multivalues_insert = True
    supports_native_boolean = supports_native_decimal = True
    supports_comments = inline_comments = True
    supports_sane_rowcount = supports_sane_multi_rowcount = False
    supports_alter = supports_empty_insert = postfetch_lastrowid = False

    @classmethod
    def import_dbapi(cls) -> Any:
        return hive

    @classmethod
    def get_pool_class(cls, url: URL) -> type[Pool]:
        """A temporary warehouse goes with its connection, so there is only the one."""
        return StaticPool if url.query.get("warehouse") == ":temp:" else QueuePool

    def create_connect_args(self, url: URL) -> Any:
        return [], url.translate_connect_args() | dict(url.query)

    def do_rollback(self, dbapi_connection: Any) -> None:
        """Nothing: each statement has committed itself."""

    def _get_default_schema_name(self, connection: Connection) -> str:
        return self._names(connection, "SELECT current_database()")[0]

    def _names(self, connection: Connection, sql: str, schema: str | None = None) -> list[str]:
        cursor = _own(connection).cursor()
        cursor.execute(f"{sql} IN {quote_name(schema)}" if schema else sql)
        return [row[0] for row in cursor]

    @reflection.cache
    def get_schema_names(self, connection: Connection, **kw: Any) -> list[str]:
        return self._names(connection, "SHOW DATABASES")

    @reflection.cache
    def get_view_names(
        self, connection: Connection, schema: str | None = None, **kw: Any
    ) -> list[str]:
        return self._names(connection, "SHOW VIEWS", schema)

    @reflection.cache
    def get_table_names(
        self, connection: Connection, schema: str | None = None, **kw: Any
    ) -> list[str]:
        views = set(self._names(connection, "SHOW VIEWS", schema))
        return [
            name for name in self._names(connection, "SHOW TABLES", schema) if name not in views
        ]

    @reflection.cache
    def get_columns(
        self, connection: Connection, table_name: str, schema: str | None = None, **kw: Any
    ) -> list[ReflectedColumn]:
        with _found(table_name, schema) as table:
            return [
                {
                    "name": column.name,
                    "type": _reflect_type(column.type),
                    "nullable": True,
                    "default": None,
                    "comment": column.comment or None,
                }
                for column in describe(_own(connection), table)
            ]

    def has_table(
        self, connection: Connection, table_name: str, schema: str | None = None, **kw: Any
    ) -> bool:
        try:
            return bool(self.get_columns(connection, table_name, schema, **kw))
        except NoSuchTableError:
            return False

    @reflection.cache
    def get_table_comment(
        self, connection: Connection, table_name: str, schema: str | None = None, **kw: Any
    ) -> ReflectedTableComment:
        cursor = _own(connection).cursor()
        with _found(table_name, schema) as table:
            cursor.execute(f"SHOW TBLPROPERTIES {table}")
        return {"text": next((value for key, value in cursor if key == "comment"), None)}

    def get_pk_constraint(self, *arguments: Any, **kw: Any) -> Any:
        return {"constrained_columns": [], "name": None}

    def _get_none(self, *arguments: Any, **kw: Any) -> Any:
        return []

    get_foreign_keys = get_indexes = get_unique_constraints = get_check_constraints = _get_none


def _own(connection: Connection) -> hive.Connection:
    own: Any = connection.connection.dbapi_connection
    assert isinstance(own, hive.Connection)
    return own


@contextmanager
def _found(table: str, schema: str | None) -> Iterator[str]:
    """Gives the table's name in HiveQL, and raises SQLAlchemy's error if it does not exist."""
    try:
        yield ".".join(quote_name(part) for part in (schema, table) if part)
    except exc.SemanticError as error:
        if error.kind not in (exc.NO_TABLE, exc.NO_DATABASE):
            raise
        raise NoSuchTableError(table) from error
