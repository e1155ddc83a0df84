import pytest

from rolefit.model import Judgement, Requirement
from rolefit.reports.comparison import compare
from rolefit.reports.explain import explain_one, explain_pair
from rolefit.reports.questions import question
from tests.reports.fiction import candidate, job, pool


def flat(text):
    return " ".join(text.split())


def test_one_score_is_traced_to_its_parts_requirements_and_quotes():
    text = flat(explain_one(job(), candidate("Ann", ("met", "partial", "missing"))))
    assert "Score 55.00 of 100: possible match" in text and "15.00 of 25 Closeness of role" in text
    assert "10.00 R2 Experience with PostgreSQL or MySQL (must-have) Partial." in text
    assert "“Cut PostgreSQL query times by 60% with partitioning” (experience, page 1)" in text


def test_a_pair_gets_its_differences_biggest_first_whichever_is_named_first():
    ann, ben = candidate("Ann", role=10), candidate("Ben", ("met", "partial", "missing"), role=22)
    text = flat(explain_pair(job(), ben, ann))
    assert text == flat(explain_pair(job(), ann, ben)) and text.startswith("Ann is above Ben by 18.00 points")
    assert text.index("+20.00 R3") < text.index("-12.00 Closeness of role") < text.index("+10.00 R2")
    assert "R1" not in text


def test_the_differences_add_up_to_the_gap():
    full = pool()
    for a, b in zip(full.candidates, reversed(full.candidates), strict=True):
        compared = compare(full.job, a, b)
        assert sum(each.points for each in compared.differences) == pytest.approx(abs(a.score - b.score), abs=0.03)


def test_a_pair_says_when_the_llm_set_the_order_and_where_it_differed():
    ann, ben = candidate("Ann", role=20, llm_score=70), candidate("Ben", llm_score=85)
    ann.assessments[0].llm = Judgement(source="llm", status="missing", reason="Only a course.")
    text = flat(explain_pair(job(), ann, ben))
    assert "Ben is above Ann. The LLM's scores set this order: 85.00 against 70.00." in text
    assert "the other way round: 85.00 against 90.00" in text and "Ann: missing. Only a course." in text


def test_an_llm_score_is_never_set_against_a_built_in_one():
    text = flat(explain_pair(job(), candidate("Ann", role=20, llm_score=10), candidate("Ben")))
    assert text.startswith("Ann is above Ben by 5.00 points of the built-in score: 90.00 against 85.00.")


def test_a_tie_is_called_a_tie_and_namesakes_are_told_apart():
    text = flat(explain_pair(job(), candidate("Ann", path="a.pdf"), candidate("Ann", path="b.pdf", rank=2)))
    assert text.startswith("Ann (a.pdf) and Ann (b.pdf) tie at 85.00.")


def test_a_screened_candidate_has_no_score_to_explain():
    assert "there is no score" in flat(explain_one(job(), candidate("Eve", ())))
    assert "Eve was only screened" in flat(explain_pair(job(), candidate("Eve", ()), candidate("Ann")))


@pytest.mark.parametrize(
    ("text", "status", "asked"),
    [
        ("Hands-on experience with Kafka.", "missing", "Have you worked with Kafka?"),
        ("Experience with Kafka is a plus", "missing", "The role asks for “Experience with Kafka is a plus”."),
        ("Experience mentoring nurses", "missing", "What experience do you have mentoring nurses?"),
        ("Current RN license", "unclear", "that it is current?"),
        ("3+ years in payroll", "unclear", "between which dates?"),
        ("Bachelor's degree in nursing", "missing", "What have you studied"),
        ("A high degree of accuracy", "missing", "What in your experience comes closest?"),
        ("Willing to work weekends", "missing", "Does that work for you?"),
        ("Fluent Spanish", "partial", "How have you used the language at work?"),
    ],
)
def test_a_gap_becomes_a_question_that_suits_it(text, status, asked):
    requirement = Requirement(id="R1", text=text, priority="must")
    assert asked in question(requirement, status) and question(requirement, "met") == ""
