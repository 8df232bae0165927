import os
import signal
import subprocess
import sys

import pytest
from sql_script import MODES, run_script

import hivelite
from hivelite import hive


def pytest_configure(config):
    # A background job starts with Ctrl-C ignored, and some tests press it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "unsanitized: cannot run under AddressSanitizer")


def pytest_collect_file(parent, file_path):
    if file_path.suffix == ".test":
        return ScriptFile.from_parent(parent, path=file_path)
    return None


class ScriptFile(pytest.File):
    def collect(self):
        return [ScriptItem.from_parent(self, name=mode) for mode in MODES]


class ScriptItem(pytest.Item):
    def runtest(self):
        run_script(self.path, MODES[self.name])

    def repr_failure(self, excinfo):
        if isinstance(excinfo.value, AssertionError):
            return str(excinfo.value)
        return super().repr_failure(excinfo)

    def reportinfo(self):
        return self.path, 0, f"{self.path.name}[{self.name}]"


@pytest.fixture(autouse=True)
def _private_default_warehouse(monkeypatch, tmp_path):
    monkeypatch.setenv("HIVELITE_WAREHOUSE", str(tmp_path / "default-warehouse"))


@pytest.fixture
def connection():
    with hive.Connection(warehouse=":temp:") as opened:
        yield opened


@pytest.fixture
def sql(connection):
    """Runs statements, and gives the last one's rows."""

    def run(*statements, native=False):
        cursor = connection.cursor(native=native)
        for statement in statements:
            cursor.execute(statement)
        return cursor.fetchall() if cursor.description else None

    return run


@pytest.fixture
def numbers(sql, tmp_path):
    """Makes the table numbers(n), holding 0, 1, 2... and cut into many morsels."""

    def create(count):
        (tmp_path / "numbers").mkdir()
        (tmp_path / "numbers" / "data").write_text("".join(f"{n}\n" for n in range(count)))
        sql(
            "SET hivelite.threads=3",
            f"SET hivelite.morsel.size={max(16, count // 4)}",
            f"CREATE EXTERNAL TABLE numbers (n BIGINT) LOCATION '{tmp_path}/numbers'",
        )

    return create


@pytest.fixture
def compile_c(tmp_path):
    """Builds C source as the shared object `name`.so."""

    def build(name, source):
        library = tmp_path / f"{name}.so"
        command = ["cc", "-shared", "-fPIC", "-Wall", "-Werror", f"-I{hivelite.get_include()}"]
        environment = {key: value for key, value in os.environ.items() if key != "LD_PRELOAD"}
        subprocess.run(
            [*command, "-xc", "-", "-o", library],
            input=source,
            text=True,
            check=True,
            env=environment,
        )
        return library

    return build


@pytest.fixture
def run_python(tmp_path):
    """Runs a program in a new process, and gives what it printed."""

    def run(program, *arguments):
        command = [sys.executable, "-c", program, *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
