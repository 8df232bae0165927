"""A Hive TRANSFORM script, made by ``hivelite udf export``. It needs only Python 3.10 or later.

The modules at the end of this file are imported from there: the function's own, and the part of
hivelite that calls it.
"""

from __future__ import annotations

import sys
import traceback
from importlib import import_module
from importlib.abc import SourceLoader
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_loader


class Bundle(SourceLoader):
    def __init__(self, files: dict[str, str]) -> None:
        self._files = files

    def get_filename(self, fullname: str) -> str:
        stem = "exported/" + fullname.replace(".", "/")
        return f"{stem}.py" if f"{stem}.py" in self._files else f"{stem}/__init__.py"

    def get_data(self, path: str) -> bytes:
        return self._files[path].encode()

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return spec_from_loader(name, self) if self.get_filename(name) in self._files else None


def launch(job: tuple[object, ...], files: dict[str, str]) -> None:
    sys.meta_path.insert(0, Bundle({f"exported/{path}": text for path, text in files.items()}))
    sys.excepthook = traceback.print_exception  # Unlike the default, it shows the bundle's lines.
    runner = import_module("hivelite.export.filter")
    runner.main(runner.Job(*job))
