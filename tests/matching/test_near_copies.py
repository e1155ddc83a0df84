import pytest

from rolefit.matching.near_copies import near_copies
from rolefit.matching.vocabulary import load_vocabulary
from rolefit.model import Requirement


def groups(*texts, use="score"):
    criteria = [Requirement(id=f"R{n}", text=text, priority="must", use=use) for n, text in enumerate(texts, 1)]
    return [[each.id for each in group] for group in near_copies(criteria, load_vocabulary())]


@pytest.mark.parametrize(
    "pair",
    [
        ("Experience with SAP", "SAP knowledge"),
        ("5+ years of Python", "Strong Python skills"),
        ("Postgres", "Knowledge of PostgreSQL"),
        ("RN license", "Registered nurse licence"),
        ("Managing a team", "Team management experience"),
    ],
)
def test_the_same_thing_in_other_words_is_a_near_copy(pair):
    assert groups(*pair) == [["R1", "R2"]] and groups(*pair, use="ask") == []


@pytest.mark.parametrize(
    "pair",
    [
        ("Java", "JavaScript"),
        ("ISO 9001", "ISO 14001"),
        ("AWS", "AWS certification"),
        ("Class A CDL", "Class B CDL"),
        ("Accounts payable", "Accounts receivable"),
        ("Bachelor's in Finance", "Master's in Finance"),
        ("5 years of experience", "Relevant experience"),
    ],
)
def test_related_things_are_not(pair):
    assert groups(*pair) == []


def test_three_copies_are_one_group():
    assert groups("SAP", "Xero", "Experience with SAP", "SAP skills") == [["R1", "R3", "R4"]]
