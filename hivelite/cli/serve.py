"""``hivelite serve``: a HiveServer2 endpoint."""

from __future__ import annotations

import argparse
import logging
import os
import resource
import signal
import threading
from pathlib import Path

from hivelite import exc
from hivelite.cli import CommandError
from hivelite.cli.options import add_warehouse, pair

_PASSWORD_VARIABLE = "HIVELITE_PASSWORD"


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="hivelite serve",
        description="Serve a warehouse to HiveServer2's clients: by default, only to yours.",
        argument_default=argparse.SUPPRESS,
    )
    add_warehouse(parser)
    add = parser.add_argument
    add("--host", help="default: localhost. Any other needs a password and TLS")
    add("--port", type=int, help="default: 10000. 0 takes a free one")
    add(
        "--hiveconf",
        type=pair,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="a setting that sessions start with",
    )
    add(
        "--password-file",
        type=Path,
        default=None,
        metavar="FILE",
        help=f"admit those who know its first line, or else ${_PASSWORD_VARIABLE}",
    )
    add("--certificate", metavar="FILE", help="use TLS, with this chain in PEM form")
    add("--key", metavar="FILE", help="the certificate's private key, if it is kept apart")
    add("--max-sessions", type=int, metavar="N", help="default: 200")
    add("--max-request-size", type=int, metavar="BYTES", help="default: 64 MiB")
    add("--idle-timeout", type=float, metavar="SECONDS", help="default: 3600")
    return parser.parse_args(arguments)


def main(arguments: list[str]) -> int:
    given = vars(_parse(arguments))
    try:
        from hivelite.server import Options, Server
    except ModuleNotFoundError as error:
        raise CommandError(f"{error}: pip install 'hivelite[server]'") from None
    password = os.environ.pop(_PASSWORD_VARIABLE, None)  # Scripts and UDFs need not see it.
    logging.basicConfig(format="%(asctime)s %(message)s")
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)  # Each session holds several.
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    stopped = threading.Event()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: stopped.set())
    try:
        if file := given.pop("password_file"):
            password = file.read_text(encoding="utf-8").partition("\n")[0]
        options = Options(configuration=dict(given.pop("hiveconf")), password=password, **given)
        server = Server(options)
    except ValueError as error:
        raise CommandError(str(error)) from None
    except exc.Error as error:
        raise CommandError(error.message) from None
    with server:
        print(f"Serving {server.warehouse} on {options.host}:{server.port}", flush=True)
        stopped.wait()
    return 0
