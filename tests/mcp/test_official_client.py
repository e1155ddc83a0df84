"""The official Python client as an independent judge. It validates structured content against our schemas."""

import pytest
from mcp import Client, StdioServerParameters

from rolefit.mcp.launch import rolefit_command
from tests.mcp.wire import address, listening
from tests.support import write


@pytest.fixture(scope="module", params=["stdio", "http"])
def server(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("official")
    write(root, {"Jose\u0301 R.txt": "José Ruiz\njose@example.com\n"})
    if request.param == "stdio":
        program, *words = rolefit_command("serve", "--root", str(root))
        yield StdioServerParameters(command=program, args=words)
    else:
        with listening(tmp_path_factory.mktemp("logs"), "--root", str(root), transport="http") as process:
            yield address("http", process.port)


@pytest.mark.parametrize(("mode", "revision"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
async def test_it_can_use_the_file_server(server, mode, revision):
    progress = []

    async def note(done, total, message):
        progress.append((done, total))

    async with Client(server, mode=mode) as client:
        assert client.protocol_version == revision
        assert len((await client.list_tools()).tools) == 8
        [entry] = (await client.call_tool("list_directory", {})).structured_content["entries"]
        batch = await client.call_tool("batch_process", {"files": [entry["path"]]}, progress_callback=note)
        assert batch.structured_content["results"][0]["email"] == "jose@example.com"
        assert (await client.call_tool("read_file", {"path": "none.txt"})).is_error
        [resource] = (await client.list_resources()).resources
        assert resource.uri.startswith("resume:///Jos")  # not where a host's name goes, which may be lower-cased
        assert "José Ruiz" in (await client.read_resource(resource.uri)).contents[0].text
        assert (await client.list_resource_templates()).resource_templates[0].uri_template == "resume:///{file}"
    assert progress == [(1, 1)]
