"""``hivelite`` itself, which takes the Hive CLI's flags."""

from __future__ import annotations

import argparse
import os
import sys
from typing import Any

from hivelite import __version__
from hivelite.cli import SUBCOMMANDS, options
from hivelite.cli.console import Console
from hivelite.cli.output import FORMATS, Style
from hivelite.scripts import parse_script, read_script


def _flag(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise argparse.ArgumentTypeError(f"{text!r} is neither true nor false")
    return text.lower() == "true"


def _parser() -> argparse.ArgumentParser:
    commands = "".join(f"\n  hivelite {name:8}{summary}" for name, summary in SUBCOMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="hivelite",
        usage="hivelite [-e SQL | -f FILE] [options]",
        description="Run HiveQL. With no -e or -f, read standard input, or start a shell.",
        epilog=f"other commands:{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument("-e", dest="sql", action="append", help="statements to run")
    source.add_argument("-f", dest="file", help="a script to run")
    options.add_session(parser)
    options.add_warehouse(parser)
    switch: dict[str, Any] = {"nargs": "?", "const": True, "type": _flag, "metavar": "BOOL"}
    parser.add_argument("-S", dest="silent", action="store_true", help="print no OK and no timings")
    parser.add_argument("-v", dest="verbose", action="store_true", help="echo each statement")
    parser.add_argument("--silent", **switch, help="as -S")
    parser.add_argument("--verbose", **switch, help="as -v")
    parser.add_argument("--force", **switch, help="go on after a failure")
    parser.add_argument("--outputformat", choices=FORMATS, metavar="NAME", help=", ".join(FORMATS))
    parser.add_argument("--showHeader", **switch, help="print the columns' names")
    parser.add_argument("--delimiterForDSV", default="|", metavar="TEXT", help="by default |")
    parser.add_argument("-H", action="help", help=argparse.SUPPRESS)
    parser.add_argument("--version", action="version", version=f"hivelite {__version__}")
    return parser


def _joined(arguments: list[str]) -> list[str]:
    """A script that starts with a comment would look like an option after -e."""
    joined: list[str] = []
    for argument in arguments:
        if joined[-1:] == ["-e"] and argument.startswith("--"):
            joined[-1] += argument
        else:
            joined.append(argument)
    return joined


def main(arguments: list[str]) -> int:
    given = _parser().parse_args(_joined(arguments))
    is_shell = given.sql is None and given.file is None and sys.stdin.isatty()
    style = Style(
        given.outputformat or ("table" if is_shell and sys.stdout.isatty() else "hive"),
        given.showHeader,
        given.delimiterForDSV,
    )
    with options.connect(given, given.warehouse, given.database) as connection:
        console = Console(connection, style, is_silent=True, goes_on=bool(given.force))
        rc_file = os.path.expanduser("~/.hiverc")
        for path in given.initial or ([rc_file] if os.path.isfile(rc_file) else []):
            if status := console.run(read_script(path)):
                return status
        console.is_silent, console.echoes = bool(given.silent), bool(given.verbose)
        if is_shell:
            from hivelite.cli.shell import interact

            return interact(console)
        if given.file is not None:
            return console.run(read_script(given.file))
        text = (
            "\n;".join(given.sql) if given.sql else sys.stdin.buffer.read().decode(errors="replace")
        )
        return console.run(parse_script(text))
