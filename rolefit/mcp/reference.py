"""Describe a server's tools in Markdown, from the schemas that it gives its clients."""

import json
from collections.abc import Iterator, Sequence

from rolefit.mcp.revisions import REVISIONS
from rolefit.mcp.server import Server
from rolefit.rpc.messages import Object

_BOUNDS = {"minimum": "at least {}", "maximum": "at most {}", "maxLength": "at most {} characters"}
_DEPTH = 2


def tool_reference(server: Server) -> str:
    """Return a `###` section for each tool."""
    newest = next(iter(REVISIONS.values()))
    return "\n".join(_section(tool.describe(newest)) for tool in server.tools.values())


def _section(tool: Object) -> str:
    hints, schema = tool["annotations"], tool["inputSchema"]
    effect = "Read-only." if hints["readOnlyHint"] else "Destructive." if hints["destructiveHint"] else "Writes."
    arguments = [
        (f"`{name}`", _type(field), _default(field, name in schema.get("required", ())), _meaning(field))
        for name, field in schema.get("properties", {}).items()
    ]
    parts = [
        f"### {tool['name']}",
        f"{tool['description']} {effect}",
        _table(("argument", "type", "default", "meaning"), arguments),
        _table(("result", "type", "meaning"), list(_fields(tool["outputSchema"], "", _DEPTH))),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _fields(schema: Object, prefix: str, depth: int) -> Iterator[tuple[str, ...]]:
    for name, field in schema.get("properties", {}).items():
        always = name in schema.get("required", ()) or "default" in field
        yield f"`{prefix}{name}`", _type(field) + ("" if always else ", optional"), _meaning(field)
        if depth > 1:
            found: dict[str, tuple[str, ...]] = {}
            for choice in field.get("anyOf", [field]):
                inner = f"{prefix}{name}{'[]' if 'items' in choice else ''}."
                for row in _fields(choice.get("items", choice), inner, depth - 1):
                    found.setdefault(row[0], row)
            yield from found.values()


def _type(field: Object) -> str:
    if "enum" in field or "const" in field:
        return " or ".join(f"`{choice}`" for choice in field.get("enum") or [field["const"]])
    if "anyOf" in field:
        return " or ".join(dict.fromkeys(map(_type, field["anyOf"])))
    if field.get("type") == "array":
        return f"list of {_type(field['items'])}"
    return str(field.get("type", "anything"))


def _default(field: Object, required: bool) -> str:
    return "required" if required else f"`{json.dumps(field['default'])}`" if "default" in field else ""


def _meaning(field: Object) -> str:
    bounds = ", ".join(wording.format(field[key]) for key, wording in _BOUNDS.items() if key in field)
    return " ".join([*field.get("description", "").split(), f"{bounds.capitalize()}." if bounds else ""]).strip()


def _table(head: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in (head, *rows)]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]]) if rows else ""
