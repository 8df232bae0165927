"""One network connection, served by a thread of its own."""

from __future__ import annotations

import contextlib
import logging
import select
import socket
import ssl
import threading
import time

from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.Thrift import TType
from thrift.transport.TTransport import TMemoryBuffer

from hivelite.server import access
from hivelite.server.options import Options
from hivelite.server.service import Service, make_processor
from hivelite.server.sessions import Sessions
from hivelite.server.wire import Wire

_logger = logging.getLogger("hivelite.server")
_MAX_LIST_LENGTH = 100_000


class _Requests(TBinaryProtocol):  # type: ignore[misc]
    def skip(self, kind: int, *depth: int) -> None:
        """Thrift would decode an unknown field's bytes as text."""
        if kind == TType.STRING:
            self.readBinary()
        else:
            super().skip(kind, *depth)


class Client(threading.Thread):
    """Its sessions end when it does."""

    def __init__(
        self,
        connection: socket.socket,
        tls: ssl.SSLContext | None,
        sessions: Sessions,
        options: Options,
    ) -> None:
        super().__init__(name="hivelite client", daemon=True)
        self.is_admitted = False
        self._socket = connection  # Other threads use this one, which stays open until `close`.
        self._tls = tls
        self._sessions = sessions
        self._options = options

    def run(self) -> None:
        try:
            with self._connect() as connection:
                self._serve(connection)
        except (EOFError, ConnectionError):
            pass
        except Exception as error:  # Whatever a client sends, it loses only its own connection.
            _logger.warning("dropped a client: %s", str(error) or type(error).__name__)
        finally:
            self.hang_up()
            for session in self._sessions.of(self):
                self._sessions.close(session)

    def _connect(self) -> socket.socket:
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        connection = self._socket.dup()
        connection.settimeout(self._options.login_timeout)
        return self._tls.wrap_socket(connection, server_side=True) if self._tls else connection

    def _serve(self, connection: socket.socket) -> None:
        options = self._options
        wire = Wire(connection, options.max_request_size)
        wire.deadline = time.monotonic() + options.login_timeout
        wire.log_in(lambda password: access.admit(connection, password, options))
        self.is_admitted = True
        processor = make_processor(Service(self._sessions, self))
        requests = _Requests(wire, strictRead=True, container_length_limit=_MAX_LIST_LENGTH)
        while True:
            self._await_request(wire)
            reply = TMemoryBuffer()
            processor.process(requests, TBinaryProtocol(reply))
            wire.reply(reply.getvalue(), options.idle_timeout)

    def _await_request(self, wire: Wire) -> None:
        """A client is not idle while its statement runs."""
        while True:
            wire.deadline = time.monotonic() + self._options.idle_timeout
            was_busy = any(session.is_busy() for session in self._sessions.of(self))
            try:
                wire.await_request()
                wire.deadline = time.monotonic() + self._options.idle_timeout
                return
            except TimeoutError:
                if not was_busy:
                    raise TimeoutError("it was idle for too long") from None

    def has_gone(self) -> bool:
        watcher = select.poll()
        watcher.register(self._socket, select.POLLRDHUP)
        return bool(watcher.poll(0))

    def hang_up(self) -> None:
        """Stops its statements, and wakes its thread. Any thread may call this."""
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        for session in self._sessions.of(self):
            session.cancel()

    def close(self) -> None:
        self._socket.close()
