"""Whose judgement counts, and scoring a stored result again."""

import itertools

from rolefit.model import Assessment, Judgement
from rolefit.model.score import scorecard
from tests.support import rank, workspace

BUILT_IN = Assessment(requirement="R1", status="missing", reason="Nothing shows it.", confidence=0.8)
LLM = Judgement(source="llm", status="partial", reason="Some of it.")
REVIEWER = Judgement(source="reviewer", status="met", reason="She showed it at interview.")


def test_a_model_stands_beside_the_built_in_judge_and_counts_only_towards_its_own_score():
    assessment = BUILT_IN.with_judgement(LLM)
    assert (assessment.source, assessment.status, assessment.others) == ("built-in", "missing", [LLM])
    assert (assessment.for_llm_score().source, assessment.for_llm_score().status) == ("llm", "partial")


def test_a_reviewer_outranks_both_in_any_order_and_they_stay_visible():
    for first, second in itertools.permutations([LLM, REVIEWER]):
        assessment = BUILT_IN.with_judgement(first).with_judgement(second)
        assert (assessment.source, assessment.status, assessment.confidence) == ("reviewer", "met", 1)
        assert [(each.source, each.status) for each in assessment.others] == [
            ("built-in", "missing"),
            ("llm", "partial"),
        ]
        assert assessment.for_llm_score().status == "met"


def test_an_assessment_that_was_stored_without_sources_gets_them():
    stored = (
        '{"requirement": "R1", "status": "met", "reason": "", "confidence": 1, "llm": {"status": "met", "reason": ""}}'
    )
    assessment = Assessment.model_validate_json(stored)
    assert (assessment.source, assessment.llm.source) == ("built-in", "llm")


async def test_a_stored_run_can_be_scored_again_from_its_judgements(workdir):
    async with workspace(embeddings="off") as opened:
        report = opened.store.runs.report((await rank(opened)).run_id)
    for each in report.candidates:
        again = scorecard(report.job.requirements, each.assessments, each.parts[1:])
        assert (again.score, again.verdict, again.parts) == (each.score, each.verdict, each.parts)
    last = report.candidates[-1]
    corrected = [last.assessments[0].with_judgement(REVIEWER), *last.assessments[1:]]
    assert scorecard(report.job.requirements, corrected, last.parts[1:]).score > last.score
