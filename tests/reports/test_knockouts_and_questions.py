"""How a knock-out and a question for the interview show in a ranking."""

import pytest

from rolefit.model import Judgement, Requirement
from rolefit.model.doubts import with_doubts
from rolefit.model.notices import criteria_notices
from rolefit.model.score import scorecard
from rolefit.model.shortlist import arrange, cut
from rolefit.reports import chart
from rolefit.reports.explain import explain_one, explain_pair
from rolefit.reports.outline import Outline
from rolefit.reports.questions import question
from tests.reports.fiction import candidate, decision, job, report
from tests.reports.reading import shown

USES = ("score", "knockout", "ask")
CRITERIA = [
    each.model_copy(update={"use": use, "priority": "must"}) for each, use in zip(job().requirements, USES, strict=True)
]


def doubted(found):
    """The cut is far off, so that only knock-outs raise doubts."""
    return with_doubts(found, CRITERIA, scorecard(CRITERIA, found.assessments, found.parts[1:]), cut=1000)


def person(name, knockout="met", first="met", **fields):
    return doubted(candidate(name, (first, knockout, "unclear"), **fields))


def ranking(people, top=2):
    made = report(people, top=top)
    made.job.requirements = CRITERIA
    return arrange(made)


@pytest.fixture
def ranked():
    """Dee has the best score, and lacks the knock-out."""
    people = [person(name, first="missing", role=role) for name, role in (("Ann", 9), ("Ben", 8), ("Cy", 7))]
    return ranking([*people, person("Dee", "missing", role=25)])


@pytest.mark.parametrize(
    ("status", "confidence", "flags", "standing"),
    [
        ("met", 0.9, [], "completed"),
        ("missing", 0.7, ["lacks_knockout"], "completed"),
        ("missing", 0.69, [], "escalated"),
        ("partial", 0.9, [], "escalated"),
        ("unclear", 0.9, [], "escalated"),
    ],
)
def test_only_a_sure_missing_is_flagged_and_doubt_goes_to_review(status, confidence, flags, standing):
    before = candidate("Ann", ("missing", status, "unclear"))
    before.assessments[1].confidence = confidence
    after = doubted(before)
    assert (after.flags, after.status, after.score) == (flags, standing, before.score)
    assert all("PostgreSQL" in doubt for doubt in after.doubts)


@pytest.mark.parametrize(("before", "after"), [("missing", "met"), ("partial", "met"), ("partial", "missing")])
def test_the_rule_follows_a_reviewers_correction(before, after):
    found = person("Ann", before, flags=["ocr"])
    found.assessments[1] = found.assessments[1].with_judgement(Judgement(source="reviewer", status=after, reason=""))
    again, afresh = doubted(found), person("Ann", after, flags=["ocr"])
    assert (again.flags, again.doubts, again.status) == (afresh.flags, [], "completed")


def test_a_model_that_disputes_a_knockout_sends_it_to_review_and_changes_no_flag():
    found = person("Ann", "missing")
    found.assessments[1] = found.assessments[1].with_judgement(Judgement(source="llm", status="partial", reason=""))
    again = doubted(found)
    assert (again.flags, again.status) == (["lacks_knockout"], "escalated")


def test_whoever_lacks_one_is_shortlisted_only_by_an_approval():
    people = [
        person("Ann", possible_duplicates=["ben.pdf"]),
        person("Ben", "missing", possible_duplicates=["ann.pdf"]),
        person("Cy", "missing", review=decision("override", verdict="strong_match")),
        person("Dee", "missing", review=decision("approve")),
    ]
    made = ranking(people, top=4)
    assert [each.name for each in made.candidates if each.shortlisted] == ["Ann", "Dee"] and cut(made) is None


def test_the_cut_line_and_the_chart_keep_them_apart_whatever_their_score(ranked):
    assert [each.name for each in cut(ranked)[:2]] == ["Ben", "Cy"]
    drawn = chart.lay_out(Outline.of(ranked))
    ann, ben, cy, dee = drawn.bars
    assert dee.score > ann.score and ben.y < drawn.cut_y < cy.y < drawn.knockout_y < dee.y


def test_the_chart_stays_short_when_most_lack_one():
    drawn = chart.lay_out(Outline.of(ranking([person("Ann"), *(person(f"No {n}", "missing") for n in range(99))])))
    assert (len(drawn.bars), [len(strip.scores) for strip in drawn.strips]) == (6, [94])


def test_explain_says_that_the_knockout_and_not_the_score_sets_the_order(ranked):
    ann, *_, dee = ranked.candidates
    said = " ".join(explain_pair(ranked.job, dee, ann).split())
    assert said.startswith("Ann is above Dee, who lacks a knock-out: “Experience with PostgreSQL or MySQL”")
    assert "Eve was only screened" in " ".join(explain_pair(ranked.job, dee, candidate("Eve", ())).split())
    for text in said, " ".join(explain_one(ranked.job, dee).split()):
        assert "Lacks a knock-out" in text and text.count("REST APIs") == 1


@pytest.mark.parametrize("format", ["terminal", "md", "html", "csv", "xlsx"])
def test_every_format_keeps_those_who_lack_one_and_lists_a_question_once(ranked, format):
    text = shown(ranked, format)
    assert "Dee" in text and "lacks a knock-out" in text and "only by an approval" in text
    assert "To ask everyone at interview" in text and text.count("“Designing and running REST APIs") == 1
    assert "1 of 2" in text and "Mentioned, but it may be the team's work" not in text


def test_a_criterion_that_nobody_meets_is_pointed_out(ranked):
    assert criteria_notices(CRITERIA, ranked.candidates, 2) == []
    people = [person("Ann", "missing", first="partial"), person("Ben", "missing", first="missing")]
    knockout, must = criteria_notices(CRITERIA, people, 2)
    assert "the knock-out R2" in knockout and "the must-have R1 “5+ years of Python”" in must
    [notice] = criteria_notices(CRITERIA, [person("Ann", "unclear"), person("Ben", "unclear")], 2)
    assert "R2" in notice and "asked at interview" in notice


def test_a_shortlist_that_knockouts_leave_short_points_to_those_only_screened():
    people = [person("Ann"), candidate("Eve", ()), person("Ben", "missing")]
    [notice] = criteria_notices(CRITERIA, people, 2)
    assert "1 only screened were not checked" in notice and criteria_notices(CRITERIA, people, 1) == []


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("Proactive and willing to learn", "a recent example"),
        ("Willingness to work as part of a team", "a recent example"),
        ("Willing to work outdoors", "works for you"),
        ("Willing to join an on-call rota", "works for you"),
    ],
)
def test_a_willingness_is_a_quality_unless_it_names_a_condition_of_the_work(text, asks):
    assert asks in question(Requirement(id="R1", text=text, priority="must"), "unclear")
