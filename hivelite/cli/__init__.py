"""The ``hivelite`` command. Each subcommand is a module here with a ``main`` of its own."""

from __future__ import annotations

import sys
from importlib import import_module

SUBCOMMANDS = {
    "udf": "start and build C functions",
    "java": "fetch Hive's jars, for Java UDFs",
    "serve": "serve a warehouse to HiveServer2's clients",
}


class CommandError(Exception):
    """A failure that is reported in one line, without a traceback."""


def _usage() -> str:
    lines = (f"  {name:8}{summary}" for name, summary in SUBCOMMANDS.items())
    return "\n".join(["usage: hivelite COMMAND [--help] ...", "", *lines])


def main(arguments: list[str] | None = None) -> int:
    """Runs the command, and gives its exit status."""
    name, *rest = (sys.argv[1:] if arguments is None else arguments) or [""]
    if name not in SUBCOMMANDS:
        wants_help = name in ("-h", "--help")
        print(_usage(), file=sys.stdout if wants_help else sys.stderr)
        return 0 if wants_help else 2
    try:
        status: int = import_module(f"{__name__}.{name}").main(rest)
    except (CommandError, OSError) as error:
        print(f"hivelite {name}: {error}", file=sys.stderr)
        return 1
    return status
