"""Compares the built-in judge's verdicts on single requirements with labels, and its confidence with its accuracy.

A label that cannot be judged, because its resume is unreadable or rolefit refuses its requirement, counts as a verdict
of unclear: the judge did not get it right. It has no confidence, and so no part in the calibration.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from statistics import fmean
from typing import get_args

from pydantic import BaseModel

from rolefit.advert.checks import check_criteria
from rolefit.agent.jobs import read_job, with_criteria
from rolefit.agent.workspace import Workspace
from rolefit.errors import RolefitError
from rolefit.evaluation.dataset import evaluate_pairs, find_file, list_jobs, list_resumes, read_resumes
from rolefit.evaluation.verdict_labels import STATUSES, VerdictLabel
from rolefit.model import Problem, Requirement, Status

SURE = 0.9
"""The confidence from which a verdict counts as sure."""
_BANDS = 10


class LabelledVerdict(BaseModel):
    """The judge's verdict beside its label. The defaults are those of a label that could not be judged."""

    job: str
    resume: str
    requirement: str
    label: Status
    status: Status = "unclear"
    confidence: float | None = None
    quotes: list[str] = []

    @property
    def is_right(self) -> bool:
        return self.status == self.label

    @property
    def is_opposite(self) -> bool:
        return {self.status, self.label} == {"met", "missing"}

    @property
    def is_sure(self) -> bool:
        return (self.confidence or 0) >= SURE


class ConfidenceBand(BaseModel):
    """The verdicts with a confidence from `low` up to `high`. Only the top band includes its `high`."""

    low: float
    high: float
    count: int
    mean_confidence: float
    right: float


class VerdictReport(BaseModel):
    """How well the verdicts agree with their labels. A share is None where there is nothing to take it of."""

    jobs: int
    resumes: int
    labels: int
    not_judged: list[str]
    """A sentence on each resume that could not be read, and on each requirement that was refused."""
    confusion: dict[Status, dict[Status, int]]
    """Counts by label, then by the judge's status."""
    exact: float | None
    met_precision: float | None
    met_recall: float | None
    opposite: float | None
    sure: float | None
    opposite_when_sure: float | None
    calibration: list[ConfidenceBand]
    expected_calibration_error: float | None
    """The gap between a band's mean confidence and its share right, averaged over the verdicts."""
    errors: list[LabelledVerdict]
    """The opposite verdicts, the surest first."""


async def evaluate(
    workspace: Workspace, jobs_folder: str, resumes_folder: str, labels: Sequence[VerdictLabel]
) -> VerdictReport:
    """Judge each job's labelled resumes on its labelled requirements. The job's saved criteria stay as they are."""
    paths, files = await list_jobs(workspace, jobs_folder), await list_resumes(workspace, resumes_folder)
    verdicts = _unjudged_verdicts(labels, paths, files)
    files = {each.resume: files[each.resume] for each in verdicts}
    resumes = await read_resumes(workspace, files)
    not_judged = [
        f"{name} cannot be read: {file.content.detail or 'this person has been erased.'}"
        for name, file in files.items()
        if isinstance(file.content, Problem)
    ]
    pools: dict[str, dict[str, list[LabelledVerdict]]] = defaultdict(dict)
    for verdict in verdicts:
        pools[verdict.job].setdefault(verdict.resume, []).append(verdict)
    jobs = {}
    for job in pools:
        requirements, refusals = _requirements(each.requirement for each in verdicts if each.job == job)
        not_judged += [f"{job}: {refusal}" for refusal in refusals]
        if requirements:
            jobs[job] = with_criteria(await read_job(workspace, paths[job]), requirements, "file", [])
    async for job, resume, evaluation in evaluate_pairs(workspace, jobs, resumes, pools):
        assessments = {each.requirement: each for each in evaluation.assessments}
        for verdict in pools[job][resume]:
            if found := assessments.get(verdict.requirement):
                verdict.status, verdict.confidence = found.status, found.confidence
                verdict.quotes = [each.quote for each in found.evidence]
    return measure(verdicts, not_judged)


def measure(verdicts: Sequence[LabelledVerdict], not_judged: list[str]) -> VerdictReport:
    """Return the figures of these verdicts."""
    counts, bands = Counter((each.label, each.status) for each in verdicts), _calibration(verdicts)
    gaps = [abs(band.mean_confidence - band.right) for band in bands]
    return VerdictReport(
        jobs=len({each.job for each in verdicts}),
        resumes=len({each.resume for each in verdicts}),
        labels=len(verdicts),
        not_judged=not_judged,
        confusion={label: {given: counts[label, given] for given in get_args(Status)} for label in STATUSES.values()},
        exact=_share([each.is_right for each in verdicts]),
        met_precision=_share([each.is_right for each in verdicts if each.status == "met"]),
        met_recall=_share([each.is_right for each in verdicts if each.label == "met"]),
        opposite=_share([each.is_opposite for each in verdicts]),
        sure=_share([each.is_sure for each in verdicts]),
        opposite_when_sure=_share([each.is_opposite for each in verdicts if each.is_sure]),
        calibration=bands,
        expected_calibration_error=fmean(gaps, [band.count for band in bands]) if bands else None,
        errors=sorted((each for each in verdicts if each.is_opposite), key=lambda each: -(each.confidence or 0)),
    )


def _unjudged_verdicts(
    labels: Iterable[VerdictLabel], jobs: Collection[str], resumes: Collection[str]
) -> list[LabelledVerdict]:
    """Find each label's files. A label that is repeated counts once."""
    unique: dict[tuple[str, str, str], VerdictLabel] = {}
    for label in labels:
        job = find_file(label.job, jobs, "jobs/", label.place)
        resume = find_file(label.resume, resumes, "resumes/", label.place)
        first = unique.setdefault((job, resume, label.requirement.casefold()), label)
        if first.status != label.status:
            raise RolefitError(
                f'{label.place}: "{label.requirement}" is {label.status} for {resume}, '
                f"but {first.status} in {first.place}. Keep one of the two."
            )
    return [
        LabelledVerdict(job=job, resume=resume, requirement=label.requirement, label=label.status)
        for (job, resume, _), label in unique.items()
    ]


def _requirements(texts: Iterable[str]) -> tuple[list[Requirement], list[str]]:
    """Return the requirements that pass the checks on all criteria, and the reason why each of the others does not.

    A requirement's id is its label's text, since the checks may reword it.
    """
    requirements, refusals = [], []
    for text in dict.fromkeys(texts):
        kept, warnings = check_criteria([Requirement(id="", text=text, priority="must", use="score")])
        requirements += [each.model_copy(update={"id": text}) for each in kept]
        refusals += [] if kept else warnings
    return requirements, refusals


def _share(flags: Sequence[bool]) -> float | None:
    return fmean(flags) if flags else None


def _calibration(verdicts: Iterable[LabelledVerdict]) -> list[ConfidenceBand]:
    """Return those of ten equal bands of confidence that hold a verdict."""
    bands = defaultdict(list)
    for each in verdicts:
        if each.confidence is not None:
            bands[min(int(each.confidence * _BANDS), _BANDS - 1)].append((each.confidence, each.is_right))
    return [
        ConfidenceBand(
            low=index / _BANDS,
            high=(index + 1) / _BANDS,
            count=len(members),
            mean_confidence=fmean(confidence for confidence, _ in members),
            right=fmean(is_right for _, is_right in members),
        )
        for index, members in sorted(bands.items())
    ]
