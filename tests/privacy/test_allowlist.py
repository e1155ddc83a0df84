"""A field is private until the allow-list names it."""

import pytest
from pydantic import create_model

from rolefit.model import SetAside
from rolefit.privacy.allowlist import ALLOWED
from rolefit.privacy.anonymous import anonymize
from rolefit.privacy.mask import Mask
from tests.reports.fiction import candidate, decision, job, report
from tests.resume.parsing import BODY, parse

SECRET = "lives above the bakery"  # no detector would find this
LOCKED = SetAside(path="locked.pdf", reason="unreadable", detail="It needs a password.")
MASK = Mask(True, list, [])


def with_new_fields(model, value=SECRET):
    """The model as it would be if its class gained some text fields."""
    fields = {"remark": (str, ...), "optional_remark": (str | None, None), "remarks": (list[str], [])}
    grown = create_model("Grown", __base__=type(model), **fields)
    return grown(**dict(model), remark=value, optional_remark=value, remarks=[value])


def dumped(model):
    return model.model_dump_json(serialize_as_any=True)


@pytest.fixture
def person():
    found = candidate("Ana Ruiz", review=with_new_fields(decision("approve", note="Call Ana.")))
    found.assessments[0].evidence = [with_new_fields(found.assessments[0].evidence[0])]
    found.assessments[0] = with_new_fields(found.assessments[0])
    return with_new_fields(found)


def test_new_fields_are_dropped_from_an_anonymous_report(person):
    full = with_new_fields(report([person], set_aside=[with_new_fields(LOCKED)]))
    hidden = anonymize(full, {})
    assert dumped(full).count(SECRET) == 3 * 6 and SECRET not in dumped(hidden)
    assert (hidden.remark, hidden.optional_remark, hidden.remarks) == ("", None, [])
    assert hidden.candidates[0].review.note == "Call [hidden]."


def test_new_fields_are_dropped_under_hide_names(person):
    shown = [
        MASK.candidate(person, job(), parse(f"Ana Ruiz\n{BODY}"), None),
        MASK.decision(person.review),
        MASK.set_aside(with_new_fields(LOCKED), None),
    ]
    assert SECRET not in "".join(map(dumped, shown))
    assert shown[2].detail == LOCKED.detail and "locked" not in dumped(shown[2])


def test_nothing_is_dropped_while_names_are_shown(person):
    mask = Mask(False, list, [])
    assert mask.candidate(person, job(), parse(BODY), None) == person
    assert (mask.decision(person.review), mask.set_aside(LOCKED, None)) == (person.review, LOCKED)


def test_a_new_field_shows_with_its_treatment_once_it_is_listed(monkeypatch):
    grown = with_new_fields(candidate("Ana Ruiz"), "Ana was early.")
    monkeypatch.setitem(ALLOWED, type(grown), {"keep": "remark", "scrub": "remarks"})
    [shown] = anonymize(report([grown]), {}).candidates
    assert (shown.remark, shown.remarks, shown.optional_remark) == ("Ana was early.", ["[hidden] was early."], None)


def test_the_list_names_real_fields_and_leaves_out_only_these():
    """If a new field fails this, decide whether a reader may see it, and list it here or in `ALLOWED`."""
    differing = set()
    for model in ALLOWED:
        listed = " ".join(names for base in model.__mro__ for names in ALLOWED.get(base, {}).values()).split()
        differing |= {f"{model.__name__}.{name}" for name in set(listed) ^ set(model.model_fields)}
    assert differing == {"Report.resumes", "Candidate.email", "ProfileSummary.location", "SetAside.source"}
