"""Who is admitted."""

import os
import pwd
import socket
import subprocess
import sys

import impala.dbapi
import pytest
from pyhive import hive
from thrift.transport.TTransport import TTransportException

from hivelite.server import Options, Server, access

STRANGER = """
import os, sys
import encodings.idna, getpass, puresasl.client, thrift_sasl
import pyhive.sasl_compat
from pyhive import hive
port, user = map(int, sys.argv[1:])
os.setuid(user)
for auth in ("NONE", "NOSASL"):
    try:
        connection = hive.Connection("localhost", port, username="root", auth=auth)
        connection.cursor().execute("CREATE TABLE t (a INT)")
    except Exception as error:
        print(auth, "refused:", error)
"""


def test_another_local_user_is_refused(server, cursor, run_python, monkeypatch):
    if os.geteuid() == 0:
        stranger = pwd.getpwnam("nobody").pw_uid
    else:  # Only root can become another user, so here it is the server that passes for one.
        stranger = os.geteuid()
        monkeypatch.setattr(os, "geteuid", lambda: stranger + 1)
    with_sasl, without = run_python(STRANGER, server.port, stranger).splitlines()
    assert "admits only the user who started it" in with_sasl
    assert without.startswith("NOSASL refused")
    cursor.execute("SHOW TABLES")
    assert cursor.fetchall() == []


def test_a_peer_that_has_closed_is_nobodys():
    """The kernel lists its socket as root's, though its request can still be read."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        peer = socket.create_connection(listener.getsockname())
        with peer, listener.accept()[0] as accepted:
            access.admit(accepted, None, Options())
            peer.close()
            with pytest.raises(access.RefusedError):
                access.admit(accepted, None, Options())


def test_a_password_is_needed_once_there_is_one(serve, tmp_path):
    (tmp_path / "password").write_text("sesame\n")
    _, port = serve("--port", 0, "--warehouse", ":temp:", "--password-file", tmp_path / "password")
    hive.Connection("localhost", port, auth="LDAP", password="sesame").close()
    with pytest.raises(TTransportException, match="the password is wrong"):
        hive.Connection("localhost", port, auth="LDAP", password="sesam")
    with pytest.raises(TTransportException):
        hive.Connection("localhost", port, auth="NOSASL")


@pytest.fixture
def certificate(tmp_path):
    path = str(tmp_path / "server.pem")
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    command = [*request.split(), *names, "-keyout", path, "-out", path]
    environment = {key: value for key, value in os.environ.items() if key != "LD_PRELOAD"}
    subprocess.run(command, check=True, capture_output=True, env=environment)
    return path


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_tls(start, certificate):
    server = start(password="sesame", certificate=certificate)
    login = {"auth_mechanism": "PLAIN", "user": "me", "password": "sesame"}
    with (
        impala.dbapi.connect(
            "localhost", server.port, use_ssl=True, ca_cert=certificate, **login
        ) as connection,
        connection.cursor() as cursor,
    ):
        cursor.execute("SELECT repeat('x', 100000)")
        assert cursor.fetchall() == [("x" * 100_000,)]
    with pytest.raises(TTransportException):
        hive.Connection("localhost", server.port, auth="LDAP", password="sesame")


def test_other_addresses_need_a_password_and_tls(certificate, monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it listened"))
    for host in ("0.0.0.0", "::", ""):
        for protection in ({}, {"password": "sesame"}, {"certificate": certificate}):
            with pytest.raises(ValueError, match="give a password and a TLS certificate"):
                Server(Options(host=host, port=0, **protection))
    access.check_exposure(["0.0.0.0"], Options(password="sesame", certificate=certificate))


def test_the_command_says_what_is_wrong(server, monkeypatch):
    def complaint(*arguments):
        command = [sys.executable, "-m", "hivelite", "serve", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
        assert (done.returncode, done.stderr.count("\n")) == (1, 1)
        return done.stderr

    assert "Address already in use" in complaint("--port", server.port)
    assert "cannot read the TLS certificate" in complaint("--port", 0, "--certificate", "none.pem")
    monkeypatch.setenv("HIVELITE_PASSWORD", "")
    assert "the password is empty" in complaint("--port", 0)
