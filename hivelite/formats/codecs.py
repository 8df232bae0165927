"""The codecs of text files that the engine lacks: zstd, and Hadoop's framing of snappy and LZ4."""

from __future__ import annotations

from collections.abc import Iterator
from io import BytesIO

import pyarrow as pa

from hivelite.formats import varint
from hivelite.formats.request import Request

_BLOCK_CODECS = {"snappy": "snappy", "lz4": "lz4_raw"}
_BLOCK_SIZE = 192 << 10  # Hadoop's buffers take 256 KB, and a block may grow when compressed.
_MAX_EXPANSION = 256


def _lz4_size(block: bytes) -> int:
    """A block does not say how long it was, so add up its literals and matches."""
    source = BytesIO(block)

    def extended(length: int) -> int:
        more = 255 if length == 15 else 0
        while more == 255:
            more = int.from_bytes(source.read(1), "big")
            length += more
        return length

    size = 0
    while token := source.read(1):
        literals = extended(token[0] >> 4)
        source.seek(source.tell() + literals)
        size += literals + (extended(token[0] & 15) + 4 if source.read(2) else 0)
    return size


def decompress_block(block: bytes, codec: str) -> bytes:
    size = varint.read(BytesIO(block)) if codec == "snappy" else _lz4_size(block)
    if size > _MAX_EXPANSION * len(block):
        raise ValueError("it is damaged")
    return bytes(pa.decompress(block, size, codec, asbytes=True))


def _read_blocks(file: pa.OSFile, codec: str) -> Iterator[bytes]:
    """Each block is its length, then chunks that are each a compressed length and the bytes."""

    def take(size: int) -> bytes:
        if size > file.size() - file.tell():
            raise ValueError("it ends in the middle of a block")
        return bytes(file.read(size))

    while file.tell() < file.size():
        missing = int.from_bytes(take(4), "big")
        while missing > 0:
            chunk = decompress_block(take(int.from_bytes(take(4), "big")), codec)
            missing -= len(chunk)
            yield chunk


class Reader:
    def __init__(self, request: Request) -> None:
        file = pa.OSFile(request.path)
        self._blocks: Iterator[bytes] = iter(())
        self._source = BytesIO()
        if request.format in _BLOCK_CODECS:
            self._blocks = _read_blocks(file, _BLOCK_CODECS[request.format])
        else:
            self._source = pa.CompressedInputStream(file, request.format)

    def readinto(self, target: memoryview) -> int:
        while not (size := self._source.readinto(target)):
            block = next(self._blocks, None)
            if block is None:
                break
            self._source = BytesIO(block)
        return size


class Writer:
    def __init__(self, request: Request) -> None:
        self._block_codec = _BLOCK_CODECS.get(request.format)
        file = pa.OSFile(request.path, "wb")
        self._sink = file if self._block_codec else pa.CompressedOutputStream(file, request.format)

    def write(self, contents: bytes) -> None:
        if not self._block_codec:
            self._sink.write(contents)
            return
        for start in range(0, len(contents), _BLOCK_SIZE):
            block = contents[start : start + _BLOCK_SIZE]
            chunk = pa.compress(block, self._block_codec, asbytes=True)
            self._sink.write(len(block).to_bytes(4, "big") + len(chunk).to_bytes(4, "big") + chunk)

    def close(self) -> None:
        self._sink.close()
