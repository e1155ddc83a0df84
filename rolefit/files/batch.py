"""Run operations on many files: in order, on all cores, and with each failure kept to its own file."""

import functools
import zlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import orjson

from rolefit.documents.model import DocumentError
from rolefit.documents.pool import ReaderPool
from rolefit.files import disk, limits
from rolefit.files.operations import PARSES, Fields, Operation, apply, run_operations
from rolefit.files.pacing import TimeSlice, in_order
from rolefit.files.reading import is_short_text, read_plain
from rolefit.files.sandbox import FileLocation, Sandbox
from rolefit.mcp.context import Context
from rolefit.mcp.errors import ToolError
from rolefit.mcp.paging import ReplyBudget, bad_cursor, make_cursor, read_cursor
from rolefit.rpc.messages import to_json

if TYPE_CHECKING:  # it needs pydantic, which `shortcuts` must not load
    from rolefit.files.results import BatchResults

_Job = FileLocation | Fields
"""A file to work on, or the result for a path that was refused."""

_CHUNK_FILES = 32  # short texts travel to a worker together, since the trip costs as much as parsing one
_NEEDS_WORKER = {*PARSES, "extract_emails"}  # their patterns run on a stranger's text, so under the time limit
_TOO_LONG = ToolError("too_large", "The file holds too much text for a batch. Read it with read_file, in pages.")


class Request(NamedTuple):
    files: list[str]
    operations: list[Operation]
    max_concurrency: int = limits.BATCH_CONCURRENCY
    cursor: str | None = None


async def process(request: Request, sandbox: Sandbox, pool: ReaderPool, context: Context) -> "BatchResults":
    if len(request.files) > limits.BATCH_FILES:
        raise ToolError("too_large", f"A batch holds at most {limits.BATCH_FILES:,} files. Send them in several.")
    jobs = await _distinct(request.files, sandbox)
    identity = zlib.crc32(to_json([request.files, request.operations]))
    start, failed, continues = read_cursor(request.cursor, int, int, int) if request.cursor else (0, 0, identity)
    if continues != identity:
        raise bad_cursor()
    results = await _fill_page(jobs, start, request, pool, context)
    done, failed = start + len(results), failed + sum(not result["ok"] for result in results)
    batch: BatchResults = {
        "requested": len(request.files),
        "duplicates_ignored": len(request.files) - len(jobs),
        "processed": done,
        "successful": done - failed,
        "failed": failed,
        "results": results,
    }
    if done < len(jobs):
        batch["next_cursor"] = make_cursor(done, failed, identity)
    return batch


async def _distinct(paths: list[str], sandbox: Sandbox) -> list[_Job]:
    """Locate the paths and drop the repeats, including other spellings of one path."""
    jobs: dict[str, _Job] = {}
    turns = TimeSlice()
    for count, path in enumerate(paths):
        try:
            place = sandbox.locate_file(path or ".")
            jobs.setdefault(place.shown, place)
        except ToolError as error:
            jobs.setdefault(path, _failed(path[: limits.PATH_CHARS], error))
        if count % _CHUNK_FILES == 0:
            await turns.give_way()
    return list(jobs.values())


async def _fill_page(
    jobs: list[_Job], start: int, request: Request, pool: ReaderPool, context: Context
) -> list[Fields]:
    operations, at_once = set(request.operations), min(request.max_concurrency, pool.size)
    budget, turns = ReplyBudget(context.revision), TimeSlice()
    results: list[Fields] = []
    work = functools.partial(_run_chunk, operations=operations, pool=pool, turns=turns)
    async with in_order(work, _chunks(jobs[start:], at_once), at_once) as finished:
        async for chunk in finished:
            count = budget.take_some(chunk)
            results += chunk[:count]
            if not results:
                return [_failed(chunk[0]["path"], _TOO_LONG)]
            context.progress(start + len(results), len(jobs))
            if count < len(chunk):
                break
    return results


def _chunks(jobs: list[_Job], at_once: int) -> Iterator[list[_Job]]:
    """Group short texts into chunks small enough that every worker gets some. Any other file goes alone."""
    size = min(_CHUNK_FILES, len(jobs) // (at_once * 4) + 1)
    run: list[_Job] = []
    for job in jobs:
        alone = isinstance(job, FileLocation) and not is_short_text(job)
        if run and (alone or len(run) == size):
            yield run
            run = []
        if alone:
            yield [job]
        else:
            run.append(job)
    if run:
        yield run


async def _run_chunk(chunk: list[_Job], operations: set[Operation], pool: ReaderPool, turns: TimeSlice) -> list[Fields]:
    await turns.give_way()
    jobs = [_try_in_place(job, operations) if isinstance(job, FileLocation) else job for job in chunk]
    places = [job for job in jobs if isinstance(job, FileLocation)]
    outcomes = iter(await _in_worker(places, operations, pool) if places else [])
    return [_result(job, next(outcomes)) if isinstance(job, FileLocation) else job for job in jobs]


def _try_in_place(place: FileLocation, operations: set[Operation]) -> _Job:
    """Return the result if it needs no worker, and otherwise the job unchanged."""
    try:
        if operations.isdisjoint(_NEEDS_WORKER) and (plain := read_plain(place)):
            return _result(place, apply(operations, *plain))
        with disk.explained(place.asked):
            disk.require_readable(place)
    except ToolError as error:
        return _result(place, error)
    return place


async def _in_worker(
    places: list[FileLocation], operations: set[Operation], pool: ReaderPool
) -> list[Fields | ToolError]:
    """Run a chunk in a worker. If the worker dies, retry each file alone, so that only the one at fault fails."""
    try:
        outcomes = await pool.run(run_operations, places, operations)
    except DocumentError as error:
        if len(places) == 1:
            return [disk.explain(error, places[0].asked)]
        return [(await _in_worker([place], operations, pool))[0] for place in places]
    return [
        each if isinstance(each, ToolError) else {name: orjson.Fragment(value) for name, value in each.items()}
        for each in outcomes
    ]


def _result(place: FileLocation, outcome: Fields | ToolError) -> Fields:
    if isinstance(outcome, ToolError):
        return _failed(place.asked, outcome)
    return {"path": place.shown, "ok": True, **outcome}


def _failed(path: str, error: ToolError) -> Fields:
    return {"path": path, "ok": False, "error": disk.failure(error)}
