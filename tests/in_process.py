"""For tests of the store that open many workspaces. A module that imports the fixture has it in every test."""

import contextlib

import pytest

from rolefit.agent import connect
from rolefit.agent.files import FileAccess
from rolefit.documents.pool import ReaderPool
from rolefit.files.server import file_server
from tests.mcp.wire import client_of


@pytest.fixture(autouse=True)
def files_in_process(monkeypatch):
    """The real file server and readers, on a socket, but without the two processes that take a second to start."""

    @contextlib.asynccontextmanager
    async def server_for(roots):
        async with client_of(file_server(roots), timeout=300) as client:
            yield FileAccess(client, roots.base)

    async def run(_, function, *args):
        return function(*args)

    monkeypatch.setattr(connect, "server_for", server_for)
    monkeypatch.setattr(ReaderPool, "run", run)
