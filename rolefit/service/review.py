"""Reviewers' decisions and corrections, and finding past results again."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Literal

from rolefit.agent.jobs import read_job
from rolefit.agent.pool import read_resume
from rolefit.agent.workspace import Workspace
from rolefit.errors import RolefitError
from rolefit.mcp.errors import ToolError
from rolefit.model import (
    Candidate,
    Correction,
    Decision,
    DocumentSummary,
    Evaluation,
    Evidence,
    JobError,
    OpenJob,
    PastResult,
    Report,
    Requirement,
    Status,
    Verdict,
)
from rolefit.model.criteria import text_key
from rolefit.model.decision import Action, Recorded, Review, Via, in_force
from rolefit.model.job import ADVERT_EDITED
from rolefit.model.ordering import by_rank
from rolefit.resume.model import Resume
from rolefit.store import Store
from rolefit.store.database import now
from rolefit.store.jobs import PIPED
from rolefit.text import clip


def make_decision(
    decision: Action, reviewer: str, note: str, verdict: Verdict | None, via: Via, criteria: Sequence[Requirement] = ()
) -> Decision:
    """Check a decision. `criteria` are those that a rejection rests on."""
    if (decision == "override") != (verdict is not None):
        raise _refusal(
            "An override needs a verdict (strong_match, possible_match or weak_match), and other decisions take none."
        )
    if criteria and decision != "reject":
        raise _refusal("Only a rejection names the criteria that it rests on. Leave them out, or give a note.")
    texts = list(dict.fromkeys(each.text for each in criteria))
    return Decision(
        decision=decision, reviewer=_name(reviewer), note=note, verdict=verdict, criteria=texts, at=now(), via=via
    )


def make_correction(
    resume: Resume,
    requirement: Requirement,
    status: Status | Literal["undo"],
    reviewer: str,
    via: Via,
    *,
    quote: str = "",
    note: str = "",
) -> Correction:
    """Check a correction, and find its quote in the resume."""
    if requirement.use == "ask":
        raise _refusal(
            f"{requirement.id} is asked at interview and moves no score, so it has no status to correct. "
            "To score it, change its use in the job's criteria."
        )
    found = Evidence.find(resume, quote)
    if quote.strip() and not found:
        raise _refusal(
            f"The resume does not have the words “{clip(quote, 120)}”. "
            "Copy whole words from it, or give a note that says how this is known."
        )
    if status in ("met", "partial") and not (found or note.strip()):
        raise _refusal(f"The status {status} needs a quote from the resume, or a note that says how it is known.")
    return Correction(
        requirement=requirement.text,
        status=None if status == "undo" else status,
        evidence=[found] if found else [],
        reviewer=_name(reviewer),
        note=note.strip(),
        at=now(),
        via=via,
    )


def find_requirement(requirements: Sequence[Requirement], wanted: str) -> Requirement:
    """Find a requirement by its id, such as R3, or else by its whole text."""
    known = {text_key(each.text): each for each in requirements} | {text_key(each.id): each for each in requirements}
    if found := known.get(text_key(wanted)):
        return found
    listed = "".join(f"\n  {each.id}  {clip(each.text, 100)}" for each in requirements)
    raise _refusal(f"The job has no requirement “{clip(wanted, 100)}”. Give one of these ids:{listed}")


def record(store: Store, document_id: str, job_id: str, job_text_hash: str, made: Decision) -> Recorded:
    """Store a decision or a correction, and say what stood about that person in another reviewer's name."""
    number = store.decisions.add(document_id, job_id, job_text_hash, made)
    log = store.decisions.history(job_id)
    person = {past.original_id for past in log if past.number == number}
    before = [past for past in log if past.original_id in person and past.number < number]
    return Recorded(number, [past for past in in_force(before) if past.decision.reviewer != made.reviewer])


def undoes_nothing(store: Store, document_id: str, job_id: str, made: Decision) -> bool:
    """True for an undo where no decision, or no correction of that requirement, stands."""
    standing = store.decisions.latest(job_id).get(document_id) or Review(None, [], [])
    if isinstance(made, Correction):
        corrected = {text_key(each.requirement) for each in standing.corrections}
        return made.status is None and text_key(made.requirement) not in corrected
    return made.decision == "undo" and standing.decision is None


async def one_job(workspace: Workspace, job: str) -> OpenJob:
    info = await workspace.files.find(job)
    if info and info.type != "file":
        raise _refusal(f"{workspace.files.for_user(job)} is a folder, and this is about one job. Give the job's file.")
    return await read_job(workspace, job)


async def job_and_person(workspace: Workspace, job: str, resume: str) -> tuple[OpenJob, DocumentSummary]:
    """Read the job and the resume that a decision or a correction is about."""
    opened = await one_job(workspace, job)
    opened.check()
    return opened, (await read_resume(workspace, resume))[1]


def latest_ranking(store: Store, opened: OpenJob) -> Report:
    if (ranking := store.current_ranking(opened.id)) is None:
        raise ToolError("not_found", f"{opened.path} has not been ranked yet. Rank it first.")
    return ranking


def is_visible(store: Store, visible: Callable[[str], bool], job_id: str, candidate: Candidate) -> bool:
    """True if a run of this job read the candidate's resume at a `visible` location."""
    return bool(store.runs.results(lambda place, _: visible(place), document_id=candidate.document_id, job_id=job_id))


async def find_evaluation(
    workspace: Workspace, visible: Callable[[str], bool], evaluation_id: str
) -> tuple[Evaluation, str]:
    """Return an evaluation whose files are at `visible` locations, and the location of the job that last listed it."""
    evaluation = workspace.store.evaluations.get(evaluation_id)
    if evaluation is None or not (found := await lookup(workspace, visible, evaluation_id=evaluation_id)):
        raise ToolError(
            "not_found", "There is no such evaluation. Take an evaluation_id from a ranking or a comparison."
        )
    # A copy that the first release took for the same job has that job's evaluations in its old runs.
    return evaluation.model_copy(update={"job_id": found[0].job_id}), found[0].job_location


def stored_resume(store: Store, document_id: str) -> Resume:
    if (resume := store.documents.resume(document_id)) is None:
        raise ToolError("not_found", "This person has been erased. Rank the job again.")
    return resume


def _name(reviewer: str) -> str:
    if not reviewer.strip():
        raise _refusal("A decision or a correction records who made it. Give the reviewer's name.")
    return reviewer.strip()


def _refusal(message: str) -> ToolError:
    return ToolError("invalid_arguments", message)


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
    """The latest result of each document and job that fits, among those whose files are at `visible` locations.

    The job that was run last comes first, and each job's results are in rank order.
    """
    store, files = workspace.store, workspace.files
    found = store.runs.results(
        lambda place, job_place: visible(place) and (visible(job_place) or job_place.startswith(PIPED)),
        evaluation_id=evaluation_id,
        document_id=None if resume is None else await _document_at(workspace, resume),
        job_id=None if job is None else (await read_job(workspace, job)).id,
        # A correction can settle a doubt, or raise one.
        statuses={None: None, "screened": ["screened"]}.get(status, ["completed", "escalated"]),
    )
    for job_id, location in {result.job_id: result.job_location for result in found}.items():
        if (path := files.path_of(location)) and visible(location):
            with contextlib.suppress(JobError):  # reading it tells whether it has been edited, and so which are stale
                await read_job(workspace, path)
        rows = [row for row, result in enumerate(found) if result.job_id == job_id]
        for row, candidate in zip(rows, store.current_results(job_id, [found[n].candidate for n in rows]), strict=True):
            candidate.source = files.path_of(found[row].location) or candidate.source
            found[row] = found[row]._replace(candidate=candidate)
    jobs = list(dict.fromkeys(each.job_id for each in found))
    found.sort(key=lambda each: (jobs.index(each.job_id), by_rank(each.candidate)))
    return [each for each in found if status in (None, each.candidate.status)]


async def _document_at(workspace: Workspace, path: str) -> str:
    info = await workspace.files.info(path)
    if info.sha256 is None:
        raise ToolError("invalid_arguments", f"{path} is not a file. Give one resume.")
    return info.sha256
