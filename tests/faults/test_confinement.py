"""Names stay names, looking runs no code, and files are their owner's."""

import contextlib
import io
import os
import re
import stat
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from hivelite import exc, hive

CLIMBERS = ["..", "../up", "../../up", "a/../../../up", "/up", ".", ".hivelite", "%2e%2e%2fup"]


def run(connection, *statements):
    cursor = connection.cursor()
    for statement in statements:
        cursor.execute(statement)
    return cursor.fetchall() if cursor.description else None


@pytest.fixture
def lasting(tmp_path):
    with hive.Connection(warehouse=tmp_path / "a" / "b" / "warehouse") as connection:
        yield connection


@pytest.mark.parametrize("name", CLIMBERS)
def test_a_name_makes_one_folder_in_its_own_place(lasting, tmp_path, name):
    name = name.replace("/up", f"{tmp_path}/up") if name == "/up" else name
    for statement in [
        f"CREATE DATABASE `{name}`",
        f"CREATE TABLE `{name}` AS SELECT 1",
        f"CREATE TABLE moved (n INT); ALTER TABLE moved RENAME TO `{name}2`",
        f"CREATE TABLE keyed (n INT) PARTITIONED BY (`{name}` INT)",
        "INSERT INTO keyed VALUES (1, 2)",
    ]:
        with contextlib.suppress(exc.SemanticError, exc.ParseError):
            run(lasting, *statement.split(";"))
    run(
        lasting,
        "CREATE TABLE t (n INT) PARTITIONED BY (p STRING)",
        f"INSERT INTO t VALUES (1, '{name}')",
        f"ALTER TABLE t PARTITION (p='{name}') RENAME TO PARTITION (p='x/{name}')",
        f"INSERT INTO t PARTITION (p='{name}') VALUES (2)",
    )
    assert run(lasting, "SELECT * FROM t ORDER BY n") == [(1, f"x/{name}"), (2, name)]
    root = Path(lasting.warehouse)
    outside = {path for path in tmp_path.rglob("*") if root not in path.parents}
    assert outside == {root, root.parent, root.parent.parent}
    data = [path.relative_to(root).parts for path in root.rglob("000000_0")]
    assert all(len(parts) == (3 if parts[0] in ("t", "keyed") else 2) for parts in data)


def write_zip(path, escape):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(f"../../../../../../../..{escape}", "x")
        archive.writestr(str(escape), "x")


def write_tar(path, escape):
    link = tarfile.TarInfo("link")
    link.type, link.linkname = tarfile.SYMTYPE, str(escape.parent)
    with tarfile.open(path, "w") as archive:
        archive.addfile(link)
        archive.addfile(tarfile.TarInfo(f"link/{escape.name}"), io.BytesIO())


@pytest.mark.parametrize(("suffix", "write"), [("zip", write_zip), ("tar", write_tar)])
def test_an_archives_members_stay_in_its_folder(sql, tmp_path, suffix, write):
    write(tmp_path / f"bundle.{suffix}", tmp_path / "escaped")
    with contextlib.suppress(exc.OperationalError):
        sql(f"ADD ARCHIVE {tmp_path}/bundle.{suffix}", "SELECT TRANSFORM (1) USING 'cat'")
    assert not (tmp_path / "escaped").exists()


def test_xpath_loads_no_entities(sql, tmp_path):
    (tmp_path / "secret").write_text("classified")
    (tmp_path / "secret.dtd").write_text('<!ENTITY e "classified">')
    for prologue in [
        f'<!DOCTYPE a [<!ENTITY e SYSTEM "file://{tmp_path}/secret">]>',
        f'<!DOCTYPE a SYSTEM "file://{tmp_path}/secret.dtd">',
        f'<!DOCTYPE a [<!ENTITY % p SYSTEM "file://{tmp_path}/secret.dtd"> %p;]>',
    ]:
        try:
            outcome = sql(f"SELECT xpath_string('{prologue}<a>&e;</a>', 'a')")
        except exc.DatabaseError as error:
            outcome = error
        assert "classified" not in str(outcome)


def test_looking_at_a_warehouse_runs_none_of_its_functions(run_python, tmp_path):
    (tmp_path / "loud.py").write_text("print('ran')\ndef f(n: int) -> int:\n    return n\n")
    program = """
import sys
from hivelite import hive
hive.Connection(warehouse="w").cursor().executescript(sys.argv[1])
"""
    script = (
        f"CREATE FUNCTION f AS 'loud.f' USING FILE '{tmp_path}/loud.py';"
        "CREATE VIEW v AS SELECT f(1) AS n"
    )
    assert run_python(program, script) == "ran\n"
    looks = "SHOW FUNCTIONS; SHOW TABLES; SHOW VIEWS; SHOW CREATE TABLE v; SHOW COLUMNS IN v"
    assert run_python(program, f"{looks}; DESCRIBE FORMATTED v; SELECT 1") == ""
    (tmp_path / "job.hql").write_text(f"{script}; SELECT f(2), n FROM v;")
    check = [sys.executable, "-m", "hivelite", "check", "job.hql"]
    checked = subprocess.run(check, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "ran" not in checked.stdout.split()


def is_private(path):
    return stat.S_IMODE(os.stat(path).st_mode) & 0o077 == 0


@pytest.mark.parametrize("exists", [False, True])
def test_a_warehouse_is_private(tmp_path, exists):
    root = tmp_path / "warehouse"
    if exists:
        root.mkdir(0o755)
    with hive.Connection(warehouse=root) as connection:
        run(
            connection,
            "CREATE DATABASE d",
            "CREATE TABLE t PARTITIONED BY (p) AS SELECT 1 AS n, 2 AS p",
            "CREATE TEMPORARY TABLE passing AS SELECT 1",
            "INSERT OVERWRITE DIRECTORY 'hdfs:///out' SELECT 1",
        )
        assert all(map(is_private, root.iterdir() if exists else [root]))


def test_temporary_files_are_private(connection, sql, numbers):
    def look(n: int) -> bool:
        links = [f"/proc/self/fd/{name}" for name in os.listdir("/proc/self/fd")]
        spills = [
            one for one in links if re.search(r"hivelite-\w+ .deleted", os.path.realpath(one))
        ]
        return bool(spills) and all(map(is_private, spills))

    numbers(100)
    connection.create_function("look", look)
    sql("SET hivelite.spill.size=1", "SET hivelite.batch.rows=2")
    ranks = "SELECT rank() OVER (ORDER BY n) AS n FROM numbers"
    assert sql(f"SELECT look(n) FROM ({ranks}) x LIMIT 1") == [(True,)]
    assert is_private(connection.warehouse)


READ_ONLY = """
import os, subprocess
from hivelite import exc, hive

with hive.Connection(warehouse="w") as connection:
    connection.cursor().execute("CREATE TABLE t PARTITIONED BY (p) AS SELECT 1 AS n, 2 AS p")
    connection.cursor().execute("CREATE TABLE u AS SELECT 1 AS n")
subprocess.run(["chmod", "-R", "a=rX", "w"], check=True)
if os.geteuid() == 0:  # Without these rights, root is bound by permissions too.
    import ctypes
    version, nothing = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    assert ctypes.CDLL(None).capset(version, nothing) == 0

cursor = hive.Connection(warehouse="w", configuration={"hivelite.spill.size": 1}).cursor()
for statement in [
    "INSERT INTO t VALUES (3, 4)", "INSERT OVERWRITE TABLE u SELECT 2", "DROP TABLE t",
    "CREATE VIEW v AS SELECT 1", "ALTER TABLE t RENAME TO other", "TRUNCATE TABLE u",
]:
    try:
        cursor.execute(statement)
    except exc.OperationalError as error:
        assert "Permission denied" in str(error) or "readonly" in str(error), error
    cursor.execute("SELECT * FROM t JOIN u USING (n) ORDER BY p")
    print(cursor.fetchall())
subprocess.run(["chmod", "-R", "u+w", "w"], check=True)
"""


def test_a_read_only_warehouse_can_be_read(run_python):
    assert run_python(READ_ONLY) == "[(1, 2)]\n" * 6


def test_xpath_refuses_entities_that_multiply(sql):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    with pytest.raises(exc.OperationalError, match="malformed XML"):
        sql(f"""SELECT xpath_string('<!DOCTYPE a [<!ENTITY e0 "x">{levels}]><a>&e10;</a>', 'a')""")
