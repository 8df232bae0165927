"""The calls behind JDBC's DatabaseMetaData."""

import pytest
from TCLIService import ttypes


@pytest.fixture
def ask(cursor):
    """Makes a catalog call, and gives some of its columns."""
    for statement in (
        "CREATE DATABASE shop",
        "CREATE TABLE shop.item (id INT, price DECIMAL(8,2), PRIMARY KEY (id) DISABLE) "
        "PARTITIONED BY (day DATE)",
        "CREATE EXTERNAL TABLE shop.item_tag (item INT, tags ARRAY<STRING>, "
        "CONSTRAINT tagged FOREIGN KEY (item) REFERENCES shop.item (id) DISABLE)",
        "CREATE VIEW shop.itemxtag AS SELECT 1 AS one",
    ):
        cursor.execute(statement)

    def call(name, columns, **fields):
        connection = cursor._connection
        request = getattr(ttypes, f"T{name}Req")(connection.sessionHandle, **fields)
        cursor.close()
        cursor._operationHandle = getattr(connection.client, name)(request).operationHandle
        cursor._state = cursor._STATE_RUNNING
        names = [column[0] for column in cursor.description]
        return [
            tuple(row[names.index(one)] for one in columns.split()) for row in cursor.fetchall()
        ]

    return call


def test_schemas_and_tables(ask):
    assert ask("GetCatalogs", "TABLE_CAT") == []
    assert ask("GetSchemas", "TABLE_SCHEM", schemaName="S%") == [("shop",)]
    assert ("VIEW",) in ask("GetTableTypes", "TABLE_TYPE")
    tables = "GetTables", "TABLE_NAME TABLE_TYPE"
    assert ask(*tables, tableName="item_tag") == [("item_tag", "TABLE"), ("itemxtag", "VIEW")]
    assert ask(*tables, tableName=r"item\_tag") == [("item_tag", "TABLE")]
    assert ask(*tables, tableTypes=["VIEW"]) == [("itemxtag", "VIEW")]
    assert ask(*tables, schemaName="shop`; DROP DATABASE shop --", tableName="[i]tem") == []


def test_columns(ask):
    wanted = "COLUMN_NAME DATA_TYPE TYPE_NAME COLUMN_SIZE DECIMAL_DIGITS ORDINAL_POSITION"
    assert ask("GetColumns", wanted, schemaName="shop", tableName="item") == [
        ("id", 4, "INT", 10, 0, 1),
        ("price", 3, "DECIMAL(8,2)", 8, 2, 2),
        ("day", 91, "DATE", 10, None, 3),
    ]
    assert ask("GetColumns", wanted, columnName="tags") == [
        ("tags", 2003, "array<string>", None, None, 2)
    ]


def test_functions_and_types(ask):
    assert ask("GetFunctions", "FUNCTION_NAME", functionName="concat%") == [
        ("concat",),
        ("concat_ws",),
    ]
    assert ("BIGINT", -5, 19) in ask("GetTypeInfo", "TYPE_NAME DATA_TYPE PRECISION")


def test_keys(ask):
    assert ask("GetPrimaryKeys", "COLUMN_NAME KEY_SEQ", schemaName="shop", tableName="item") == [
        ("id", 1)
    ]
    link = "GetCrossReference", "PKCOLUMN_NAME FKTABLE_NAME FKCOLUMN_NAME FK_NAME"
    assert ask(*link, parentTableName="item") == [("id", "item_tag", "item", "tagged")]
    assert ask(*link, foreignTableName="item") == []
