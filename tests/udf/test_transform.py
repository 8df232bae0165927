"""Scripts as processes. tests/sql/select/transform.test has the protocol."""

import os
import signal
import tarfile
import threading
import time
from pathlib import Path

import pytest

from hivelite import exc


@pytest.fixture
def add_file(sql, tmp_path):
    def add(name, text):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        sql(f"ADD FILE {path}")
        return path

    return add


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def has_ended(process):
    deadline = time.monotonic() + 20
    while is_running(process) and time.monotonic() < deadline:
        time.sleep(0.01)
    return not is_running(process)


def test_a_script_finds_added_files_and_modules(sql, add_file, monkeypatch):
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    add_file("data/names.txt", "one")
    add_file("library/helper.py", "def shout(text): return text.upper()")
    add_file("main.py", "import helper\nprint(input(), helper.shout(open('names.txt').read()))")
    assert sql("SELECT TRANSFORM('a') USING 'python main.py' AS (line)") == [("a ONE",)]


@pytest.mark.parametrize("first_line", ["#!/bin/sh\n", ""])
@pytest.mark.parametrize("command", ["up.sh", "./up.sh"])
def test_an_added_file_runs_without_its_execute_bit(sql, add_file, first_line, command):
    path = add_file("up.sh", f"{first_line}tr a-z A-Z")
    assert sql(f"SELECT TRANSFORM('a') USING '{command}' AS (line)") == [("A",)]
    assert not os.access(path, os.X_OK)


@pytest.mark.parametrize(("alias", "folder"), [("", "tools.tgz"), ("#tools", "tools")])
def test_an_archive_is_unpacked_under_its_name(sql, tmp_path, alias, folder):
    (tmp_path / "rules").write_text("s/a/b/")
    with tarfile.open(tmp_path / "tools.tgz", "w:gz") as archive:
        archive.add(tmp_path / "rules", "sed/rules")
    sql(f"ADD ARCHIVE {tmp_path}/tools.tgz{alias}")
    assert sql(f"SELECT TRANSFORM('a') USING 'sed -f {folder}/sed/rules' AS (x)") == [("b",)]


def test_a_program_can_be_named_by_a_uri(sql, tmp_path):
    (tmp_path / "up.sh").write_text("#!/bin/sh\ntr $1 $2")
    sql(f"dfs -put {tmp_path}/up.sh hdfs:///up.sh")
    assert sql("SELECT TRANSFORM('a') USING 'hdfs:///up.sh a A' AS (line)") == [("A",)]
    with pytest.raises(exc.ExecutionError, match=r"hdfs:///gone\.sh does not exist"):
        sql("SELECT TRANSFORM('a') USING 'hdfs:///gone.sh'")


def test_its_folder_is_removed(sql, add_file):
    add_file("unused", "")
    [(folder,)] = sql("SELECT TRANSFORM(1) USING 'pwd' AS (folder)")
    sql("SELECT 1")
    assert not os.path.exists(folder)


def test_settings_are_variables_but_credentials_are_not(sql):
    sql("SET my.day=monday", "SET fs.s3a.secret.key=hidden")
    lines = [line for (line,) in sql("SELECT TRANSFORM(1) USING 'env' AS (line)")]
    assert "my_day=monday" in lines
    assert not any("hidden" in line for line in lines if line)


def test_no_pipe_blocks_another(sql, numbers, add_file):
    numbers(100_000)
    add_file("loud.sh", "seq 100000 >&2; seq 100000; tee /dev/stderr")
    query = "SELECT TRANSFORM(n) USING 'sh loud.sh' AS (n INT) FROM numbers"
    assert sql(query) == [(n,) for n in (*range(1, 100_001), *range(100_000))]


def test_a_failure_gives_the_command_status_and_end_of_stderr(connection, sql, add_file):
    add_file("bad.sh", "seq 50000; seq 5000 >&2; echo last words >&2; exit 3")
    with pytest.raises(exc.ExecutionError, match=r"(?s)'sh bad.sh'.*status 3.*5000\nlast words$"):
        connection.cursor().execute("SELECT TRANSFORM(1) USING 'sh bad.sh'")
    assert sql("SELECT 1") == [(1,)]


def test_a_failure_writes_nothing(sql):
    sql("CREATE TABLE t AS SELECT 'old' AS x")
    with pytest.raises(exc.ExecutionError, match=r"signal 9 \(Killed\)"):
        sql("INSERT OVERWRITE TABLE t SELECT TRANSFORM(1) USING 'sh -c \"cat; kill -9 $$\"' AS x")
    assert sql("SELECT * FROM t") == [("old",)]


@pytest.mark.parametrize("command", ["no-such-program", "./no-such-program", "", "/tmp"])
def test_a_missing_program_is_named(sql, command):
    with pytest.raises(exc.ExecutionError, match=f"cannot run the script '{command}'"):
        sql(f"SELECT TRANSFORM(1) USING '{command}'")


def test_leaving_input_unread_needs_a_setting(sql, numbers):
    numbers(100_000)
    query = "SELECT TRANSFORM(n) USING 'head -n 1' AS (n) FROM numbers"
    with pytest.raises(exc.ExecutionError, match="without reading all of its input"):
        sql(query)
    assert sql("SET hive.exec.script.allow.partial.consumption=true", query) == [("0",)]


def test_limit_stops_a_script_and_what_it_started(sql, add_file):
    add_file("endless.sh", "sleep 100 & yes $$,$!")
    [(line,)] = sql("SELECT TRANSFORM(1) USING 'sh endless.sh' AS (line) LIMIT 1")
    script, child = line.split(",")
    assert not os.path.exists(f"/proc/{script}")
    assert has_ended(child)


def test_ctrl_c_stops_a_script(sql, add_file, tmp_path):
    os.mkfifo(tmp_path / "started")
    add_file("slow.sh", f"echo $$ > {tmp_path}/started; sleep 100")
    started = []

    def interrupt():
        started.append((tmp_path / "started").read_text().strip())
        os.kill(os.getpid(), signal.SIGINT)

    thread = threading.Thread(target=interrupt)
    thread.start()
    with pytest.raises(KeyboardInterrupt):
        sql("SELECT TRANSFORM(1) USING 'sh slow.sh'")
    thread.join()
    assert not os.path.exists(f"/proc/{started[0]}")
    assert sql("SELECT 1") == [(1,)]


def test_python_functions_run_on_either_side(connection, sql, numbers):
    numbers(5000)
    connection.create_function("twice", lambda n: 2 * n)
    script = "SELECT TRANSFORM(twice(n)) USING 'cat' AS (n BIGINT) FROM numbers"
    assert sql(f"SELECT sum(twice(n)) FROM ({script}) t") == [(4 * sum(range(5000)),)]


def test_binary_protocols_are_not_supported(sql):
    serde = "org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe"
    with pytest.raises(exc.NotSupportedError, match="only lines of text"):
        sql(f"SELECT TRANSFORM(1) ROW FORMAT SERDE '{serde}' USING 'cat'")
