"""Parameters: Python's ``%`` formatting, with each value written as one literal."""

from __future__ import annotations

import datetime
import functools
import math
import numbers
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from hivelite import exc
from hivelite.sql_text import QUOTED, mask, quote_string

_PLACEHOLDER = re.compile(r"%(?:%|(?:\(([^)]*)\))?([-+ #0]*\d*(?:\.\d+)?[sdifeEgG])|)")


def _number(value: numbers.Real | Decimal) -> str:
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, Decimal) and value.is_finite():
        return f"{value:f}BD"
    real = float(value)
    if math.isfinite(real):
        return repr(real)
    name = "NaN" if math.isnan(real) else "Infinity" if real > 0 else "-Infinity"
    return f"CAST('{name}' AS DOUBLE)"


def _binary(value: bytes) -> str:
    try:
        return quote_string(value.decode())
    except UnicodeDecodeError:
        return f"unhex('{value.hex()}')"


def _timestamp(value: datetime.datetime) -> str:
    if value.utcoffset() is None:
        return f"'{value.isoformat(' ', 'microseconds')}'"
    utc = value.astimezone(datetime.timezone.utc).replace(tzinfo=None)
    return f"TIMESTAMPLOCALTZ '{utc.isoformat(' ', 'microseconds')} UTC'"


def _interval(value: datetime.timedelta) -> str:
    sign, size = "-" if value.days < 0 else "", abs(value)
    minutes, seconds = divmod(size.seconds, 60)
    clock = f"{minutes // 60}:{minutes % 60}:{seconds}.{size.microseconds:06}"
    return f"INTERVAL '{sign}{size.days} {clock}' DAY TO SECOND"


def literal(value: Any) -> str:
    """HiveQL for a value."""
    if value is None or type(value).__name__ in ("NAType", "NaTType"):  # pandas has its own.
        return "NULL"
    if isinstance(value, str):
        return quote_string(value)
    if isinstance(value, bool):
        return str(value)
    if getattr(value, "shape", None) == ():  # A NumPy scalar.
        unit = {"M": "datetime64[us]", "m": "timedelta64[us]"}.get(value.dtype.kind)
        return literal((value.astype(unit) if unit else value).item())
    if isinstance(value, (numbers.Real, Decimal)):
        return _number(value)
    if isinstance(value, (bytes, bytearray, memoryview)):
        return _binary(bytes(value))
    if isinstance(value, datetime.datetime):
        return _timestamp(value)
    if isinstance(value, (datetime.date, datetime.time)):
        return f"'{value.isoformat()}'"
    if isinstance(value, datetime.timedelta):
        return _interval(value)
    if isinstance(value, Mapping):
        return f"map({','.join(literal(part) for entry in value.items() for part in entry)})"
    if isinstance(value, Iterable):
        # An empty list must make IN false and NOT IN true, which (NULL) does not.
        return f"({','.join(map(literal, value)) or 'SELECT NULL WHERE false'})"
    raise exc.ProgrammingError(f"Unsupported object {value!r} as a parameter")


class Placeholder(NamedTuple):
    key: str | int
    form: str  # What follows the % and the name: "s" or ".2f".
    start: int
    is_quoted: bool
    is_in_comment: bool

    def write(self, value: Any) -> str:
        if self.is_in_comment:
            return ""
        is_number = isinstance(value, (numbers.Real, Decimal))
        if self.is_quoted and not (is_number and math.isfinite(value)):
            raise exc.ProgrammingError(
                f"parameter {self.key!r} stands inside quotes, where only a number can; "
                "take the quotes away"
            )
        if self.form.endswith("s"):
            return literal(value).removesuffix("BD") if self.is_quoted else literal(value)
        if not is_number:
            raise exc.ProgrammingError(f"%{self.form} needs a number, not {value!r}")
        return f"%{self.form}" % value if math.isfinite(value) else literal(value)


class Template:
    """A statement's text, cut at its placeholders."""

    def __init__(self, sql: str) -> None:
        self.masked = mask(sql)
        self.placeholders: list[Placeholder] = []
        self._texts = [""]
        end = 0
        for found in _PLACEHOLDER.finditer(sql):
            self._texts[-1] += sql[end : found.start()]
            end = found.end()
            name, form = found.groups()
            if form:
                key = len(self.placeholders) if name is None else name
                place = self.masked[found.start()]
                self.placeholders.append(
                    Placeholder(key, form, found.start(), place == QUOTED, place == " ")
                )
                self._texts.append("")
            elif found[0] == "%%":
                self._texts[-1] += "%"
            else:
                raise exc.ProgrammingError(
                    f"{sql[found.start() : end + 12]!r} is not a placeholder; "
                    "a statement with parameters writes a percent sign as %%"
                )
        self._texts[-1] += sql[end:]
        kinds = {type(placeholder.key) for placeholder in self.placeholders}
        if len(kinds) > 1:
            raise exc.ProgrammingError("the statement mixes %s with %(name)s")
        self.is_named = str in kinds

    def values(self, parameters: object) -> Sequence[Any]:
        """One for each placeholder."""
        if not isinstance(parameters, Mapping) or (self.placeholders and not self.is_named):
            if self.is_named:
                raise exc.ProgrammingError(
                    f"Unsupported param format: {parameters!r} is not a dict"
                )
            return self.positional(parameters)
        try:
            return [parameters[placeholder.key] for placeholder in self.placeholders]
        except KeyError as missing:
            raise exc.ProgrammingError(f"there is no parameter named {missing}") from None

    def positional(self, values: object) -> Sequence[Any]:
        """The same values, if there is one for each placeholder."""
        if not isinstance(values, (list, tuple)):
            raise exc.ProgrammingError(
                f"Unsupported param format: {values!r} is not a list or a tuple"
            )
        if len(values) != len(self.placeholders):
            raise exc.ProgrammingError(
                f"the statement has {len(self.placeholders)} placeholders, "
                f"but {len(values)} parameters"
            )
        return values

    def fill(self, values: Iterable[Any]) -> str:
        parts = [self._texts[0]]
        for placeholder, value, after in zip(
            self.placeholders, values, self._texts[1:], strict=True
        ):
            text = placeholder.write(value)
            # Two minus signs would start a comment.
            is_apart = (
                text.startswith("-") and parts[-1].endswith("-") and not placeholder.is_quoted
            )
            parts += " " + text if is_apart else text, after
        return "".join(parts)


@functools.lru_cache(64)
def _template(sql: str) -> Template:
    return Template(sql)


def bind(sql: str, parameters: object) -> str:
    template = _template(sql)
    return template.fill(template.values(parameters))


class HiveParamEscaper:
    """PyHive's way to the same literals."""

    def escape_item(self, item: object) -> str:
        return literal(item)

    escape_string = escape_number = escape_sequence = escape_item

    def escape_args(self, parameters: object) -> dict[str, str] | tuple[str, ...]:
        if isinstance(parameters, Mapping):
            return {name: literal(value) for name, value in parameters.items()}
        if isinstance(parameters, (list, tuple)):
            return tuple(map(literal, parameters))
        raise exc.ProgrammingError(f"Unsupported param format: {parameters!r}")
