"""Hive and hivelite behind one interface: a statement in, an Answer out."""

import contextlib
import json
import subprocess
import tempfile
import uuid
from dataclasses import dataclass, field
from pathlib import Path

from hivelite import exc, hive
from hivelite.cursor import TEXT, Cursor

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build" / "oracle"

# Hive's plan serializer and string interning reflect on these.
OPENED_PACKAGES = [
    "io", "lang", "lang.reflect", "net", "nio", "time", "util", "util.concurrent",
    "util.concurrent.atomic", "util.regex",
]  # fmt: skip


@dataclass
class Answer:
    columns: list = field(default_factory=list)  # (name, type); empty if there is no result set
    rows: list = field(default_factory=list)  # cells as Hive's command line prints them, or None
    error: str | None = None


class Hive:
    """The other end of hive/Oracle.java."""

    def __init__(self, statements, answers):
        self._statements, self._answers = statements, answers

    def run(self, sql):
        print(json.dumps(sql), file=self._statements, flush=True)
        line = self._answers.readline()
        if not line:
            raise ConnectionError(f"Hive has stopped; see {BUILD / 'log'}")
        return Answer(**json.loads(line))

    def start_afresh(self):
        """Forget the settings, and move to an empty database."""
        database = f"scratch_{uuid.uuid4().hex}"
        run_all(self, ["RESET", f"CREATE DATABASE {database}", f"USE {database}"])


class Hivelite:
    def __init__(self, connection):
        self._cursor = Cursor(connection, style=TEXT)

    def run(self, sql):
        try:
            self._cursor.execute(sql)
            if not self._cursor.description:
                return Answer()
            columns = [column[:2] for column in self._cursor.description]
            return Answer(columns, [list(row) for row in self._cursor.fetchall()])
        except exc.Error as error:
            return Answer(error=f"{type(error).__name__}: {error.message}")


def run_all(engine, statements):
    """For statements that must succeed."""
    for sql in statements:
        if error := engine.run(sql).error:
            raise RuntimeError(f"{sql}\n=> {error}")


def java_command(folder):
    classpath = f"{BUILD}:{HERE / 'hive'}:{(BUILD / 'classpath').read_text()}"
    return [
        "java",
        *(f"--add-opens=java.base/java.{package}=ALL-UNNAMED" for package in OPENED_PACKAGES),
        *("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx4g"),
        *("-Duser.timezone=UTC", "-Dfile.encoding=UTF-8", f"-Djava.io.tmpdir={folder}"),
        *("-classpath", classpath, "Oracle"),
    ]


@contextlib.contextmanager
def open_hive():
    with (
        tempfile.TemporaryDirectory() as folder,
        open(BUILD / "log", "w") as log,
        subprocess.Popen(
            java_command(folder),
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            encoding="utf-8",
        ) as java,
    ):
        yield Hive(java.stdin, java.stdout)


@contextlib.contextmanager
def open_hivelite():
    with hive.Connection(warehouse=":temp:") as connection:
        yield Hivelite(connection)
