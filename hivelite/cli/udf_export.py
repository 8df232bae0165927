"""``hivelite udf export``."""

from __future__ import annotations

import argparse
import inspect
import re
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from hivelite.cli import CommandError
from hivelite.export import bundle, query
from hivelite.export.filter import Job, bind
from hivelite.export.values import parse_type
from hivelite.functions import sites
from hivelite.functions.annotations import declared_type
from hivelite.functions.journal import Journal
from hivelite.functions.options import options_of
from hivelite.functions.overload import Overload

_MARK = "made by ``hivelite udf export``"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="FILE", type=Path, help="a Python file")
    parser.add_argument("name", metavar="NAME", help="a function or class in it")
    parser.add_argument("-o", "--output", type=Path, help="by default NAME_transform.py")
    parser.add_argument("--table", default="my_table", help="what the query reads")
    parser.add_argument(
        "--args", metavar="COLUMNS", help="as in 'text string, n int'; by default the parameters"
    )
    parser.add_argument("--returns", metavar="TYPE", help="by default the annotated type")
    parser.add_argument(
        "--keep", metavar="COLUMNS", help="columns to pass through; an aggregate groups by them"
    )


def _locate(source: Path) -> tuple[Path, str]:
    """The folder that a file is imported from, and its dotted name there."""
    if source.suffix != ".py" or not source.is_file():
        raise CommandError(f"there is no Python file at {source.absolute()}")
    root, names = source.absolute().parent, [source.stem] * (source.stem != "__init__")
    while (root / "__init__.py").exists():
        root, names = root.parent, [root.name, *names]
    return root, ".".join(names)


def _load(root: Path, module: str, name: str) -> Any:
    sys.path.insert(0, str(root))
    offered = vars(import_module(module))
    if name not in offered:
        own = [key for key, one in offered.items() if getattr(one, "__module__", "") == module]
        raise CommandError(f"{module} has no {name}. It offers {', '.join(own) or 'nothing'}")
    if isinstance(offered[name], (list, tuple)):
        raise CommandError(f"{name} is a list of overloads; export each by its own name")
    return offered[name]


def _columns(text: str | None) -> query.Columns:
    if not text:
        return []
    struct = parse_type(f"struct<{text}>")
    return list(zip(struct.names, struct.children, strict=True))


def _parameter_columns(overload: Overload, declared: Any) -> query.Columns:
    """Those that have no default."""
    function = getattr(overload.target, overload.method) if overload.method else overload.target
    names = list(inspect.signature(function).parameters)
    patterns = overload.signature.patterns()
    types = (
        [one.result_type() for one in overload.signature.parameters]
        if declared is None
        else [declared_type(one) for one in declared]
    )
    if None in types or len(types) != len(patterns) or "..." in "".join(patterns):
        raise CommandError(f"the arguments of {overload.name} need types: give them with --args")
    names = names[names[:1] in (["self"], ["cls"]) :]
    return [
        (name, parse_type(str(hive_type)))
        for name, hive_type, pattern in zip(names, types, patterns, strict=False)
        if not pattern.endswith("?")
    ]


def _result_columns(site: sites.Site, name: str) -> query.Columns:
    if "void" in re.findall(r"\w+", site.result_type):
        raise CommandError(f"the result of {name} needs a type: annotate it, or give --returns")
    result = parse_type(site.result_type)
    if isinstance(site, sites.TableSite) and result.kind == "struct":
        return list(zip(result.names, result.children, strict=True))
    return [("col" if isinstance(site, sites.TableSite) else name.lower(), result)]


def _check_output(script: Path) -> None:
    if not re.fullmatch(r"\w[\w.-]*", script.name):
        raise CommandError(f"Hive cannot run {script.name!r}: use letters, digits, _, - and .")
    if script.exists() and _MARK.encode() not in script.read_bytes()[:200]:
        raise CommandError(f"{script} already exists, and is not an exported script")


def _export(options: argparse.Namespace) -> None:
    name = options.name
    script = options.output or Path(f"{name}_transform.py")
    _check_output(script)
    root, module = _locate(options.source)
    target = _load(root, module, name)
    declared = options_of(target, {"returns": options.returns})
    if declared.get("vectorized"):
        raise CommandError(f"{name} is vectorized, and a script has no Arrow")
    overload = Overload(name, target, Journal(), **declared)
    kept = _columns(options.keep)
    arguments = _columns(options.args) or _parameter_columns(overload, declared.get("args"))
    job = Job(module, name, len(kept), [str(one) for _, one in arguments], options.returns)
    site = bind(job, target, overload.journal)
    overload.journal.end()
    results = _result_columns(site, name)

    files, missing = bundle.gather(root, module)
    script.write_text(bundle.script_text(job, files), encoding="utf-8")
    if missing:
        print(f"-- The cluster's Python must have {', '.join(sorted(missing))}.")
    print(query.statements(site, script, options.table, kept, arguments, results))


def run(options: argparse.Namespace) -> None:
    try:
        _export(options)
    except (TypeError, ValueError) as error:
        raise CommandError(str(error)) from error
