"""The codecs of Avro's blocks that the engine lacks. It writes a block, and reads the result."""

from __future__ import annotations

import lzma
import zlib
from collections.abc import Callable
from io import BytesIO
from typing import ClassVar

import pyarrow as pa

from hivelite.formats.codecs import decompress_block
from hivelite.formats.request import Request


def _checksum(contents: bytes) -> bytes:
    return zlib.crc32(contents).to_bytes(4, "big")


def _from_snappy(block: bytes) -> bytes:
    contents = decompress_block(block[:-4], "snappy")
    if _checksum(contents) != block[-4:]:
        raise ValueError("a block's checksum is wrong")
    return contents


class _Codec:
    FUNCTIONS: ClassVar[dict[str, Callable[[bytes], bytes]]]

    def __init__(self, request: Request) -> None:
        self._function = self.FUNCTIONS[request.format.removeprefix("Avro ")]
        self._result = BytesIO()

    def write(self, block: bytes) -> None:
        self._result = BytesIO(self._function(block))

    def readinto(self, target: memoryview) -> int:
        return self._result.readinto(target)


class Reader(_Codec):
    FUNCTIONS: ClassVar = {
        "snappy": _from_snappy,
        "xz": lzma.decompress,
        "zstandard": lambda block: pa.CompressedInputStream(pa.BufferReader(block), "zstd").read(),
    }


class Writer(_Codec):
    FUNCTIONS: ClassVar = {
        "snappy": lambda block: pa.compress(block, "snappy", asbytes=True) + _checksum(block),
        "xz": lzma.compress,
        "zstandard": lambda block: pa.compress(block, "zstd", asbytes=True),
    }
