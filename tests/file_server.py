"""The file server in the test's own process, since it and each of its readers take about a second to start."""

import contextlib
import pickle

from rolefit.agent.files import FileAccess
from rolefit.files.server import file_server
from tests.mcp.wire import client_of


def _piped(value):
    return pickle.loads(pickle.dumps(value))


async def _read_here(function, *args):
    return _piped(function(*_piped(args)))


@contextlib.asynccontextmanager
async def server_in_process(roots):
    """The real server on a socket, with the real readers."""
    server = file_server(roots)
    server._files.pool.run = _read_here
    async with client_of(server, timeout=300) as client:
        yield FileAccess(client, roots.base)
