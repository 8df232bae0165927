"""``hivelite fs``, which takes the arguments of ``hadoop fs``."""

from __future__ import annotations

import argparse
import os
import shutil
import sys
import tempfile

from hivelite import exc, hive
from hivelite.cli import options
from hivelite.cli.output import write_plain
from hivelite.cursor import Cursor
from hivelite.sql_text import quote_word


def _parse(arguments: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Our options come before the command, whose own look like them."""
    parser = argparse.ArgumentParser(
        prog="hivelite fs",
        usage="hivelite fs [options] -COMMAND [arguments]",
        description="Run a hadoop fs command, such as -ls, -put, -get, -cat, -text, -mkdir or -rm. "
        "A path with no scheme is local, as in statements, unless -fs says otherwise.",
    )
    options.add_warehouse(parser)
    parser.add_argument("-fs", metavar="URI", help="the default file system, such as hdfs:///")
    parser.add_argument(
        "-D", action="append", default=[], type=options.pair, metavar="KEY=VALUE", help="a setting"
    )
    end = 0
    while end < len(arguments) and arguments[end].startswith(("--", "-D", "-fs")):
        end += 2 if arguments[end] in ("--warehouse", "-D", "-fs") else 1
    command = arguments[end:]
    wants_help = command[:1] in (["-h"], ["-help"], ["-usage"])
    given = parser.parse_args(["--help"] if wants_help else arguments[:end])
    if not command:
        parser.error("a command is needed, such as -ls")
    return given, command


def _run(connection: hive.Connection, command: list[str]) -> Cursor:
    cursor = connection.cursor()
    cursor.execute(f"dfs {' '.join(map(quote_word, command))}")
    return cursor


def _cat(connection: hive.Connection, patterns: list[str]) -> None:
    """Byte for byte, where the statement gives lines."""
    uris = [uri for (uri,) in _run(connection, ["-ls", "-C", "-d", *patterns])]
    for uri in uris:
        with tempfile.TemporaryDirectory() as folder:
            path = connection._resolve(uri)
            if not os.path.isabs(path):
                path = os.path.join(folder, "remote")
                _run(connection, ["-get", uri, path])
            with open(path, "rb") as file:
                shutil.copyfileobj(file, sys.stdout.buffer)


def _put_input(connection: hive.Connection, command: list[str]) -> None:
    with tempfile.NamedTemporaryFile() as file:
        shutil.copyfileobj(sys.stdin.buffer, file)
        file.flush()
        _run(connection, [*command[:-2], file.name, command[-1]])


def main(arguments: list[str]) -> int:
    given, command = _parse(arguments)
    settings = dict(given.D) | ({"fs.defaultFS": given.fs} if given.fs else {})
    with hive.Connection(configuration=settings, warehouse=given.warehouse) as connection:
        try:
            if command[0] == "-cat":
                _cat(connection, [word for word in command[1:] if word != "-ignoreCrc"])
            elif command[0] in ("-put", "-copyFromLocal") and command[-2:-1] == ["-"]:
                _put_input(connection, command)
            else:
                write_plain(_run(connection, command))
        except exc.ExecutionError:
            if command[0] == "-test":  # Its answer is its status.
                return 1
            raise
    return 0
