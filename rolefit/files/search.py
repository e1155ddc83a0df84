"""Find literal text in every readable file under a folder."""

import asyncio
import bisect
import itertools
import re
import unicodedata
from collections.abc import Iterator

from rolefit.files import limits, names
from rolefit.files.disk import failure
from rolefit.files.listing import LocatedEntry
from rolefit.files.pacing import in_order
from rolefit.files.reading import FileReader
from rolefit.files.results import LineMatch, SearchResults, SkippedFile
from rolefit.files.sandbox import require_served_type
from rolefit.mcp.context import Context
from rolefit.mcp.errors import ToolError
from rolefit.mcp.paging import ReplyBudget, make_cursor, read_cursor

_SPACES = re.compile(r"[^\S\n]{2,}|[^\S \n]")
_SNIPPET_CHARS = 300
_SMALLEST_MATCH_BYTES = 40


async def search(
    query: str, listed: list[LocatedEntry], cursor: str | None, reader: FileReader, context: Context
) -> SearchResults:
    if not (wanted := _fold(query)):
        raise ToolError("invalid_arguments", "The query is only white space. Give a word or a phrase.")
    first_path, first_line = read_cursor(cursor, str, int) if cursor else ("", 0)
    files = [each for each in listed if "error" in each.entry or _is_document(each)]
    start = bisect.bisect_left([each.entry["path"] for each in files], first_path)
    found, budget = SearchResults(matches=[], skipped=[]), ReplyBudget(context.revision)
    most = budget.room // _SMALLEST_MATCH_BYTES  # more than a page holds, so a file that has more ends the page

    async def look(file: LocatedEntry) -> list[LineMatch] | SkippedFile:
        path = file.entry["path"]
        if "error" in file.entry:
            return SkippedFile(path=path, error=file.entry["error"])
        try:
            require_served_type(file.place)
            text = (await reader.document(file.place)).text
        except ToolError as error:
            return SkippedFile(path=path, error=failure(error))
        matches = itertools.islice(_matches(wanted, path, text, first_line if path == first_path else 0), most)
        return list(matches) if len(text) <= limits.INLINE_BYTES else await asyncio.to_thread(lambda: list(matches))

    async with in_order(look, files[start:], reader.pool.size) as outcomes:
        async for outcome in outcomes:
            if next_cursor := _add(found, outcome, budget):
                found["next_cursor"] = next_cursor
                break
            context.progress(start := start + 1, len(files))
    return found


def _add(found: SearchResults, outcome: list[LineMatch] | SkippedFile, budget: ReplyBudget) -> str | None:
    """Put one file's outcome on the page. If the page is full, give the cursor for the next."""
    if isinstance(outcome, dict):
        if not budget.take(outcome):
            return make_cursor(outcome["path"], 0)
        found["skipped"].append(outcome)
        return None
    count = budget.take_some(outcome) if outcome else 0
    found["matches"] += outcome[:count]
    return make_cursor(outcome[count]["path"], outcome[count]["line"]) if count < len(outcome) else None


def _is_document(file: LocatedEntry) -> bool:
    return file.entry["type"] == "file" and names.extension(file.entry["path"]) in names.SERVED_EXTENSIONS


def _matches(wanted: str, path: str, text: str, first_line: int) -> Iterator[LineMatch]:
    before, longest_word = 0, max(wanted.split(), key=len)
    for block in _blocks(text):
        for number, line in enumerate(block.split("\n") if longest_word in _caseless(block) else (), before + 1):
            if number >= first_line and longest_word in _caseless(line) and (at := _fold(line).find(wanted)) >= 0:
                yield LineMatch(path=path, line=number, text=_snippet(line, at, len(wanted)))
        before += block.count("\n") + 1


def _blocks(text: str) -> Iterator[str]:
    """Yield blocks of whole lines, since a list of all the lines could take many times the text's memory."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + limits.INLINE_BYTES)
        end = len(text) if end < 0 else end
        yield text[start:end]
        start = end + 1


def _snippet(line: str, at: int, length: int) -> str:
    if len(line := line.strip()) <= _SNIPPET_CHARS + length:
        return line
    start = max(at - _SNIPPET_CHARS // 2, 0)
    return _SPACES.sub(" ", line)[start : start + _SNIPPET_CHARS + length]


def _fold(text: str) -> str:
    """Remove the differences that a search ignores: case, Unicode form and the width of a gap."""
    return _SPACES.sub(" ", _caseless(text).strip())


def _caseless(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()
