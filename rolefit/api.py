"""`rolefit.match` and `rolefit.amatch`: the ranking of `rolefit match`, from Python."""

import asyncio
import concurrent.futures
import contextlib
import dataclasses
import logging
import os
import sys
from collections.abc import Coroutine, Iterator, Sequence
from datetime import date
from typing import Any, Literal, TypedDict, Unpack

import click

from rolefit.agent.jobs import STANDARD_INPUT, job_paths
from rolefit.agent.observer import Observer
from rolefit.agent.state import RunRequest
from rolefit.cli import match as command
from rolefit.cli.criteria import read_criteria_file
from rolefit.errors import RolefitError
from rolefit.model import Report
from rolefit.service.ranking import for_server, rank
from rolefit.service.workspaces import open_workspace
from rolefit.settings import Settings

StrPath = str | os.PathLike[str]

log = logging.getLogger("rolefit")
log.addHandler(logging.NullHandler())


class MatchSettings(TypedDict, total=False):
    """The flags of `rolefit match`. One that is None or left out comes from the environment, .env or its default."""

    out: StrPath | None
    formats: str | Sequence[str] | None
    criteria: StrPath | None
    reset_criteria: bool | None
    top: int | None
    depth: int | Literal["all"] | None
    as_of: date | str | None
    llm: str | None
    llm_url: str | None
    llm_timeout: float | None
    llm_depth: int | Literal["all"] | None
    llm_concurrency: int | None
    llm_context: int | None
    embeddings: str | None
    vocabulary: StrPath | None
    server: str | None
    stages: Literal["local", "servers"] | None
    trace: bool | None
    data_dir: StrPath | None
    chroma_url: str | None


def match(jd: StrPath, resumes: StrPath, **settings: Unpack[MatchSettings]) -> Report:
    """Rank a folder or a ZIP of resumes against one job, given as a path or as text of several lines.

    Nothing is printed, and reports are written only if `out` is given. An expected failure raises `RolefitError`.
    """
    with _on_its_own_loop(_match(jd, resumes, settings)) as result:
        return result.result()


async def amatch(jd: StrPath, resumes: StrPath, **settings: Unpack[MatchSettings]) -> Report:
    """The same as `match`, while the caller's event loop goes on. Cancelling it keeps the work done so far."""
    with _on_its_own_loop(_match(jd, resumes, settings)) as result:
        return await asyncio.wrap_future(result)


class _Logger(Observer):
    def notice(self, text: str) -> None:
        log.info(text)


async def _match(jd: StrPath, resumes: StrPath, given: MatchSettings) -> Report:
    flags = _flags(given)
    settings = Settings(**{field.name: flags[field.name] for field in dataclasses.fields(Settings)})
    job, folder, writes = os.fspath(jd), os.fspath(resumes), given.get("out") is not None
    job_text = job if "\n" in job else None
    if given.get("formats") and not writes:
        raise RolefitError("Reports are written only where `out` names a folder. Give it, or leave out `formats`.")
    job, readable = (STANDARD_INPUT, [folder]) if job_text else (job, [folder, job])
    formats = flags["formats"] if writes else ()
    edited = read_criteria_file(flags["criteria"]) if flags["criteria"] else None
    async with open_workspace(settings, _Logger(), readable=readable, writable=[flags["out"]] * writes) as workspace:
        typed = RunRequest(job, folder, flags["out"], formats, job_text, edited, flags["reset_criteria"])
        request = for_server(workspace, typed, flags["criteria"])
        if not job_text and len(await job_paths(workspace, request.jd, request.not_jobs)) > 1:
            raise RolefitError(f"{job} holds several jobs, and a report is of one. Call rolefit.match for each file.")
        [outcome] = (await rank(workspace, request)).outcomes
    return outcome.report


def _flags(given: MatchSettings) -> dict[str, Any]:
    """Have the command read the settings, so that they get its checks and its defaults."""
    if unknown := sorted(given.keys() - MatchSettings.__annotations__.keys()):
        raise TypeError(f"There is no setting {unknown[0]!r}. They are {', '.join(MatchSettings.__annotations__)}.")
    options = {option.name: option for option in command.run.params if isinstance(option, click.Option)}
    switches = {name: bool(value) for name, value in given.items() if options[name].is_flag and value is not None}
    words = [
        f"{options[name].opts[0]}={_as_typed(value)}"
        for name, value in given.items()
        if value is not None and name not in switches
    ]
    try:
        flags = command.run.make_context("rolefit.match", words).params | switches
    except click.ClickException as error:
        raise RolefitError(error.format_message()) from None
    if flags["criteria"] and flags["reset_criteria"]:
        raise RolefitError("Give `criteria` or `reset_criteria`, not both.")
    return flags


def _as_typed(value: object) -> str:
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    if isinstance(value, list | tuple):
        return ",".join(value)
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


@contextlib.contextmanager
def _on_its_own_loop(work: Coroutine[Any, Any, Report]) -> Iterator["concurrent.futures.Future[Report]"]:
    """Run the work in a thread, since a notebook's own loop is running already. Leaving early cancels it and waits."""
    if sys.platform == "win32":  # where a notebook sets a kind of loop that cannot start the file server
        loop = asyncio.ProactorEventLoop()
    else:
        loop = asyncio.new_event_loop()
    task = loop.create_task(work)

    def run() -> Report:
        with asyncio.Runner(loop_factory=lambda: loop):
            return loop.run_until_complete(task)

    with concurrent.futures.ThreadPoolExecutor(1, "rolefit") as thread:
        try:
            yield thread.submit(run)
        finally:
            with contextlib.suppress(RuntimeError):  # the loop is closed if the work has ended
                loop.call_soon_threadsafe(task.cancel)
