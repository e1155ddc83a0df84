"""Reviewers' decisions, and finding past results again."""

import contextlib
from collections.abc import Callable
from typing import Literal

from rolefit.agent.jobs import read_job
from rolefit.agent.workspace import Workspace
from rolefit.errors import RolefitError
from rolefit.mcp.errors import ToolError
from rolefit.model import Decision, JobError, PastResult, Report, Verdict
from rolefit.model.job import ADVERT_EDITED
from rolefit.store import Store
from rolefit.store.database import now


def make_decision(
    decision: Literal["approve", "override", "reject"],
    reviewer: str,
    note: str,
    verdict: Verdict | None,
    via: Literal["app", "mcp"],
) -> Decision:
    if not reviewer.strip():
        raise ToolError("invalid_arguments", "A decision records who made it. Give the reviewer's name.")
    if (decision == "override") != (verdict is not None):
        raise ToolError(
            "invalid_arguments",
            "An override needs a verdict (strong_match, possible_match or weak_match), and other decisions take none.",
        )
    return Decision(decision=decision, reviewer=reviewer.strip(), note=note, verdict=verdict, at=now(), via=via)


async def decide_on_evaluation(
    workspace: Workspace, visible: Callable[[str], bool], evaluation_id: str, decision: Decision
) -> Decision:
    """Store a decision for an evaluation's document and job, and give it as it now stands."""
    store = workspace.store
    evaluation = store.evaluations.get(evaluation_id)
    if evaluation is None or not await lookup(workspace, visible, evaluation_id=evaluation_id):
        raise ToolError(
            "not_found", "There is no such evaluation. Take an evaluation_id from a ranking or a comparison."
        )
    store.decisions.add(evaluation.document_id, evaluation.job_id, evaluation.job_text_hash, decision)
    stale = evaluation.job_text_hash != store.jobs.text_hash(evaluation.job_id)
    return decision.model_copy(update={"stale": stale})


def current_report(workspace: Workspace, run_id: str) -> Report:
    """A past run, with the decisions as they stand now."""
    report = workspace.store.runs.report(run_id)
    if report is None:
        raise RolefitError("That run is no longer stored. Rank the job again.")
    return noting_an_edit(workspace.store, workspace.store.current(report))


def noting_an_edit(store: Store, report: Report) -> Report:
    """Say so in a ranking by saved criteria if the job description has been edited under them since it was made."""
    if (
        report.job.criteria == "job"
        or report.job.edited_since_saved
        or not store.jobs.edited_since_saved(report.job.id)
    ):
        return report
    job = report.job.model_copy(update={"edited_since_saved": True})
    notices = list(dict.fromkeys([ADVERT_EDITED, *report.notices]))
    return report.model_copy(update={"job": job, "notices": notices})


async def lookup(
    workspace: Workspace,
    visible: Callable[[str], bool],
    *,
    evaluation_id: str | None = None,
    resume: str | None = None,
    job: str | None = None,
    status: str | None = None,
) -> list[PastResult]:
    """The latest result of each document and job that fits, among those whose files are at `visible` locations."""
    store, files = workspace.store, workspace.files
    found = store.runs.results(
        lambda place, job_place: visible(place) and (visible(job_place) or job_place.startswith("stdin:")),
        evaluation_id=evaluation_id,
        document_id=None if resume is None else await _document_at(workspace, resume),
        job_id=None if job is None else (await read_job(workspace, job)).id,
        statuses=None if status is None else [status],
    )
    for job_id, location in {result.job_id: result.job_location for result in found}.items():
        if (path := files.path_of(location)) and visible(location):
            with contextlib.suppress(JobError):  # reading it tells whether it has been edited, and so which are stale
                await read_job(workspace, path)
        rows = [row for row, result in enumerate(found) if result.job_id == job_id]
        for row, candidate in zip(rows, store.current_results(job_id, [found[n].candidate for n in rows]), strict=True):
            candidate.source = files.path_of(found[row].location) or candidate.source
            found[row] = found[row]._replace(candidate=candidate)
    return found


async def _document_at(workspace: Workspace, path: str) -> str:
    info = await workspace.files.info(path)
    if info.sha256 is None:
        raise ToolError("invalid_arguments", f"{path} is not a file. Give one resume.")
    return info.sha256
