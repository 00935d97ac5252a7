"""A reply's type as the strict JSON schema that servers enforce, and as an outline for those that don't."""

import json
from typing import Any

import msgspec
from msgspec import Struct

Schema = dict[str, Any]


def strict_schema(reply: type[Struct]) -> Schema:
    """An object at the root, no references or defaults, every field required and no other allowed."""
    root = msgspec.json.schema(reply)
    return _strict(root, root["$defs"])


def outline(schema: Schema) -> str:
    if "properties" in schema:
        fields = (f"{_shown(name)}: {outline(each)}" for name, each in schema["properties"].items())
        return f"{{{', '.join(fields)}}}"
    if schema.get("items"):
        return f"[{outline(schema['items'])}, ...]"
    options = [*map(_shown, schema.get("enum", ())), *map(outline, schema.get("anyOf", ()))]
    return " or ".join(options) or str(schema.get("type", "anything"))


def _shown(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _strict(schema: Schema, definitions: dict[str, Schema]) -> Schema:
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    strict = {key: value for key, value in schema.items() if key not in ("title", "default")}
    if "properties" in schema:
        fields = {name: _strict(each, definitions) for name, each in schema["properties"].items()}
        strict.update(properties=fields, required=list(fields), additionalProperties=False)
    if schema.get("items"):
        strict["items"] = _strict(schema["items"], definitions)
    if "anyOf" in schema:
        strict["anyOf"] = [_strict(each, definitions) for each in schema["anyOf"]]
    if "enum" in schema:
        strict["type"] = "string" if isinstance(schema["enum"][0], str) else "integer"
    return strict
