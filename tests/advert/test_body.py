import functools

import pytest

from rolefit.advert.body import without_bodily_demands
from tests.advert.checking import checked

left_after = functools.partial(checked, check=without_bodily_demands)


@pytest.mark.parametrize(
    "text",
    [
        "Seeing (small print) - Constantly",
        "Speaking: Frequently",
        "Bending / Twisting – Seldom (twice a shift)",
        "Must be able to hear",
        "Good vision",
        "Normal colour vision to tell wires apart",
        "Must not be colour blind",
        "A good sense of smell",
        "Full use of both hands",
        "Able to walk, kneel and crouch",
        "The incumbent must sit for long periods, and speak and hear.",
        "Finger dexterity sufficient to sort small parts",
    ],
)
def test_a_demand_for_a_sense_or_a_bodily_function_is_left_out(text):
    kept, [warning] = left_after(text)
    assert not kept and text[:40] in warning and "disability" in warning


def test_bodily_demands_share_one_warning_that_names_each_once():
    kept, [warning] = left_after("Good eyesight", "Pastry", "Able to walk", "Good eyesight")
    assert kept == ["Pastry"]
    assert warning.count("Good eyesight") == warning.count("Able to walk") == 1


@pytest.mark.parametrize(
    "text",
    [
        "Able to lift 50 lb",
        "Work at heights - Occasionally",
        "Stand for a ten-hour shift",
        "Manual dexterity to carry trays",
        "Hearing aid fitting",
        "Hearing aids",
        "Speech and hearing",
        "Computer vision",
        "Product vision",
        "Vision",
        "Must have a clear vision for the role",
        "Public speaking - Occasionally",
        "Strong speaking and listening abilities",
        "Able to speak Polish",
        "Disciplinary hearings",
        "Able to hear appeals",
        "Visual acuity testing",
        "Measure depth perception for new patients",
        "Help toddlers to stand and walk",
        "Must have good taste",
        "SIT",
    ],
)
def test_a_task_or_a_profession_that_mentions_the_body_is_kept(text):
    assert left_after(text) == ([text], [])


def test_a_person_may_still_ask_for_one():
    assert checked("Normal colour vision") == (["Normal colour vision"], [])
