"""Write docs/tools.md from the servers' schemas: `python -m docs.make_tools`.

An object that stands in one place is described there. One that stands in several, or is one of two that a field may
hold, is a shape, and has a section of its own.
"""

import json
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from pydantic import TypeAdapter

from rolefit.files.roots import choose_roots
from rolefit.files.server import file_server
from rolefit.mcp.schemas import schema_of
from rolefit.mcp.server import Server
from rolefit.mcp.tools import Tool
from rolefit.rpc.messages import Object
from rolefit.servers.matching import matching_server

PAGE = Path(__file__).with_name("tools.md")
HEAD = """# Tool reference

This page is generated from the tools' schemas by `python -m docs.make_tools`. A result is one JSON object, as the
text of `content[0]`, and objects that several results share are under [Shapes](#shapes). [Servers](servers.md) has the
rules for paths, pages and errors."""
SHAPES = """## Shapes

The shapes' names appear in no result. An extended shape also has the fields that are listed below it.
[The JSON report](commands.md#the-json-report) says what a candidate's fields mean."""
_BOUNDS = {"minimum": "at least {}", "maximum": "at most {}", "maxLength": "at most {} characters"}
_LEAST_INHERITED = 5
"""Fewer fields in common may be chance, and are as short to repeat as to refer to."""

Row = tuple[str, ...]


def servers() -> dict[str, Server]:
    """Return each server by the heading of its section."""
    roots = choose_roots()
    # Describing a tool does not call it, so the matching server needs no workspace here.
    return {"The file server": file_server(roots), "The matching server": matching_server(None, roots)}


class Results:
    """Describes the results of some tools. The schemas that clients get have no names, so these come from the types."""

    def __init__(self, tools: Iterable[Tool]) -> None:
        adapters = [(tool, "serialization", TypeAdapter(tool.result)) for tool in tools]
        references, schema = TypeAdapter.json_schemas(adapters)
        self._of_tool = {tool: _name(reference) for (tool, _), reference in references.items()}
        self._objects: dict[str, Object] = schema["$defs"]
        self._bases = {name: base for name in self._objects if (base := self._base(name))}
        held = [_objects_in(field) for name in self._objects for field in self._own_fields(name).values()]
        uses = Counter([*self._of_tool.values(), *chain(*held)])
        shared = {name for name, count in uses.items() if count > 1}
        alternatives = {name for names in held if len(names) > 1 for name in names}
        self.shapes = sorted(shared | alternatives | set(self._bases.values()))

    def of_tool(self, tool: Tool) -> str:
        name = self._of_tool[tool]
        return f"The result is {self._link(name)}." if name in self.shapes else self.describe(name, "result")

    def describe(self, name: str, heading: str) -> str:
        table = _table((heading, "type", "meaning"), self._rows(name, ""))
        base = self._bases.get(name)
        return f"It has the fields of {self._link(base)}, and these:\n\n{table}" if base else table

    def _base(self, name: str) -> str | None:
        """The largest other object whose fields this one has too."""
        fields = {other: set(schema["properties"]) for other, schema in self._objects.items()}
        within = [other for other in fields if fields[other] < fields[name] and len(fields[other]) >= _LEAST_INHERITED]
        return max(within, key=lambda other: len(fields[other]), default=None)

    def _own_fields(self, name: str) -> Object:
        inherited = self._objects[self._bases[name]]["properties"] if name in self._bases else {}
        return {key: field for key, field in self._objects[name]["properties"].items() if inherited.get(key) != field}

    def _rows(self, name: str, prefix: str) -> list[Row]:
        plain, nested = [], []
        for key, field in self._own_fields(name).items():
            always = key in self._objects[name].get("required", ()) or "default" in field
            row = f"`{prefix}{key}`", self.type_of(field) + ("" if always else ", optional"), _meaning(field)
            if inner := next((each for each in _objects_in(field) if each not in self.shapes), None):
                nested += [row, *self._rows(inner, f"{prefix}{key}{'[]' if row[1].startswith('list') else ''}.")]
            else:
                plain.append(row)
        return _merged(plain) + nested

    def type_of(self, field: Object) -> str:
        if name := _name(field):
            if name in self.shapes:
                return self._link(name)
            return f"extended {self._link(self._bases[name])}" if name in self._bases else "object"
        if "enum" in field or "const" in field:
            return " or ".join(f"`{choice}`" for choice in field.get("enum") or [field["const"]])
        if "anyOf" in field:
            return " or ".join(dict.fromkeys(map(self.type_of, field["anyOf"])))
        if field.get("type") == "array":
            return f"list of {self.type_of(field.get('items', {}))}"
        return str(field.get("type", "anything"))

    @staticmethod
    def _link(name: str) -> str:
        return f"[{name}](#{name.lower()})"


def _name(field: Object) -> str:
    return str(field.get("$ref", "")).rpartition("/")[2]


def _objects_in(field: Object) -> list[str]:
    return [name for choice in field.get("anyOf", [field]) if (name := _name(choice.get("items", choice)))]


def _meaning(field: Object) -> str:
    bounds = ", ".join(wording.format(field[key]) for key, wording in _BOUNDS.items() if key in field)
    return " ".join([*field.get("description", "").split(), f"{bounds.capitalize()}." if bounds else ""]).strip()


def _merged(rows: Iterable[Row]) -> list[Row]:
    """Put the fields that differ only in name in one row."""
    names: dict[Row, list[str]] = {}
    for name, *rest in rows:
        names.setdefault(tuple(rest), []).append(name)
    return [(", ".join(each), *rest) for rest, each in names.items()]


def _table(head: Row, rows: list[Row]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in (head, *rows)]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]]) if rows else ""


def _section(tool: Tool, results: Results) -> list[str]:
    schema, arguments = schema_of(tool.arguments, "validation"), []
    for name, field in schema.get("properties", {}).items():
        default = f"`{json.dumps(field['default'])}`" if "default" in field else ""
        default = "required" if name in schema.get("required", ()) else default
        arguments.append((f"`{name}`", results.type_of(field), default, _meaning(field)))
    effect = (
        "only reads" if tool.hints["readOnlyHint"] else "is destructive" if tool.hints["destructiveHint"] else "writes"
    )
    table = _table(("argument", "type", "default", "meaning"), _merged(arguments))
    return [f"### {tool.name}", f"{tool.description} It {effect}.", table, results.of_tool(tool)]


def page() -> str:
    tools = {heading: list(server.tools.values()) for heading, server in servers().items()}
    results = Results(tool for each in tools.values() for tool in each)
    parts = [HEAD]
    for heading, each in tools.items():
        parts += [f"## {heading}", *(part for tool in each for part in _section(tool, results))]
    parts += [SHAPES, *(f"### {name}\n\n{results.describe(name, 'field')}" for name in results.shapes)]
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
