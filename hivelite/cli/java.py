"""``hivelite java``: what Java UDFs need."""

from __future__ import annotations

import argparse
import os

from hivelite.cli import CommandError
from hivelite.java.bridge import prepare_bridge
from hivelite.java.jars import HIVE_VERSION, JavaSetupError, find_hive_jars, install_hive_jars


def _install() -> None:
    jars = install_hive_jars()
    prepare_bridge(jars)
    print(f"Hive {HIVE_VERSION}'s jars are in {os.path.dirname(jars[0])}")


def _print_classpath() -> None:
    print(os.pathsep.join(find_hive_jars()))


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="hivelite java", description="Set up Java UDFs.")
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    actions.add_parser("install", help="fetch Hive's jars with Maven").set_defaults(run=_install)
    actions.add_parser(
        "classpath", help="print Hive's jars, to compile a UDF against"
    ).set_defaults(run=_print_classpath)
    try:
        parser.parse_args(arguments).run()
    except JavaSetupError as error:
        raise CommandError(str(error)) from None
    return 0
