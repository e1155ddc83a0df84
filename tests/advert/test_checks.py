import pytest

from rolefit.advert.checks import MAX_REQUIREMENTS, check_criteria
from rolefit.model.job import Requirement


def checked(*texts):
    kept, warnings = check_criteria([Requirement(id="", text=text, priority="must") for text in texts])
    return [requirement.text for requirement in kept], warnings


@pytest.mark.parametrize(
    "text",
    [
        "No more than 5 years of experience",
        "Maximum 3 years' experience in audit",
        "Up to two years of sales experience",
        "Less than 4 yrs professional experience",
        "5 years of experience or less",
        "Experience: 7 years max",
        "Should not have more than 6 years in the industry",
        "Graduated within the last 2 years",
    ],
)
def test_a_ceiling_on_years_is_left_out_as_a_stand_in_for_age(text):
    kept, [warning] = checked(text)
    assert not kept and text in warning and "stand in for age" in warning


@pytest.mark.parametrize(
    ("text", "floor"),
    [
        ("At least 2 but no more than 5 years of tax work", "At least 2 years of tax work"),
        ("Minimum 3 years and maximum 6 years in sales", "Minimum 3 years in sales"),
    ],
)
def test_a_floor_is_kept_without_its_ceiling(text, floor):
    kept, [warning] = checked(text)
    assert kept == [floor] and "stand in for age" in warning


@pytest.mark.parametrize(
    "text",
    [
        "3 to 5 years of experience",
        "No less than 5 years of experience",
        "Accounts payable experience within the last 3 years",
        "Caring for children under 5 years",
        "A degree may be substituted for up to two years of experience",
        "No more than 2 moving violations in 3 years",
        "2 years of experience with 3ds Max",
        "Teaching pupils aged 11 to 16",
        "Counselling adults (ages 18+)",
        "Infectious disease",
        "Diabetes care",
        "Experience supporting adults with epilepsy or learning disabilities",
        "Cancer research",
        "Knowledge of disability law",
        "Good health and safety knowledge",
    ],
)
def test_what_only_looks_like_a_ceiling_or_a_health_condition_is_kept(text):
    assert checked(text) == ([text], [])


@pytest.mark.parametrize(
    "text",
    [
        "Diabetes",
        "Cancer (past or present)",
        "Epilepsy or other seizure disorder",
        "No history of mental illness",
        "Must be in good health",
        "Must not have asthma",
    ],
)
def test_a_health_condition_is_left_out(text):
    kept, [warning] = checked(text)
    assert not kept and "health or disability" in warning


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
    kept, [warning] = checked(text)
    assert not kept and text[:40] in warning and "disability" in warning


def test_bodily_demands_share_one_warning_that_names_each_once():
    kept, [warning] = checked("Good eyesight", "Pastry", "Able to walk", "Good eyesight")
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
    assert checked(text) == ([text], [])


def test_the_list_has_a_limit():
    kept, [warning] = checked(*(f"Tool {number}" for number in range(MAX_REQUIREMENTS + 5)))
    assert len(kept) == MAX_REQUIREMENTS and "Only the first" in warning
