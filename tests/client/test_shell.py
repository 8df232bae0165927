import os
import sys

import pexpect
import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from hivelite.cli.completion import HiveCompleter


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sele|", ["select"]),
        ("SELECT * FROM vi|", ["visits"]),
        ("SELECT * FROM shop.|", ["orders"]),
        ("USE s|", ["shop"]),
        ("SELECT countr| FROM visits", ["country"]),
        ("SELECT o.| FROM visits v JOIN shop.orders AS o", ["total"]),
        ("SELECT regexp_ex|", ["regexp_extract"]),
        ("source {folder}/j|", ["ob.hql"]),
    ],
)
def test_completion(connection, sql, tmp_path, text, expected):
    sql("CREATE TABLE visits (country STRING)", "CREATE DATABASE shop")
    sql("CREATE TABLE shop.orders (total INT)")
    (tmp_path / "job.hql").touch()
    text = text.format(folder=tmp_path)
    document = Document(text.replace("|", ""), text.index("|"))
    completions = HiveCompleter(connection).get_completions(document, CompleteEvent())
    assert [completion.text for completion in completions] == expected


def test_at_a_terminal(tmp_path):
    environment = {**os.environ, "HOME": str(tmp_path), "XDG_STATE_HOME": "", "TERM": "xterm"}
    environment["PROMPT_TOOLKIT_NO_CPR"] = "1"
    with pexpect.spawn(
        sys.executable, ["-m", "hivelite"], env=environment, encoding="utf-8"
    ) as shell:

        def enter(text, *expected):
            shell.expect_exact("\x1b[?2004h")  # It is reading a statement.
            shell.send(text + "\r")
            for one in expected:
                shell.expect_exact(one)

        enter("CREATE TABLE t AS\rSELECT posexplode(split(space(20000), ' ')) AS (n, x);", "OK")
        enter("SELECT count(*) FROM t a, t b, t c WHERE a.n + b.n < -c.n;", "░")
        shell.sendintr()
        shell.expect_exact("Interrupted")
        enter("SELECT nope;", "FAILED")
        enter("SELECT count(*) AS n FROM t;", "| n     |", "| 20001 |")
        enter("\x1b[A", "| 20001 |")
        enter("exit")
        shell.expect(pexpect.EOF)
    assert shell.exitstatus == 0
    history = tmp_path / ".local/state/hivelite/history"
    assert "SELECT nope;" in history.read_text()
    assert history.stat().st_mode & 0o077 == 0
