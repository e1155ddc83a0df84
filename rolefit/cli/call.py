"""`rolefit call`: list a server's tools, or call one."""

import argparse
import json
import re
import sys
import textwrap
from typing import TYPE_CHECKING, Any

from rolefit.cli.serving import port_number
from rolefit.environment import setting
from rolefit.errors import RolefitError

if TYPE_CHECKING:
    from rolefit.mcp.client import MCPClient

_EXAMPLES = """examples:
  %(prog)s
  %(prog)s read_file path=resumes/alice_chen.txt
  %(prog)s batch_process files=alice_chen.txt files=bob_martinez.txt operations=word_count
  %(prog)s --server 127.0.0.1:8765 search_files '{"query": "python"}'
  %(prog)s resume://alice_chen.txt"""

_TERMINAL_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f]")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = _EXAMPLES, argparse.RawDescriptionHelpFormatter
    add = parser.add_argument
    add("tool", nargs="?", metavar="TOOL", help="a tool, or a resource's URI; without it, the tools are listed")
    add("arguments", nargs="*", metavar="NAME=VALUE", help="or one JSON object, or - to read one from standard input")
    add(
        "--server",
        type=_server,
        default="auto",
        metavar="auto|stdio|HOST:PORT",
        help="auto takes your TCP file server if it serves these folders, and else starts one (default: auto)",
    )
    add("--root", action="append", metavar="DIR", help="a folder for the server that is started; may be repeated")
    add("--timeout", type=float, default=300, metavar="SECONDS", help="how long a silence to put up with")
    add("--json", action="store_true", help="list the tools as JSON, with their schemas")


def _server(word: str) -> str:
    host, _, port = word.rpartition(":")
    if word not in ("auto", "stdio") and not (host and port_number(port)):
        raise argparse.ArgumentTypeError(f"{word!r} is not auto, stdio or HOST:PORT")
    return word


def run(args: argparse.Namespace) -> int:
    import asyncio

    text = asyncio.run(_ask(args))
    text = _TERMINAL_CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)
    sys.stdout.buffer.write(text.encode() + b"\n")
    sys.stdout.flush()
    return 0


async def _ask(args: argparse.Namespace) -> str:
    async with _client(args) as client:
        if args.tool and "://" in args.tool:
            return (await client.read_resource(args.tool)).rstrip("\n")
        tools = await client.list_tools()
        if not args.tool:
            return _pretty(tools) if args.json else "\n\n".join(map(_describe, tools))
        schema: dict[str, Any] = next((tool["inputSchema"] for tool in tools if tool["name"] == args.tool), {})
        return _pretty(await client.call_tool(args.tool, _arguments(args.arguments, schema.get("properties", {}))))


def _client(args: argparse.Namespace) -> "MCPClient":
    from pathlib import Path

    from rolefit.files.registry import find_server
    from rolefit.files.roots import choose_roots
    from rolefit.mcp.client import MCPClient
    from rolefit.mcp.launch import rolefit_command

    if args.server not in ("auto", "stdio"):
        host, _, port = args.server.rpartition(":")
        return MCPClient.tcp(host, int(port), setting("ROLEFIT_TOKEN"), args.timeout)
    roots = choose_roots(args.root or (), resume_directory=setting("RESUME_DIRECTORY"))
    folders = [Path(root.path) for root in roots.served]
    note = find_server(folders, []) if args.server == "auto" else None
    if note and note.base == Path(roots.base):
        print(f"Using the file server at {note.host}:{note.port}.", file=sys.stderr)
        return MCPClient.tcp(note.host, note.port, setting("ROLEFIT_TOKEN"), args.timeout)
    # Only the transport is fixed, so that ROLEFIT_READ_ONLY and ROLEFIT_READ_ROOT hold for this server too.
    flags = [f"--root={path}" for path in args.root or ()]
    return MCPClient.stdio(rolefit_command("serve", "--transport=stdio", *flags), timeout=args.timeout)


def _arguments(words: list[str], properties: dict[str, Any]) -> dict[str, Any]:
    """The tool's schema says how to read each value, so that `query=2024` stays text. A list's name is repeated."""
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
