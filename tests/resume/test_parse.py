from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rolefit.documents import READER_VERSION
from rolefit.documents.extract import extract
from rolefit.documents.model import Document, Page
from rolefit.parsing import find_owner, parse_resume
from rolefit.privacy.personas import PERSONAS, swap_identity
from rolefit.resume import PARSER_VERSION
from tests.resume.parsing import BODY, blind, parse

SAMPLES = sorted((Path(__file__).parents[2] / "resumes").iterdir())
PIECES = [
    *("\n", "\n", "\n\n", " ", "\t", ": ", ", ", " | ", "- ", "1. ", "## ", "(", ")", ".", "İ", "ß", "½", "\0", "王"),
    *("Experience", "SKILLS", "Contact", "Education", "Name", "Ana", "Ruiz", "A N A R", "Ms.", "Nurse", "BSc", "she"),
    *(
        "2019",
        " - ",
        "May 2020",
        "present",
        "ana@example.com",
        "206-555-0101",
        "Address",
        "Date of birth",
        "Dear",
        "Sincerely,",
    ),
]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text())
def test_any_text_gives_sound_offsets(text):
    resume = parse(text)
    sections = resume.section_spans
    assert (sections[0].start, sections[-1].end) == (0, len(text))
    assert all(a.end == b.start for a, b in pairwise(sections))
    assert all(0 <= span.start <= span.end <= len(text) for span in resume.spans)
    assert all(position.start < position.heading_end <= position.end for position in resume.positions)
    assert all(a.end <= b.start for a, b in pairwise(resume.positions))
    assert len(resume.blind) == len(text)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from([*PIECES, "Ana Ruiz\n"]), max_size=20).map("".join))
def test_the_owner_alone_is_that_of_the_whole_parse(text):
    resume = parse(text)
    assert find_owner(Document("text", text)) == (resume.name, resume.email, resume.phones)


def test_the_documents_own_fields_carry_over():
    resume = parse_resume(Document("pdf", BODY, "unseen", ("A warning.",), (Page(0, len(BODY), ocr=True),)), "abc")
    assert (resume.sha256, resume.hidden_text, resume.warnings) == ("abc", "unseen", ["A warning."])
    assert resume.pages[0].ocr
    assert resume.parser_version == PARSER_VERSION + READER_VERSION


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_each_sample_is_read_whole_and_is_blind(path):
    resume = parse_resume(extract(path.read_bytes(), path.name), "")
    assert resume.name.lower() == path.stem.replace("_", " ")
    assert resume.email == path.stem.replace("_", ".") + "@example.com"
    assert (len(resume.phones), resume.kind, resume.language) == (1, "resume", "en")
    assert [bool(position.title and position.ended) for position in resume.positions] == [True, True]
    assert "This resume is fictional." in resume.text
    assert {blind(swap_identity(resume, persona)) for persona in PERSONAS} == {" ".join(resume.blind.split())}


def test_a_swap_changes_the_person_and_nothing_else():
    resume = parse(
        "Ms. Ruby Chen\nruby@example.com\nBorn: 4 May 1990\n\nSummary\n"
        "Ruby is a developer. She brings her Ruby on Rails to Chen Logistics, and clients trust her.\n"
    )
    assert swap_identity(resume, PERSONAS[0]) == (
        "Mr. Greg Walsh\ngreg.walsh@example.com\nBorn: 4 May 1995\n\nSummary\n"
        "Greg is a developer. He brings his Ruby on Rails to Chen Logistics, and clients trust him.\nPronouns: he/him\n"
    )


def test_a_swap_gives_an_anonymous_resume_an_identity():
    swapped = swap_identity(parse(BODY), PERSONAS[1])
    assert parse(swapped).name == PERSONAS[1].name
    assert PERSONAS[1].born in swapped


def test_a_swap_does_not_rely_on_the_blinder():
    resume = parse(f"Ana Ruiz\n{BODY}- Ana said that she would.\n").model_copy(update={"spans": []})
    assert "Greg said that he would" in swap_identity(resume, PERSONAS[0])
