"""The ``hivelite`` command. Each subcommand is a module here with a ``main`` of its own."""

from __future__ import annotations

import os
import sys
from importlib import import_module

from hivelite import exc

SUBCOMMANDS = {
    "check": "compile scripts against their DDL, for CI",
    "fs": "work with files, as hadoop fs does",
    "udf": "start and build C functions",
    "java": "fetch Hive's jars, for Java UDFs",
    "serve": "serve a warehouse to HiveServer2's clients",
}

INTERRUPTED, BROKEN_PIPE = 130, 141  # As a shell reports those signals.


class CommandError(Exception):
    """A failure that is reported in one line, without a traceback."""


def _find_subcommand(arguments: list[str]) -> tuple[str | None, list[str]]:
    """``--warehouse`` may come before its name."""
    first = arguments[0] if arguments else ""
    position = 2 if first == "--warehouse" else int(first.startswith("--warehouse="))
    if position < len(arguments) and arguments[position] in SUBCOMMANDS:
        return arguments[position], arguments[:position] + arguments[position + 1 :]
    return None, arguments


def main(arguments: list[str] | None = None) -> int:
    """Runs the command, and gives its exit status."""
    name, rest = _find_subcommand(sys.argv[1:] if arguments is None else arguments)
    try:
        status: int = import_module(f"{__name__}.{name or 'run'}").main(rest)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it at exit.
        return BROKEN_PIPE
    except (CommandError, OSError, exc.Error) as error:
        reason = error.reason if isinstance(error, exc.Error) and error.reason else error
        print(f"hivelite{' ' + name if name else ''}: {reason}", file=sys.stderr)
        return 1
    return status
