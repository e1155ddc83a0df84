"""Reads the jobs/ and resumes/ of a labelled data set through the file server, and has its pairs judged."""

import posixpath
import unicodedata
from collections.abc import AsyncIterator, Collection, Mapping

from rolefit.agent.evaluator import Evaluator
from rolefit.agent.events import EventLog
from rolefit.agent.jobs import job_paths
from rolefit.agent.pool import is_report, read_new, resume_extensions, survey
from rolefit.agent.workspace import Workspace
from rolefit.errors import RolefitError
from rolefit.judges.protocol import ModelJudge
from rolefit.model import DocumentSummary, Evaluation, OpenJob, PoolFile
from rolefit.text import listing


def normal_path(path: str) -> str:
    """Return the path in one spelling, whichever system wrote it."""
    return unicodedata.normalize("NFC", path).replace("\\", "/")


def find_file(name: str, known: Collection[str], folder: str, place: str) -> str:
    """Return the file that a label at `place` names. The name may lack its extension, or differ in case."""
    if (name := normal_path(name)) in known:
        return name
    found = [each for each in known if name.casefold() in (each.casefold(), posixpath.splitext(each)[0].casefold())]
    if not found:
        raise RolefitError(f"{place}: {folder} has no {name}. Give the file's name within that folder.")
    if len(found) > 1:
        raise RolefitError(f"{place}: {name} could be {listing(found, 'or')} in {folder}. Give the file's whole name.")
    return found[0]


async def list_jobs(workspace: Workspace, path: str) -> dict[str, str]:
    """Return the server's path of each job, by its name within the folder."""
    folder = await _folder(workspace, path)
    return {normal_path(found.removeprefix(f"{folder}/")): found for found in await job_paths(workspace, folder)}


async def list_resumes(workspace: Workspace, path: str) -> dict[str, PoolFile]:
    """Return each file by its name within the folder, without reading it."""
    pool = await survey(workspace, await _folder(workspace, path), is_report, resume_extensions())
    return {normal_path(file.path): file for file in pool}


async def read_resumes(workspace: Workspace, files: Mapping[str, PoolFile]) -> dict[str, DocumentSummary]:
    """Return the files that can be read. Each of the others is left with its problem as its content."""
    await read_new(workspace, list(files.values()), workspace.observer)
    return {name: file.document for name, file in files.items() if file.document}


async def evaluate_pairs(
    workspace: Workspace,
    jobs: Mapping[str, OpenJob],
    resumes: Mapping[str, DocumentSummary],
    pools: Mapping[str, Collection[str]],
) -> AsyncIterator[tuple[str, str, Evaluation]]:
    """Judge the resumes in each job's pool. It goes resume by resume, so that each is analysed once."""
    models, events = await workspace.models(), EventLog(workspace.store.folder)
    evaluators = {name: Evaluator(workspace.store, models, opened, events) for name, opened in jobs.items()}
    for done, (resume, summary) in enumerate(resumes.items()):
        workspace.observer.progress("Assessing", done, len(resumes))
        for job, evaluator in evaluators.items():
            if resume in pools[job] and (evaluation := await evaluator.evaluate(summary, models.stages)):
                yield job, resume, evaluation
    workspace.observer.progress("Assessing", len(resumes), len(resumes))


async def second_opinions(
    workspace: Workspace, llm: ModelJudge, job: OpenJob, firsts: Mapping[str, Evaluation]
) -> dict[str, Evaluation]:
    """Have a model judge the resumes that the built-in judge has, by their names."""
    evaluator = Evaluator(workspace.store, await workspace.models(), job, EventLog(workspace.store.folder))
    unique = {each.document_id: each for each in firsts.values()}
    seconds, _ = await evaluator.second_opinions(llm, list(unique.values()), workspace.observer)
    by_document = {each.document_id: each for each in seconds}
    return {name: by_document.get(first.document_id, first) for name, first in firsts.items()}


async def _folder(workspace: Workspace, path: str) -> str:
    if (info := await workspace.files.find(path)) is None or info.type == "file":
        shown = workspace.files.for_user(path)
        raise RolefitError(f"There is no folder {shown}. The data set needs jobs/ and resumes/ beside its labels.")
    return info.path
