import subprocess
import sys

import pytest
from oracle.engines import open_hivelite, run_all
from udf_exports import CASES, TABLE, answers, export


@pytest.mark.parametrize(("arguments", "query"), CASES)
def test_a_script_gives_the_functions_answers(tmp_path, arguments, query):
    with open_hivelite() as engine:
        run_all(engine, [TABLE])
        scripted, expected = answers(engine, tmp_path, arguments, query)
    assert scripted == expected
    assert expected


def run_alone(script, line):
    """With no installed packages at all."""
    command = [sys.executable, "-I", "-S", script]
    return subprocess.run(command, input=line, capture_output=True, text=True, check=False)


def test_a_script_needs_only_python(tmp_path):
    export(tmp_path, "show")
    done = run_alone(tmp_path / "show_transform.py", '{"_col0":null,"_col1":1}\n')
    assert done.stdout == '{"_col0": "\\u00abNone\\tNone\\n1\\u00bb"}\n'


def test_a_result_that_does_not_fit_fails_the_script(tmp_path):
    export(tmp_path, "untyped", "--args", "text string", "--returns", "tinyint")
    done = run_alone(tmp_path / "untyped_transform.py", f'{{"_col0":"{"x" * 200}"}}\n')
    assert done.returncode == 1
    assert "200 does not fit the type tinyint" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent"], "It offers Parcel, show"),
        (["untyped"], "give them with --args"),
        (["untyped", "--args", "text string"], "give --returns"),
        (["show", "--keep", "u uniontype<int>"], "the type uniontype cannot travel"),
        (["show", "-o", "mine.py"], "mine.py already exists"),
    ],
)
def test_what_cannot_be_exported_says_why(tmp_path, arguments, message):
    (tmp_path / "mine.py").write_text("mine")
    done = export(tmp_path, *arguments)
    assert done.returncode == 1
    assert message in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
