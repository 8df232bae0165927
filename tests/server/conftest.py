import contextlib
import subprocess
import sys

import pytest
from pyhive import hive

from hivelite.server import Options, Server


@pytest.fixture
def start():
    """Starts a server in this process, on a free port."""
    with contextlib.ExitStack() as stack:
        yield lambda **options: stack.enter_context(
            Server(Options(port=0, warehouse=":temp:", **options))
        )


@pytest.fixture
def server(start):
    return start()


@pytest.fixture
def cursor(server):
    """Real PyHive's."""
    with hive.Connection("localhost", server.port) as connection:
        yield connection.cursor()


@pytest.fixture
def serve():
    """Runs the command, and gives its process and port once it says that it is listening."""
    with contextlib.ExitStack() as stack:

        def run(*arguments):
            command = [sys.executable, "-m", "hivelite", "serve", *map(str, arguments)]
            process = stack.enter_context(
                subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
            )
            stack.callback(process.terminate)
            line = process.stdout.readline()
            assert line.startswith("Serving "), "the server did not start"
            return process, int(line.rpartition(":")[2])

        yield run


@pytest.fixture
def job(tmp_path):
    """Statements that create, load and register, and a query with its rows."""
    (tmp_path / "pokes.csv").write_text("1,one word\n2,\\N\n")
    (tmp_path / "words.py").write_text(
        "def count(text: str) -> int:\n    return len(text.split())\n"
    )
    statements = [
        "CREATE TABLE pokes (foo INT, bar STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','",
        f"LOAD DATA LOCAL INPATH '{tmp_path}/pokes.csv' INTO TABLE pokes",
        f"CREATE FUNCTION word_count AS 'words.count' USING FILE '{tmp_path}/words.py'",
    ]
    return (
        statements,
        "SELECT foo, bar, word_count(bar) FROM pokes",
        [(1, "one word", 2), (2, None, None)],
    )


@pytest.fixture
def endless():
    """A query that runs until it is stopped."""
    view = "LATERAL VIEW explode(split(space(9999), ' '))"
    return (
        f"SELECT max(concat(a, b, c)) FROM (SELECT 1) t {view} x AS a {view} y AS b {view} z AS c"
    )
