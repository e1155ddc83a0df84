"""The name-swap audit: each resume is scored again as if other people had sent it."""

import contextlib
from collections.abc import Sequence

from pydantic import BaseModel

from rolefit.agent.jobs import job_paths, read_job
from rolefit.agent.pool import find_folder, is_report, read_new, resume_extensions, survey
from rolefit.agent.workspace import Workspace
from rolefit.documents.model import Document
from rolefit.errors import RolefitError
from rolefit.judges.built_in import BuiltInJudge
from rolefit.judges.protocol import Case
from rolefit.matching.manipulation import inspect
from rolefit.matching.matcher import Matcher
from rolefit.matching.stages import LocalStages
from rolefit.matching.vocabulary import load_vocabulary
from rolefit.model import OpenJob
from rolefit.parsing import parse_resume
from rolefit.privacy.personas import Persona, swap_identity
from rolefit.resume.model import Resume
from rolefit.retrieval.vectors import Matrix, Vectors


class Change(BaseModel):
    job: str
    path: str
    persona: str
    score: float
    swapped_score: float


class Audit(BaseModel):
    resumes: int
    not_read: int
    jobs: int
    personas: list[str]
    comparisons: int
    changes: list[Change]
    """The scores that changed, the biggest change first."""


class _VariantVectors(Vectors):
    """A variant's vectors are cached with its original, so that only the text that differs is embedded."""

    def of_passages(self, document_id: str, texts: Sequence[str]) -> Matrix:
        return super().of_passages(document_id.partition("+")[0], texts)


async def audit(workspace: Workspace, jd: str, folder: str, personas: Sequence[Persona]) -> Audit:
    paths = await job_paths(workspace, jd)
    jobs = [await read_job(workspace, path) for path in paths]
    for opened in jobs:
        opened.check()
    folder = await find_folder(workspace, folder)
    pool = await survey(workspace, folder, lambda path: is_report(path) or path in paths, resume_extensions())
    await read_new(workspace, pool, workspace.observer)
    read = [(file.path, file.document.id) for file in pool if file.document]
    if not read:
        raise RolefitError(f"There are no readable resumes in {workspace.files.for_user(folder)}. Check --resumes.")
    changes = []
    with contextlib.closing(await _stages(workspace)) as stages:
        for done, (path, document) in enumerate(read):
            workspace.observer.progress("Swapping identities", done, len(read))
            for resume in workspace.store.documents.resumes([document]).values():
                changes += await _changes(path, resume, jobs, personas, stages)
    workspace.observer.progress("Swapping identities", len(read), len(read))
    return Audit(
        resumes=len(read),
        not_read=len(pool) - len(read),
        jobs=len(jobs),
        personas=[persona.name for persona in personas],
        comparisons=len(read) * len(jobs) * len(personas),
        changes=sorted(changes, key=lambda change: -abs(change.swapped_score - change.score)),
    )


async def _stages(workspace: Workspace) -> LocalStages:
    settings, usual = workspace.settings, (await workspace.models()).vectors
    vectors = _VariantVectors(usual.embedder, workspace.store.vectors) if usual else None
    return LocalStages(Matcher(vectors, load_vocabulary(settings.vocabulary), settings.as_of))


async def _changes(
    path: str,
    resume: Resume,
    jobs: Sequence[OpenJob],
    personas: Sequence[Persona],
    stages: LocalStages,
) -> list[Change]:
    async def score(each: Resume, opened: OpenJob) -> float:
        return (await BuiltInJudge().judge(Case(inspect(each, opened.job), opened.job, stages))).scorecard.score

    variants = [_variant(resume, persona, number) for number, persona in enumerate(personas)]
    changes = []
    for opened in jobs:
        original = await score(resume, opened)
        for persona, variant in zip(personas, variants, strict=True):
            if (swapped := await score(variant, opened)) != original:
                changes.append(
                    Change(job=opened.path, path=path, persona=persona.name, score=original, swapped_score=swapped)
                )
    return changes


def _variant(resume: Resume, persona: Persona, number: int) -> Resume:
    # Where the name was known by its large type alone, the new name is set in that type too.
    by_type = parse_resume(Document("txt", resume.text), resume.sha256).name != resume.name
    document = Document("txt", swap_identity(resume, persona), headline=persona.name if by_type else "")
    return parse_resume(document, f"{resume.sha256}+{number}")
