"""What Java functions answer."""

import shutil
from pathlib import Path

import java_setup
import pytest
from java_setup import UDF_JAR
from sql_script import MODES, run_script

from hivelite import exc, hive
from hivelite.java.jars import find_hive_jars

pytestmark = pytest.mark.unsanitized


@pytest.mark.parametrize("mode", MODES)
def test_answers_are_hives(mode, monkeypatch):
    monkeypatch.chdir(java_setup.ROOT)
    run_script(Path(__file__).with_name("answers.script"), MODES[mode])


def test_many_rows_on_many_threads(sql, java, numbers):
    java(plus="Add", mean="Average", count_to="CountTo")
    numbers(50_000)
    assert sql("SELECT sum(plus(cast(n AS INT), 1)) FROM numbers") == [(50_000 * 50_001 // 2,)]
    assert sql("SELECT n % 5000, mean(n) FROM numbers GROUP BY n % 5000 ORDER BY 1") == [
        (key, key + 22_500.0) for key in range(5000)
    ]
    assert sql(
        "SELECT label, sum(step) FROM numbers LATERAL VIEW count_to(n % 3) t "
        "GROUP BY label ORDER BY 1"
    ) == [("of 1", 16_667), ("of 2", 3 * 16_666), ("rows", 50_000)]


def test_threads_share_no_static_fields(sql, java, numbers):
    java(echo="Probes$Unguarded")
    numbers(100_000)
    assert sql("SELECT count(*) FROM numbers WHERE echo(n) = cast(n AS STRING)") == [(100_000,)]


def test_a_stateful_function_sees_every_row_in_order(sql, java, numbers):
    java(next_number="Probes$Sequence")
    numbers(10_000)
    assert sql("SELECT n, next_number() FROM numbers") == [(n, n + 1) for n in range(10_000)]


def test_a_table_function_streams(sql, java):
    java(count_to="CountTo")
    assert sql("SELECT count_to(1000000000000) LIMIT 1") == [(1, "of 1000000000000")]
    assert sql("SELECT max(step) FROM (SELECT count_to(300000)) t") == [(300_000,)]


def test_long_values_cross_whole(sql, java, numbers):
    java(same="Probes$Identity")
    numbers(4)
    assert sql("SELECT length(same(repeat('é', cast(n AS INT) * 1000000))) FROM numbers") == [
        (n * 1_000_000,) for n in range(4)
    ]


def test_a_guard_keeps_rows_from_a_function(sql, java, numbers):
    java(act="Probes$Act")
    numbers(2)
    query = "SELECT CASE WHEN n = 0 THEN act(if(n = 0, '', 'throw'), '') > 0 END FROM numbers"
    assert sql(query) == [(True,), (None,)]


def test_configure_sees_settings_and_close_is_awaited(sql, java, tmp_path):
    java(configured="Probes$Configured")
    path = tmp_path / "probe"
    assert sql(f"SET probe.path={path}", "SELECT configured()") == [(str(path),)]
    assert path.read_text() == "closed"


def test_describe_shows_the_annotation(sql, java):
    java(which="MyUDF")
    brief, extended = (
        [line for (line,) in sql(f"DESCRIBE FUNCTION {form} which")] for form in ("", "EXTENDED")
    )
    assert brief[0] == extended[0] == "which(x) - says which overload took x"
    assert "Example: which(1)" not in brief
    assert {"Example: which(1)", "Language:Java"} <= set(extended)


def test_a_permanent_function_serves_later_connections(tmp_path):
    with hive.Connection(warehouse=tmp_path / "w") as first:
        first.cursor().execute(f"CREATE FUNCTION low AS 'udf.lower' USING JAR '{UDF_JAR}'")
    with hive.Connection(warehouse=tmp_path / "w") as second:
        cursor = second.cursor()
        cursor.execute("SELECT low('ABC')")
        assert cursor.fetchall() == [("abc",)]


def test_a_rebuilt_jar_is_read_again(sql, tmp_path):
    jar, source = tmp_path / "my udfs.jar", tmp_path / "lower.java"
    shutil.copy(UDF_JAR, jar)
    create = f"CREATE TEMPORARY FUNCTION f AS 'udf.lower' USING JAR '{jar}'"
    assert sql(create, "SELECT f('Ab')") == [("ab",)]
    original = Path(__file__).parent / "udfs" / "udf" / "lower.java"
    source.write_text(original.read_text().replace("toLowerCase", "toUpperCase"))
    java_setup.build_jar(jar, [source], ":".join(find_hive_jars()))
    assert sql(create, "SELECT f('Ab')") == [("AB",)]


def test_a_python_module_wins_over_a_jar(sql, tmp_path):
    (tmp_path / "udf.py").write_text("def lower(text: str) -> str:\n    return 'stand-in'\n")
    sql(f"ADD FILE {tmp_path}/udf.py", f"ADD JAR {UDF_JAR}")
    assert sql("CREATE TEMPORARY FUNCTION f AS 'udf.lower'", "SELECT f('A')") == [("stand-in",)]


def test_an_exception_arrives_with_its_stack_trace(sql, java):
    java(act="Probes$Act")
    with pytest.raises(exc.ExecutionError) as raised:
        sql("SELECT act('throw', '')")
    for part in (
        "function act",
        "IllegalStateException: asked\n\tat org.example.Probes$Act.evaluate(Probes.java:",
        "Caused by: java.io.IOException: root",
    ):
        assert part in raised.value.message


@pytest.mark.parametrize(
    ("class_name", "message"),
    [
        ("org.example.Missing", "Class org.example.Missing not found"),
        ("org.apache.hadoop.hive.Missing", "No jar has the class org.apache.hadoop.hive.Missing"),
        ("org.example.Probes", "org.example.Probes is not a UDF"),
        ("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFRank", "is a ranking function"),
    ],
)
def test_a_wrong_class_is_named(sql, class_name, message):
    with pytest.raises(exc.OperationalError, match=message):
        sql(f"CREATE TEMPORARY FUNCTION f AS '{class_name}' USING JAR '{UDF_JAR}'")
