"""The file formats and codecs that the engine leaves to pyarrow.

Importing it is slow, so each module here is imported only when a file needs it. The engine's
threads call in, and one thread at a time uses a reader or writer.
"""

from __future__ import annotations

from importlib import import_module

from hivelite.formats.request import Request

_MODULES = {"Parquet": "parquet", "ORC": "orc", "Avro": "avro_codecs"}


def open_file(request_json: bytes) -> object:
    """A reader or writer, with the methods that csrc/python/format_host.c calls."""
    request = Request(request_json)
    module = import_module(f"{__name__}.{_MODULES.get(request.format.split()[0], 'codecs')}")
    return (module.Writer if request.is_for_writing else module.Reader)(request)
