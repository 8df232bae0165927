"""Clients that misbehave or vanish harm nobody else."""

import contextlib
import random
import socket
import struct
import time

import pytest
from pyhive import exc, hive
from TCLIService import TCLIService, ttypes
from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.transport.TTransport import TMemoryBuffer, TTransportException

LOGIN = struct.pack(">BI5sBI4s", 1, 5, b"PLAIN", 2, 4, b"\0a\0b")
CALL = struct.pack(">HHI11sI", 0x8001, 1, 11, b"OpenSession", 0)
MALFORMED = {
    "http": b"POST / HTTP/1.1\r\n\r\n",
    "long handshake": struct.pack(">BI", 1, 2**31),
    "other mechanism": LOGIN.replace(b"PLAIN", b"OTHER"),
    "long frame": LOGIN + struct.pack(">I", 2**32 - 1),
    "framed noise": LOGIN + struct.pack(">I", 8) + b"nonsense",
    "long name": struct.pack(">HHi", 0x8001, 1, 2**31 - 1),
    "negative name": struct.pack(">HHi", 0x8001, 1, -5),
    "long list": CALL + struct.pack(">BHBi", 15, 9, 2, 2**31 - 1),
    "deep structs": CALL + struct.pack(">BH", 12, 9) * 5000,
}


def dial(server):
    return socket.create_connection(("127.0.0.1", server.port), timeout=60)


def await_hang_up(connection):
    with contextlib.suppress(ConnectionError):
        while connection.recv(4096):
            pass


def assert_works(cursor):
    cursor.execute("SELECT 1")
    assert cursor.fetchall() == [(1,)]


def open_when_there_is_room(server):
    deadline = time.monotonic() + 60
    while True:
        client = dial(server)
        with client, client.makefile("rwb") as stream:
            stream.readAll = stream.read
            request = ttypes.TOpenSessionReq(5)
            status = TCLIService.Client(TBinaryProtocol(stream)).OpenSession(request).status
        if status.statusCode == 0 or time.monotonic() > deadline:
            return status.statusCode == 0
        time.sleep(0.02)


@pytest.mark.parametrize("case", MALFORMED)
def test_a_malformed_request_ends_only_its_connection(server, cursor, case):
    with dial(server) as client:
        client.sendall(MALFORMED[case])
        await_hang_up(client)
    assert_works(cursor)


def test_damaged_requests_harm_nobody(server, cursor):
    written = TMemoryBuffer()
    request = ttypes.TOpenSessionReq(5, "user", "password", {"a": "b"})
    TCLIService.Client(TBinaryProtocol(written)).send_OpenSession(request)
    chance = random.Random(0)
    for _ in range(100):
        damaged = bytearray(written.getvalue())
        damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        with dial(server) as client, contextlib.suppress(OSError):
            client.sendall(damaged)
            client.shutdown(socket.SHUT_WR)
            await_hang_up(client)
    assert_works(cursor)


def test_a_request_is_bounded(start):
    server = start(max_request_size=10_000)
    for auth in ("NONE", "NOSASL"):
        connection = hive.Connection("localhost", server.port, auth=auth)
        connection.cursor().execute(f"SELECT '{'x' * 9000}'")
        with pytest.raises(TTransportException):
            connection.cursor().execute(f"SELECT '{'x' * 10_000}'")
        connection._transport.close()


def test_sessions_are_bounded(start):
    server = start(max_sessions=1)
    with hive.Connection("localhost", server.port) as connection:
        assert_works(connection.cursor())
        refusal = connection.client.OpenSession(ttypes.TOpenSessionReq(5))
        assert "limit of 1 sessions" in refusal.status.errorMessage
    assert open_when_there_is_room(server)


def test_a_vanished_clients_statement_is_stopped(start, endless):
    server = start(max_sessions=1)
    connection = hive.Connection("localhost", server.port)
    connection.client.send_ExecuteStatement(
        ttypes.TExecuteStatementReq(connection.sessionHandle, endless)
    )
    connection._transport.close()
    assert open_when_there_is_room(server)


def test_idle_and_silent_clients_are_dropped(start):
    server = start(idle_timeout=0.2, login_timeout=1)
    with dial(server) as idle, dial(server) as silent:
        idle.sendall(LOGIN)
        await_hang_up(idle)
        assert silent.recv(1) == b""


def test_silent_connections_keep_nobody_out(start):
    server = start(max_sessions=1, login_timeout=600)
    with contextlib.ExitStack() as stack:
        for _ in range(140):
            stack.enter_context(dial(server))
        assert open_when_there_is_room(server)


def test_forgotten_operations_are_bounded(cursor):
    assert_works(cursor)
    for _ in range(130):
        assert_works(cursor._connection.cursor())
    with pytest.raises(exc.OperationalError, match="Invalid OperationHandle"):
        cursor.poll()
