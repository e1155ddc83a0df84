import pytest

from rolefit.advert.checks import MAX_REQUIREMENTS
from tests.advert.checking import checked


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


def test_the_list_has_a_limit():
    kept, [warning] = checked(*(f"Tool {number}" for number in range(MAX_REQUIREMENTS + 5)))
    assert len(kept) == MAX_REQUIREMENTS and "Only the first" in warning
