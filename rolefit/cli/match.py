"""`rolefit match`."""

import importlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rolefit.cli import options
from rolefit.cli.command import command
from rolefit.cli.criteria import file_option, read_criteria_file, reset_option
from rolefit.cli.output import notify
from rolefit.errors import RolefitError
from rolefit.settings import Settings

if TYPE_CHECKING:
    from rolefit.processes.pool import WorkerPool


@command
@options.jd("a job description, or a folder of them; - reads standard input")
@options.resumes
@options.out
@options.formats
@options.as_json
@file_option
@reset_option
@click.option("--watch", is_flag=True, help="stay, and rank again as files arrive, change or go")
@click.option("--eval", "evaluate", is_flag=True, help="score the run afterwards (the ragas extra, and an LLM)")
@options.eval_samples
@options.settings(*options.RANKING, options.server, *options.LLM, *options.MODELS)
def run(**flags: Any) -> None:
    """Rank resumes against a job, and write a report with a quote for every claim."""
    import asyncio

    options.refuse_together({"--criteria": flags["criteria"], "--reset-criteria": flags["reset_criteria"]})
    options.refuse_together({"--watch": flags["watch"], "--eval": flags["evaluate"]})
    job_text = _piped_job() if flags["jd"] == "-" else None  # before the event loop, which would hold back Ctrl-C
    try:
        asyncio.run(_start(job_text=job_text, **flags))
    except KeyboardInterrupt:
        if not flags["watch"]:
            raise
        notify("Stopped watching.")


async def _start(settings: Settings, **flags: Any) -> None:
    import asyncio

    from rolefit.agent.head_start import head_start

    async with head_start(settings) as workers:
        # On a thread, which leaves the event loop free to start the workers.
        await asyncio.to_thread(importlib.import_module, "rolefit.service.workspaces")
        await _match(workers, settings, **flags)


async def _match(
    workers: list["WorkerPool"],
    settings: Settings,
    jd: str,
    job_text: str | None,
    resumes: str,
    out: str,
    formats: tuple[str, ...],
    as_json: bool,
    criteria: Path | None,
    reset_criteria: bool,
    watch: bool,
    evaluate: bool,
    eval_samples: int,
) -> None:
    from rolefit.agent.state import RunRequest
    from rolefit.cli.console import MatchTerminal

    edited = read_criteria_file(criteria) if criteria else None
    readable = [resumes, jd] if job_text is None else [resumes]
    terminal = MatchTerminal(as_json=as_json, watching=watch)
    async with options.workspace(settings, *readable, writable=[out], terminal=terminal) as workspace:
        from rolefit.service.ranking import for_server, rank  # last, so that the file server need not wait for it

        workspace.started_workers = workers
        typed = RunRequest(jd, resumes, out, formats, job_text, edited, reset_criteria, watch=watch)
        request = for_server(workspace, typed, criteria)
        if evaluate:
            from rolefit.cli.match_eval import rank_and_score

            ranked = await rank_and_score(workspace, request, eval_samples, terminal.tell)
        else:
            ranked = await rank(workspace, request)
    if ranked.failures:
        raise RolefitError("\n".join([*ranked.failures, "The other jobs were ranked."]))


def _piped_job() -> str:
    from rolefit.documents.extract import extract
    from rolefit.documents.model import DocumentError

    if sys.stdin.isatty():
        notify("Paste the job description, then press Ctrl-D (on Windows, Ctrl-Z and Enter).")
    try:
        return extract(sys.stdin.buffer.read()).text
    except DocumentError as error:
        raise RolefitError(f"Cannot read the job description on standard input: {error}") from error
