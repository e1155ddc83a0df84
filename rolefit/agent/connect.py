"""Finding or starting the file server that a run needs."""

import contextlib
import os
from collections.abc import AsyncIterator, Callable, Sequence
from pathlib import Path

from rolefit.agent.files import FileAccess
from rolefit.environment import setting
from rolefit.errors import RolefitError
from rolefit.files.names import path_on_disk
from rolefit.files.registry import find_server
from rolefit.files.roots import Roots, choose_roots
from rolefit.mcp.client import MCPClient, client_at
from rolefit.mcp.errors import MCPConnectionError
from rolefit.mcp.launch import serve_command


@contextlib.asynccontextmanager
async def connect_files(
    server: str, readable: Sequence[str], writable: Sequence[str], say: Callable[[str], None]
) -> AsyncIterator[FileAccess]:
    """`server` is auto, stdio, HOST:PORT or a URL. A server started here gets these paths alone, and is stopped."""
    async with contextlib.AsyncExitStack() as stack:
        files = None
        if server in ("auto", "stdio"):
            readable = [outer_file(os.path.expanduser(path)) for path in readable]
            writable = [os.path.expanduser(path) for path in writable]
        if server == "auto":
            files = await _running_server(stack, readable, writable, say)
        elif server != "stdio":
            client = client_at(server, setting("ROLEFIT_TOKEN"))
            files = FileAccess(await stack.enter_async_context(client), None, server)
            say(f"Using the file server at {server}.")
        if files is None:
            for path in writable:
                if os.path.lexists(path) and not os.path.isdir(path):
                    raise RolefitError(f"{path} is not a folder, so nothing can be written in it. Correct --out.")
            files = await stack.enter_async_context(server_for(choose_roots(writable, readable, base=os.getcwd())))
            say("Started a file server over stdio, for this run's folders alone.")
        await files.check_tools()
        yield files


def outer_file(path: str) -> str:
    """The ZIP or the mailbox, for a path inside one. Any other path as it is."""
    return next((str(each) for each in Path(path).parents if os.path.isfile(path_on_disk(os.path.abspath(each)))), path)


async def _running_server(
    stack: contextlib.AsyncExitStack, readable: Sequence[str], writable: Sequence[str], say: Callable[[str], None]
) -> FileAccess | None:
    note = find_server([Path(path).absolute() for path in readable], [Path(path).absolute() for path in writable])
    if note is None:
        return None
    try:
        client = await stack.enter_async_context(MCPClient.tcp(note.host, note.port, token=setting("ROLEFIT_TOKEN")))
    except MCPConnectionError:
        say(f"Your file server at {note.host}:{note.port} did not accept this run. Is ROLEFIT_TOKEN set?")
        return None
    say(f"Using your file server at {note.host}:{note.port}.")
    return FileAccess(client, str(note.base))


@contextlib.asynccontextmanager
async def server_for(roots: Roots) -> AsyncIterator[FileAccess]:
    """Start a file server over stdio, and stop it afterwards."""
    writable, readable = ([root.path for root in roots.served if root.writable == kind] for kind in (True, False))
    async with MCPClient.stdio(serve_command(base=roots.base, readable=readable, writable=writable)) as client:
        yield FileAccess(client, roots.base)
