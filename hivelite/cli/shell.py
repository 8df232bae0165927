"""The interactive shell."""

from __future__ import annotations

import os
import re
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.filters import is_searching
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import PygmentsLexer
from pygments.lexer import RegexLexer, words
from pygments.token import Comment, Keyword, Name, Number, String, Text

from hivelite import __version__
from hivelite.cli.completion import KEYWORDS, HiveCompleter
from hivelite.cli.console import Console, say
from hivelite.scripts import is_exit, parse_script


class _Lexer(RegexLexer):
    flags = re.I | re.S
    tokens = {  # noqa: RUF012
        "root": [
            (r"--[^\n]*|/\*.*?(?:\*/|\Z)", Comment),
            (r"""(['"])(?:\\.|(?!\1).)*\1?""", String),
            (r"\$\{[^}\s]*\}", Name.Variable),
            (words(KEYWORDS, suffix=r"\b"), Keyword),
            (r"\d+(?:\.\d*)?(?:[YSLD]|BD)?\b", Number),
            (r"\w+(?=\()", Name.Function),
            (r"\w+|`[^`]*`|.", Text),
        ]
    }


def _is_complete(text: str) -> bool:
    """Enter runs the text once its last statement has a semicolon, or needs none."""
    statements = list(parse_script(text))
    if not statements:
        return True
    last = statements[-1]
    return last.is_terminated or is_exit(last) or last.text.startswith("!")


def _key_bindings() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter", filter=~is_searching)
    def enter(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.complete_state and buffer.complete_state.current_completion:
            buffer.complete_state = None
        elif _is_complete(buffer.text):
            buffer.validate_and_handle()
        else:
            buffer.newline()

    return keys


def _history() -> History:
    """Only its owner can read it, since a SET may hold a password."""
    state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    path = Path(state, "hivelite", "history")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
    except OSError as error:
        say(f"WARNING: history will not be kept: {error}")
        return InMemoryHistory()
    return FileHistory(path)


def _prompt(console: Console) -> str:
    cursor = console.connection.cursor()
    cursor.execute("SELECT current_database()")
    [(database,)] = cursor.fetchall()
    return f"hive ({database})> "


def interact(console: Console) -> int:
    completer = HiveCompleter(console.connection)
    session: PromptSession[str] = PromptSession(
        history=_history(),
        lexer=PygmentsLexer(_Lexer),
        completer=completer,
        complete_while_typing=False,
        auto_suggest=AutoSuggestFromHistory(),
        multiline=True,
        prompt_continuation=lambda width, *_: "> ".rjust(width),
        key_bindings=_key_bindings(),
    )
    if not console.is_silent:
        say(f"hivelite {__version__}, on {console.connection.warehouse}")
        say("End a statement with ; and leave with Ctrl-D. Tab completes.")
    while not console.has_exited:
        try:
            text = session.prompt(_prompt(console))
        except KeyboardInterrupt:
            continue
        except EOFError:
            break
        try:
            console.run(parse_script(text))
        except KeyboardInterrupt:
            say("\nInterrupted")
        completer.forget()
    return 0
