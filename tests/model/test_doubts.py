"""After a correction, a candidate's doubts are those that their assessments now give."""

from rolefit.model import Correction, Judgement
from rolefit.model.corrections import corrected
from rolefit.model.score import scorecard
from tests.reports.fiction import candidate, job

CRITERIA = job().requirements


def doubtful():
    """Her first and second requirements are doubtful, and a model contradicts the third."""
    found = candidate("Ann", ("missing", "met", "missing"), flags=["other_language"], doubts=["In other words."])
    for each, confidence in zip(found.assessments, (0.5, 0.5, 0.99), strict=True):
        each.confidence = confidence
    found.assessments[2].llm = Judgement(source="llm", status="met", reason="")
    return found


def correct(found, cut, **statuses):
    made = [
        Correction(requirement=each.text, status=statuses[each.id], reviewer="Kim", at="", via="app")
        for each in CRITERIA
        if each.id in statuses
    ]
    return corrected(found, CRITERIA, made, cut)


def test_a_correction_that_moves_someone_to_the_cut_raises_their_other_doubts_and_one_that_moves_them_off_ends_them():
    before = doubtful()
    old_score = scorecard(CRITERIA, before.assessments, before.parts[1:]).score
    new_score = correct(before, None, R1="met").score
    language, place, dispute = correct(before, new_score, R1="met").doubts
    assert "not in English" in language and CRITERIA[1].text in place and "disagree" in dispute
    assert correct(before, old_score, R1="met").doubts == [language, dispute]


def test_a_reviewer_settles_a_dispute_between_the_judges_whichever_they_agree_with():
    for status in ("met", "missing"):
        [language] = correct(doubtful(), 1000, R3=status).doubts
        assert "not in English" in language
