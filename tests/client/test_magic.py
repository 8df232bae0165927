def test_cells(run_python, monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    program = r"""
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
for cell in [
    "%load_ext hivelite",
    "%%hive -w :temp:\nCREATE TABLE t AS SELECT 1 AS n;\nSET hivevar:a=10",
    "%%hive frame -d b=100\nSELECT n + ${a} + ${b} AS total FROM t",
    "print(frame.to_dict('list'))",
    "from hivelite import hive; own = hive.connect(warehouse=':temp:'); own.register('f', frame)",
    "%%hive last -c own\nSELECT total - 1 AS fewer FROM f",
    "print(last.to_dict('list'))",
]:
    shell.run_cell(cell).raise_error()
print(shell.run_cell("%%hive\nSELECT nope").error_in_exec)
"""
    first, second, failure, *_ = run_python(program).splitlines()
    assert (first, second) == ("{'total': [111]}", "{'fewer': [110]}")
    assert "line 1:8" in failure
