import pytest

from rolefit.errors import RolefitError
from rolefit.model import Judgement, Requirement
from rolefit.reports.comparison import compare
from rolefit.reports.explain import explain_finalists, explain_one, explain_pair
from rolefit.reports.finalists import side_by_side
from rolefit.reports.page import templates
from rolefit.reports.questions import question, topic
from rolefit.reports.render import render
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


def test_finalists_stand_side_by_side_in_ranking_order_with_their_differences_first():
    people = [candidate("Cy", ("met", "met", "missing")), candidate("Ann", role=24), candidate("<b>Ben", role=20)]
    found = side_by_side(job(), people)
    assert found.names == ["Ann", "<b>Ben", "Cy"]
    assert [(row.requirement.id, row.differs) for row in found.requirements] == [
        ("R3", True),
        ("R1", False),
        ("R2", False),
    ]
    assert "met met missing" in flat(explain_finalists(job(), people))
    html = templates().get_template("shared.html").module.finalists(found)
    assert "&lt;b&gt;Ben" in html and html.count("✗ missing") == 1
    with pytest.raises(RolefitError, match="from 2 to 5"):
        side_by_side(job(), people * 2)


def test_a_report_opens_with_the_shortlist_and_names_the_models_only_at_its_foot():
    report = pool()
    for format in ("md", "html"):
        opening, foot = render(report, format).decode().split("How this report was made")
        assert report.settings.embeddings in foot and report.settings.embeddings not in opening
        assert f"of {len(report.candidates)} candidates shortlisted" in opening


@pytest.mark.parametrize(
    ("score", "verdict", "other"), [(71, "strong", "possible"), (69, "possible", "strong"), (51, "possible", "weak")]
)
def test_a_low_confidence_is_shown_as_the_verdict_that_it_borders_on(score, verdict, other):
    ann = candidate("Ann").model_copy(update={"score": score, "verdict": f"{verdict}_match", "confidence": 0.14})
    text = flat(explain_one(job(), ann))
    assert f"{verdict} match, borderline with a {other} match" in text and "14%" not in text


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        ("Thorough knowledge of basic accounting procedures.", "basic accounting procedures"),
        ("Proven ability to close sales", "close sales"),
        ("Experience running payroll", "running payroll"),
        ("Sales experience in retail", "Sales experience in retail"),
    ],
)
def test_a_heading_drops_the_opening_that_says_nothing(text, heading):
    assert topic(Requirement(id="R1", text=text, priority="must")) == heading
