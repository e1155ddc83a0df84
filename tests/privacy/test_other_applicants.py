"""Hide names hides every applicant, in whoever's text they appear. Every person here is fictional."""

import re

import pytest

from rolefit.model import DocumentSummary, Evidence, Judgement
from rolefit.privacy.anonymous import NO_NAME, anonymize
from rolefit.privacy.known import KnownNames
from rolefit.privacy.mask import Mask
from rolefit.reports.pack import build_pack
from tests.reports.fiction import candidate, decision, job, report
from tests.reports.reading import members
from tests.resume.parsing import BODY, parse

NAMES = ["María del Carmen de la Cruz y Villalobos", "Ravi Kumar Menon", "Will Harbour", "Ruby Chase"]
POOL = [DocumentSummary.of(parse(f"{name}\n{BODY}"), "") for name in NAMES]
MASK = Mask(True, lambda: POOL, [])


def ana(line):
    resume = parse(f"Ana Ruiz\n{BODY}- {line}\n")
    return resume, candidate("Ana Ruiz", document_id=resume.sha256, review=decision("approve"))


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("Reported to Ravi Menon, and Menon agreed.", "Reported to [hidden], and [hidden] agreed."),
        ("Wrote it with Menon, R. and MENON, RAVI.", "Wrote it with [hidden] and [hidden]."),
        (f"Trained {NAMES[0]} in Python.", "Trained [hidden] in Python."),
        ("Wrote Ruby for Chase Bank and Menon Mills.", "Wrote Ruby for Chase Bank and Menon Mills."),
        ("Drew for nightowl.studio and AnaRuizArt.com.", "Drew for [hidden] and [hidden]."),
        ("Ran Booking.com on asp.net and socket.io.", "Ran Booking.com on asp.net and socket.io."),
    ],
)
def test_another_applicant_or_a_personal_site_is_hidden_in_a_resume(line, left):
    resume, person = ana(line)
    pack = members(build_pack(report([person]), {}, True, {resume.sha256: resume}, elsewhere=KnownNames.of(POOL)))
    texts = [content.decode("utf-8-sig") for name, content in pack.items() if name.endswith(".txt")]
    texts += MASK.excerpts(resume, "cv.pdf", [(0, len(resume.text))], job())
    assert [text.splitlines()[-1] for text in texts] == [f"- {left}"] * 2


def test_a_quote_that_ends_inside_a_name_shows_no_part_of_it():
    resume, person = ana("Reported to Will Harbour.")
    person.assessments[0].evidence = [Evidence.of(resume, resume.text.index("Reported"), len(resume.text) - 10)]
    assert MASK.candidate(person, job(), resume, None).assessments[0].evidence[0].quote == "Reported to [hidden]"


def test_a_model_cannot_name_anybody():
    resume, person = ana("Wrote Python.")
    person.summary = "Ana will do better than ravi, or than Carmen Villalobos."
    person.assessments[0].llm = Judgement(source="llm", status="met", reason="Like ravi menon, Ms Ruiz wrote Python.")
    exported = anonymize(report([person]), {resume.sha256: resume}, KnownNames.of(POOL)).candidates[0]
    for shown in (exported, MASK.candidate(person, job(), resume, None)):
        assert shown.summary == "[hidden] will do better than [hidden], or than [hidden]."
        assert not re.search("(?i)ravi|menon|ruiz", shown.model_dump_json())


@pytest.mark.parametrize(
    ("note", "left"),
    [
        ("ask ravi, who will know carmen", "ask [hidden], who will know [hidden]"),
        ("Will says ring 96 01 42 or 5550142 later", "[hidden] says ring [hidden] or [hidden] later"),
        ("Wants 120000, or £95500, from 2027-03-01", "Wants 120000, or £95500, from 2027-03-01"),
    ],
)
def test_a_note_gives_nobody_away(note, left):
    assert MASK.text(note) == MASK.decision(decision("approve", note=note)).note == left


def test_no_part_of_a_long_name_is_left_in_its_own_resume():
    resume = parse(f"{NAMES[0]}\n{BODY}- Carmen de la Cruz ran the desk.\n")
    assert not re.search("Mar.a|Carmen|Cruz|Villa", MASK.excerpts(resume, "cv.pdf", [(0, len(resume.text))], None)[0])


def test_it_says_so_where_it_found_no_name_to_hide():
    nameless, (named, person) = parse(BODY), ana("Wrote Python.")
    people = [person.model_copy(update={"name": None, "path": "cv.pdf", "document_id": "n"}), person]
    assert [each.warnings for each in anonymize(report(people), {}).candidates] == [[NO_NAME], []]
    assert [MASK.caveat(nameless), MASK.caveat(named), Mask(False, list, []).caveat(nameless)] == [NO_NAME, "", ""]
