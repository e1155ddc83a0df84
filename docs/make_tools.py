"""Write docs/tools.md from the servers' schemas: `python -m docs.make_tools`."""

from pathlib import Path

from rolefit.files.roots import choose_roots
from rolefit.files.server import file_server
from rolefit.mcp.reference import tool_reference
from rolefit.servers.matching import matching_server

PAGE = Path(__file__).with_name("tools.md")
HEAD = """# Tool reference

Generated from the tools' schemas by `python -m docs.make_tools`. A result is one JSON object, as the text of
`content[0]`. [servers.md](servers.md) has the rules for paths, pages and errors.
"""


def servers():
    """By the heading of each one's section."""
    roots = choose_roots()
    # Describing a tool does not call it, so the matching server needs no workspace here.
    return {"The file server": file_server(roots), "The matching server": matching_server(None, roots)}


def page():
    return "\n".join([HEAD, *(f"## {heading}\n\n{tool_reference(server)}" for heading, server in servers().items())])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
