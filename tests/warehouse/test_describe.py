"""The forms of SHOW and DESCRIBE whose rows hold paths, times or padding."""

import re

import pytest

DEFINITION = r"""
CREATE TABLE t (
  a INT NOT NULL COMMENT 'it\'s', b STRING DEFAULT 'x', `c``d` STRUCT<`e f`:INT>,
  PRIMARY KEY (a) DISABLE, CONSTRAINT small CHECK (a < 10))
COMMENT 'two\nlines'
PARTITIONED BY (p STRING)
CLUSTERED BY (a) SORTED BY (b DESC) INTO 2 BUCKETS
SKEWED BY (a, b) ON ((1, 'x'), (2, 'y'))
ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' ESCAPED BY '\\' COLLECTION ITEMS TERMINATED BY '\002'
TBLPROPERTIES ('k'='v')
"""


@pytest.fixture
def text_of(sql):
    return lambda query: "\n".join(row[0] for row in sql(query))


@pytest.fixture
def described(sql):
    """The rows of DESCRIBE FORMATTED, without their padding and empty cells."""

    def describe(name):
        rows = sql(f"DESCRIBE FORMATTED {name}")
        return [tuple(cell.strip() for cell in row if cell) for row in rows]

    return describe


def without_times(text):
    return re.sub(r"\d{10}", "", text)


def test_show_create_table_makes_the_same_table(sql, text_of):
    sql(DEFINITION)
    statement = text_of("SHOW CREATE TABLE t")
    assert "\nSORTED BY ( \n  `b` DESC) \nINTO 2 BUCKETS\n" in statement
    assert "\n  'collection.delim'='\\u0002', \n  'escape.delim'='\\\\', \n" in statement
    assert "CONSTRAINT `small` CHECK (a < 10) ENABLE" in statement
    sql("DROP TABLE t", statement)
    assert without_times(text_of("SHOW CREATE TABLE t")) == without_times(statement)


def test_show_create_database(sql, text_of, warehouse):
    sql("CREATE DATABASE d COMMENT 'c'")
    expected = f"CREATE DATABASE `d`\nCOMMENT\n  'c'\nLOCATION\n  'file:{warehouse}/d.db'"
    assert text_of("SHOW CREATE DATABASE d") == expected


def test_describe_formatted_table(sql, described, warehouse):
    sql(
        "SET hive.local.time.zone=US/Pacific",
        "SET hive.test.currenttimestamp=2024-07-04 09:05:00",
        DEFINITION,
        "ALTER TABLE t SET OWNER USER ann",
    )
    rows = described("t")
    assert [row[0] for row in rows if len(row) == 1 and row[0].startswith("#")] == [
        "# Partition Information",
        "# Detailed Table Information",
        "# Storage Information",
        "# Constraints",
        "# Primary Key",
        "# Not Null Constraints",
        "# Default Constraints",
        "# Check Constraints",
    ]
    assert set(rows) >= {
        ("a", "int", "it's"),
        ("Owner:", "ann"),
        ("CreateTime:", "Thu Jul 04 09:05:00 PDT 2024"),
        ("Location:", f"file:{warehouse}/t"),
        ("Table Type:", "MANAGED_TABLE"),
        ("comment", r"two\nlines"),
        ("Sort Columns:", "[Order(col:b, order:0)]"),
        ("Skewed Values:", "[[1, x], [2, y]]"),
        ("field.delim", r"\t"),
        ("Column Name:b", "Default Value:'x'"),
    }


def test_describe_formatted_partition(sql, described, warehouse):
    sql(
        "CREATE TABLE t (n INT) PARTITIONED BY (p STRING)",
        "INSERT INTO t PARTITION (p) VALUES (1, 'a/b'), (2, 'a/b'), (3, 'c')",
        "ANALYZE TABLE t PARTITION (p) COMPUTE STATISTICS",
        "ALTER TABLE t SET FILEFORMAT RCFILE",
    )
    assert set(described("t PARTITION (p = 'a/b')")) >= {
        ("Partition Value:", "[a/b]"),
        ("Location:", f"file:{warehouse}/t/p=a%2Fb"),
        ("numRows", "2"),
        ("totalSize", "4"),
        ("InputFormat:", "org.apache.hadoop.mapred.TextInputFormat"),
    }
    assert ("max", "3") in described("t PARTITION (p = 'c') n")
    assert ("Files Kept As:", "Parquet") in described("t")


def test_extended_forms(sql, text_of):
    sql("CREATE TABLE t AS SELECT 12 AS n", "CREATE VIEW v AS SELECT n FROM t")
    label, details, _ = sql("DESCRIBE EXTENDED v")[-1]
    assert label == "Detailed Table Information"
    assert "cols:[FieldSchema(name:n, type:int, comment:null)]" in details
    assert "viewOriginalText:SELECT n FROM t" in details
    status = text_of("SHOW TABLE EXTENDED LIKE 't|v'").split("\n")
    assert {"tableName:v", "columns:struct columns { i32 n}", "totalFileSize:3"} <= set(status)
