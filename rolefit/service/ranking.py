"""Ranking a pool, and judging one resume."""

import dataclasses
from pathlib import Path
from typing import NamedTuple

from rolefit.agent.evaluator import Evaluator
from rolefit.agent.events import EventLog
from rolefit.agent.graph import run_agent
from rolefit.agent.jobs import job_paths, read_job
from rolefit.agent.observer import Observer, Outcome
from rolefit.agent.pool import read_resume
from rolefit.agent.ranker import Ranker
from rolefit.agent.state import Run, RunRequest
from rolefit.agent.workers import Workers
from rolefit.agent.workspace import Workspace
from rolefit.endpoint import without_password
from rolefit.errors import RolefitError
from rolefit.hashing import digest
from rolefit.matching.confidence import MAX_ATTEMPTS
from rolefit.matching.model import BlindResume
from rolefit.model import Candidate, Evidence, JobError, OpenJob, ReportJob, Requirement
from rolefit.model.knockout import lacks_knockout
from rolefit.service.workspaces import own_files


class Ranked(NamedTuple):
    outcomes: list[Outcome]
    failures: list[str]
    """Why some jobs of a folder could not be ranked."""
    events: EventLog
    jobs: list[OpenJob]


class SingleResult(NamedTuple):
    job: ReportJob
    candidate: Candidate
    cached: bool


class ScoredEvidence(Evidence):
    score: float


def for_server(workspace: Workspace, typed: RunRequest, criteria_file: Path | None = None) -> RunRequest:
    """A request with the user's paths as the file server takes them, and with rolefit's own files kept out."""
    path, own = workspace.files.for_server, own_files(workspace, criteria_file)
    return dataclasses.replace(
        typed, jd=path(typed.jd), resumes=path(typed.resumes), out=path(typed.out), own_files=own
    )


async def rank(workspace: Workspace, request: RunRequest, observer: Observer | None = None) -> Ranked:
    """Run the agent. Each evaluation is stored as it is made, so a cancelled run loses little."""
    events = _start_log(workspace)
    with events.timed("finished"):
        state = await run_agent(Run(workspace, request, observer or workspace.observer, events))
    return Ranked(state["outcomes"], state["failures"], events, state["jobs"])


def _start_log(workspace: Workspace) -> EventLog:
    events = EventLog(workspace.store.folder)
    settings = dataclasses.asdict(workspace.settings)
    shown = {
        name: without_password(value) if name.endswith("_url") and value else value for name, value in settings.items()
    }
    events.write("settings", **shown)
    return events


async def compare(
    workspace: Workspace,
    resume: str,
    job: str | OpenJob,
    *,
    fresh: bool = False,
    observer: Observer | None = None,
    use_llm: bool = True,
) -> SingleResult:
    """One resume against one job. If a run had the same result, the candidate is as in that run's report."""
    store, files = workspace.store, workspace.files
    opened = await read_job(workspace, job) if isinstance(job, str) else job
    opened.check()
    file, document = await read_resume(workspace, resume)
    models, llm, events = await workspace.models(), await workspace.llm() if use_llm else None, _start_log(workspace)
    assessed = Evaluator(store, models, opened, events, fresh=fresh).stored(document) is not None
    ranking = Ranker(workspace, models, llm, opened, events, observer or workspace.observer, top=1)
    report = await ranking.run("", [file], None, Workers(None, models.local, workspace.observer.notice), fresh=fresh)
    [candidate], location = report.candidates, files.locate(file.source)
    if candidate.evaluation_id is None:
        raise RolefitError(f"{files.for_user(file.source)} has just been erased.")
    earlier = store.runs.results(lambda place, _: place == location, evaluation_id=candidate.evaluation_id)
    candidate.rank = None
    if earlier:
        report.candidates = [earlier[0].candidate.model_copy(update={"source": file.source})]
    else:
        report.run_id = digest(candidate.evaluation_id, location)
        store.runs.save(report, opened.location, opened.text_hash, files.locate, "comparison")
    [candidate] = store.current_results(opened.id, report.candidates)
    return SingleResult(report.job, candidate, assessed and (llm is None or bool(earlier)))


async def compare_with_jobs(workspace: Workspace, resume: str, folder: str) -> tuple[list[SingleResult], list[str]]:
    """One resume against each job of a folder, best first, and why any job could not be used.

    The built-in judge alone is asked, as its score is the one that chooses a shortlist.
    """
    results, failures = [], []
    for path in await job_paths(workspace, folder, [resume]):
        try:
            results.append(await compare(workspace, resume, path, use_llm=False))
        except JobError as error:
            failures.append(str(error))
    if not results:
        raise JobError("\n".join(failures))
    return sorted(results, key=lambda each: (lacks_knockout(each.candidate), -(each.candidate.score or 0))), failures


async def retrieve_evidence(workspace: Workspace, path: str, requirement: str, top_k: int) -> list[ScoredEvidence]:
    """Return the passages that the judges would be shown for a requirement, best first."""
    _, document = await read_resume(workspace, path)
    asked = [Requirement(id="R1", text=requirement, priority="must")]
    stages = (await workspace.models()).stages
    return [
        ScoredEvidence(**Evidence.of(resume, passage.start, passage.end).model_dump(), score=round(passage.score, 6))
        for resume in workspace.store.documents.resumes([document.id]).values()
        for retrieval in await stages.decide_retrieval(BlindResume(resume=resume), asked, MAX_ATTEMPTS)
        for passage in retrieval.passages[:top_k]
    ]
