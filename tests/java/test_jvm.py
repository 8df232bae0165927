"""The JVM's life, and what is said when it cannot start."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from java_setup import UDF_JAR

from hivelite import exc, hive
from hivelite.java.jars import find_hive_jars

pytestmark = pytest.mark.unsanitized

CREATE = f"CREATE TEMPORARY FUNCTION act AS 'org.example.Probes$Act' USING JAR '{UDF_JAR}'"
PROGRAM = f"""
import sys
from hivelite import exc, hive
cursor = hive.Connection(warehouse=":temp:").cursor()
try:
    cursor.execute({CREATE!r})
except exc.NotSupportedError as error:
    sys.exit(print(error.message))
cursor.execute("SELECT act('print', '')")
print(cursor.fetchone()[0], flush=True)
for path in sys.argv[1:]:
    try:
        cursor.execute("SELECT act('sleep', %s)", [path])
        cursor.fetchall()
    except KeyboardInterrupt:
        cursor.execute("SELECT act('', '')")
        print(cursor.fetchone()[0], flush=True)
"""


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def holds(path, text):
    return lambda: path.exists() and path.read_text() == text


def has_ended(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


def test_connections_share_one_jvm(sql):
    with hive.Connection(warehouse=":temp:") as other:
        cursor = other.cursor()
        cursor.executescript(f"{CREATE}; SELECT act('', '')")
        assert cursor.fetchall() == sql(CREATE, "SELECT act('', '')")


def test_threads_with_their_own_connections_share_it_too():
    def work(number):
        with hive.Connection(warehouse=":temp:") as connection:
            cursor = connection.cursor()
            cursor.executescript(
                f"{CREATE}; SELECT act('', ''), reflect('java.lang.Integer', 'decode', '{number}')"
            )
            return cursor.fetchone()

    with ThreadPoolExecutor(20) as pool:
        jvms, numbers = zip(*pool.map(work, range(20)), strict=True)
    assert (len(set(jvms)), numbers) == (1, tuple(map(str, range(20))))


def test_a_dead_jvm_fails_one_statement(sql):
    before = sql(CREATE, "SELECT act('', '')")
    with pytest.raises(exc.ExecutionError, match="the JVM ended"):
        sql("SELECT act('exit', '')")
    [(after,)] = sql("SELECT act('', '')")
    assert [(after,)] != before
    os.kill(after, signal.SIGKILL)
    assert sql("SELECT act('', '')") != [(after,)]


def test_cancel_interrupts_the_function(connection, sql, tmp_path):
    sql(CREATE)
    cursor = connection.cursor()
    cursor.execute(f"SELECT act('sleep', '{tmp_path}/state')", async_=True)
    wait_until(holds(tmp_path / "state", "asleep"))
    cursor.cancel()
    wait_until(holds(tmp_path / "state", "interrupted"))
    assert sql("SELECT act('', '') > 0") == [(True,)]


def test_the_jvm_outlives_ctrl_c_but_not_its_parent(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    with subprocess.Popen(
        [sys.executable, "-c", PROGRAM, first, second],
        stdout=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as parent:
        try:
            jvm = int(parent.stdout.readline())  # What Java prints is not on this stream.
            wait_until(holds(first, "asleep"))
            os.killpg(parent.pid, signal.SIGINT)
            assert int(parent.stdout.readline()) == jvm
            wait_until(holds(second, "asleep"))
        finally:
            parent.kill()
    wait_until(lambda: has_ended(jvm))


@pytest.mark.parametrize(
    ("variable", "advice"),
    [
        ("XDG_DATA_HOME", "run `hivelite java install`, or set HIVE_HOME"),
        ("HIVE_HOME", "has no hive-exec jar"),
        ("JAVA_HOME", "there is no JVM in JAVA_HOME"),
    ],
)
def test_what_is_missing_is_named(run_python, monkeypatch, tmp_path, variable, advice):
    monkeypatch.setenv(variable, str(tmp_path))
    assert advice in run_python(PROGRAM)


def test_jars_come_from_hive_home_and_hadoop_home(run_python, monkeypatch, tmp_path):
    for jar in map(Path, find_hive_jars()):
        folder = "hadoop/share/hadoop/common" if jar.name.startswith("hadoop") else "hive/lib"
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        (tmp_path / folder / jar.name).symlink_to(jar)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("HIVE_HOME", str(tmp_path / "hive"))
    monkeypatch.delenv("HADOOP_HOME", raising=False)
    assert "has no hadoop-common jar: set HIVE_HOME and HADOOP_HOME" in run_python(PROGRAM)
    monkeypatch.setenv("HADOOP_HOME", str(tmp_path / "hadoop"))
    assert has_ended(int(run_python(PROGRAM)))


def test_a_setting_names_the_jars(sql, monkeypatch, tmp_path):
    folder = Path(find_hive_jars()[0]).parent
    monkeypatch.setenv("HIVE_HOME", str(tmp_path))
    with pytest.raises(exc.NotSupportedError, match="classpath has no hive-exec jar"):
        sql(f"SET hivelite.java.classpath={tmp_path}", CREATE)
    sql(f"SET hivelite.java.classpath={tmp_path}:{folder}/*", CREATE)
    assert sql("SELECT act('', '') > 0, reflect('java.lang.Character', 'getName', 32)") == [
        (True, "SPACE")
    ]


def test_common_methods_need_no_jvm(sql, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert sql("SELECT reflect('java.lang.Math', 'abs', -1)") == [("1",)]
    with pytest.raises(exc.NotSupportedError, match=r"hivelite java install.*create_function"):
        sql("SELECT reflect('java.lang.Character', 'getName', 65)")
