import pytest

from rolefit.files.roots import choose_roots
from rolefit.files.server import file_server
from rolefit.rpc import limits
from tests.mcp.wire import client_of
from tests.support import write


@pytest.fixture
def root(tmp_path):
    """The served folder. Beside it lies one that is not."""
    write(tmp_path, {"root/ana.txt": "Ana Ruiz\nana@example.com\n\nSkills\nPython, SQL\n", "root-two/s.txt": "OUTSIDE"})
    return tmp_path / "root"


@pytest.fixture
async def client(root):
    async with client_of(file_server(choose_roots([str(root)])), revision="2025-11-25") as client:
        yield client


@pytest.fixture
def use(client):
    return lambda tool, **arguments: client.call_tool(tool, arguments)


@pytest.fixture
def small_pages(monkeypatch):
    """Leaves a page 32 KiB. The connection refuses a reply that passes the limit."""
    monkeypatch.setattr(limits, "MAX_REPLY_BYTES", 34 << 10)
    monkeypatch.setattr("rolefit.mcp.paging._ENVELOPE_BYTES", 2 << 10)
