"""Blinding, Hide names and the anonymous pack agree on what identity is. Every person here is fictional."""

import unicodedata

import pytest
from lxml import html

from rolefit.model import DocumentSummary, PoolFile
from rolefit.privacy.mask import Mask
from rolefit.reports.pack import build_pack
from tests.reports.fiction import candidate, decision, job, report
from tests.reports.reading import members
from tests.resume.parsing import BODY, parse


def resume_with(words, name="Ana Ruiz"):
    return parse(f"{name}\n{BODY}- Took bookings for the night shift, and all of them went to {words} after hours.\n")


def applicant(resume, words):
    note = decision("approve", note=f"Bookings went to {words} after hours.")
    return candidate(resume.name, path="cv.pdf", document_id=resume.sha256, email=None, review=note)


def mask_of(resume):
    return Mask(True, lambda: [DocumentSummary.of(resume, "")], [PoolFile("pool/cv.pdf", "cv.pdf")])


def left_of(text):
    return text.partition("went to")[2].partition("after hours")[0].strip()


def shown(resume, words):
    """What stands for the words in the app's resume, note and message, and in the pack's resume and note."""
    person, mask = applicant(resume, words), mask_of(resume)
    pack = members(build_pack(report([person]), {}, True, {resume.sha256: resume}, notes=True))
    texts = [
        *mask.excerpts(resume, "cv.pdf", [(0, len(resume.text))], job()),
        mask.candidate(person, job(), resume, None).review.note,
        mask.text(person.review.note),
        *(content.decode("utf-8-sig") for name, content in pack.items() if name.endswith(".txt")),
        html.fromstring(pack["shortlist.html"]).text_content(),
    ]
    return [left_of(text) for text in texts]


CONTACTS = ["555-0142", "(206) 555‑0101 x12", "ana [at] example.com", "bo(at)example.com", "portfolio.dev/work"]


@pytest.mark.parametrize("contact", CONTACTS)
def test_a_contact_is_gone_on_every_path(contact):
    resume = resume_with(contact)
    assert left_of(resume.blind) == ""
    assert shown(resume, contact) == ["[hidden]"] * 5


@pytest.mark.parametrize("contact", CONTACTS)
def test_a_contact_that_the_resume_never_had_is_hidden_too(contact):
    assert shown(resume_with("555-0199"), contact) == ["[hidden]"] * 5


@pytest.mark.parametrize(
    ("name", "mention"),
    [
        ("Zoë Müller", "Zoe Muller"),
        ("Łukasz Søndergård", "Lukasz Sondergard"),
        ("Nguyễn Thảo", "Nguyen Thao"),
        ("Пётр Ковалёв", "Петр Ковалев"),
        ("Νίκος Παπάς", "ΝΙΚΟΣ ΠΑΠΑΣ"),
        ("Grace O’Neil", "Grace O'Neil"),
    ],
)
def test_another_spelling_of_the_name_is_gone_on_every_path(name, mention):
    resume = resume_with(mention, name)
    assert left_of(resume.blind) == ""
    assert shown(resume, mention) == ["[hidden]"] * 5


def test_a_user_name_is_hidden_where_blinding_would_find_it():
    assert left_of(resume_with("mariapena", "María José Peña").blind) == ""
    resume = resume_with("the desk", "María José Peña")
    hidden = mask_of(resume).candidate(applicant(resume, "mariapena"), job(), resume, None)
    assert left_of(hidden.review.note) == "[hidden]"


@pytest.mark.parametrize("words", ["120 000 000", "01/2018-03/2020", "500-1000", "ASP.NET/C#"])
def test_what_only_resembles_a_contact_stays_on_every_path(words):
    resume = resume_with(words)
    assert left_of(resume.blind) == words
    assert shown(resume, words) == [words] * 5


@pytest.mark.parametrize("doubtful", ["b{o@examp1e.c0m", "1234 5678 9012 3456 78", "https://example.org/a;b"])
def test_a_reader_is_not_shown_what_blinding_cannot_be_sure_of(doubtful):
    assert shown(resume_with(doubtful), doubtful) == ["[hidden]"] * 5


def test_a_file_name_is_hidden_however_its_accents_are_stored():
    path = unicodedata.normalize("NFD", "résumé 7.pdf")
    mask = Mask(True, list, [PoolFile(path, path)])
    assert mask.text(f"{path} or résumé 7.pdf") == "[hidden] or [hidden]"
