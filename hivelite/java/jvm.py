"""The JVM: a child process that all of this process's connections share."""

from __future__ import annotations

import atexit
import contextlib
import os
import socket
import struct
import subprocess
import tempfile
import threading
from typing import ClassVar

from hivelite.java.bridge import jvm_command
from hivelite.java.jars import JavaSetupError

_LENGTH = struct.Struct("=I")
_FAILURE = 2
_STANDARD_ERROR = 2


class JavaError(Exception):
    """What Java threw, with its stack trace."""


def _listen_privately() -> tuple[socket.socket, int]:
    """A socket whose file is already removed, and the descriptor that alone still leads to it."""
    with tempfile.TemporaryDirectory(prefix="hivelite-") as folder:
        opened = os.open(folder, os.O_PATH)  # A socket's path must be short.
        try:
            listener = socket.socket(socket.AF_UNIX)
            listener.bind(f"/proc/self/fd/{opened}/socket")
            listener.setblocking(True)  # Whatever the program's default timeout.
            listener.listen(socket.SOMAXCONN)
            return listener, os.open("socket", os.O_PATH, dir_fd=opened)
        finally:
            os.close(opened)


class Jvm:
    """Its first connection is a lifeline: it echoes on it, and exits when it closes."""

    _all: ClassVar[dict[tuple[str, ...], Jvm]] = {}
    _lock = threading.Lock()

    def __init__(self, jars: tuple[str, ...]) -> None:
        self._jars = jars
        self._descriptor = os.open(os.devnull, os.O_PATH)
        self._process: subprocess.Popen[bytes] | None = None
        self._parent = 0
        self._lifeline = socket.socket(socket.AF_UNIX)
        self.address = f"/proc/self/fd/{self._descriptor}"  # It outlasts a restart.
        atexit.register(self.stop)

    @classmethod
    def for_jars(cls, jars: tuple[str, ...]) -> Jvm:
        with cls._lock:
            if jars not in cls._all:
                cls._all[jars] = cls(jars)
            return cls._all[jars]

    def revive(self) -> None:
        """Starts it, unless it is running."""
        with self._lock:
            if not self._answers():
                self.stop()
                self._start()

    def _answers(self) -> bool:
        try:
            self._lifeline.send(b"?", socket.MSG_NOSIGNAL)
            return bool(self._lifeline.recv(1))
        except OSError:
            return False

    def _connect(self) -> socket.socket:
        connection = socket.socket(socket.AF_UNIX)
        connection.settimeout(None)
        try:
            connection.connect(self.address)
        except OSError:
            connection.close()
            raise
        return connection

    def _start(self) -> None:
        command = jvm_command(self._jars)
        listener, descriptor = _listen_privately()
        with listener:
            os.dup2(descriptor, self._descriptor, inheritable=False)
            os.close(descriptor)
            self._lifeline = self._connect()
            # What functions print stays out of results, and Ctrl-C stops only the statement.
            self._process = subprocess.Popen(
                command, stdin=listener.fileno(), stdout=_STANDARD_ERROR, start_new_session=True
            )
            self._parent = os.getpid()
        if not self._answers():
            raise JavaSetupError(
                f"{command[0]} exited with status {self._process.wait()} as it started; "
                "it says why on standard error"
            )

    def stop(self) -> None:
        self._lifeline.close()
        if self._process and self._parent == os.getpid():
            self._process.kill()
            self._process.wait()

    def ask(self, request: bytes) -> bytes:
        """A conversation of one request, in the frames of protocol.h."""
        reply = b""
        with contextlib.suppress(OSError, struct.error), self._connect() as connection:
            connection.sendall(_LENGTH.pack(len(request)) + request)
            with connection.makefile("rb") as replies:
                while not reply:
                    reply = replies.read(*_LENGTH.unpack(replies.read(_LENGTH.size)))
        if not reply:
            raise JavaError("the JVM ended while it loaded the class")
        if reply[0] == _FAILURE:
            raise JavaError(reply[1:].decode(errors="replace"))
        return reply[1:]


def _forget_lock() -> None:
    Jvm._lock = threading.Lock()


os.register_at_fork(after_in_child=_forget_lock)
