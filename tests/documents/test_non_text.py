"""Inline pictures and other long runs are not text, so a document reads the same with them as without."""

import base64
import random

import pytest

from rolefit.advert.reader import parse_jd
from rolefit.documents.extract import extract
from rolefit.documents.model import Document, Page
from rolefit.documents.non_text import without_long_runs
from rolefit.splitting import read_people
from tests.documents.builders import RESUME, docx, paragraph

PHOTO = base64.b64encode(random.Random(1).randbytes(225_001)).decode()
IN_ROWS = base64.encodebytes(random.Random(1).randbytes(5_000)).decode().strip()
PICTURES = {
    "inline": f'![Photo of me](data:image/jpeg;base64,{PHOTO} "Me")',
    "small": "![](data:image/gif;base64,R0lGODlhAQABAAAAACw=)",
    "wrapped": f"![](data:image/png;base64,{IN_ROWS})",
    "by reference": f"![][Image1]\n[image1]: <data:image/png;base64,{PHOTO}>",
    "tag": f'<img alt="Me" src="data:image/png;base64,{PHOTO}" />',
    "drawing": "![](data:image/svg+xml;utf8,<svg fill='rgb(1, 2, 3)'><text>Java</text></svg>)",
    "bare": f"data:image/png;charset=utf-8;base64,{IN_ROWS}",
}
RUNS = {"base64": PHOTO, "rows": IN_ROWS, "hex": "ffd8" * 9000, "rule": "─" * 9000, "link": "https://" + "a.b/" * 900}


def with_line(text, line):
    return text.replace("\n- ", f"\n{line}\n- ", 1)


@pytest.mark.parametrize("name", ["cv.md", "cv.txt"])
@pytest.mark.parametrize("kind", PICTURES)
def test_a_picture_is_not_read(kind, name):
    assert extract(with_line(RESUME, PICTURES[kind]).encode(), name) == extract(RESUME.encode(), name)


def test_the_words_beside_a_picture_and_a_badge_that_shows_words_stay():
    text = f"# {PICTURES['small']} Maren\nBig data: ![Python](https://example.com/badge) ![SQL][badge]"
    assert extract(text.encode(), "cv.md").text == text.replace(f"{PICTURES['small']} ", "")


@pytest.mark.parametrize("kind", RUNS)
def test_a_long_run_changes_nothing_in_a_resume_but_a_warning(kind):
    found, clean = (read_people(text.encode(), "cv.txt") for text in (with_line(RESUME, RUNS[kind]), RESUME))
    assert found.model_dump(exclude={"sha256", "warnings"}) == clean.model_dump(exclude={"sha256", "warnings"})
    assert "not text" in found.warnings[0] and not clean.warnings


def test_a_long_run_is_left_out_in_any_format():
    assert read_people(docx(paragraph("Maren") + paragraph(f"SQL {PHOTO} Go")), "cv.docx").text == "Maren\nSQL Go"


def test_a_logo_does_not_use_up_an_adverts_length():
    advert = "Cook\n\nRequirements\n- Two years of baking\n- A food hygiene certificate\n"
    assert parse_jd(f"{PHOTO}\n{advert}").requirements == parse_jd(advert).requirements != []


@pytest.mark.parametrize(
    "text",
    [
        "Python,SQL;Go|" * 200,
        "SQL•Go•" * 200,
        "SQL·Go·" * 200,
        "بايثون،" * 200,
        "负责数据平台的开发。" * 200,
        "ทำงานเป็นวิศวกร" * 200,
    ],
)
def test_lists_and_scripts_without_spaces_are_text(text):
    assert without_long_runs(Document("text", text)) == Document("text", text)


def test_pages_keep_their_own_text():
    first, second = f"one {PHOTO}{' ' * 900}two", "three"
    text = f"{first}\n\n{second}"
    pages = Page(0, len(first)), Page(len(first) + 2, len(text), ocr=True)
    found = without_long_runs(Document("pdf", text, pages=pages))
    assert [(found.text[page.start : page.end].split(), page.ocr) for page in found.pages] == [
        (["one", "two"], False),
        (["three"], True),
    ]
