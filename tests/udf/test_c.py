"""Functions in C: against hivelite_udf.h, and plain ones through CFFI."""

import subprocess
import sys
from pathlib import Path

import cffi
import pytest
from udf_values import VALUES

import hivelite
from hivelite import cli, exc


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    built = tmp_path_factory.mktemp("built") / "functions.so"
    source = Path(__file__).with_name("functions.c")
    assert cli.main(["udf", "build", str(source), "-o", str(built), "--", "-Werror"]) == 0
    return built


@pytest.fixture
def load(sql, library):
    def create(*names):
        for name in names:
            sql(f"CREATE TEMPORARY FUNCTION {name} AS 'functions.{name}' USING JAR '{library}'")

    return create


@pytest.mark.parametrize("literal", [literal for _, literal, _ in VALUES])
def test_every_type_goes_in_and_comes_out(sql, load, numbers, literal):
    load("same")
    numbers(200)
    query = f"SELECT same(if(n % 3 = 1, NULL, {literal})) FROM numbers"
    assert sql(query) == sql(query.replace("same", ""))


def test_bind_sees_constants_and_each_open_is_closed(sql, load, numbers):
    load("below", "held")
    numbers(9000)
    assert sql("SELECT sum(below(n, 9000)) FROM numbers") == [(sum(range(9000)),)]
    with pytest.raises(exc.SemanticError, match="function below: the limit must be a constant"):
        sql("SELECT below(n, n) FROM numbers")
    with pytest.raises(exc.ExecutionError, match="function below: 8999 is too large"):
        sql("SELECT sum(below(n, 8999)) FROM numbers")
    assert sql("SELECT held()") == [(0,)]


@pytest.mark.parametrize("setting", ["hivelite.threads=3", "hivelite.spill.size=1"])
def test_groups_merge_through_their_partials_and_are_destroyed(sql, load, numbers, setting):
    load("longest", "held")
    numbers(9000)
    query = "SELECT n % 700 AS k, longest(space(CAST(n % 97 AS INT))) FROM numbers GROUP BY n % 700"
    assert sorted(sql(f"SET {setting}", query)) == sorted(sql(query.replace("longest", "max")))
    assert sql("SELECT held()") == [(0,)]


def test_without_merge_rows_come_in_order(sql, load, numbers):
    load("rising")
    numbers(9000)
    assert sql("SELECT rising(n) FROM numbers") == [(9000,)]


def test_a_table_function_streams_and_gives_rows_at_the_end(sql, load, numbers):
    load("count_to", "with_footer")
    numbers(100)
    assert sql("SELECT count_to(1000000000000) LIMIT 9999, 1") == [(9999,)]
    assert sql("SELECT with_footer(n) FROM numbers") == [
        *((i,) for n in range(100) for i in range(n)),
        (-1,),
    ]


def test_a_failure_with_no_message(sql, load):
    load("silent")
    with pytest.raises(exc.ExecutionError, match="function silent failed without saying why"):
        sql("SELECT silent()")


def test_a_result_too_large_for_its_type_is_an_error(sql, load):
    load("narrow")
    assert sql("SELECT narrow(-128), narrow(NULL)") == [(-128, None)]
    with pytest.raises(exc.ExecutionError, match=r"narrow: .*128.* not fit the type tinyint"):
        sql("SELECT narrow(128)")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent", "has neither absent nor absent. It offers bad_signature, below"),
        ("too_new", "built for version 2 of hivelite_udf.h.*build it again"),
        ("no_callback", "`row`, `batch`, `next`"),
        ("no_signature", "`signature` must be set"),
        ("bad_signature", "integre"),
    ],
)
def test_what_cannot_be_loaded_says_why(load, name, message):
    with pytest.raises(exc.OperationalError, match=message):
        load(name)


def test_a_library_that_exports_nothing_says_how_to(sql, compile_c):
    plain = compile_c("plain", "int f(void) { return 1; }")
    with pytest.raises(exc.OperationalError, match=r"export one with HL_UDF\(f, "):
        sql(f"CREATE TEMPORARY FUNCTION f AS 'plain.f' USING JAR '{plain}'")


@pytest.mark.parametrize("compiler", [["cc", "-std=c99", "-xc"], ["c++", "-std=c++20", "-xc++"]])
def test_the_header_stands_alone(compiler):
    header = Path(hivelite.get_include(), "hivelite_udf.h")
    flags = ["-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    assert subprocess.run([*compiler, *flags, header], check=False).returncode == 0


# ---- The command ----


def test_new_and_build_give_a_function_whose_test_passes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli.main(["udf", "new", "size_of"]) == 0
    assert cli.main(["udf", "new", "size_of"]) == 1
    assert cli.main(["udf", "build"]) == 0
    test = "import test_size_of; test_size_of.test_size_of()"
    subprocess.run([sys.executable, "-c", f"import sys; sys.path.append('.'); {test}"], check=True)


def test_a_library_that_is_built_again_is_loaded_again(sql, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli.main(["udf", "new", "f"])
    for extra in (0, 1):
        source = Path("f.c")
        source.write_text(source.read_text().replace("text.length", f"text.length + {extra}"))
        cli.main(["udf", "build", "f"])
        sql("CREATE TEMPORARY FUNCTION f AS 'f.f' USING JAR 'f.so'")
        assert sql("SELECT f('ab')") == [(2 + extra,)]


def test_a_failed_build_keeps_the_old_library(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    Path("f.c").write_text("nonsense")
    Path("f.so").write_text("old")
    assert cli.main(["udf", "build", "f.c"]) == 1
    assert "f.c:1" in capfd.readouterr().err
    assert Path("f.so").read_text() == "old"


# ---- Plain functions ----


@pytest.fixture(scope="module")
def ffi():
    declared = cffi.FFI()
    declared.cdef(
        """double hypot(double, double); float fabsf(float); size_t strlen(const char *);
        char *strchr(const char *, int); uint16_t htons(uint16_t); long labs(long);
        void free(void *); int printf(const char *, ...); int PyGILState_Check(void);"""
    )
    return declared


def test_types_come_from_the_declaration(connection, sql, ffi):
    connection.create_function("hypot", ffi.dlopen("m").hypot)
    connection.create_function("fabsf", ffi.dlopen("m").fabsf)
    for name in ("strlen", "strchr", "htons", "labs"):
        connection.create_function(name, getattr(ffi.dlopen(None), name))
    assert sql(
        "SELECT hypot(3, 4), hypot(NULL, 4), fabsf(-0.5), strlen('é'), strchr('a:b', 58), "
        "strchr('a', 58), htons(255), labs(-5000000000)"
    ) == [(5.0, None, 0.5, 2, ":b", None, 65280, 5_000_000_000)]
    with pytest.raises(exc.ExecutionError, match="htons: -1 does not fit"):
        sql("SELECT htons(-1)")


def test_a_plain_function_runs_without_the_gil(connection, sql, ffi):
    connection.create_function("has_gil", ffi.dlopen(None).PyGILState_Check)
    assert sql("SELECT has_gil()") == [(0,)]


def test_a_callback_runs_on_the_calling_thread(connection, sql, ffi, numbers):
    seen = []
    connection.create_function("f", ffi.callback("long(long)", lambda n: seen.append(n) or n))
    numbers(3000)
    sql("SELECT sum(f(n)) FROM numbers")
    assert seen == list(range(3000))


@pytest.mark.parametrize(("name", "message"), [("free", "C type void"), ("printf", "fixed")])
def test_a_declaration_with_no_hive_type_is_refused(connection, ffi, name, message):
    with pytest.raises(TypeError, match=message):
        connection.create_function("f", getattr(ffi.dlopen(None), name))
