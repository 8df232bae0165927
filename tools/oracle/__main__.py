"""Puts statements to Apache Hive 4.1. Exits with 1 if a difference is found."""

import argparse
import os
import sys
from pathlib import Path

from . import scripts
from .engines import open_hive
from .expressions import compare_expressions
from .interop import exchange_files
from .queries import compare_queries
from .replay import replay_cases


def parse_arguments():
    parser = argparse.ArgumentParser(prog="oracle", description=__doc__)
    commands = parser.add_subparsers(required=True)

    def command(name, run, summary):
        subparser = commands.add_parser(name, help=summary)
        subparser.set_defaults(run=run)
        return subparser

    command("ask", scripts.ask, "print Hive's answers to the statements on standard input")
    command("compare", scripts.compare, "print those that hivelite answers otherwise")
    for subparser in (
        command("check", scripts.check, "run .test files on Hive"),
        command("record", scripts.record_answers, "write Hive's rows into .test files"),
    ):
        subparser.add_argument("paths", nargs="+", type=Path)
    expressions = command("expressions", compare_expressions, "compare random expressions")
    expressions.add_argument("--keep", default=os.devnull, help="a file to add Hive's answers to")
    for subparser in (expressions, command("queries", compare_queries, "compare random queries")):
        subparser.add_argument("--seed", type=int, default=1)
        subparser.add_argument("--count", type=int, default=1000)
        subparser.add_argument("--matching", default="", help="only forms that match this regex")
        subparser.add_argument("--depth", type=int, default=2, help="of nesting")
    interop = command("interop", exchange_files, "have each engine read the other's files")
    interop.add_argument("--keep", type=Path, help="the folder for Hive's files and rows")
    replay = command("replay", replay_cases, "run cases of Hive's query tests on both engines")
    replay.add_argument("cases", nargs="+", metavar="GROUP/NAME")
    replay.add_argument(
        "--suite", type=Path, default=os.environ.get("SUITE"), required="SUITE" not in os.environ
    )
    return vars(parser.parse_args())


def main(connect=open_hive):
    arguments = parse_arguments()
    run = arguments.pop("run")
    with connect() as hive:
        sys.exit(1 if run(hive, **arguments) else 0)


if __name__ == "__main__":
    main()
