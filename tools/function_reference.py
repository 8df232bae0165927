"""Write docs/functions.rst from what DESCRIBE FUNCTION says of each built-in."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

from hivelite import hive

PAGE = Path(__file__).resolve().parent.parent / "docs" / "functions.rst"
DESCRIPTION = re.compile(
    r"(?P<summary>.*)\n(?P<signatures>(?:\S+\(.*\n)+)(?:Synonyms: (?P<synonyms>.*)\n)?"
    r"Example:\n  > (?P<sql>(?s:.*?));\n  (?P<result>(?s:.*?))\nFunction type:(?s:.*)"
)
INTRODUCTION = """\
.. Written by tools/function_reference.py from the tables in csrc/functions.

Functions
=========

``DESCRIBE FUNCTION EXTENDED name`` shows the same entries, and a test runs every example. Unless an
entry says otherwise, a NULL argument gives NULL. Besides Hive's types, a signature may use:

==================================  ==============================================================
``any``, ``primitive``              Any type; any but an array, map, struct or union
``number``, ``integral``, ``text``  Any numeric type; any integer type; STRING, VARCHAR or CHAR
``T``, ``K``, ``V``                 The common type of the arguments that share the letter
``~string``, ``~int``               Any primitive type that CAST can convert to that one
``const int``                       A constant
``int?``, ``int...``                An optional argument; any number of arguments
``-> ?``                            A result whose type depends on the arguments
==================================  ==============================================================
"""


@dataclass
class Function:
    names: list[str]
    summary: str
    signatures: list[str]
    example_sql: str
    example_result: str


def describe(cursor, name):
    cursor.execute(f"DESCRIBE FUNCTION EXTENDED `{name}`")
    parts = DESCRIPTION.fullmatch("\n".join(line for (line,) in cursor.fetchall()))
    if not parts or parts["summary"].startswith("There is no documentation"):
        raise ValueError(f"{name} needs a summary and an example")
    return Function(
        names=[name, *(parts["synonyms"].split(", ") if parts["synonyms"] else [])],
        summary=parts["summary"],
        signatures=parts["signatures"].splitlines(),
        example_sql=parts["sql"],
        example_result=parts["result"],
    )


def list_names(cursor):
    cursor.execute("SHOW FUNCTIONS")
    return [name for (name,) in cursor.fetchall()]


def render(function):
    title = ", ".join(f"``{name}``" for name in function.names)
    summary = textwrap.fill(re.sub(r"[\\*`|]|_\b", r"\\\g<0>", function.summary), 100)
    listing = [*function.signatures, "", f"> {function.example_sql};", function.example_result]
    block = textwrap.indent("\n".join(listing), "    ")
    return f"{title}\n{'-' * len(title)}\n\n{summary}\n\n::\n\n{block}\n"


def render_page(cursor):
    functions = [describe(cursor, name) for name in list_names(cursor)]
    entries = (render(one) for one in functions if one.names[0] == min(one.names))
    return "\n".join([INTRODUCTION, *entries])


if __name__ == "__main__":
    with hive.Connection(warehouse=":temp:") as connection:
        PAGE.write_text(render_page(connection.cursor()), encoding="utf-8")
