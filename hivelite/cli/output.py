"""Results as the Hive CLI prints them, and in Beeline's formats."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from hivelite.cursor import Cursor

_DESCRIBED_WIDTH = 20
_NUMBERS = ("tinyint", "smallint", "int", "bigint", "float", "double", "decimal")
_CONTROLS = {code: repr(chr(code))[1:-1] for code in (*range(32), *range(127, 160))}


class Style(NamedTuple):
    format: str
    has_header: bool | None  # None for the format's own habit.
    delimiter: str


def _labels(cursor: Cursor) -> list[str]:
    return [column[0] for column in cursor.description or ()]


def _texts(rows: Iterable[Sequence[str | None]]) -> Iterator[list[str]]:
    return (["NULL" if cell is None else cell for cell in row] for row in rows)


def _with_header(cursor: Cursor, style: Style) -> Iterator[list[str]]:
    return chain([_labels(cursor)] if style.has_header else [], _texts(cursor))


def _described(cursor: Cursor, _: Style) -> Iterator[str]:
    """The Hive CLI pads DESCRIBE's columns, and shows its NULLs as spaces."""
    for row in cursor:
        if None in row:
            yield "\t".join(" " if cell is None else cell for cell in row)
        else:
            name = row[0].ljust(_DESCRIBED_WIDTH + 2 * row[0].startswith("# "))
            yield "\t".join([name, *(cell.ljust(_DESCRIBED_WIDTH) for cell in row[1:])])


def _table(cursor: Cursor, style: Style) -> Iterator[str]:
    """Rows stream in blocks, and the columns widen for a block that needs it."""
    from wcwidth import wcswidth

    def width(text: str) -> int:
        return len(text) if text.isascii() else int(wcswidth(text))

    def line(cells: Sequence[str]) -> str:
        padded = (
            cell + " " * (size - width(cell)) for cell, size in zip(cells, sizes, strict=True)
        )
        return f"| {' | '.join(padded)} |"

    def rule() -> str:
        return f"+{'+'.join('-' * (size + 2) for size in sizes)}+"

    labels = _labels(cursor)
    sizes = [0] * len(labels)
    is_first = True
    while (block := cursor.fetchmany()) or is_first:
        rows = [[cell.translate(_CONTROLS) for cell in row] for row in _texts(block)]
        needed = [max(map(width, column)) for column in zip(labels, *rows, strict=True)]
        sizes = list(map(max, sizes, needed))
        if is_first:
            yield from (rule(), line(labels), rule()) if style.has_header else [rule()]
        yield from map(line, rows)
        is_first = False
    yield rule()


def _vertical(cursor: Cursor, _: Style) -> Iterator[str]:
    labels = _labels(cursor)
    width = max(map(len, labels))
    for row in _texts(cursor):
        yield from (f"{label:{width}}  {cell}" for label, cell in zip(labels, row, strict=True))
        yield ""


def _separated(delimiter: str | None, cursor: Cursor, style: Style) -> Iterator[str]:
    """A value is quoted only if it could not be read back otherwise."""
    separator = delimiter or style.delimiter

    def quoted(cell: str) -> str:
        is_plain = not (separator in cell or "\n" in cell or "\r" in cell or cell.startswith('"'))
        return cell if is_plain else '"' + cell.replace('"', '""') + '"'

    return (separator.join(map(quoted, row)) for row in _with_header(cursor, style))


def _single_quoted(delimiter: str, cursor: Cursor, style: Style) -> Iterator[str]:
    return (delimiter.join(f"'{cell}'" for cell in row) for row in _with_header(cursor, style))


def _json_lines(cursor: Cursor, _: Style) -> Iterator[str]:
    import json

    def member(label: str, type_name: str, cell: str | None) -> str:
        is_bare = type_name.partition("(")[0] in (*_NUMBERS, "boolean")
        is_finite = cell not in (None, "NaN", "Infinity", "-Infinity")
        value = cell if is_bare and is_finite else json.dumps(cell, ensure_ascii=False)
        return f"{json.dumps(label, ensure_ascii=False)}:{value}"

    labels, types = _labels(cursor), cursor.column_types
    return ("{" + ",".join(map(member, labels, types, row)) + "}" for row in cursor)


def _json(cursor: Cursor, style: Style) -> Iterator[str]:
    yield '{"resultset":[' + ",".join(_json_lines(cursor, style)) + "]}"


def _xml(as_attributes: bool, cursor: Cursor, _: Style) -> Iterator[str]:
    from xml.sax.saxutils import escape, quoteattr

    labels = _labels(cursor)
    yield "<resultset>"
    for row in _texts(cursor):
        cells = zip(labels, row, strict=True)
        if as_attributes:
            yield f"  <result {' '.join(f'{label}={quoteattr(cell)}' for label, cell in cells)}/>"
        else:
            yield "  <result>"
            yield from (f"    <{label}>{escape(cell)}</{label}>" for label, cell in cells)
            yield "  </result>"
    yield "</resultset>"


_BEELINE: dict[str, Callable[[Cursor, Style], Iterator[str]]] = {
    "table": _table,
    "vertical": _vertical,
    "csv2": partial(_separated, ","),
    "tsv2": partial(_separated, "\t"),
    "dsv": partial(_separated, None),
    "csv": partial(_single_quoted, ","),
    "tsv": partial(_single_quoted, "\t"),
    "json": _json,
    "jsonfile": _json_lines,
    "xmlattr": partial(_xml, True),
    "xmlelements": partial(_xml, False),
}
FORMATS = ("hive", *_BEELINE)


def write_plain(cursor: Cursor) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.writelines(cursor._text_blocks())


def write(cursor: Cursor, style: Style, verb: str) -> None:
    """The cursor's style must be TEXT. ``verb`` is its statement's first word."""
    labels = _labels(cursor)
    if style.format == "hive":
        if style.has_header:
            print(*labels, sep="\t")
        if not (verb in ("describe", "desc") and labels == ["col_name", "data_type", "comment"]):
            write_plain(cursor)
            return
    lines = _BEELINE.get(style.format, _described)(cursor, style)
    sys.stdout.writelines(line + "\n" for line in lines)
