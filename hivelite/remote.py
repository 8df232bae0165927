"""Remote stores, through fsspec. csrc/include/hivelite_remote.h describes the requests."""

from __future__ import annotations

import posixpath
import shutil
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any

import fsspec

Entry = tuple[str, bool, int, int]  # A URI, whether it is a folder, its size and its time.

# Hadoop's schemes that fsspec knows by other names.
_PROTOCOLS = {"s3a": "s3", "s3n": "s3", "abfss": "abfs", "wasb": "abfs", "wasbs": "abfs"}
_S3_CREDENTIALS = {"access.key": "key", "secret.key": "secret", "session.token": "token"}


def _s3_options(bucket: str, settings: dict[str, str]) -> dict[str, Any]:
    """What Hadoop's settings say. s3fs finds the rest where AWS's own tools would."""

    def setting(name: str) -> str:
        return settings.get(f"fs.s3a.bucket.{bucket}.{name}", settings.get(f"fs.s3a.{name}", ""))

    options: dict[str, Any] = {
        option: setting(name) for name, option in _S3_CREDENTIALS.items() if setting(name)
    }
    if setting("aws.credentials.provider").endswith("AnonymousAWSCredentialsProvider"):
        options["anon"] = True
    if endpoint := setting("endpoint"):
        scheme = "http" if setting("connection.ssl.enabled").lower() == "false" else "https"
        options["endpoint_url"] = endpoint if "://" in endpoint else f"{scheme}://{endpoint}"
    if region := setting("endpoint.region"):
        options["client_kwargs"] = {"region_name": region}
    return options


class _Place:
    """A URI or a local path, as a file system and the name that it has there.

    Only the scheme and host go through fsspec's URL syntax, in which ``::`` is an operator.
    """

    def __init__(self, uri: str, settings: dict[str, str]) -> None:
        self.is_local = uri.startswith("/")
        if self.is_local:
            self._root, self._base, self.system = "", "", fsspec.filesystem("file")
        else:
            self._connect(uri, settings)
        self.name: str = self._base + uri[len(self._root) :] or "/"

    def _connect(self, uri: str, settings: dict[str, str]) -> None:
        scheme, _, rest = uri.partition("://")
        host = rest.partition("/")[0]
        if "::" in host:
            raise ValueError(f"{host} is not the name of a bucket or a host")
        protocol = _PROTOCOLS.get(scheme, scheme)
        try:
            fsspec.get_filesystem_class(protocol)
        except (ImportError, ValueError) as error:
            raise NotImplementedError(f"fsspec has no driver for {scheme}:// ({error})") from error
        options = _s3_options(host, settings) if protocol == "s3" else {}
        self.system, base = fsspec.url_to_fs(f"{protocol}://{host}/", **options)
        self.system.invalidate_cache()
        self._root, self._base = f"{scheme}://{host}", base.rstrip("/")

    def entry(self, details: dict[str, Any]) -> Entry:
        uri = self._root + details["name"].rstrip("/")[len(self._base) :]
        time = details.get("LastModified") or details.get("mtime") or 0
        seconds = time.timestamp() if isinstance(time, datetime) else time
        return uri, details["type"] == "directory", details["size"] or 0, int(seconds)

    def check_store(self) -> None:
        """A missing folder is an empty one, but a misspelled bucket must not pass for that."""
        try:
            with suppress(PermissionError):
                self.system.info(self._base or "/")
        except FileNotFoundError as error:
            raise FileNotFoundError(f"{self._root} does not exist") from error

    def files(self) -> list[str]:
        """Itself if it is a file, and otherwise all those under it."""
        return list(self.system.find(self.name))


def _inspect(place: _Place) -> list[Entry]:
    try:
        return [place.entry(place.system.info(place.name))]
    except FileNotFoundError:
        place.check_store()
        return []


def _list(place: _Place) -> list[Entry]:
    try:
        found = place.system.ls(place.name, detail=True)
    except FileNotFoundError:
        place.check_store()
        return []
    # Some tools mark a folder with an empty object of its name.
    return [place.entry(one) for one in found if one["name"].rstrip("/") != place.name]


def _glob(place: _Place) -> list[Entry]:
    return [place.entry(one) for one in place.system.glob(place.name, detail=True).values()]


def _copy(source: _Place, target: _Place) -> list[Entry]:
    names = source.files()
    if not names:
        raise FileNotFoundError(source.name)
    for name in (name for name in names if not name.endswith("/")):
        copy = target.name + name[len(source.name) :]
        if not target.system.exists(folder := posixpath.dirname(copy)):
            target.check_store()  # Or makedirs would make a bucket.
            target.system.makedirs(folder, exist_ok=True)
        if source.system is target.system:
            source.system.cp_file(name, copy)
        elif target.is_local:
            source.system.get_file(name, copy)
        elif source.is_local:
            target.system.put_file(name, copy)
        else:
            with source.system.open(name) as old, target.system.open(copy, "wb") as new:
                shutil.copyfileobj(old, new)
    return []


def _remove(place: _Place) -> list[Entry]:
    # A file at a time, since fsspec's rm would read wildcards in their names.
    for name in place.files():
        place.system.rm_file(name)
    if place.system.exists(place.name):  # Where folders are real, the empty ones remain.
        for folder, _, _ in place.system.walk(place.name, topdown=False):
            place.system.rmdir(folder)
    return []


# In the order of HlRemoteOperation.
_OPERATIONS: list[Callable[..., list[Entry]]] = [_inspect, _list, _glob, _copy, _remove]


def perform(operation: int, uris: list[str], settings: dict[str, str]) -> list[Entry]:
    return _OPERATIONS[operation](*(_Place(uri, settings) for uri in uris))
