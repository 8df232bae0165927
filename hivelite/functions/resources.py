"""The modules that jars, files and archives hold."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_CODE = (".py", ".so")
_TARS = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
_ZIPS = (".jar", ".zip", ".whl", ".egg", ".pyz")


def _files_under(folder: str) -> Iterator[str]:
    for parent, children, files in os.walk(folder):
        children[:] = sorted(name for name in children if not name.startswith("."))
        yield from (os.path.join(parent, name) for name in sorted(files) if name.endswith(_CODE))


def _module_name(relative_path: str) -> str:
    *packages, file = relative_path.split(os.sep)
    return ".".join([*packages, file.partition(".")[0]]).removesuffix(".__init__")


def _zip_names(path: str) -> list[str]:
    import zipfile

    try:
        with zipfile.ZipFile(path) as archive:
            return archive.namelist()
    except (zipfile.BadZipFile, FileNotFoundError):
        return []


def describe_contents(path: str, modules: str | None) -> str:
    """For an error, given the modules that it holds."""
    import zipfile

    if modules:
        return f"{path} offers the modules {modules}"
    if path.endswith(_ZIPS) and not zipfile.is_zipfile(path):
        return f"{path} is not a zip file"
    return f"{path} holds no Python module or shared object"


def holds_java_class(path: str, class_name: str) -> bool:
    return path.endswith(_ZIPS) and f"{class_name.replace('.', '/')}.class" in _zip_names(path)


class Archives:
    """Unpacks each version of an archive once, into a folder that lasts until ``close``."""

    def __init__(self) -> None:
        self._folders: dict[object, str] = {}
        self._process = os.getpid()

    def unpack(self, path: str) -> str:
        import tarfile
        import tempfile
        import zipfile

        status = os.stat(path)
        version = path, status.st_ino, status.st_size, status.st_mtime_ns
        if version not in self._folders:
            folder = self._folders[path] = tempfile.mkdtemp(prefix="hivelite-")
            try:
                if path.endswith(_TARS):
                    with tarfile.open(path) as tar:
                        tar.extractall(folder, filter="data")
                else:
                    with zipfile.ZipFile(path) as archive:
                        for member in archive.infolist():
                            os.chmod(archive.extract(member, folder), 0o700)
            except (tarfile.TarError, zipfile.BadZipFile, EOFError) as error:
                _remove(self._folders.pop(path))
                raise ValueError(f"cannot unpack {path}: {error}") from None
            self._folders[version] = self._folders.pop(path)
        return self._folders[version]

    def modules_in(self, path: str) -> dict[str, str]:
        """The file of each module that a resource holds, by its dotted name."""
        if os.path.isdir(path):
            folder = path
            root = (
                os.path.dirname(path) if os.path.exists(os.path.join(path, "__init__.py")) else path
            )
        elif path.endswith(_TARS) or (
            path.endswith(_ZIPS) and any(name.endswith(_CODE) for name in _zip_names(path))
        ):
            root = folder = self.unpack(path)
        else:
            name = os.path.basename(path)
            return {_module_name(name): path} if name.endswith(_CODE) or ".so." in name else {}
        return {_module_name(os.path.relpath(file, root)): file for file in _files_under(folder)}

    def close(self) -> None:
        while self._folders and os.getpid() == self._process:
            _remove(self._folders.popitem()[1])


def _remove(folder: str) -> None:
    import shutil

    shutil.rmtree(folder, ignore_errors=True)
