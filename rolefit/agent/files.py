"""Typed access to documents and reports. Every byte passes through the MCP file server."""

import base64
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel

from rolefit.errors import RolefitError
from rolefit.files.names import printable
from rolefit.mcp.client import MCPClient
from rolefit.mcp.errors import CODES, MCPToolError
from rolefit.resume.model import Resume

NOT_FOUND, ALREADY_EXISTS = CODES["not_found"], CODES["already_exists"]
NEEDED_TOOLS = ("read_file", "write_file", "list_directory", "get_file_info", "watch_directory", "batch_process")

_PART_BYTES = 6 << 20  # in base64, well under the limit on a request
_BATCH_SECONDS = 3600  # the server limits each file's time; this only catches a server that hangs


class FileFailure(BaseModel):
    code: int
    message: str
    kind: str = ""


class SharedFile(FileFailure):
    """A file of several people, which is therefore no one resume."""

    people: list[str]
    """The path of each person's part."""
    sha256: str
    version: str
    parser_version: int


class ListedFile(BaseModel):
    path: str
    type: str
    version: str | None = None
    message: str | None = None
    """The e-mail that the file came in."""
    error: FileFailure | None = None


class FolderListing(BaseModel):
    entries: list[ListedFile]
    parser_version: int


class Info(BaseModel):
    path: str
    type: str
    sha256: str | None = None
    version: str | None = None


class Parsed(NamedTuple):
    resume: Resume
    version: str


class FolderChanges(NamedTuple):
    token: str
    paths: list[str]
    reset: bool


class FileAccess:
    """`base` is the folder that the server's relative paths start from, or None if it may be on another machine."""

    def __init__(self, client: MCPClient, base: str | None, address: str = "") -> None:
        self._client = client
        self._base = base and printable(base)
        self._remote = f"tcp://{address}/"

    async def check_tools(self) -> None:
        offered = {tool["name"] for tool in await self._client.list_tools()}
        if missing := [name for name in NEEDED_TOOLS if name not in offered]:
            raise RolefitError(
                f"The server lacks the tools {', '.join(missing)}, so it is not a rolefit file server. "
                "Correct --server, or use --server stdio."
            )

    def for_server(self, typed: str) -> str:
        """The path to send for one that the user typed."""
        if self._base is None:
            return typed
        # Windows' abspath would cut the dot from a ZIP's "John Smith Jr./".
        return printable(os.path.normpath(os.path.join(os.getcwd(), os.path.expanduser(typed))))

    def for_user(self, path: str) -> str:
        """A path from the server, as the user can type it."""
        if self._base is None:
            return path
        return self.locate(path).removeprefix(os.path.join(printable(os.getcwd()), ""))

    def locate(self, path: str) -> str:
        """Where a path from the server is, in a form that is the same from any working folder."""
        if self._base is None:
            return self._remote + path
        return os.path.normpath(os.path.join(self._base, path))

    def path_of(self, location: str) -> str | None:
        """The path to send for a location, or None if it is another machine's."""
        if self._base is None:
            return location.removeprefix(self._remote) if location.startswith(self._remote) else None
        return None if is_remote(location) else location.removeprefix(os.path.join(self._base, "")).replace(os.sep, "/")

    async def info(self, path: str) -> Info:
        return Info.model_validate(await self._client.call_tool("get_file_info", {"path": path}))

    async def find(self, path: str) -> Info | None:
        try:
            return await self.info(path)
        except MCPToolError as error:
            if error.code == NOT_FOUND:
                return None
            raise

    async def list(self, path: str) -> FolderListing:
        arguments = {"path": path, "recursive": True}
        return FolderListing.model_validate(
            await self._client.call_tool("list_directory", arguments, timeout=_BATCH_SECONDS)
        )

    async def read(self, path: str) -> dict[str, Any]:
        return await self._client.call_tool("read_file", {"path": path}, timeout=_BATCH_SECONDS)

    async def read_bytes(self, path: str) -> bytes:
        result = await self._client.call_tool("read_file", {"path": path, "encoding": "base64"})
        return base64.b64decode(result["content"])

    async def parse(self, paths: Sequence[str]) -> Sequence[Parsed | FileFailure]:
        """A result for each path. They must be distinct."""
        arguments = {"files": paths, "operations": ["parse_people"], "max_concurrency": 16}
        results = (await self._client.call_tool("batch_process", arguments, timeout=_BATCH_SECONDS))["results"]
        if len(results) != len(paths):
            if len(paths) > 1:  # two names of one file, as in NFC and NFD, count as a repeat
                return [result for path in paths for result in await self.parse([path])]
            raise RolefitError(f"The server gave no result for {paths[0]}. Use --server stdio.")
        return [_parsed(result) for result in results]

    async def write(self, path: str, content: bytes, *, overwrite: bool = False) -> str:
        """Write a file whole, in parts if it is big. Gives its path."""
        result: dict[str, Any] = {}
        for first in range(0, len(content) or 1, _PART_BYTES):
            arguments = {
                "path": path,
                "content": base64.b64encode(content[first : first + _PART_BYTES]).decode(),
                "encoding": "base64",
                "overwrite": overwrite,
                "more": first + _PART_BYTES < len(content),
            }
            upload = {"upload_id": result["upload_id"]} if first else {}
            result = await self._client.call_tool("write_file", arguments | upload)
        return str(result["path"])

    async def delete(self, path: str) -> None:
        await self._client.call_tool("delete_file", {"path": path})

    async def changes(self, path: str, since: str | None, wait: float = 0) -> FolderChanges:
        """What happened under a folder since a token. Without one, only the token matters."""
        arguments = {"path": path, "timeout_seconds": wait} | ({"since": since} if since else {})
        result = await self._client.call_tool("watch_directory", arguments, timeout=wait + 120)
        return FolderChanges(result["token"], [event["path"] for event in result["events"]], bool(result.get("reset")))


def _parsed(result: dict[str, Any]) -> Parsed | FileFailure:
    if not result["ok"]:
        return FileFailure.model_validate(result["error"])
    if people := result.get("people"):
        message = f"It holds {len(people):,} resume{'s' * (len(people) > 1)}. Name one, such as {people[0]}."
        return SharedFile.model_validate(result | {"code": CODES["unreadable"], "message": message})
    return Parsed(Resume.model_validate(result), result["version"])


def is_remote(location: str) -> bool:
    return location.startswith("tcp://")


def is_within(location: str, folder: str) -> bool:
    return location == folder or location.startswith((folder.rstrip("/") + "/", os.path.join(folder, "")))
