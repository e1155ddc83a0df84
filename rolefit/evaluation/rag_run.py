"""A finished run as RAG samples, and their scores in its event log.

A run has no ground truth. What it has is the quotes, which the judges take from the whole resume and the code checks:
they are the reference that retrieval is held against. A verdict with no quote claims an absence, which no passage can
show, so it is no sample.
"""

import functools
import itertools
from collections.abc import Sequence
from typing import NamedTuple

from rolefit.agent.workspace import Workspace
from rolefit.evaluation.rag import Figure, Metric, Sample, Scorer, summarize
from rolefit.hashing import digest
from rolefit.matching.manipulation import inspect
from rolefit.matching.model import BlindResume, Retrieval
from rolefit.model import Assessment, Candidate, Job, Judgement, Report, Requirement, Status
from rolefit.service.ranking import Ranked

_CLAIMS: dict[Status, str] = {
    "met": "The candidate meets",
    "partial": "The candidate partly meets",
    "missing": "The candidate does not meet",
    "unclear": "It is unclear whether the candidate meets",
}


class QuotedVerdict(NamedTuple):
    document_id: str
    requirement: Requirement
    assessment: Assessment

    @property
    def verdict(self) -> Judgement:
        """The verdict that ordered the shortlist: the LLM's if there is one."""
        return self.assessment.for_llm_score()


class RunFigures(NamedTuple):
    metrics: dict[Metric, Figure]
    sampled: int
    by_llm: int
    """The sampled verdicts that are the LLM's. The others are built-in."""
    quoted: int
    """The shortlist's verdicts that could have been sampled."""


async def score_run(workspace: Workspace, scorer: Scorer, ranked: Ranked, report: Report, limit: int) -> RunFigures:
    """Score up to `limit` verdicts of one of the run's reports."""
    job = next(opened.job for opened in ranked.jobs if opened.path == report.job.path)
    claims = quoted_claims(report)
    pairs = await samples_of(workspace, job, claims[:limit])
    progress = functools.partial(workspace.observer.progress, "Scoring with ragas")
    scores = await scorer.score([sample for _, sample in pairs], progress)
    by_llm = sum(claim.assessment.llm is not None for claim, _ in pairs)
    figures = RunFigures(summarize(scores), len(pairs), by_llm, len(claims))
    ranked.events.write(
        "rag_evaluation",
        job=report.job.id,
        quoted=figures.quoted,
        by_llm=by_llm,
        metrics={metric: figure.model_dump() for metric, figure in figures.metrics.items()},
        samples=[
            {"document": claim.document_id, "requirement": claim.requirement.id, **found.model_dump()}
            for (claim, _), found in zip(pairs, scores, strict=True)
        ],
    )
    return figures


def quoted_claims(report: Report) -> list[QuotedVerdict]:
    """Return the shortlist's verdicts that have a quote. Candidates take turns, so that a few samples cover many."""
    each = [_claims_of(candidate, report) for candidate in report.candidates if candidate.shortlisted]
    return [claim for turn in itertools.zip_longest(*each) for claim in turn if claim]


def _claims_of(candidate: Candidate, report: Report) -> list[QuotedVerdict]:
    asked = {requirement.id: requirement for requirement in report.job.requirements}
    claims = [QuotedVerdict(candidate.document_id, asked[found.requirement], found) for found in candidate.assessments]
    # Shuffled in the same way each time, or every sample would be of the job's first requirement.
    claims.sort(key=lambda claim: digest(claim.document_id, claim.requirement.text))
    return [claim for claim in claims if claim.verdict.evidence]


async def samples_of(
    workspace: Workspace, job: Job, claims: Sequence[QuotedVerdict]
) -> list[tuple[QuotedVerdict, Sample]]:
    """Make a sample of each claim from blind text, leaving out anyone who has been erased since the run."""
    stages, pairs = (await workspace.models()).stages, []
    for claim in claims:
        for resume in workspace.store.documents.resumes([claim.document_id]).values():
            blind = inspect(resume, job)
            [retrieval] = await stages.decide_retrieval(blind, [claim.requirement], 1)
            pairs.append((claim, _sample(blind, claim, retrieval)))
    return pairs


def _sample(blind: BlindResume, claim: QuotedVerdict, retrieval: Retrieval) -> Sample:
    def words(start: int, end: int) -> str:
        return " ".join(blind.text[start:end].split())

    asked, verdict = claim.requirement.text, claim.verdict
    return Sample(
        question=f'Does the candidate meet the requirement "{asked}"?',
        contexts=[words(each.start, each.end) for each in retrieval.passages],
        answer=f'{_CLAIMS[verdict.status]} the requirement "{asked}". {verdict.reason}',
        reference="\n".join(words(each.start, each.end) for each in verdict.evidence),
    )
