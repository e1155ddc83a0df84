"""The steps of the demo. It writes only to logs/ and the data folder."""

import asyncio
import contextlib
import dataclasses
import os
import re
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

import rolefit
from rolefit.agent.files import FileAccess
from rolefit.agent.state import RunRequest
from rolefit.cli.console import MatchTerminal
from rolefit.cli.output import show
from rolefit.environment import setting
from rolefit.errors import RolefitError
from rolefit.mcp.client import MCPClient
from rolefit.mcp.errors import MCPToolError
from rolefit.mcp.launch import rolefit_command
from rolefit.service.ranking import rank
from rolefit.service.workspaces import workspace_on
from rolefit.settings import Settings

_HOST = "127.0.0.1"
_START_SECONDS = 60
_STOP_SECONDS = 5
_LATE_RESUME = "Noor Idris\nnoor.idris@example.com\n\nSkills\nPython, SQL\n\nThis sample resume is fictional.\n"


def samples_folder() -> Path:
    """Return the folder of the samples: inside the package in a wheel, and beside it in a checkout."""
    package = Path(rolefit.__file__).absolute().parent
    for folder in (package / "samples", package.parent):
        if (folder / "job_descriptions/senior_engineer.txt").exists():
            return folder
    raise RolefitError("The samples are missing. Restore resumes/ and job_descriptions/, or install rolefit again.")


async def give_tour(settings: Settings) -> None:
    settings = dataclasses.replace(settings, top=3)
    samples, logs = samples_folder(), Path("logs").absolute()
    try:
        logs.mkdir(exist_ok=True)
        scratch = tempfile.TemporaryDirectory(prefix="demo-", dir=logs)
    except OSError as error:
        raise RolefitError(f"Cannot write to {logs} ({error.strerror}). Run the demo in a folder of yours.") from error
    with scratch as inbox, MatchTerminal() as terminal:
        async with _tcp_server(samples, logs, Path(inbox)) as port:
            show(f"1. A file server is listening on {_HOST}:{port}\n")
            async with MCPClient.tcp(_HOST, port, token=setting("ROLEFIT_TOKEN")) as client:
                await _show_handshake(client)
                await _show_batch(client, samples / "resumes")
                await _show_error(client)
                await _show_watch(client, Path(inbox))
                show("7. The agent ranks the samples, and reads and writes through that server\n")
                files = FileAccess(client, str(logs.parent))
                await files.check_tools()
                async with workspace_on(contextlib.nullcontext(files), settings, terminal) as workspace:
                    job = samples / "job_descriptions/senior_engineer.txt"
                    request = RunRequest(str(job), str(samples / "resumes"), "logs", ("md", "json", "html"))
                    await rank(workspace, request)
    show("Open the HTML report in a browser. To rank your own: rolefit match --jd JOB --resumes FOLDER")


@contextlib.asynccontextmanager
async def _tcp_server(samples: Path, logs: Path, scratch: Path) -> AsyncIterator[int]:
    roots = [f"--root={logs}", f"--read-root={samples / 'resumes'}", f"--read-root={samples / 'job_descriptions'}"]
    flags = ["--transport=tcp", f"--host={_HOST}", "--port=0", "--no-read-only", "--log-file=", f"--base={logs.parent}"]
    process = await asyncio.create_subprocess_exec(
        *rolefit_command("serve", *flags, *roots),
        stdin=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
        env={**os.environ, "ROLEFIT_RUNTIME_DIR": str(scratch / ".notes")},  # no other run should find this server
    )
    try:
        yield await asyncio.wait_for(_port_of(process), _START_SECONDS)
    finally:
        for stop in (process.terminate, process.kill):
            with contextlib.suppress(ProcessLookupError, TimeoutError):
                stop()
                await asyncio.wait_for(process.communicate(), _STOP_SECONDS)


async def _port_of(process: asyncio.subprocess.Process) -> int:
    said = ""
    while process.stderr and (line := await process.stderr.readline()):
        said += line.decode(errors="replace")
        if found := re.search(r"listening on \S+:(\d+)", said):
            return int(found[1])
    raise RolefitError(f"The demo's file server did not start. It said: {said.strip()}")


async def _show_handshake(client: MCPClient) -> None:
    hello = client.initialize_result
    show("2. The handshake")
    show(f"   initialize -> {hello['serverInfo']['name']}, MCP {hello['protocolVersion']}")
    show(f"   capabilities: {', '.join(hello['capabilities'])}\n")
    show("3. Its tools")
    for tool in await client.list_tools():
        show(f"   {tool['name']}({', '.join(tool['inputSchema'].get('required', []))})")
    show()


async def _show_batch(client: MCPClient, resumes: Path) -> None:
    names = ("alice_chen.txt", "bob_martinez.txt", "alice_chen.txt", "nobody.txt")
    arguments = {"files": [str(resumes / name) for name in names], "operations": ["word_count", "extract_emails"]}
    batch = await client.call_tool("batch_process", arguments)
    show("4. A batch with a repeated file and a missing one")
    show("   " + ", ".join(f"{key} {value}" for key, value in batch.items() if isinstance(value, int)))
    for each in batch["results"]:
        outcome = (
            f"{each['words']} words, {', '.join(each['emails'])}" if each["ok"] else f"error {each['error']['code']}"
        )
        show(f"   {Path(each['path']).name}: {outcome}")
    show()


async def _show_error(client: MCPClient) -> None:
    show("5. An error code: reading outside the served folders")
    try:
        await client.call_tool("read_file", {"path": "../secret.txt"})
    except MCPToolError as error:
        show(f"   {error.code}: {error.message}\n")


async def _show_watch(client: MCPClient, inbox: Path) -> None:
    show("6. A resume arrives while it watches")
    watch = client.call_tool("watch_directory", {"path": str(inbox), "known_files": [], "timeout_seconds": 20})
    changes, _ = await asyncio.gather(watch, _arrive_late(client, inbox / "noor_idris.txt"))
    for event in changes["events"]:
        show(f"   {event['event']}: {event['path']} ({event['size_bytes']} bytes)\n")


async def _arrive_late(client: MCPClient, path: Path) -> None:
    await asyncio.sleep(0.3)
    await client.call_tool("write_file", {"path": str(path), "content": _LATE_RESUME})
