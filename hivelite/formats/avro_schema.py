"""Avro schemas, and the Hive types that AvroSerDe gives them."""

from __future__ import annotations

import json
from io import BytesIO
from typing import Any

from hivelite.formats.request import Request

# A schema with each reference to a named type replaced by its definition. A union is a list, and
# all else a dict.
Schema = Any

NAMED = ("record", "enum", "fixed")

_MAX_TYPES = 100_000
_HIVE_TYPES = {
    "null": "void",
    "boolean": "boolean",
    "int": "int",
    "long": "bigint",
    "float": "float",
    "double": "double",
    "string": "string",
    "enum": "string",
    "bytes": "binary",
    "fixed": "binary",
}


class _Resolver:
    def __init__(self) -> None:
        self._definitions: dict[str, tuple[Schema, str]] = {}
        self._open: list[str] = []
        self._count = 0

    def resolve(self, schema: Any, namespace: str) -> Schema:
        self._count += 1
        if self._count > _MAX_TYPES:
            raise NotImplementedError(f"the schema has more than {_MAX_TYPES} types")
        if isinstance(schema, list):
            return [self.resolve(branch, namespace) for branch in schema]
        schema = {"type": schema} if isinstance(schema, str) else dict(schema)
        kind = schema["type"]
        if not isinstance(kind, str):
            return self.resolve(kind, namespace)
        if kind in NAMED:
            return self._define(schema, namespace)
        if kind in ("array", "map"):
            part = "items" if kind == "array" else "values"
            return schema | {part: self.resolve(schema[part], namespace)}
        if kind in _HIVE_TYPES:
            return schema
        name = f"{namespace}.{kind}" if f"{namespace}.{kind}" in self._definitions else kind
        if name in self._open:
            raise NotImplementedError(f"the type {name} contains itself, which no Hive type can")
        if name not in self._definitions:
            raise ValueError(f"the type {kind} is not defined")
        return self.resolve(*self._definitions[name])

    def _define(self, schema: Schema, outer: str) -> Schema:
        namespace = schema.get("namespace", outer)
        name = (
            schema["name"]
            if "." in schema["name"] or not namespace
            else f"{namespace}.{schema['name']}"
        )
        self._definitions[name] = schema, outer
        self._open.append(name)
        inner = name.rpartition(".")[0]
        fields = schema["fields"] if schema["type"] == "record" else []
        resolved = [field | {"type": self.resolve(field["type"], inner)} for field in fields]
        self._open.pop()
        return schema | {"name": name, "fields": resolved}


def resolve(text: str) -> Schema:
    """The record that a schema's JSON describes."""
    try:
        schema = _Resolver().resolve(json.loads(text), "")
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"the schema is malformed ({error!r})") from error
    branches = non_null(schema)
    if len(branches) != 1 or branches[0]["type"] != "record":
        raise ValueError("the schema must be a record")
    return schema


def non_null(schema: Schema) -> list[Schema]:
    """A union's branches other than null. Hive sees a union only where there are several."""
    branches = schema if isinstance(schema, list) else [schema]
    return [branch for branch in branches if branch["type"] != "null"] or [{"type": "null"}]


def table_schema_text(request: Request) -> str | None:
    literal = request.properties.get("avro.schema.literal", "none")
    return request.properties.get("hivelite.avro.schema") if literal == "none" else literal


def hive_type(schema: Schema) -> str:
    schema, *others = non_null(schema)
    if others:
        return f"uniontype<{','.join(map(hive_type, [schema, *others]))}>"
    kind, logical = schema["type"], schema.get("logicalType")
    if kind == "record":
        fields = (
            f"`{field['name'].lower()}`:{hive_type(field['type'])}" for field in schema["fields"]
        )
        return f"struct<{','.join(fields)}>"
    if kind == "array":
        return f"array<{hive_type(schema['items'])}>"
    if kind == "map":
        return f"map<string,{hive_type(schema['values'])}>"
    if kind in ("bytes", "fixed") and logical == "decimal":
        return f"decimal({schema.get('precision')},{schema.get('scale', 0)})"
    if kind == "string" and logical in ("char", "varchar"):
        return f"{logical}({schema.get('maxLength')})"
    logical_types = {("int", "date"): "date", ("long", "timestamp-millis"): "timestamp"}
    return logical_types.get((kind, logical), _HIVE_TYPES[kind])


class Reader(BytesIO):
    """Gives the table's columns, as a JSON array of [name, type, comment]."""

    def __init__(self, request: Request) -> None:
        record = non_null(resolve(table_schema_text(request) or ""))[0]
        columns = [
            [field["name"].lower(), hive_type(field["type"]), field.get("doc")]
            for field in record["fields"]
        ]
        super().__init__(json.dumps(columns).encode())
