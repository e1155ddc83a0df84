"""The five nodes of a run."""

import asyncio
import contextlib
import dataclasses

from langgraph.runtime import Runtime

from rolefit.agent.files import is_within
from rolefit.agent.jobs import STANDARD_INPUT, job_paths, open_job, read_job, with_criteria
from rolefit.agent.observer import Outcome
from rolefit.agent.pool import find_folder, is_report, read_new, resume_extensions, survey
from rolefit.agent.publishing import render_all, write_dated, write_latest
from rolefit.agent.ranker import Ranker
from rolefit.agent.screening import screen
from rolefit.agent.state import Run, RunState
from rolefit.agent.workers import Workers
from rolefit.errors import RolefitError
from rolefit.mcp.errors import MCPToolError
from rolefit.model import DocumentSummary, JobError, OpenJob, PoolFile, Problem, Report
from rolefit.model.other_jobs import with_other_jobs

_WATCH_SECONDS = 30
_RETRY_SECONDS = 1


async def load_job_desc(state: RunState, runtime: Runtime[Run]) -> RunState:
    run, request = runtime.context, runtime.context.request
    paths = [STANDARD_INPUT]
    if request.job_text is None:
        if run.workspace.files.locate(request.jd) == run.workspace.files.locate(request.resumes):
            raise RolefitError("--jd and --resumes name the same place. Give --jd the job's own file.")
        paths = await job_paths(run.workspace, request.jd, request.not_jobs)
    if request.criteria and len(paths) > 1:
        raise RolefitError("--criteria is for one job, and --jd names a folder of them. Give --jd the job's file.")
    jobs, failures = [], []
    for path in paths:
        try:
            jobs.append(await _load_job(run, path))
        except JobError as error:
            failures.append(str(error))
    if not jobs:
        raise RolefitError("\n".join(failures))
    for opened in jobs:
        run.observer.requirements(opened.for_report)
        for warning in opened.job.warnings:
            run.observer.notice(warning)
    return {"jobs": jobs, "failures": failures, "not_resumes": paths}


async def _load_job(run: Run, path: str) -> OpenJob:
    workspace, request = run.workspace, run.request
    stages = (await workspace.models()).stages if workspace.settings.stages == "servers" else None

    async def load() -> OpenJob:
        if request.job_text is not None:
            return await open_job(workspace, path, request.job_text, stages)
        return await read_job(workspace, path, stages)

    opened = await load()
    if request.criteria:
        workspace.store.jobs.save_criteria(opened, request.criteria.requirements)
        run.observer.notice("These criteria are now saved with the job. --reset-criteria goes back to its text.")
        if opened.edited_since_saved and opened.job.requirements == request.criteria.requirements:
            run.observer.notice(
                "The job description has been edited since the same criteria were last given. "
                "`rolefit criteria` lists the lines of the new text that are not among them."
            )
        opened = with_criteria(opened, request.criteria.requirements, "file", request.criteria.warnings)
    elif request.reset_criteria and opened.criteria == "saved":
        workspace.store.jobs.drop_criteria(opened.id)
        opened = await load()
    opened.check()
    return opened


async def load_resumes(state: RunState, runtime: Runtime[Run]) -> RunState:
    run = runtime.context
    folder = await find_folder(run.workspace, run.request.resumes)
    token = (await run.workspace.files.changes(folder, None)).token  # before the listing, so that nothing slips between
    await run.workspace.llm()  # a model that cannot be had should fail the run before the long steps
    pool = await _read_pool(run, folder, state["not_resumes"], [])
    if not pool and not run.request.watch:
        shown = run.workspace.files.for_user(folder)
        raise RolefitError(f"There are no resumes in {shown}. Put some there, or give their folder with --resumes.")
    return {"folder": folder, "token": token, "pool": pool}


async def _read_pool(run: Run, folder: str, jobs: list[str], before: list[PoolFile]) -> list[PoolFile]:
    locate, request = run.workspace.files.locate, run.request
    never = {locate(path) for path in jobs}
    # Where the resume folder lies inside --out, only the reports are left out.
    own = [place for place in map(locate, (request.out, *request.own_files)) if not is_within(locate(folder), place)]

    def excluded(path: str) -> bool:
        location = locate(path)
        return is_report(path) or location in never or any(is_within(location, place) for place in own)

    pool = await survey(run.workspace, folder, excluded, resume_extensions(), before)
    await read_new(run.workspace, pool, run.observer)
    return pool


async def watch_new_resumes(state: RunState, runtime: Runtime[Run]) -> RunState:
    """Take in what arrived while the pool was read. After a report, wait until the pool changes."""
    run, token, before = runtime.context, state["token"], state["pool"]
    waiting, missing = "outcomes" in state, False
    while True:
        try:
            changes = await run.workspace.files.changes(
                state["folder"], token, _WATCH_SECONDS * (waiting and not missing)
            )
            token, pool = changes.token, before
            if missing or changes.reset or not all(map(is_report, changes.paths)):
                pool = await _read_pool(run, state["folder"], state["not_resumes"], before)
        except MCPToolError as error:  # as while an export is downloaded anew
            if not waiting:
                raise
            if not missing:
                run.observer.notice(f"{error.message} Still watching, in case it comes back.")
            missing = True
            await asyncio.sleep(_RETRY_SECONDS)
            continue
        if not waiting or pool != before:
            return {"token": token, "pool": pool}
        missing = False


async def match_candidates(state: RunState, runtime: Runtime[Run]) -> RunState:
    return {"reports": await _rank(runtime.context, state, state["pool"])}


async def _rank(run: Run, state: RunState, pool: list[PoolFile]) -> list[Report]:
    workspace, jobs = run.workspace, state["jobs"]
    models, llm = await workspace.models(), await workspace.llm()
    run.events.write("models", embeddings=models.vectors and models.vectors.name, llm=llm and llm.key)
    documents = dict.fromkeys(file.document.id for file in pool if file.document)
    screens, top = None, run.request.top or workspace.settings.top
    started, workspace.started_workers = workspace.started_workers, []
    async with contextlib.aclosing(Workers(models.config, models.local, run.observer.notice, started)) as workers:
        if len(documents) > (workspace.settings.depth or len(documents)):
            with run.events.timed("screen", documents=len(documents)):
                screens = await screen(workspace, models, workers, jobs, documents, run.observer)
        return [
            await Ranker(workspace, models, llm, opened, run.events, run.observer, top).run(
                state["folder"], pool, screens[number] if screens else None, workers
            )
            for number, opened in enumerate(jobs)
        ]


async def save_report(state: RunState, runtime: Runtime[Run]) -> RunState:
    run, pool, reports = runtime.context, state["pool"], state["reports"]
    earlier = [outcome.report for outcome in state.get("outcomes", [])]
    outcomes = []
    async with run.workspace.store.publishing():
        if (remaining := _without_erased(pool, run.workspace.store.documents.erased())) != pool:
            pool, reports = remaining, await _rank(run, state, remaining)
        decided = list(map(run.workspace.store.current, reports)) if reports[1:] else reports
        for number, (opened, report) in enumerate(zip(state["jobs"], reports, strict=True)):
            outcomes.append(await _publish(run, opened, report, earlier[number] if earlier else None, decided))
            run.observer.outcome(outcomes[-1])
    await _index(run, reports)
    return {"pool": pool, "outcomes": outcomes}


def _without_erased(pool: list[PoolFile], erased: set[str]) -> list[PoolFile]:
    return [
        dataclasses.replace(file, content=Problem("erased"))
        if isinstance(read := file.as_read, DocumentSummary) and (read.id in erased or read.text_hash in erased)
        else file
        for file in pool
    ]


async def _publish(
    run: Run, opened: OpenJob, report: Report, previous: Report | None, together: list[Report]
) -> Outcome:
    workspace, request = run.workspace, run.request
    if previous:  # the first run stays as its dated report has it; every update replaces one other
        report = report.model_copy(update={"run_id": f"{report.run_id}-latest"})
    workspace.store.runs.save(report, opened.location, opened.text_hash, workspace.files.locate)
    report = with_other_jobs(workspace.store.current(report), together)
    contents = await render_all(report, request.formats)
    files = [] if previous else await write_dated(workspace, report, request.out, contents)
    if request.watch:
        files += await write_latest(workspace, report, request.out, contents, together)
    return Outcome(report, files, previous)


async def _index(run: Run, reports: list[Report]) -> None:
    """Make those who were assessed searchable. Chroma's slow start and writes wait until someone does search."""
    assessed = {each.document_id for report in reports for each in report.candidates if each.evaluation_id}
    try:
        await (await run.workspace.models()).index.hold(assessed, run.observer.progress)
    except RolefitError as error:
        run.observer.notice(f"The reports are whole, but search is not up to date. {error}")
