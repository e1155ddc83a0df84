"""JSON Schemas from pydantic, in the plain form that the strictest hosts accept."""

import functools
from typing import Any, Literal

from pydantic import TypeAdapter

from rolefit.rpc.messages import Object

_ONE_SCHEMA = ("items", "additionalProperties")
_SEVERAL_SCHEMAS = ("anyOf", "oneOf", "allOf", "prefixItems")


@functools.cache
def schema_of(model: type, mode: Literal["validation", "serialization"]) -> Object:
    """Make a schema with no `$ref` and no titles. An optional argument is not nullable, since it can be left out."""
    schema = TypeAdapter(model).json_schema(mode=mode)
    definitions = schema.pop("$defs", {})

    def simplify(node: Any, inside: tuple[str, ...]) -> Any:
        if not isinstance(node, dict):
            return node
        node = {key: value for key, value in node.items() if key not in ("title", "discriminator")}
        if name := node.pop("$ref", "").rpartition("/")[2]:
            return {"type": "object"} if name in inside else simplify(definitions[name] | node, (*inside, name))
        if mode == "validation" and node.get("default", ...) is None:
            return simplify(_without_null(node), inside)
        node |= {key: simplify(node[key], inside) for key in _ONE_SCHEMA if key in node}
        node |= {key: [simplify(each, inside) for each in node[key]] for key in _SEVERAL_SCHEMAS if key in node}
        if "properties" in node:
            node["properties"] = {key: simplify(value, inside) for key, value in node["properties"].items()}
        if node.get("type") == "array":
            node.setdefault("items", {})
        return node

    plain: Object = simplify(schema, ())
    plain.pop("description", None)  # the class's docstring is for programmers; the tool has its own
    return plain


def _without_null(node: Object) -> Object:
    rest = {key: value for key, value in node.items() if key not in ("default", "anyOf")}
    choices: list[Object] = [choice for choice in node.get("anyOf", []) if choice != {"type": "null"}]
    if len(choices) > 1:
        return rest | {"anyOf": choices}
    return choices[0] | rest if choices else rest
