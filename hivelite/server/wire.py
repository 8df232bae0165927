"""A client's bytes: the SASL handshake, and then requests in SASL's frames or in none."""

from __future__ import annotations

import socket
import struct
import time
from collections.abc import Callable

from hivelite.server.access import RefusedError

_START, _OK, _BAD, _ERROR, _COMPLETE = range(1, 6)
_BINARY_PROTOCOL = 0x80  # How a Thrift message starts.
_SASL_HEADER = struct.Struct(">BI")
_LENGTH = struct.Struct(">I")
_MAX_SASL_SIZE = 4096
_CHUNK_SIZE = 64 << 10


class MalformedError(Exception):
    """The client broke the protocol or a limit, and is disconnected."""


class Wire:
    """A Thrift transport. Nothing is allocated for bytes that have only been promised."""

    def __init__(self, connection: socket.socket, max_request_size: int) -> None:
        self.deadline = 0.0  # For all that is read until it is next set.
        self._connection = connection
        self._max_request_size = max_request_size
        self._received = bytearray()
        self._is_framed = False
        self._frame_left = 0
        self._allowance = 0

    def _receive(self, size: int) -> None:
        while len(self._received) < size:
            left = self.deadline - time.monotonic()
            if left <= 0:
                raise TimeoutError
            self._connection.settimeout(left)
            chunk = self._connection.recv(_CHUNK_SIZE)
            if not chunk:
                raise EOFError
            self._received += chunk

    def _take(self, size: int) -> bytes:
        self._receive(size)
        taken = bytes(self._received[:size])
        del self._received[:size]
        return taken

    # Logging in

    def _take_sasl(self, *expected: int) -> bytes:
        status, size = _SASL_HEADER.unpack(self._take(_SASL_HEADER.size))
        if status not in expected or size > _MAX_SASL_SIZE:
            raise MalformedError("it speaks neither SASL nor Thrift's binary protocol")
        return self._take(size)

    def _send_sasl(self, status: int, message: str = "") -> None:
        self._connection.sendall(_SASL_HEADER.pack(status, len(message)) + message.encode("ascii"))

    def log_in(self, admit: Callable[[bytes | None], None]) -> None:
        """`admit` is given the password, if one was sent, and raises to refuse."""
        self._receive(1)
        if self._received[0] == _BINARY_PROTOCOL:
            admit(None)
            return
        self._is_framed = True
        mechanism = self._take_sasl(_START)
        credentials = self._take_sasl(_OK, _COMPLETE).split(b"\0", 2)
        try:
            if mechanism != b"PLAIN" or len(credentials) != 3:
                raise RefusedError("this server's only SASL mechanism is PLAIN")
            admit(credentials[2])
        except RefusedError as refusal:
            self._send_sasl(_BAD, str(refusal))
            raise
        self._send_sasl(_COMPLETE)

    # Requests and replies

    def await_request(self) -> None:
        self._receive(1)
        self._allowance = self._max_request_size

    def _check_size(self, size: int) -> None:
        if not 0 <= size <= self._allowance:
            raise MalformedError(f"its request is over the limit of {self._max_request_size} bytes")

    def read(self, size: int) -> bytes:
        self._check_size(size)
        self._allowance -= size
        if not self._is_framed:
            return self._take(size)
        pieces = []
        while size > 0:
            if self._frame_left == 0:
                (self._frame_left,) = _LENGTH.unpack(self._take(_LENGTH.size))
                self._check_size(max(0, self._frame_left - size))
            pieces.append(self._take(min(size, self._frame_left)))
            self._frame_left -= len(pieces[-1])
            size -= len(pieces[-1])
        return b"".join(pieces)

    readAll = read  # noqa: N815 - Thrift's name

    def reply(self, message: bytes, timeout: float) -> None:
        self._connection.settimeout(timeout)
        self._connection.sendall(
            _LENGTH.pack(len(message)) + message if self._is_framed else message
        )
