"""Resources, CREATE FUNCTION, and what shows functions."""

import io
import sys
import tarfile
import zipfile

import pytest

from hivelite import exc, hive

GREETING = '''
def greet(name: str) -> str:
    """Says hello.

    Politely.
    """
    return "{} " + name
'''


@pytest.fixture
def write(tmp_path):
    """Writes a file, or with a dict of files an archive."""

    def create(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            path.write_text(content)
        elif name.endswith(".tgz"):
            with tarfile.open(path, "w:gz") as archive:
                for member, text in content.items():
                    header = tarfile.TarInfo(member)
                    header.size = len(text)
                    archive.addfile(header, io.BytesIO(text.encode()))
        else:
            with zipfile.ZipFile(path, "w") as archive:
                for member, text in content.items():
                    archive.writestr(member, text)
        return path

    return create


def run(connection, *statements):
    cursor = connection.cursor()
    for statement in statements:
        cursor.execute(statement)
    return cursor.fetchall() if cursor.description else None


@pytest.mark.parametrize("kind", ["JAR", "FILE", "ARCHIVE"])
def test_add_list_and_delete(sql, write, kind):
    one, two = write("one.zip", {}), write("t w o.zip", {})
    sql(f"ADD {kind} {one} '{two}'", f"ADD {kind}S {one}")
    assert sorted(sql(f"LIST {kind}S")) == [(str(one),), (str(two),)]
    assert sql(f"DELETE {kind} {one}", f"LIST {kind}") == [(str(two),)]
    assert sql(f"DELETE {kind}S", f"LIST {kind}S") == []


@pytest.mark.parametrize(
    ("kind", "name"), [("JAR", "a.jar"), ("JAR", "a-1.0-py3-none-any.whl"), ("ARCHIVE", "a.tgz")]
)
def test_an_archive_holds_packages_that_import_each_other(sql, write, kind, name):
    files = {
        "shop/__init__.py": "",
        "shop/words.txt": "hello",
        "shop/data.py": "from pathlib import Path\n"
        "WORD = Path(__file__).with_name('words.txt').read_text()",
        "tools.py": "shout = str.upper",
        "shop/udfs.py": "import shop.data\nfrom . import data\n"
        "def greet():\n import tools\n return tools.shout(data.WORD + shop.data.WORD)",
    }
    sql(f"CREATE TEMPORARY FUNCTION f AS 'shop.udfs.greet' USING {kind} '{write(name, files)}'")
    assert sql("SELECT f()") == [("HELLOHELLO",)]
    assert "shop" not in sys.modules


def test_a_module_can_use_dataclasses_pickle_and_its_own_data(sql, write):
    source = """
from __future__ import annotations
import importlib, importlib.resources, pickle, pkgutil
from dataclasses import dataclass

@dataclass
class Pair:
    a: int
    b: str

def pair(n: int) -> Pair:
    text = importlib.resources.files(__package__).joinpath("x.txt").read_text()
    return pickle.loads(pickle.dumps(Pair(n, text + pkgutil.get_data(__name__, "x.txt").decode())))
"""
    jar = write("a.jar", {"p/__init__.py": "", "p/m.py": source, "p/x.txt": "x"})
    sql(f"ADD JAR {jar}", "CREATE TEMPORARY FUNCTION f AS 'p.m.pair'")
    assert sql("SELECT f(1)") == [('{"a":1,"b":"xx"}',)]


def test_a_jar_can_hold_a_shared_object(sql, write, compile_c):
    source = """#include <hivelite_udf.h>
    static int one(HlUdfCall *call, size_t row) { return hl_udf_set_integer(call->result, row, 1); }
    HL_UDF(one, .signature = "() -> int", .row = one);"""
    jar = write("a.jar", {"org/libnative.so": compile_c("native", source).read_bytes()})
    sql(f"CREATE TEMPORARY FUNCTION f AS 'org.native.one' USING JAR '{jar}'")
    assert sql("SELECT f()") == [(1,)]


def test_an_importable_module_needs_no_resource(sql):
    assert sql("CREATE TEMPORARY FUNCTION f AS 'os.path.basename'", "SELECT f('a/b')") == [("b",)]


def test_two_connections_load_different_modules_of_one_name(write):
    with hive.Connection() as first, hive.Connection() as second:
        for connection, word in [(first, "hello"), (second, "salut")]:
            path = write(f"{word}/words.py", GREETING.format(word))
            run(connection, f"ADD FILE {path}", "CREATE TEMPORARY FUNCTION f AS 'words.greet'")
        assert run(first, "SELECT f('A')") == [("hello A",)]
        assert run(second, "SELECT f('A')") == [("salut A",)]
    assert not [name for name in sys.modules if name.endswith(".words")]


def test_creating_a_function_again_reads_its_edited_file(sql, write):
    for word in ("hello", "salut"):
        path = write("words.py", GREETING.format(word))
        sql(f"ADD FILE {path}", "CREATE TEMPORARY FUNCTION f AS 'words.greet'")
        assert sql("SELECT f('A')") == [(f"{word} A",)]


def test_a_permanent_function_belongs_to_a_database_and_loads_lazily(write, tmp_path):
    loads = tmp_path / "loads"
    path = write(
        "words.py", f"with open('{loads}', 'a') as f: f.write('x')" + GREETING.format("hi")
    )
    with hive.Connection() as connection:
        run(connection, "CREATE DATABASE shop", f"ADD FILE {path}")
        run(connection, "CREATE FUNCTION shop.greet AS 'words.greet'")
        with pytest.raises(exc.OperationalError, match="already exists"):
            run(connection, "CREATE FUNCTION shop.greet AS 'words.greet'")
    with hive.Connection() as connection:
        for pattern in ("*greet*", "%greet", "shop.gr*"):
            assert run(connection, f"SHOW FUNCTIONS LIKE '{pattern}'") == [("shop.greet",)]
        with pytest.raises(exc.OperationalError, match=r"did you mean shop\.greet"):
            run(connection, "SELECT greet('A')")
        assert loads.read_text() == "x"
        assert run(connection, "USE shop", "SELECT greet('A'), shop.greet('B')") == [
            ("hi A", "hi B")
        ]
        write("words.py", GREETING.format("ho"))
        assert run(connection, "SELECT greet('A')") == [("hi A",)]
        assert run(connection, "RELOAD FUNCTIONS", "SELECT greet('A')") == [("ho A",)]
        with hive.Connection() as other:
            run(other, "DROP FUNCTION shop.greet")
        with pytest.raises(exc.OperationalError, match="Invalid function"):
            run(connection, "SELECT greet('A')")


def test_a_permanent_function_whose_resource_is_gone_can_be_dropped(write):
    path = write("words.py", GREETING)
    with hive.Connection() as connection:
        run(connection, f"CREATE FUNCTION greet AS 'words.greet' USING FILE '{path}'")
    path.unlink()
    with hive.Connection() as connection:
        with pytest.raises(exc.OperationalError, match=f"{path} does not exist"):
            run(connection, "SELECT greet('A')")
        assert run(connection, "DROP FUNCTION greet", "SHOW FUNCTIONS LIKE '*greet'") == []


def test_describe(sql, write):
    path = write("words.py", GREETING)
    sql(f"CREATE FUNCTION greet AS 'words.greet' USING FILE '{path}'")
    brief = ["Says hello.", "", "Politely.", "greet(string) -> string"]
    assert [line for (line,) in sql("DESCRIBE FUNCTION greet")] == brief
    assert [line for (line,) in sql("DESCRIBE FUNCTION EXTENDED greet")] == [
        *brief,
        "Function class:words.greet",
        "Function type:PERSISTENT",
        "Kind:scalar",
        "Language:Python",
        f"Resource:{path}",
    ]


def test_a_missing_jar_is_a_warning_until_a_function_needs_it(sql, tmp_path):
    with pytest.warns(exc.HiveWarning, match="gone.jar does not exist"):
        sql(f"ADD JAR {tmp_path}/gone.jar")
    with pytest.raises(exc.OperationalError, match=f"{tmp_path}/gone.jar does not exist"):
        sql("CREATE TEMPORARY FUNCTION f AS 'com.example.Lower'")
    with pytest.raises(exc.OperationalError, match=f"{tmp_path}/gone.py does not exist"):
        sql(f"ADD FILE {tmp_path}/gone.py")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("words.py", GREETING, "has neither Lower nor f. It offers greet"),
        ("a.jar", {"other.py": "", "more/x.py": ""}, "offers the modules more.x, other"),
        ("words.py", "def broken(:", r"SyntaxError.*words\.py, line 1"),
        ("words.py", "import absent", "No module named 'absent'"),
        ("words.py", "Lower = 3", "must be a callable"),
        ("words.py", "class Lower:\n def evalute(self): pass", "evaluate"),
        ("a.jar", "not a zip", "a.jar is not a zip"),
        ("a.tgz", {"../words.py": GREETING}, "cannot unpack"),
        ("words.so", "not a library", "cannot load .*words.so as a shared object"),
    ],
)
def test_a_function_that_cannot_be_loaded_says_why(sql, write, name, content, message):
    with pytest.raises(exc.OperationalError, match=message):
        sql(f"CREATE FUNCTION f AS 'com.words.Lower' USING JAR '{write(name, content)}'")
    assert sql("SHOW FUNCTIONS LIKE 'default.*'") == []


INSTALLED = """
import sys
sys.path.insert(0, ".")
from hivelite import hive
cursor = hive.Connection(warehouse=":temp:").cursor()
cursor.execute("SELECT lower('A')")
print("importlib.metadata" in sys.modules or "words" in sys.modules)
for statement in ("SHOW FUNCTIONS LIKE 'gree*'", "SELECT greet('A')"):
    cursor.execute(statement)
    print(cursor.fetchall(), "words" in sys.modules)
"""


def test_an_installed_package_adds_functions_at_no_cost_to_start_up(write, run_python):
    write("words.py", GREETING.format("hi"))
    write("words-1.dist-info/METADATA", "Name: words\nVersion: 1\n")
    write("words-1.dist-info/entry_points.txt", "[hivelite.functions]\ngreet = words:greet\n")
    assert run_python(INSTALLED).splitlines() == ["False", "[('greet',)] False", "[('hi A',)] True"]
