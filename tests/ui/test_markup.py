"""Highlighted quotes, and the headings of the table."""

import pytest
from lxml import html

from rolefit.model import Assessment, Candidate, Evidence, Requirement
from rolefit.ui.markup import column_heading, render, stretches


def test_overlapping_quotes_are_highlighted_and_the_text_stays_whole():
    text = "Ran <b>Python</b> & Airflow jobs.\nBaked."

    def quoting(requirement, quote):
        start = text.index(quote)
        found = Evidence(quote=quote, section="other", page=None, start=start, end=start + len(quote))
        return Assessment(requirement=requirement, status="met", reason="", confidence=1, evidence=[found])

    candidate = Candidate.model_construct(assessments=[quoting("R1", "Python</b> & Air"), quoting("R2", "Airflow")])
    pieces = [(part, text[part.start : part.end]) for part in stretches(candidate, len(text))]
    page = html.fromstring(render("resume", pieces, ""))
    assert page.text_content() == text and not page.findall(".//b")
    marks = [(mark.text, mark.get("data-for")) for mark in page.iter("mark")]
    assert marks == [("Python</b> & ", None), ("Air", "R1"), ("flow", "R2")]


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        ("5+ years of experience with Python", "5+ years: Python"),
        ("Three years' experience as a line cook", "Three years: line cook"),
        ("Thorough knowledge of payroll", "payroll"),
        ("Sales experience in retail", "Sales experience in retail"),
    ],
)
def test_a_column_is_headed_by_the_words_that_tell_it_apart(text, heading):
    assert column_heading(Requirement(id="R1", text=text, priority="must")) == heading
