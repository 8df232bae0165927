"""The text of an exported script."""

from __future__ import annotations

import ast
import sys
import tokenize
from collections.abc import Iterator
from pathlib import Path

from hivelite.export.filter import Job

_INSTALLED = Path(__file__).parents[2]
_UNNEEDED = {"hivelite.functions.forking"}  # A script has no workers.


def _imports(source: str, package: str) -> Iterator[str]:
    """All that may be modules, wherever in the code they are imported."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package.rsplit(".", node.level - 1)[0] if node.level else ""
            module = ".".join(filter(None, (base, node.module)))
            yield module
            yield from (f"{module}.{alias.name}" for alias in node.names)


def gather(root: Path, module: str) -> tuple[dict[str, str], set[str]]:
    """The source of a module and of those under ``root`` that it imports, by relative path; and
    the packages that it needs besides those and the standard library."""
    files: dict[str, str] = {}
    missing = set()
    waiting, seen = [module], {"", *_UNNEEDED}
    while waiting:
        name = waiting.pop()
        if name in seen or name.partition(".")[0] in sys.stdlib_module_names:
            continue
        seen.add(name)
        parent, stem = name.rpartition(".")[0], name.replace(".", "/")
        waiting.append(parent)
        for path, package in ((f"{stem}/__init__.py", name), (f"{stem}.py", parent)):
            if (root / path).is_file():
                with tokenize.open(root / path) as file:
                    files[path] = file.read()
                waiting += _imports(files[path], package)
                break
        else:
            if (root / stem).is_dir():
                files[f"{stem}/__init__.py"] = ""
            elif not parent:
                missing.add(name)
    return files, missing - {"hivelite"}


def script_text(job: Job, own_files: dict[str, str]) -> str:
    files = own_files | gather(_INSTALLED, "hivelite.export.filter")[0]
    launcher = Path(__file__).with_name("launcher.py").read_text(encoding="utf-8")
    lines = ["#!/usr/bin/env python3", launcher, "", f"launch({tuple(job)!a}, {{"]
    for path, source in files.items():
        lines.append(f"    {path!a}:")
        lines += (f"        {line!a}" for line in source.splitlines(keepends=True))
        lines.append("        '',")
    return "\n".join([*lines, "})", ""])
