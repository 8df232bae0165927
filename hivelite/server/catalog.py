"""The listings of JDBC's DatabaseMetaData, from SHOW and DESCRIBE."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import takewhile

from hivelite import exc
from hivelite.server.operations import Operation, Row
from hivelite.server.sessions import Session
from hivelite.server.types import KINDS, kind_of
from hivelite.sql_text import NAME, quote_name, unquote_name

_TABLE_TYPES = {
    "MANAGED_TABLE": "TABLE",
    "EXTERNAL_TABLE": "TABLE",
    "VIRTUAL_VIEW": "VIEW",
    "MATERIALIZED_VIEW": "MATERIALIZED_VIEW",
}
_NAMES = rf"\(((?:{NAME},? ?)+)\)"
_PRIMARY_KEY = re.compile(rf"\s*CONSTRAINT ({NAME}) PRIMARY KEY {_NAMES}")
_FOREIGN_KEY = re.compile(
    rf"\s*CONSTRAINT ({NAME}) FOREIGN KEY {_NAMES} REFERENCES ({NAME})\.({NAME}){_NAMES}"
)
# JDBC's constants.
_NULLABLE, _SEARCHABLE, _NOT_SEARCHABLE, _NO_ACTION, _NOT_DEFERRABLE, _RETURNS_VALUE = (
    1,
    3,
    0,
    3,
    7,
    1,
)


def _listing(layout: str, rows: Iterable[dict[str, object]]) -> Operation:
    """`layout` has NAME or NAME:type for each column. What a row leaves out is NULL."""
    parts = (column.partition(":") for column in layout.split())
    columns = [(name, type_name or "string") for name, _, type_name in parts]
    return Operation(columns, [tuple(row.get(name) for name, _ in columns) for row in rows])


def _matches(name: str, pattern: str | None) -> bool:
    """As LIKE. Hive takes a regular expression's dot, star and bar too."""
    wildcards = {"%": "*", "*": "*", "_": "?", ".": "?"}
    return any(
        fnmatchcase(
            name,
            re.sub(r"\\?[\W_]", lambda found: wildcards.get(found[0], f"[{found[0][-1]}]"), choice),
        )
        for choice in (pattern or "%").lower().split("|")
    )


def _ask(session: Session, command: str, *name: str) -> list[Row]:
    """Another session may drop a thing between its being listed and being described."""
    try:
        return session.query(f"{command} {'.'.join(map(quote_name, name))}")
    except exc.SemanticError:
        return []


def _databases(session: Session, pattern: str | None) -> list[str]:
    return [name for (name,) in session.query("SHOW DATABASES") if _matches(name, pattern)]


def _tables(
    session: Session, databases: str | None, pattern: str | None
) -> Iterator[tuple[str, str, str]]:
    for database in _databases(session, databases):
        for name, table_type in _ask(session, "SHOW EXTENDED TABLES IN", database):
            if _matches(name, pattern):
                yield database, name, table_type


def _comment_on(session: Session, database: str, table: str) -> object:
    properties = _ask(session, "SHOW TBLPROPERTIES", database, table)
    return next((value for key, value in properties if key == "comment"), None)


def list_catalogs() -> Operation:
    return _listing("TABLE_CAT", [])


def list_schemas(session: Session, pattern: str | None) -> Operation:
    return _listing(
        "TABLE_SCHEM TABLE_CATALOG",
        ({"TABLE_SCHEM": name, "TABLE_CATALOG": ""} for name in _databases(session, pattern)),
    )


def list_table_types() -> Operation:
    return _listing(
        "TABLE_TYPE", ({"TABLE_TYPE": one} for one in dict.fromkeys(_TABLE_TYPES.values()))
    )


def list_tables(
    session: Session, databases: str | None, pattern: str | None, types: Collection[str] | None
) -> Operation:
    wanted = {one.upper() for one in types or _TABLE_TYPES}
    return _listing(
        "TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME "
        "SELF_REFERENCING_COL_NAME REF_GENERATION",
        (
            {
                "TABLE_CAT": "",
                "TABLE_SCHEM": database,
                "TABLE_NAME": name,
                "TABLE_TYPE": _TABLE_TYPES[table_type],
                "REMARKS": _comment_on(session, database, name),
            }
            for database, name, table_type in _tables(session, databases, pattern)
            if wanted & {table_type, _TABLE_TYPES[table_type]}
        ),
    )


def list_columns(
    session: Session, databases: str | None, tables: str | None, pattern: str | None
) -> Operation:
    return _listing(
        "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:int TYPE_NAME COLUMN_SIZE:int "
        "BUFFER_LENGTH:tinyint DECIMAL_DIGITS:int NUM_PREC_RADIX:int NULLABLE:int REMARKS "
        "COLUMN_DEF SQL_DATA_TYPE:int SQL_DATETIME_SUB:int CHAR_OCTET_LENGTH:int "
        "ORDINAL_POSITION:int IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE "
        "SOURCE_DATA_TYPE:smallint IS_AUTO_INCREMENT",
        (
            {
                "TABLE_SCHEM": database,
                "TABLE_NAME": table,
                "COLUMN_NAME": name,
                "DATA_TYPE": (kind := kind_of(type_name)).jdbc_id,
                "TYPE_NAME": type_name if "<" in type_name else type_name.upper(),
                "COLUMN_SIZE": kind.size,
                "DECIMAL_DIGITS": kind.scale,
                "NUM_PREC_RADIX": 10 if kind.is_numeric else None,
                "NULLABLE": _NULLABLE,
                "REMARKS": comment or None,
                "ORDINAL_POSITION": position,
                "IS_NULLABLE": "YES",
                "IS_AUTO_INCREMENT": "NO",
            }
            for database, table, _ in _tables(session, databases, tables)
            for position, (name, type_name, comment) in enumerate(
                takewhile(lambda row: row[0], _ask(session, "DESCRIBE", database, table)), 1
            )
            if _matches(name, pattern)
        ),
    )


def list_functions(session: Session, pattern: str | None) -> Operation:
    return _listing(
        "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE:int SPECIFIC_NAME",
        (
            {
                "FUNCTION_NAME": name,
                "REMARKS": "",
                "FUNCTION_TYPE": _RETURNS_VALUE,
                "SPECIFIC_NAME": name,
            }
            for (name,) in session.query("SHOW FUNCTIONS")
            if _matches(name, pattern)
        ),
    )


def list_types() -> Operation:
    return _listing(
        "TYPE_NAME DATA_TYPE:int PRECISION:int LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS "
        "NULLABLE:smallint CASE_SENSITIVE:boolean SEARCHABLE:smallint UNSIGNED_ATTRIBUTE:boolean "
        "FIXED_PREC_SCALE:boolean AUTO_INCREMENT:boolean LOCAL_TYPE_NAME MINIMUM_SCALE:smallint "
        "MAXIMUM_SCALE:smallint SQL_DATA_TYPE:int SQL_DATETIME_SUB:int NUM_PREC_RADIX:int",
        (
            {
                "TYPE_NAME": name.upper(),
                "DATA_TYPE": kind.jdbc_id,
                "PRECISION": kind.size if kind.is_numeric else None,
                "NULLABLE": _NULLABLE,
                "CASE_SENSITIVE": name in ("string", "varchar", "char"),
                "SEARCHABLE": _NOT_SEARCHABLE
                if name in ("array", "map", "struct", "uniontype")
                else _SEARCHABLE,
                "UNSIGNED_ATTRIBUTE": not kind.is_numeric,
                "FIXED_PREC_SCALE": False,
                "AUTO_INCREMENT": False,
                "MINIMUM_SCALE": 0,
                "MAXIMUM_SCALE": 38 if name == "decimal" else 0,
                "NUM_PREC_RADIX": 10 if kind.is_numeric else None,
            }
            for name, kind in KINDS.items()
        ),
    )


def _constraints(
    session: Session, form: re.Pattern[str], database: str | None, table: str | None
) -> Iterator[tuple[str, str, list[list[str]]]]:
    """Each one's database and table, and the names in each of the form's groups."""
    for found_database, name, _ in _tables(session, database, table):
        if (database or found_database).lower() == found_database and (
            table or name
        ).lower() == name:
            for (line,) in _ask(session, "SHOW CREATE TABLE", found_database, name):
                if found := form.match(line):
                    groups = [re.findall(NAME, group) for group in found.groups()]
                    yield found_database, name, [list(map(unquote_name, one)) for one in groups]


def list_primary_keys(session: Session, database: str | None, table: str | None) -> Operation:
    return _listing(
        "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:int PK_NAME",
        (
            {
                "TABLE_SCHEM": schema,
                "TABLE_NAME": name,
                "COLUMN_NAME": column,
                "KEY_SEQ": position,
                "PK_NAME": key,
            }
            for schema, name, ([key], columns) in _constraints(
                session, _PRIMARY_KEY, database, table
            )
            for position, column in enumerate(columns, 1)
        ),
    )


def list_foreign_keys(
    session: Session, parent: tuple[str | None, str | None], child: tuple[str | None, str | None]
) -> Operation:
    """Each of the two is a database and a table, either of which may be left open."""
    rows: list[dict[str, object]] = []
    for schema, name, names in _constraints(session, _FOREIGN_KEY, *child):
        [key], columns, [parent_schema], [parent_name], parent_columns = names
        if (parent[0] or parent_schema).lower() == parent_schema and (
            parent[1] or parent_name
        ).lower() == parent_name:
            rows += (
                {
                    "PKTABLE_SCHEM": parent_schema,
                    "PKTABLE_NAME": parent_name,
                    "PKCOLUMN_NAME": parent_columns[index],
                    "FKTABLE_SCHEM": schema,
                    "FKTABLE_NAME": name,
                    "FKCOLUMN_NAME": column,
                    "KEY_SEQ": index + 1,
                    "UPDATE_RULE": _NO_ACTION,
                    "DELETE_RULE": _NO_ACTION,
                    "FK_NAME": key,
                    "DEFERRABILITY": _NOT_DEFERRABLE,
                }
                for index, column in enumerate(columns)
            )
    return _listing(
        "PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM "
        "FKTABLE_NAME FKCOLUMN_NAME KEY_SEQ:int UPDATE_RULE:int DELETE_RULE:int FK_NAME PK_NAME "
        "DEFERRABILITY:int",
        rows,
    )
