import gzip
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from hivelite.cli import main

ROWS = "SELECT * FROM (VALUES (1, 'a,b'), (NULL, '日本')) t (n, text)"


@pytest.fixture
def hivelite(capfdbinary, monkeypatch, tmp_path):
    """Runs the command, and gives its status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = main(list(arguments))
        out, err = (text.decode(errors="surrogateescape") for text in capfdbinary.readouterr())
        return status, out, re.sub(r"\d+\.\d+ seconds", "N seconds", err)

    return run


def test_prints_what_hive_prints(hivelite):
    script = f"-- Rows.\nSET a=b; CREATE TABLE t AS {ROWS}; SELECT *, array(text) FROM t; SET a"
    assert hivelite("-e", script) == (
        0,
        '1\ta,b\t["a,b"]\nNULL\t日本\t["日本"]\na=b\n',
        "OK\nTime taken: N seconds\nOK\nTime taken: N seconds, Fetched: 2 row(s)\n",
    )
    header = ("--hiveconf", "hive.cli.print.header=true")
    assert hivelite("-S", *header, "-e", "SELECT * FROM t LIMIT 0") == (0, "t.n\tt.text\n", "")
    described = "".join(f"{a:20}\t{b:20}\t{'':20}\n" for a, b in [("n", "int"), ("text", "string")])
    assert hivelite("-S", stdin=b"DESCRIBE t;") == (0, described, "")


def test_hives_flags(hivelite):
    Path("first.hql").write_text("CREATE TABLE t AS SELECT 1 AS n;")
    Path("job.hql").write_text("SELECT n + ${a} + ${hivevar:b}, '${hiveconf:c}' FROM shop.t;")
    hivelite("--warehouse", "w", "-e", "CREATE DATABASE shop")
    flags = "--warehouse w --database shop -i first.hql -d a=2 --hivevar b=3 -hiveconf c=x=y -S -v"
    assert hivelite(*flags.split(), "-f", "job.hql") == (
        0,
        "SELECT n + 2 + 3, 'x=y' FROM shop.t\n6\tx=y\n",
        "",
    )


def test_hiverc_source_shell_commands_and_exit(hivelite):
    Path(".hiverc").write_text("SET hivevar:n=1;")
    Path("more.hql").write_text("SELECT ${n} + 1;")
    script = "!echo ${n}; source more.hql; !set outputformat csv2; SELECT 3 a; exit; SELECT 4"
    assert hivelite("-Se", script) == (0, "1\n2\na\n3\n", "")
    assert hivelite("-e", "!false; SELECT 1") == (1, "", "Command failed with exit code = 1\n")


def test_failures(hivelite):
    Path("job.hql").write_text("SELECT 1;\nSELECT * FROM missing;\nSELECT 2;")
    status, out, err = hivelite("-S", "-f", "job.hql")
    assert (status, out) == (17, "1\n")
    assert err.startswith("FAILED: SemanticException [Error 10001]: job.hql:2:15: Table not found")
    for flag in "--force=true", "--hiveconf=hive.cli.errors.ignore=true":
        assert hivelite("-S", flag, "-f", "job.hql")[:2] == (17, "1\n2\n")
    for arguments in ["-f", "none.hql"], ["--database", "none"], ["-e", "source none.hql"]:
        status, out, err = hivelite(*arguments)
        assert status != 0
        assert "none" in err
        assert "Traceback" not in err


def test_a_udfs_traceback_and_warnings_are_shown(hivelite):
    Path("udfs.py").write_text("def broken(n):\n    return n / 0\n")
    script = "ADD JAR no.jar; ADD FILE udfs.py; CREATE TEMPORARY FUNCTION f AS 'udfs.broken'"
    status, _, err = hivelite("-S", "-e", f"{script}; SELECT f(1)")
    assert status == 1
    assert re.match(r"WARNING: .*no.jar does not exist\nTraceback", err)
    assert "return n / 0" in err


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "table",
            "+------+--------+\n| t.n  | t.text |\n+------+--------+\n"
            "| 1    | a,b    |\n| NULL | 日本   |\n+------+--------+\n",
        ),
        ("vertical", "t.n     1\nt.text  a,b\n\nt.n     NULL\nt.text  日本\n\n"),
        ("csv2", 't.n,t.text\n1,"a,b"\nNULL,日本\n'),
        ("tsv2", "t.n\tt.text\n1\ta,b\nNULL\t日本\n"),
        ("dsv", "t.n|t.text\n1|a,b\nNULL|日本\n"),
        ("csv", "'t.n','t.text'\n'1','a,b'\n'NULL','日本'\n"),
        ("jsonfile", '{"t.n":1,"t.text":"a,b"}\n{"t.n":null,"t.text":"日本"}\n'),
        (
            "xmlattr",
            '<resultset>\n  <result t.n="1" t.text="a,b"/>\n'
            '  <result t.n="NULL" t.text="日本"/>\n</resultset>\n',
        ),
    ],
)
def test_beelines_formats(hivelite, name, expected):
    assert hivelite(f"--outputformat={name}", "--silent=true", "-e", ROWS) == (0, expected, "")


def test_json_and_no_header(hivelite):
    _, out, _ = hivelite("--outputformat=json", "-e", "SELECT true a, 'NaN' + 0 b")
    assert json.loads(out) == {"resultset": [{"a": True, "b": "NaN"}]}
    assert hivelite("--outputformat=tsv2", "--showHeader=false", "-e", "SELECT 1")[1] == "1\n"


def test_a_closed_pipe_ends_it_quietly():
    query = "SELECT explode(split(space(500000), ' '))"
    command = [sys.executable, "-m", "hivelite", "-S", "-i", "/dev/null", "-e", query]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_fs(hivelite):
    def fs(*arguments, **options):
        return hivelite("--warehouse", "w", "fs", "-fs", "hdfs:///", *arguments, **options)

    Path("it's here.gz").write_bytes(gzip.compress(b"7\n"))
    assert fs("-mkdir", "-p", "/data/in") == (0, "", "")
    assert fs("-put", "it's here.gz", "/data/in") == (0, "", "")
    assert fs("-put", "-", "/data/raw", stdin=b"\xff\r\n\0") == (0, "", "")
    assert fs("-ls", "-C", "/data")[1] == "/data/in\n/data/raw\n"
    assert fs("-text", "/data/in/*") == (0, "7\n", "")
    assert fs("-cat", "/data/r*") == (0, "\udcff\r\n\0", "")
    assert (fs("-test", "-e", "/data"), fs("-test", "-e", "/none")) == ((0, "", ""), (1, "", ""))
    status, _, err = fs("-cat", "/none")
    assert (status, "No such file" in err) == (1, True)
    script = "CREATE EXTERNAL TABLE t (n INT) LOCATION 'hdfs:///data/in'; SELECT * FROM t"
    assert hivelite("--warehouse", "w", "-e", script)[1] == "7\n"
