"""The variable-length integers of Thrift, Protocol Buffers and Avro."""

from __future__ import annotations

from io import BytesIO


def read_at(source: bytes, position: int) -> tuple[int, int]:
    """The number, and the position after it."""
    if position < len(source) and source[position] < 0x80:
        return source[position], position + 1
    rest = BytesIO(source[position : position + 10])
    return read(rest), position + rest.tell()


def read(source: BytesIO) -> int:
    value = 0
    for shift in range(0, 70, 7):
        byte = source.read(1)
        if not byte:
            break
        value |= (byte[0] & 0x7F) << shift
        if byte[0] < 0x80:
            return value
    raise ValueError("its metadata is damaged")


def encode(value: int) -> bytes:
    encoded = bytearray()
    while value >= 0x80:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes([*encoded, value])


def to_signed(zigzag: int) -> int:
    return (zigzag >> 1) ^ -(zigzag & 1)


def from_signed(value: int) -> int:
    return (value << 1) ^ (value >> 63)
