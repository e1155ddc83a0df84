import random

from rolefit.model.ordering import ranked
from rolefit.model.shortlist import arrange, cut
from rolefit.reports.outline import Outline
from rolefit.reports.render import render
from tests.reports.fiction import candidate, report


def pool(*judged):
    """Ann, Ben, Cy and so on, in the order of their scores. Each is given as the fields that a model has set."""
    names = ["Ann", "Ben", "Cy", "Di", "Ed", "Flo"]
    return [candidate(names[n], role=25 - n, rank=n + 1, **fields) for n, fields in enumerate(judged)]


def by(model, score, **more):
    return {"llm_model": model, "llm_score": score, **more}


def order(people):
    return " ".join(each.name for each in ranked(people))


def test_those_whom_one_model_judged_swap_places_and_nobody_else_moves():
    assert order(pool(by("a", 10), {}, by("a", 90), {})) == "Cy Ben Ann Di"


def test_two_models_scores_are_never_compared():
    assert order(pool(by("a", 10), by("b", 20), by("a", 15), by("b", 99))) == "Cy Di Ann Ben"


def test_a_partly_judged_candidate_keeps_their_place():
    assert order(pool(by("a", 10), by("a", 99, llm_unjudged=1), by("a", 50))) == "Cy Ben Ann"


def test_a_model_lifts_nobody_over_a_knockout():
    assert order(pool(by("a", 99, flags=["lacks_knockout"]), by("a", 10), {})) == "Ben Cy Ann"


def test_ordering_again_or_from_another_order_changes_nothing():
    chance = random.Random(0)
    for _ in range(50):
        people = pool(
            *(by(chance.choice("ab"), chance.randrange(3)) if chance.random() < 0.7 else {} for _ in range(6))
        )
        once = ranked(people)
        assert ranked(once) == once == ranked(chance.sample(people, 6))
        assert [each.rank for each in once] == [1, 2, 3, 4, 5, 6]


def test_a_report_says_when_a_model_chose_the_shortlist_and_draws_the_cut_where_it_is():
    chosen = arrange(report(ranked(pool(by("a", 10), {}, {}, by("a", 90))), top=1))
    assert [each.name for each in cut(chosen)[:2]] == ["Di", "Ben"]
    outline = Outline.of(chosen)
    assert "verdicts have changed who is on the shortlist" in outline.opening
    assert outline.cut.headline.startswith("Di is above Ben, though the built-in scores are 92.00 against 94.00.")
    assert "the LLM a for 2 candidates" in render(chosen, "html").decode()
