"""Listening, and keeping the number of clients within bounds."""

from __future__ import annotations

import contextlib
import errno
import logging
import select
import socket
import threading
import time

from hivelite.server import access
from hivelite.server.client import Client
from hivelite.server.options import Options
from hivelite.server.sessions import Sessions

_logger = logging.getLogger("hivelite.server")
_TICK_SECONDS = 0.1
_FAREWELL_SECONDS = 10
_SPARE_CLIENTS = 128  # For those who are logging in, or being told that there is no room.


def _listen(options: Options, stack: contextlib.ExitStack) -> list[socket.socket]:
    """On each of the host's addresses, since clients differ in which they try first."""
    found = socket.getaddrinfo(
        options.host or None, options.port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
    )
    families = {str(address[0]): family for family, _, _, _, address in found}
    access.check_exposure(families, options)
    listeners: list[socket.socket] = []
    for host, family in families.items():
        port = listeners[0].getsockname()[1] if listeners else options.port
        try:
            listener = socket.create_server((host, port), family=family, backlog=socket.SOMAXCONN)
        except OSError as error:
            if error.errno not in (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT):
                raise
        else:
            listener.setblocking(False)
            listeners.append(stack.enter_context(listener))
    if not listeners:
        raise ValueError(f"{options.host} is not an address of this machine")
    return listeners


class Server:
    """Serves on threads of its own, from when it is made until it is closed."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._tls = access.make_tls_context(options)
        self._clients: list[Client] = []
        self._is_closing = False
        with contextlib.ExitStack() as stack:
            self._listeners = _listen(options, stack)
            self._sessions = stack.enter_context(contextlib.closing(Sessions(options)))
            self._resources = stack.pop_all()
        self.port: int = self._listeners[0].getsockname()[1]
        self.warehouse = self._sessions.warehouse
        self._thread = threading.Thread(target=self._run, name="hivelite server", daemon=True)
        self._thread.start()

    def _run(self) -> None:
        listeners = {listener.fileno(): listener for listener in self._listeners}
        watcher = select.poll()
        for descriptor in listeners:
            watcher.register(descriptor, select.POLLIN)
        while not self._is_closing:
            ready = watcher.poll(_TICK_SECONDS * 1000)
            self._tidy()
            for descriptor, _ in ready:
                try:
                    self._accept(listeners[descriptor])
                except (OSError, RuntimeError) as error:  # Out of descriptors or threads, for now.
                    _logger.warning("cannot take a client: %s", error)
                    time.sleep(_TICK_SECONDS)

    def _tidy(self) -> None:
        for client in tuple(self._clients):
            if not client.is_alive():
                self._clients.remove(client)
                client.close()
            elif client.has_gone():
                client.hang_up()
        self._sessions.enforce_timeouts()

    def _accept(self, listener: socket.socket) -> None:
        connection, _ = listener.accept()
        if len(self._clients) >= self._options.max_sessions + _SPARE_CLIENTS:
            # So that connections which never log in cannot keep others out.
            slowest = next((client for client in self._clients if not client.is_admitted), None)
            if slowest is None:
                connection.close()
                return
            slowest.hang_up()
            slowest.join(_TICK_SECONDS)
            if slowest.is_alive():  # It is waiting out a wrong password.
                connection.close()
                return
        self._clients.append(Client(connection, self._tls, self._sessions, self._options))
        self._clients[-1].start()

    def close(self) -> None:
        """Cancels what is running, and disconnects everyone."""
        self._is_closing = True
        self._thread.join()
        for client in self._clients:
            client.hang_up()
        deadline = time.monotonic() + _FAREWELL_SECONDS
        while self._clients:
            client = self._clients.pop()
            if client.is_alive():
                client.join(max(0, deadline - time.monotonic()))
            client.close()
        self._resources.close()

    def __enter__(self) -> Server:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
