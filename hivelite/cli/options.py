"""The options that several commands take."""

from __future__ import annotations

import argparse
from typing import Any

from hivelite import hive
from hivelite.scripts import set_variables


def pair(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    return key, value


def add_warehouse(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--warehouse",
        metavar="FOLDER",
        help="or :temp:; by default $HIVELITE_WAREHOUSE, or else one in your data folder",
    )


def add_session(parser: argparse.ArgumentParser) -> None:
    repeated: dict[str, Any] = {
        "action": "append",
        "default": [],
        "type": pair,
        "metavar": "KEY=VALUE",
    }
    parser.add_argument(
        "--hivevar", "-hivevar", "-d", "--define", **repeated, help="a variable, for ${KEY}"
    )
    parser.add_argument("--hiveconf", "-hiveconf", **repeated, help="a setting")
    parser.add_argument("--database", "-database", help="the database to start in")
    parser.add_argument(
        "-i",
        dest="initial",
        action="append",
        default=[],
        metavar="FILE",
        help="a script to run first",
    )


def connect(
    options: argparse.Namespace, warehouse: str | None, database: str | None
) -> hive.Connection:
    connection = hive.Connection(
        database=database, configuration=dict(options.hiveconf), warehouse=warehouse
    )
    set_variables(connection, dict(options.hivevar))
    return connection
