"""`rolefit call`."""

import json
import re
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rolefit.cli import options
from rolefit.cli.command import command
from rolefit.cli.output import notify, show_json
from rolefit.environment import setting
from rolefit.errors import RolefitError

if TYPE_CHECKING:
    from rolefit.mcp.client import MCPClient

_TERMINAL_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f]")


@command
@click.argument("tool", required=False)
@click.argument("words", nargs=-1, metavar="[NAME=VALUE]...")
@options.server
@click.option("--root", multiple=True, metavar="DIR", help="a folder for the server that is started; may be repeated")
@click.option("--timeout", type=float, default=300, metavar="SECONDS", help="how long the server may stay silent")
@click.option("--json", "as_json", is_flag=True, help="list the tools as JSON, with their schemas")
async def run(tool: str | None, words: tuple[str, ...], as_json: bool, **connection: Any) -> None:
    """List an MCP server's tools, or call TOOL, which may also be a resource's URI.

    The arguments are NAME=VALUE pairs, or one JSON object, or - to read one from standard input.

    \b
    rolefit call read_file path=resumes/alice_chen.txt
    rolefit call batch_process files=alice_chen.txt files=bob_martinez.txt operations=word_count
    rolefit call --server 127.0.0.1:8765 search_files '{"query": "python"}'
    rolefit call --server http://127.0.0.1:8765/mcp resume:///alice_chen.txt
    """
    async with _client(**connection) as client:
        if not tool:
            tools = await client.list_tools()
            text = _pretty(tools) if as_json else "\n\n".join(map(_describe, tools))
        elif "://" in tool:
            text = (await client.read_resource(tool)).rstrip("\n")
        else:
            schemas = {each["name"]: each["inputSchema"] for each in await client.list_tools()}
            arguments = _arguments(list(words), schemas.get(tool, {}).get("properties", {}))
            text = _pretty(await client.call_tool(tool, arguments))
    show_json(_TERMINAL_CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text))


def _client(server: str, root: tuple[str, ...], timeout: float) -> "MCPClient":
    from rolefit.files.registry import find_server
    from rolefit.files.roots import choose_roots
    from rolefit.mcp.client import MCPClient, client_at
    from rolefit.mcp.launch import rolefit_command

    if server not in ("auto", "stdio"):
        return client_at(server, setting("ROLEFIT_TOKEN"), timeout)
    roots = choose_roots(root, resume_directory=setting("RESUME_DIRECTORY"))
    folders = [Path(each.path) for each in roots.served]
    note = find_server(folders, []) if server == "auto" else None
    if note and note.base == Path(roots.base):
        notify(f"Using the file server at {note.host}:{note.port}.")
        return MCPClient.tcp(note.host, note.port, setting("ROLEFIT_TOKEN"), timeout)
    # Only the transport is fixed, so that ROLEFIT_READ_ONLY and ROLEFIT_READ_ROOT hold for this server too.
    flags = [f"--root={path}" for path in root]
    return MCPClient.stdio(rolefit_command("serve", "--transport=stdio", *flags), timeout=timeout)


def _arguments(words: list[str], properties: dict[str, Any]) -> dict[str, Any]:
    """Read each value as the tool's schema says, so that `query=2024` stays text. A repeated name makes a list."""
    if words == ["-"] or (words and words[0].lstrip().startswith("{")):
        whole = _json(sys.stdin.read() if words == ["-"] else " ".join(words), "The arguments")
        if not isinstance(whole, dict):
            raise RolefitError('The arguments must be one JSON object, such as {"path": "resumes"}.')
        return whole
    arguments: dict[str, Any] = {}
    for word in words:
        name, equals, value = word.partition("=")
        if not equals:
            raise RolefitError(f"{word!r} has no name. Write NAME=VALUE; the names are: {', '.join(properties)}.")
        kind = properties.get(name, {}).get("type", "string")
        if kind == "array":
            arguments.setdefault(name, []).extend(_json(value, name) if value.startswith("[") else [value])
        else:
            arguments[name] = value if kind == "string" else _json(value, name)
    return arguments


def _json(text: str, what: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise RolefitError(f"{what}: not valid JSON ({error}). Mind the shell's quoting.") from None


def _describe(tool: dict[str, Any]) -> str:
    schema = tool.get("inputSchema", {})
    names = [name if name in schema.get("required", ()) else f"[{name}]" for name in schema.get("properties", {})]
    purpose = textwrap.fill(tool.get("description", ""), 100, initial_indent="    ", subsequent_indent="    ")
    return f"{tool['name']} {' '.join(names)}\n{purpose}"


def _pretty(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)
