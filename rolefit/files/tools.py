"""The eight tools. Each one's docstring is what a host shows its model."""

import asyncio

from rolefit.documents.pool import ReaderPool
from rolefit.files import arguments as takes
from rolefit.files import batch, search, writing
from rolefit.files.listing import Lister
from rolefit.files.reading import FileReader
from rolefit.files.resources import ResumeResources
from rolefit.files.results import (
    BatchResults,
    DeleteResult,
    DirectoryListing,
    FileContent,
    FileInfo,
    SearchResults,
    WatchResults,
    WriteResult,
)
from rolefit.files.sandbox import Sandbox
from rolefit.files.watch import Watcher
from rolefit.mcp.context import Context
from rolefit.mcp.paging import ReplyBudget, index_after, make_cursor
from rolefit.mcp.server import Offer
from rolefit.mcp.tools import Tool
from rolefit.resume import COMBINED_VERSION


class FileTools:
    def __init__(self, sandbox: Sandbox, pool: ReaderPool) -> None:
        self._sandbox, self._pool = sandbox, pool
        self._reader, self._writer = FileReader(self._pool), writing.FileWriter()
        self._lister, self._watcher = Lister(self._sandbox, self._reader), Watcher(self._sandbox)

    def offer(self) -> Offer:
        tools = [
            Tool(self.read_file),
            Tool(self.write_file, read_only=False, destructive=True),
            Tool(self.list_directory),
            Tool(self.search_files),
            Tool(self.get_file_info),
            Tool(self.delete_file, read_only=False, destructive=True, idempotent=True),
            Tool(self.watch_directory),
            Tool(self.batch_process),
        ]
        return Offer(tools, ResumeResources(self._sandbox, self._reader, self._lister), self._writer.close)

    async def read_file(self, arguments: takes.ReadFileInput, context: Context) -> FileContent:
        """Read a document's visible text: PDF, Word, ODT, RTF, HTML, Markdown, text or a scan, also inside a ZIP or
        an e-mail. A bare file name is looked for in the resume folder."""
        read = self._reader.text_page if arguments.encoding == "text" else self._reader.bytes_page
        return await read(self._sandbox.locate_file(arguments.path), arguments.cursor, context)

    async def write_file(self, arguments: takes.WriteFileInput, context: Context) -> WriteResult:
        """Write a document or a report, all or nothing, and make its folders. A big file goes in parts."""
        return await self._writer.write(self._sandbox.locate_for_change(arguments.path), arguments)

    async def list_directory(self, arguments: takes.ListDirectoryInput, context: Context) -> DirectoryListing:
        """List a folder, sorted by path. A ZIP, an e-mail or a mailbox is a container: it lists like a folder."""
        top = self._sandbox.locate(arguments.path)
        listed = await self._lister.list_all(top, arguments.pattern, arguments.recursive, context)
        start = index_after([entry["path"] for entry, _ in listed], arguments.cursor)
        entries = [entry for entry, _ in listed[start:]]
        count = ReplyBudget(context.revision).take_some(entries)
        listing = DirectoryListing(entries=entries[:count], parser_version=COMBINED_VERSION)
        if count < len(entries):
            listing["next_cursor"] = make_cursor(entries[count - 1]["path"])
        return listing

    async def search_files(self, arguments: takes.SearchFilesInput, context: Context) -> SearchResults:
        """Find the lines that hold a word or phrase, in any case, in every document under a folder, PDF and Word
        included."""
        listed = await self._lister.list_all(self._sandbox.locate(arguments.path), arguments.pattern, recursive=True)
        return await search.search(arguments.query, listed, arguments.cursor, self._reader, context)

    async def get_file_info(self, arguments: takes.GetFileInfoInput, context: Context) -> FileInfo:
        """Give the type, size, time of change and SHA-256 of a file or folder."""
        return await self._lister.info(self._sandbox.locate(arguments.path))

    async def delete_file(self, arguments: takes.DeleteFileInput, context: Context) -> DeleteResult:
        """Delete one document or report, for good. Never a folder."""
        self._sandbox.locate(arguments.path)  # a link that leads outside is refused here, as in every tool
        place = self._sandbox.locate_for_change(arguments.path, follow=False)
        await asyncio.to_thread(writing.delete, place)
        return DeleteResult(path=place.shown)

    async def watch_directory(self, arguments: takes.WatchDirectoryInput, context: Context) -> WatchResults:
        """Report the files under a folder that are not in `known_files`, or every change `since` an earlier call.
        With nothing to report, wait up to the time-out for a change. A file is announced once it is whole."""
        return await self._watcher.watch(arguments, context)

    async def batch_process(self, arguments: takes.BatchProcessInput, context: Context) -> BatchResults:
        """Read, count or parse many files in one call. Results keep the files' order, a repeated path is done once,
        and a file that fails does not stop the others."""
        return await batch.process(batch.Request(**dict(arguments)), self._sandbox, self._pool, context)
