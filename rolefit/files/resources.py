"""Serve the resumes as MCP resources, each named by `resume:///` and its path in the resume folder."""

import os
import urllib.parse

from rolefit.documents.extract import EXTENSIONS
from rolefit.environment import setting
from rolefit.files import names, walking
from rolefit.files.listing import Lister
from rolefit.files.reading import FileReader
from rolefit.files.sandbox import Sandbox
from rolefit.mcp.errors import ToolError
from rolefit.mcp.paging import index_after, make_cursor
from rolefit.rpc.messages import Object

_SCHEME = "resume://"
_PAGE = 500
TEMPLATE = {
    "uriTemplate": _SCHEME + "/{file}",
    "name": "resume",
    "description": "A resume's visible text, by its path in the resume folder.",
    "mimeType": "text/plain",
}


class ResumeResources:
    def __init__(self, sandbox: Sandbox, reader: FileReader, lister: Lister) -> None:
        self._sandbox, self._reader, self._lister = sandbox, reader, lister

    def templates(self) -> Object:
        return {"resourceTemplates": [TEMPLATE]}

    async def list(self, cursor: str | None) -> Object:
        top, types = self._sandbox.locate(None), _resume_extensions()
        listed = await self._lister.list_all(top, None, recursive=True) if top.status else []
        files = [entry["path"] for entry, _ in listed if entry["type"] == "file" and "error" not in entry]
        paths = [walking.path_below(top, path) for path in files if names.extension(path) in types]
        start = index_after(paths, cursor)
        page = paths[start : start + _PAGE]
        resources = [{"uri": _uri(path), "name": path, "mimeType": "text/plain"} for path in page]
        more = {"nextCursor": make_cursor(page[-1])} if start + _PAGE < len(paths) else {}
        return {"resources": resources, **more}

    async def read(self, uri: str) -> Object:
        if not uri.lower().startswith(_SCHEME):
            raise ToolError("not_found" if uri else "invalid_arguments", f"A resource's uri starts with {_SCHEME}/.")
        path = urllib.parse.unquote(uri[len(_SCHEME) :].removeprefix("/"))  # `resume://ana.txt` is read too
        if os.path.isabs(path) or os.path.splitdrive(path)[0] or ".." in path.replace(os.sep, "/").split("/"):
            raise ToolError("forbidden", "A resource is named by its path inside the resume folder.")
        place = self._sandbox.locate_file(os.path.join(self._sandbox.roots.resumes, path), asked=path or ".")
        document = await self._reader.document(place)
        return {"contents": [{"uri": uri, "mimeType": "text/plain", "text": document.text}]}


def _uri(path: str) -> str:
    """Make a resume's URI. It has no host, which a client may lower-case, and `/` is encoded as `{file}` requires."""
    return _SCHEME + "/" + urllib.parse.quote(path, safe="")


def _resume_extensions() -> frozenset[str]:
    chosen = (setting("RESUME_EXTENSIONS") or "").lower().replace(",", " ").split()
    return frozenset("." + word.lstrip(".") for word in chosen) or EXTENSIONS
