"""Finding what ``CREATE FUNCTION ... AS 'module.name'`` means among the added resources."""

from __future__ import annotations

import os
import sys
from types import ModuleType

from hivelite.functions.overload import define

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hivelite.functions.inference import Inference
    from hivelite.functions.overload import Definition


def _load_module(path: str, modules: dict[object, object]) -> object:
    """Run a file as a module of this connection's own, again if the file has changed."""
    with open(path, "rb") as file:
        source = file.read()
    if (path, source) not in modules:
        module = ModuleType(f"_hivelite_resource_{id(modules):x}_{len(modules)}")
        module.__file__ = path
        sys.modules[module.__name__] = module  # Dataclasses look their module up while it runs.
        try:
            exec(compile(source, path, "exec", dont_inherit=True), module.__dict__)
        finally:
            del sys.modules[module.__name__]
        modules[path, source] = module
    return modules[path, source]


def load_function(
    name: str,
    class_name: str,
    resources: list[str],
    modules: dict[object, object],
    inference: Inference,
) -> Definition:
    module_name, _, attribute = class_name.rpartition(".")
    for path in resources:
        file_name = os.path.basename(path)
        if module_name.rpartition(".")[2] not in (
            file_name.partition(".")[0],
            file_name.partition(".")[0].removeprefix("lib"),
        ):
            continue
        if not file_name.endswith(".py"):
            return path, attribute
        return define(name, getattr(_load_module(path, modules), attribute), inference)
    added = ", ".join(resources) or "none"
    raise LookupError(
        f"Class {class_name} not found: no added resource is the module {module_name!r} "
        f"(added: {added})"
    )
