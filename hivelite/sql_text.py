"""Putting names and strings into HiveQL, and telling its code from its strings and comments."""

from __future__ import annotations

import re

from hivelite import exc

# As csrc/syntax/lexer.c reads them.
_NOT_CODE = re.compile(
    r"""'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"|`[^`]*`|--[^\r\n]*|/\*.*?\*/""", re.S
)
_ESCAPES = str.maketrans(
    {"\\": "\\\\", "'": "\\'", "\r": "\\r", "\n": "\\n", "\t": "\\t", "\0": "\\000"}
)

NAME = r"(?:\w+|(?:`[^`]*`)+)"
QUALIFIED_NAME = rf"{NAME}(?:\s*\.\s*{NAME})?"
QUOTED = "\x01"


def quote_string(text: str) -> str:
    """A literal in which no variable is substituted."""
    return "'" + text.translate(_ESCAPES).replace("${", "$\\{") + "'"


def quote_name(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def quote_word(word: str) -> str:
    """For ``dfs`` and ``ADD``, which know quotes but no escapes."""
    if "${" in word or ('"' in word and "'" in word) or re.search(r";\s*(--|/\*)", word):
        raise exc.ProgrammingError(f"{word!r} cannot be written as one word of a Hive command")
    return f'"{word}"' if "'" in word else f"'{word}'"


def quote_table(name: str) -> str:
    """Of ``table`` or ``database.table``, either of which may be in backquotes already."""
    return ".".join(quote_name(unquote_name(part)) for part in name.split(".", 1))


def unquote_name(text: str) -> str:
    """In lower case, since names have none."""
    text = text.strip().lower()
    return text[1:-1].replace("``", "`") if text.startswith("`") else text


def _hide(found: re.Match[str]) -> str:
    text = found[0]
    if text[0] in "-/":
        return " " * len(text)
    return text[0] + QUOTED * (len(text) - 2) + text[0]


def mask(sql: str) -> str:
    """The same text, with spaces for its comments and ``QUOTED`` for all that is inside quotes."""
    return _NOT_CODE.sub(_hide, sql)


def closing_parenthesis(masked: str, opening: int) -> int:
    """Where the parenthesis at ``opening`` is closed, or -1."""
    depth = 0
    for found in re.compile(r"[()]").finditer(masked, opening):
        depth += 1 if found[0] == "(" else -1
        if depth == 0:
            return found.start()
    return -1
