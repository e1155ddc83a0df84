"""Highlighted quotes."""

from lxml import html

from rolefit.model import Assessment, Candidate, Evidence
from rolefit.ui.markup import render, stretches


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
