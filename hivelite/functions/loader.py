"""Finding what ``CREATE FUNCTION ... AS 'module.name'`` means, and what packages have installed."""

from __future__ import annotations

import os
import weakref
from importlib import import_module

from hivelite.functions.definition import define, define_exported
from hivelite.functions.namespace import Namespace
from hivelite.functions.resources import Archives, describe_contents, holds_java_class

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from importlib.metadata import EntryPoint
    from types import ModuleType

    from hivelite.functions.definition import Definition
    from hivelite.functions.journal import Journal

_MAX_LISTED = 40
_HIVE_PACKAGES = ("org.apache.hadoop.hive.", "org.apache.hive.")


def _listed(names: Iterable[str]) -> str:
    shown = sorted(names)
    return (
        ", ".join(shown[:_MAX_LISTED]) + (", ..." if len(shown) > _MAX_LISTED else "") or "nothing"
    )


def _tails(dotted: str) -> Iterator[str]:
    """The longest first."""
    while dotted:
        yield dotted
        dotted = dotted.partition(".")[2]


def _exports(library: str) -> set[str]:
    with open(library, "rb") as file:
        after_prefixes = file.read().split(b"hl_udf_export_")[1:]
    return {
        name
        for rest in after_prefixes
        if (name := rest[:256].partition(b"\0")[0].decode(errors="replace")).isidentifier()
    }


def _offers(module: ModuleType) -> dict[str, object]:
    """What a module has that could be a function."""
    return {
        name: value
        for name, value in vars(module).items()
        if not name.startswith("_")
        and callable(value)
        and getattr(value, "__module__", None) == module.__name__
    }


def _choose(wanted: str, sql_name: str, offered: Iterable[str], class_name: str, file: str) -> str:
    """The named class, or else the function that bears the SQL name."""
    found = [one for one in offered if one == wanted] or [
        one for one in offered if one.lower() == sql_name
    ]
    if not found:
        raise LookupError(
            f"Class {class_name} not found: {file} has neither {wanted} nor {sql_name}. "
            f"It offers {_listed(offered)}"
        )
    return found[0]


def _attribute(module: ModuleType, sql_name: str, class_name: str, file: str) -> object:
    wanted = class_name.rpartition(".")[2]
    for name in (wanted, sql_name):
        if hasattr(module, name) and type(getattr(module, name)) is not type(module):
            return getattr(module, name)
    return getattr(module, _choose(wanted, sql_name, _offers(module), class_name, file))


def _import_installed(name: str) -> ModuleType | None:
    if not all(map(str.isidentifier, name.split("."))):
        return None
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        return None


def _close(archives: Archives, namespaces: list[Namespace]) -> None:
    archives.close()
    while namespaces:
        namespaces.pop().close()


class Loader:
    """One connection's. ``close`` forgets its modules and removes what it unpacked."""

    def __init__(self, journal: Journal) -> None:
        self.archives = Archives()
        self._journal = journal
        self._namespaces: list[Namespace] = []
        self._installed: dict[str, EntryPoint] | None = None
        self.close = weakref.finalize(self, _close, self.archives, self._namespaces)

    def installed(self) -> dict[str, EntryPoint]:
        if self._installed is None:
            from importlib.metadata import entry_points

            self._installed = {
                one.name.lower(): one for one in entry_points(group="hivelite.functions")
            }
        return self._installed

    def load_installed(self, name: str) -> Definition:
        return define(name, self.installed()[name].load(), self._journal)

    def load(
        self, name: str, class_name: str, resources: list[str], java_classpath: str | None = None
    ) -> Definition:
        """A Python or C function wins over a Java class of the same name."""
        try:
            return self._load_python_or_c(name, class_name, resources)
        except LookupError:
            jar = next((path for path in resources if holds_java_class(path, class_name)), "")
            if not jar and not class_name.startswith(_HIVE_PACKAGES):
                raise
        from hivelite.java import define_java

        return define_java(name, class_name, resources, jar, java_classpath)

    def _load_python_or_c(self, name: str, class_name: str, resources: list[str]) -> Definition:
        """The earliest resource wins, among those whose module matches equally well."""
        held = {path: self.archives.modules_in(path) for path in resources if os.path.exists(path)}
        module_name = class_name.rpartition(".")[0]
        for tail in (*_tails(module_name), *_tails(class_name)):
            package, dot, last = tail.rpartition(".")
            for resource, files in held.items():
                library = files.get(tail) or files.get(f"{package}{dot}lib{last}", ".py")
                if not library.endswith(".py"):
                    return self._load_library(name, class_name, library, resource)
                if tail in files:
                    module = self._namespace_for([files, *held.values()]).load(tail)
                    return define(
                        name,
                        _attribute(module, name, class_name, f"{tail} in {resource}"),
                        self._journal,
                        resource,
                    )
        installed = _import_installed(module_name)
        if installed is None:
            raise self._not_found(class_name, resources, held)
        return define(name, _attribute(installed, name, class_name, module_name), self._journal)

    def _load_library(self, name: str, class_name: str, library: str, resource: str) -> Definition:
        wanted, exports = class_name.rpartition(".")[2], _exports(library)
        # With no exports, the attempt to load it says best what is wrong.
        chosen = _choose(wanted, name, exports, class_name, resource) if exports else wanted
        return define_exported(library, chosen, resource)

    def _namespace_for(self, held: list[dict[str, str]]) -> Namespace:
        files = {name: file for one in reversed(held) for name, file in one.items()}
        for namespace in reversed(self._namespaces):
            if namespace.admit(files):
                return namespace
        self._namespaces.append(Namespace())
        self._namespaces[-1].admit(files)
        return self._namespaces[-1]

    def _not_found(
        self, class_name: str, resources: list[str], held: dict[str, dict[str, str]]
    ) -> Exception:
        facts = [
            describe_contents(path, _listed(held[path]) if held[path] else None)
            if path in held
            else f"{path} does not exist"
            for path in dict.fromkeys(resources)
        ]
        return LookupError(
            f"Class {class_name} not found: {'; '.join(facts) or 'no jar or file has been added'}"
        )
