"""The HiveQL that calls an exported script."""

from __future__ import annotations

import re
from pathlib import Path

from hivelite.export.values import HiveType
from hivelite.functions import sites
from hivelite.sql_text import quote_name, quote_string, quote_table

Columns = list[tuple[str, HiveType]]

_PLAIN_PATH = re.compile(r"[\w/.+=@-]+")
# Unlike TRANSFORM's default format, it keeps tabs, line breaks and nested values both ways.
_ROW_FORMAT = "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.JsonSerDe'"


def _argument(name: str, hive_type: HiveType) -> str:
    return quote_name(name) if hive_type.children else f"CAST({quote_name(name)} AS {hive_type})"


def _grouped(table: str, keys: list[str], arguments: list[str]) -> str:
    """Each group's rows must reach one script, one after another."""
    columns = ", ".join(dict.fromkeys(keys + arguments))
    if keys:
        return f"(SELECT {columns} FROM {table} CLUSTER BY {', '.join(keys)}) grouped"
    return f"(SELECT {columns}, 0 AS `_all` FROM {table} CLUSTER BY `_all`) grouped"


def statements(
    site: sites.Site, script: Path, table: str, kept: Columns, arguments: Columns, results: Columns
) -> str:
    keys = [quote_name(name) for name, _ in kept]
    inputs = [_argument(*column) for column in kept + arguments]
    outputs = [f"{quote_name(name)} {hive_type}" for name, hive_type in kept + results]
    source = quote_table(table)
    if isinstance(site, sites.AggregateSite):
        source = _grouped(source, keys, [quote_name(name) for name, _ in arguments])
    path = str(script.absolute())
    return "\n".join(
        [
            f"ADD FILE {path if _PLAIN_PATH.fullmatch(path) else quote_string(path)};",
            f"SELECT TRANSFORM({', '.join(inputs) or '0'})",
            f"  {_ROW_FORMAT}",
            f"  USING 'python3 {script.name}'",
            f"  AS ({', '.join(outputs)})",
            f"  {_ROW_FORMAT}",
            f"FROM {source};",
        ]
    )
