"""Compares verdicts on single requirements with labels: the built-in judge's, with its confidence, and a model's.

A label that cannot be judged, because its resume is unreadable or rolefit refuses its requirement, counts as a verdict
of unclear: the judge did not get it right. It has no confidence, and so no part in the calibration. So does a model's
verdict that could not be used. In a ranking that falls back to the built-in one, which here would flatter the model.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path
from statistics import fmean
from typing import Literal, get_args

from pydantic import BaseModel

from rolefit.advert.checks import check_criteria
from rolefit.agent.jobs import read_job, with_criteria
from rolefit.agent.workspace import Workspace
from rolefit.errors import RolefitError
from rolefit.evaluation.dataset import evaluate_pairs, find_file, list_jobs, list_resumes, read_resumes, second_opinions
from rolefit.evaluation.metrics import estimate
from rolefit.evaluation.verdict_labels import STATUSES, VerdictLabel
from rolefit.model import Assessment, Evaluation, Judgement, Problem, Requirement, Status

Conclusion = Literal["better", "worse", "undecided", "unusable"]

SURE = 0.9
"""The confidence from which a verdict counts as sure."""
SAMPLE_SET = Path(__file__).parent / "data" / "verdicts"
"""Fictional jobs and full-length resumes, with model-labelled verdicts. Nothing is fitted on them."""
SAMPLE_DATE = date(2026, 12, 1)
"""The day as of which the sample set is labelled."""
_BANDS = 10
_FEWEST_RESUMES = 8
"""With fewer, a bootstrap's interval is too narrow to tell two judges apart by."""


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
    llm: "ModelComparison | None" = None


class ModelComparison(BaseModel):
    """A model's verdicts on the same labels, beside the built-in judge's."""

    model: str
    verdicts: VerdictReport
    unusable: dict[str, int]
    """How many verdicts could not be used, by the reason."""
    gain: float
    """The share that is exactly right, less the built-in judge's, as a mean over resumes."""
    gain_interval: tuple[float, float]
    """A 95% bootstrap interval over resumes."""
    outcome: Conclusion
    """Unusable, where the model is no better and over a tenth of its verdicts could not be used."""


async def evaluate(
    workspace: Workspace, jobs_folder: str, resumes_folder: str, labels: Sequence[VerdictLabel]
) -> VerdictReport:
    """Judge each job's labelled resumes on its labelled requirements. The job's saved criteria stay as they are."""
    llm = await workspace.llm()
    if llm is None and workspace.settings.llm != "off":
        raise RolefitError("There is no chat model to measure. Name one with --llm MODEL, or leave out --llm.")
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
    evaluations: dict[str, dict[str, Evaluation]] = defaultdict(dict)
    async for job, resume, evaluation in evaluate_pairs(workspace, jobs, resumes, pools):
        evaluations[job][resume] = evaluation
    built_in = [_as_judged(each, _assessment(each, evaluations)) for each in verdicts]
    report = measure(built_in, not_judged)
    if llm:
        seconds = {job: await second_opinions(workspace, llm, jobs[job], firsts) for job, firsts in evaluations.items()}
        found = [_assessment(each, seconds) for each in verdicts]
        by_model = [_as_judged(each, one and one.llm) for each, one in zip(verdicts, found, strict=True)]
        unusable = Counter(each.llm_error for each in found if each and each.llm_error)
        report.llm = compare(llm.name, by_model, built_in, dict(unusable.most_common()))
    return report


def compare(
    model: str, by_model: Sequence[LabelledVerdict], built_in: Sequence[LabelledVerdict], unusable: dict[str, int]
) -> ModelComparison:
    """Pair the two judges' verdicts. Those on one resume go wrong together, so the resumes are what is resampled."""
    gains = defaultdict(list)
    for ours, theirs in zip(by_model, built_in, strict=True):
        gains[ours.resume].append(ours.is_right - theirs.is_right)
    gain = estimate(list(map(fmean, gains.values())))
    is_clear = len(gains) >= _FEWEST_RESUMES and not gain.low <= 0 <= gain.high
    outcome: Conclusion = ("better" if gain.mean > 0 else "worse") if is_clear else "undecided"
    if outcome != "better" and 10 * sum(unusable.values()) > len(by_model):
        outcome = "unusable"
    return ModelComparison(
        model=model,
        verdicts=measure(by_model, []),
        unusable=unusable,
        gain=gain.mean,
        gain_interval=(gain.low, gain.high),
        outcome=outcome,
    )


def _assessment(verdict: LabelledVerdict, evaluations: Mapping[str, Mapping[str, Evaluation]]) -> Assessment | None:
    evaluation = evaluations.get(verdict.job, {}).get(verdict.resume)
    assessments = evaluation.assessments if evaluation else []
    return next((each for each in assessments if each.requirement == verdict.requirement), None)


def _as_judged(verdict: LabelledVerdict, found: Judgement | None) -> LabelledVerdict:
    if found is None:
        return verdict
    confidence = found.confidence if isinstance(found, Assessment) else None
    quotes = [each.quote for each in found.evidence]
    return verdict.model_copy(update={"status": found.status, "confidence": confidence, "quotes": quotes})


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
