"""The shell's completion: keywords, and the warehouse's own names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from hivelite import exc
from hivelite.sql_text import QUALIFIED_NAME, mask, quote_name, quote_table

if TYPE_CHECKING:
    from hivelite.connection import Connection

KEYWORDS = """
    ADD ALL ALTER ANALYZE AND ANTI ARCHIVE ARRAY AS ASC BETWEEN BIGINT BINARY BOOLEAN BUCKETS BY
    CASCADE CASE CAST CHANGE CHAR CLUSTER CLUSTERED COLUMN COLUMNS COMMENT CREATE CROSS CUBE CURRENT
    DATA DATABASE DATABASES DATE DECIMAL DELETE DELIMITED DESC DESCRIBE DIRECTORY DISTINCT
    DISTRIBUTE DOUBLE DROP ELSE END ESCAPED EXCEPT EXISTS EXPLAIN EXTENDED EXTERNAL FALSE FIELDS
    FILE FLOAT FOLLOWING FORMAT FORMATTED FROM FULL FUNCTION FUNCTIONS GROUP GROUPING HAVING IF IN
    INNER INPATH INSERT INT INTERSECT INTERVAL INTO IS JAR JOIN LATERAL LEFT LIKE LIMIT LINES LOAD
    LOCAL LOCATION MACRO MAP MATCHED MERGE MSCK NOT NULL NULLS ON OR ORC ORDER OUTER OVER OVERWRITE
    PARQUET PARTITION PARTITIONED PARTITIONS PRECEDING QUALIFY RANGE RENAME REPAIR REPLACE RESET
    RIGHT RLIKE ROLLUP ROW ROWS SELECT SEMI SERDE SERDEPROPERTIES SET SETS SHOW SMALLINT SORT SOURCE
    STORED STRING STRUCT TABLE TABLES TABLESAMPLE TBLPROPERTIES TEMPORARY TERMINATED TEXTFILE THEN
    TIMESTAMP TINYINT TRANSFORM TRUE TRUNCATE UNBOUNDED UNION UPDATE USE USING VALUES VARCHAR VIEW
    VIEWS WHEN WHERE WINDOW WITH
""".split()  # noqa: SIM905

_BEFORE_TABLE = r"\b(?:FROM|JOIN|TABLE|INTO|UPDATE|DESCRIBE|DESC|FORMATTED|PARTITIONS)\s+"
_TABLE = re.compile(rf"{_BEFORE_TABLE}(?=({QUALIFIED_NAME})(?:\s+(?:AS\s+)?(\w+))?)", re.I)
_PATH = re.compile(
    r"(?:\b(?:source|JAR|FILE|ARCHIVE)\s+|\b(?:INPATH|LOCATION)\s+')([^\s']*)$", re.I
)


class HiveCompleter(Completer):
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._answers: dict[str, list[str]] = {}

    def forget(self) -> None:
        """After a statement, which may have changed the names."""
        self._answers.clear()

    def _names(self, sql: str) -> list[str]:
        if sql not in self._answers:
            cursor = self._connection.cursor()
            try:
                cursor.execute(sql)
                self._answers[sql] = [row[0] for row in cursor if re.match(r"\w", row[0])]
            except exc.Error:  # It is about a name that is half typed.
                self._answers[sql] = []
        return self._answers[sql]

    def _columns(self, text: str, qualifier: str) -> Iterator[str]:
        """Of the tables that the text mentions, or of the one that goes by ``qualifier``."""
        for found in _TABLE.finditer(mask(text)):
            table = text[slice(*found.span(1))]
            if qualifier in ("", table.lower().rpartition(".")[2], (found[2] or "").lower()):
                yield from self._names(f"DESCRIBE {quote_table(table)}")

    def _candidates(self, text: str, before: str, qualifier: str) -> Iterable[str]:
        if qualifier:
            tables = self._names(f"SHOW TABLES IN {quote_name(qualifier)}")
            return [*self._columns(text, qualifier), *tables]
        if re.search(r"\b(USE|DATABASE)\s+$", before, re.I):
            return self._names("SHOW DATABASES")
        if re.search(f"{_BEFORE_TABLE}$", before, re.I):
            return [*self._names("SHOW TABLES"), *self._names("SHOW DATABASES"), "TABLE", "IF"]
        return [*self._columns(text, ""), *KEYWORDS, *self._names("SHOW FUNCTIONS")]

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        if path := _PATH.search(typed):
            yield from PathCompleter().get_completions(Document(path[1]), event)
            return
        [word] = re.findall(r"(?<![\w.])[\w.]*\Z", typed)
        qualifier, _, start = word.rpartition(".")
        before = typed[: len(typed) - len(word)]
        offered = set()
        for name in self._candidates(document.text, before, qualifier.lower()):
            if name.lower().startswith(start.lower()) and name.lower() not in offered:
                offered.add(name.lower())
                yield Completion(name.lower() if start.islower() else name, -len(start))
