"""A candidate's result with the verdicts that an MCP host's model has recorded."""

from collections.abc import Mapping, Sequence

from rolefit.model.criteria import text_key
from rolefit.model.doubts import with_doubts
from rolefit.model.evaluation import Evaluation
from rolefit.model.job import Requirement
from rolefit.model.judgement import Assessment, Judgement
from rolefit.model.report import Candidate
from rolefit.model.score import scorecard
from rolefit.model.summary import summarize

Verdicts = Mapping[str, Judgement]
"""One model's judgements of one resume, by the `text_key` of their requirements."""


def unjudged(requirements: Sequence[Requirement], assessments: Sequence[Assessment]) -> list[Requirement]:
    """Return the scored requirements that have no verdict from a model."""
    return [
        asked for asked, found in zip(requirements, assessments, strict=True) if asked.use != "ask" and not found.llm
    ]


def with_verdicts(
    candidate: Candidate, evaluation: Evaluation, by_model: Mapping[str, Verdicts], cut: float | None
) -> Candidate:
    """Put one model's verdicts beside the built-in ones, with the score and the doubts that they give.

    Models are never mixed in one result. The one that has judged the most of today's requirements is taken: of equals
    the last in `by_model`, and any of those before the endpoint's that the evaluation may hold.
    """
    requirements = evaluation.requirements
    keys = {each.id: text_key(each.text) for each in requirements if each.use != "ask"}
    counts = {model: sum(key in verdicts for key in keys.values()) for model, verdicts in by_model.items()}
    model = max(reversed(counts), key=counts.__getitem__)
    if counts[model] < max(1, sum(bool(each.llm) for each in evaluation.assessments)):
        return candidate
    assessments = [
        each.model_copy(update={"llm": by_model[model].get(keys.get(each.requirement, "")), "llm_error": None})
        for each in evaluation.assessments
    ]
    changes = {
        "assessments": assessments,
        "llm_score": scorecard(requirements, [each.for_llm_score() for each in assessments], candidate.parts[1:]).score,
        "llm_model": model,
        "llm_unjudged": len(unjudged(requirements, assessments)),
    }
    if evaluation.summary_by_llm:  # it tells of the verdicts that were just replaced
        changes |= {"summary": summarize(requirements, assessments, evaluation.scorecard), "summary_by": "built-in"}
    return with_doubts(candidate.model_copy(update=changes), requirements, evaluation.scorecard, cut)
