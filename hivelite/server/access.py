"""Who is let in. A client can run any code, so nobody is who could not do that already."""

from __future__ import annotations

import hmac
import ipaddress
import os
import socket
import ssl
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from hivelite.server.options import Options

_WRONG_PASSWORD_SECONDS = 1
# The kernel lists sockets in pieces, and can leave one out if others come and go meanwhile.
_LOOKUP_ATTEMPTS = 5


class RefusedError(Exception):
    """The client is told why, and disconnected."""


def check_exposure(addresses: Iterable[str], options: Options) -> None:
    for address in addresses:
        is_protected = options.password is not None and options.certificate is not None
        if not is_protected and not ipaddress.ip_address(address).is_loopback:
            raise ValueError(
                f"other machines can reach {address}, and a client can run any code as you: "
                "give a password and a TLS certificate, or listen on localhost"
            )


def make_tls_context(options: Options) -> ssl.SSLContext | None:
    if options.certificate is None:
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    try:
        context.load_cert_chain(options.certificate, options.key)
    except OSError as error:
        raise ValueError(
            f"cannot read the TLS certificate {options.certificate} and its key: {error}"
        ) from None
    return context


def _spell(packed: bytes, port: int) -> str:
    words = (int.from_bytes(packed[i : i + 4], sys.byteorder) for i in range(0, len(packed), 4))
    return "".join(f"{word:08X}" for word in words) + f":{port:04X}"


def _spellings(address: tuple[str, int]) -> dict[str, str]:
    """As each of the kernel's tables would show it. Java reaches IPv4 through an IPv6 socket."""
    packed, port = ipaddress.ip_address(address[0]).packed, address[1]
    if len(packed) == 16:
        return {"tcp6": _spell(packed, port)}
    return {"tcp": _spell(packed, port), "tcp6": _spell(bytes(10) + b"\xff\xff" + packed, port)}


def _owners_of_peer(connection: socket.socket) -> Iterator[int]:
    ours = _spellings(connection.getsockname())
    for _ in range(_LOOKUP_ATTEMPTS):
        for name, theirs in _spellings(connection.getpeername()).items():
            table = Path("/proc/net", name)
            for line in table.read_text().splitlines() if table.exists() else ():
                if f" {theirs} {ours[name]} " in line:
                    user, _timeout, inode = line.split()[7:10]
                    if inode != "0":  # A socket that has been closed is listed as root's.
                        yield int(user)


def admit(connection: socket.socket, given: bytes | None, options: Options) -> None:
    """Raises unless the password is right or, if there is none, the peer is this server's user."""
    if options.password is None:
        if next(_owners_of_peer(connection), None) != os.geteuid():
            raise RefusedError(
                "this server has no password, so it admits only the user who started it"
            )
    elif given is None:
        raise RefusedError("this server needs a password, sent by SASL PLAIN")
    elif not hmac.compare_digest(given, options.password.encode()):
        time.sleep(_WRONG_PASSWORD_SECONDS)
        raise RefusedError("Error validating the login: the password is wrong")
