"""Writing a report through the file server, and recording where it went."""

import asyncio
import itertools
import posixpath
import re
from collections.abc import Sequence
from datetime import datetime

from rolefit.agent.files import ALREADY_EXISTS
from rolefit.agent.jobs import STANDARD_INPUT
from rolefit.agent.workspace import Workspace
from rolefit.errors import RolefitError
from rolefit.mcp.errors import MCPToolError
from rolefit.model import Report
from rolefit.reports.render import render

_NAME_LENGTH = 50


async def render_all(report: Report, formats: Sequence[str]) -> dict[str, bytes]:
    return {format: await asyncio.to_thread(render, report, format) for format in formats}


async def write_dated(workspace: Workspace, report: Report, out: str, contents: dict[str, bytes]) -> list[str]:
    """Write each format under one new name. Hold the store's publishing lock."""
    dated = f"{_stem(report, out)}_{datetime.now():%Y%m%d-%H%M%S}"
    for stem in itertools.chain([dated], (f"{dated}-{number}" for number in itertools.count(2))):
        if any([await _taken(workspace, f"{stem}.{format}") for format in contents]):
            continue
        written = []
        try:
            for format, content in contents.items():
                path = f"{stem}.{format}"
                written.append(await _write(workspace, report, path, content, overwrite=False))
            return written
        except MCPToolError as error:
            if error.code != ALREADY_EXISTS or not await _taken(workspace, path):  # else another run took the name
                raise RolefitError(
                    f"Cannot write {workspace.files.for_user(path)}: {error.message} "
                    "Choose another folder with --out. The results are kept, so the next run is quick."
                ) from error
    raise AssertionError("unreachable")


async def write_latest(
    workspace: Workspace, report: Report, out: str, contents: dict[str, bytes], together: Sequence[Report]
) -> list[str]:
    """Write each format over the job's `latest` report. Hold the store's publishing lock.

    A file that cannot be replaced gets a notice, so that the watch goes on.
    `together` are the reports of the same run, whose jobs may have the same file name in other folders.
    """
    stem = _stem(report, out)
    namesakes = [each.job.path for each in together if _stem(each, out).casefold() == stem.casefold()]
    number = f"-{place + 1}" if (place := namesakes.index(report.job.path)) else ""
    written = []
    for format, content in contents.items():
        path = f"{stem}{number}_latest.{format}"
        try:
            written.append(await _write(workspace, report, path, content, overwrite=True))
        except MCPToolError as error:  # on Windows, whenever it is open in Excel
            workspace.observer.notice(
                f"{workspace.files.for_user(path)} is out of date until the folder next changes. {error.message}"
            )
    return written


def _stem(report: Report, out: str) -> str:
    path = "job" if report.job.path == STANDARD_INPUT else report.job.path
    name = re.sub(r"[^\w-]+", "_", posixpath.splitext(posixpath.basename(path))[0])[:_NAME_LENGTH].strip("_")
    return f"{out.rstrip('/')}/match_report_{name or 'job'}"


async def _taken(workspace: Workspace, path: str) -> bool:
    try:
        return await workspace.files.find(path) is not None
    except MCPToolError:  # the write will say what is wrong
        return False


async def _write(workspace: Workspace, report: Report, path: str, content: bytes, *, overwrite: bool) -> str:
    files = workspace.files
    workspace.store.runs.note_file(report.run_id, files.locate(path), lasting=not overwrite)
    return files.for_user(await files.write(path, content, overwrite=overwrite))
