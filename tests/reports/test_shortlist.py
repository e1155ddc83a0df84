from rolefit.model.shortlist import arrange, cut, places, verdict_shown
from tests.reports.fiction import candidate, decision, report


def people(**fields):
    """Ann, Ben, Cy and Dee with falling scores, and Eve, who was only screened."""
    names = ["Ann", "Ben", "Cy", "Dee"]
    assessed = [candidate(name, role=20 - number, **fields.get(name, {})) for number, name in enumerate(names)]
    return [*assessed, candidate("Eve", (), **fields.get("Eve", {}))]


def shortlist(arranged):
    return [[each.name for each in place.candidates] for place in places(arranged)]


def test_the_top_of_the_ranking_is_the_shortlist():
    assert shortlist(report(people())) == [["Ann"], ["Ben"]]


def test_an_approval_adds_a_place_and_pushes_nobody_off():
    assert shortlist(report(people(Dee={"review": decision("approve")}))) == [["Ann"], ["Ben"], ["Dee"]]


def test_approving_somebody_already_on_it_adds_nobody():
    assert shortlist(report(people(Ann={"review": decision("approve")}))) == [["Ann"], ["Ben"]]


def test_a_rejection_moves_the_next_up_even_when_stale():
    assert shortlist(report(people(Ann={"review": decision("reject", stale=True)}))) == [["Ben"], ["Cy"]]


def test_an_override_changes_only_the_verdict_shown():
    arranged = report(people(Ann={"review": decision("override", verdict="weak_match")}))
    ann = arranged.candidates[0]
    assert (ann.shortlisted, ann.verdict, verdict_shown(ann)) == (True, "strong_match", "weak_match")


def test_decisions_change_no_score_or_rank():
    decided = report(people(Ann={"review": decision("reject")}, Dee={"review": decision("approve")}))
    standings = [[(each.name, each.rank, each.score) for each in one.candidates] for one in (decided, report(people()))]
    assert standings[0] == standings[1]


def test_a_screened_candidate_gets_on_only_by_approval():
    assert ["Eve"] not in shortlist(report(people(), top=10))
    assert shortlist(report(people(Eve={"review": decision("approve")})))[-1] == ["Eve"]


def test_possible_duplicates_share_a_place_through_a_chain():
    chained = people(Ann={"possible_duplicates": ["dee.pdf"]}, Ben={"possible_duplicates": ["dee.pdf", "eve.pdf"]})
    assert shortlist(report(chained)) == [["Ann", "Ben", "Dee"], ["Cy"]]


def test_rejecting_one_version_does_not_reject_the_other():
    rejected = {"possible_duplicates": ["ben.pdf"], "review": decision("reject")}
    assert shortlist(report(people(Ann=rejected, Ben={"possible_duplicates": ["ann.pdf"]}))) == [["Ben"], ["Cy"]]


def test_arranging_again_follows_a_smaller_top_and_leaves_its_input_alone():
    before = report(people(), top=3)
    before.settings.top = 1
    assert shortlist(arrange(before)) == [["Ann"]]
    assert len(places(before)) == 3


def test_the_cut_passes_over_those_whom_a_reviewer_placed():
    line = cut(report(people(Ann={"review": decision("reject")}, Dee={"review": decision("approve")}), top=1))
    assert (line.last_in.name, line.first_out.name) == ("Ben", "Cy")


def test_the_cut_is_by_the_built_in_score_when_an_llm_set_the_order():
    ann, ben, *rest = people(Ann={"llm_score": 40}, Ben={"llm_score": 90})
    line = cut(report([ben, ann, *rest]))
    assert (line.last_in.name, line.first_out.name) == ("Ben", "Cy")


def test_there_is_no_cut_when_everyone_assessed_is_in():
    assert cut(report(people(), top=4)) is None
