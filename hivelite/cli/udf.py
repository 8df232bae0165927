"""``hivelite udf``: ``new`` and ``build`` for C, and ``export`` for Python."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path
from string import Template

import hivelite
from hivelite.cli import CommandError, udf_export

_SOURCE = Template("""\
#include <hivelite_udf.h>

/* Counts the bytes of a string. A NULL argument gives NULL without a call. */
static int ${name}_row(HlUdfCall *call, size_t row) {
    HlString text = hl_udf_string(&call->arguments[0], row);
    return hl_udf_set_integer(call->result, row, (int64_t)text.length);
}

HL_UDF($name, .signature = "(text string) -> bigint", .row = ${name}_row,
       .flags = HL_UDF_DETERMINISTIC, .summary = "The number of bytes in a string.");
""")

_TEST = Template("""\
from pathlib import Path

from hivelite import hive

LIBRARY = Path(__file__).with_name("$name.so")


def test_$name():
    with hive.Connection(warehouse=":temp:") as connection:
        cursor = connection.cursor()
        cursor.execute(f"ADD JAR '{LIBRARY}'")
        cursor.execute("CREATE TEMPORARY FUNCTION `$name` AS '$name.$name'")
        cursor.execute("SELECT `$name`('hello'), `$name`(NULL)")
        assert cursor.fetchall() == [(5, None)]
""")


def _new(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
        raise CommandError(f"{name!r} is not a name: use a letter, then letters, digits and _")
    files = {Path(f"{name}.c"): _SOURCE, Path(f"test_{name}.py"): _TEST}
    for path in files:
        if os.path.lexists(path):
            raise CommandError(f"{path} already exists")
    for path, template in files.items():
        path.write_text(template.substitute(name=name), encoding="utf-8")
    print(f"Wrote {name}.c and test_{name}.py. Next: hivelite udf build {name}.c && pytest")


def _find_sources(given: list[Path]) -> list[Path]:
    sources = []
    for path in given or [Path()]:
        named = path if path.exists() or path.suffix else path.with_suffix(".c")
        found = sorted(named.glob("*.c")) if named.is_dir() else [named]
        if not found or not found[0].exists():
            raise CommandError(f"there is no C source at {path.absolute()}")
        sources += found
    return sources


def _compile(sources: list[Path], library: Path, flags: list[str]) -> None:
    """The library is replaced in one step, since a running process may have the old one loaded."""
    with tempfile.TemporaryDirectory(dir=library.absolute().parent, prefix=".build-") as folder:
        built = Path(folder, library.name)
        command = [
            *shlex.split(os.environ.get("CC", "cc")),
            *("-O2", "-g", "-Wall", "-shared", "-fPIC", f"-I{hivelite.get_include()}"),
            *(str(source.absolute()) for source in sources),
            *("-o", str(built), "-lm", *flags),
        ]
        try:
            status = subprocess.run(command, check=False).returncode
        except FileNotFoundError:
            raise CommandError(
                f"there is no C compiler {command[0]!r}; install one, or set CC"
            ) from None
        if status != 0:
            raise CommandError(f"{command[0]} failed with exit status {status}")
        built.replace(library)
    print(f"Built {library}")


def _build(given: list[Path], output: Path | None, flags: list[str]) -> None:
    sources = _find_sources(given)
    if output is not None:
        _compile(sources, output, flags)
        return
    for source in sources:
        _compile([source], source.with_suffix(".so"), flags)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="hivelite udf", description="Start and build C functions; export Python ones."
    )
    actions = parser.add_subparsers(dest="action", required=True)
    new = actions.add_parser("new", help="write NAME.c and a test of it in the current folder")
    new.add_argument("name", metavar="NAME")
    build = actions.add_parser(
        "build",
        help="compile each source to a shared object beside it",
        epilog="Whatever follows -- goes to the compiler, which is $CC or cc.",
    )
    build.add_argument("sources", nargs="*", type=Path, help="files or folders; by default *.c")
    build.add_argument("-o", "--output", type=Path, help="link all sources into this one library")

    udf_export.add_arguments(
        actions.add_parser("export", help="write a TRANSFORM script, and print the query for it")
    )

    split = arguments.index("--") if "--" in arguments else len(arguments)
    options = parser.parse_args(arguments[:split])
    if options.action == "new":
        _new(options.name)
    elif options.action == "export":
        udf_export.run(options)
    else:
        _build(options.sources, options.output, arguments[split + 1 :])
    return 0
