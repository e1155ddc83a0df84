import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rolefit.model import Judgement, ProfileSummary, Requirement, SetAside
from rolefit.reports.explain import explain_one, explain_pair
from rolefit.reports.markdown import escape
from rolefit.reports.render import render
from rolefit.text import line, plain
from tests.reports.fiction import candidate, decision, evidence, report
from tests.reports.reading import csv_rows, markdown_tree, members, printed, shown, tree

ODD = [
    '<img src=x onerror=alert(1)> | ![x](pixel.png) "><script>1</script>',
    "=SUM(1,2);=1+2",
    "@team **now** `a` [b]: c &amp; \\",
    " \t-1+2\n# heading\n\n> quote",
    "https://example.com/a_b www.example.com <me@example.com>",
    "[bold red]rich[/] [/nothing] :smile: {text}",
    "\x1b[2J\x1b]0;title\x07\x00\u202e+\x9b31mgnp.exe",
    "<r><t>a & b</r>",
]


def filled_with(text):
    """A report with the text wherever an applicant, a job, a reviewer or a model can put some."""
    people = []
    for number, statuses in enumerate([("met", "partial", "met"), ("met", "missing", "met"), ()]):
        fields = {"email": text, "summary": text, "hidden_text": text, "path": text + "." * number}
        fields["profile"] = ProfileSummary(title=text, employer=text, degree=text, location=text, years=3)
        lists = {
            "doubts": [text],
            "warnings": [text],
            "flags": ["possible_duplicate"],
            "possible_duplicates": [text * 2],
        }
        review = decision("override", verdict="weak_match", reviewer=text, note=text)
        people.append(candidate(text, statuses, review=review, **fields, **lists))
        for each in people[-1].assessments:
            each.reason, each.evidence, each.llm_error = text, [evidence(text)], text
            each.llm = Judgement(source="llm", status=each.status, reason=text, evidence=[evidence(text, 5)])
    aside = SetAside(path=text, reason="unreadable", detail=text)
    filled = report(people, top=1, set_aside=[aside], notices=[text], llm=text)
    filled.job.title = filled.job.path = filled.resumes = text
    filled.job.requirements = [Requirement(id=f"R{number}", text=text, priority="must") for number in (1, 2, 3)]
    return filled


@pytest.mark.parametrize("format", ["md", "html"])
@pytest.mark.parametrize("text", ODD)
def test_text_adds_no_markup(text, format):
    def structure(filling):
        elements = tree(filled_with(filling), format).iter()
        return [(each.tag, sorted(each.attrib)) for each in elements if each.tag != "code"]

    assert structure(text) == structure("word")


@pytest.mark.parametrize("format", ["md", "html", "xlsx", "terminal"])
@pytest.mark.parametrize("text", ODD)
def test_text_is_shown_as_it_was_written(text, format):
    seen = shown(filled_with(text), format)
    assert line(text).replace(" ", "") in seen.replace(" ", "") and seen.isprintable()


PIECES = [*"\\`*_[]()<>|~&#!-+=.;:$@ \n1a", "www.", "http://", "&amp;", "&#35;", "1. ", "---", "é"]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join).filter(line))
def test_markdown_shows_any_text_unchanged_in_any_place(text):
    escaped = escape(text)
    parsed = markdown_tree(f"# {escaped}\n\n- {escaped}\n\n> {escaped}\n\n| {escaped} |\n|---|")
    assert [each.text_content().strip() for each in parsed] == [line(text)] * 4
    assert {each.tag for each in parsed.iter()} <= {*("div", "h1", "ul", "li", "blockquote", "p"), "code"} | {
        "table",
        "thead",
        "tr",
        "th",
    }


def test_markdown_keeps_addresses_out_of_reach_of_autolinks():
    assert escape("a@example.com, www.example.com (https://example.com)") == (
        "`a@example.com`, `www.example.com` (`https://example.com`)"
    )


def test_markdown_leaves_ordinary_text_readable():
    assert escape("alice_chen.txt: C#, C++ and R&D (5+ years)") == "alice_chen.txt: C#, C++ and R&D (5+ years)"


@pytest.mark.parametrize("text", ODD)
def test_no_csv_cell_is_a_formula_under_either_separator(text):
    rows = csv_rows(filled_with(text))
    assert len({len(row) for row in rows}) == 1
    assert not [cell for row in rows for cell in row if re.search(r"(^\s*|;)[-=+@]", cell) or not cell.isprintable()]


@pytest.mark.parametrize("text", ODD)
def test_the_workbook_has_no_formula_and_no_link(text):
    sheets = b"".join(
        part for name, part in members(render(filled_with(text), "xlsx")).items() if "worksheets/" in name
    )
    assert b"<c " in sheets and not re.search(rb"<f[ >]|<hyperlink", sheets)


@pytest.mark.parametrize("text", ODD)
def test_a_terminal_gets_only_our_own_colours(text):
    filled = filled_with(text)
    coloured = printed(filled, force_terminal=True, color_system="standard", no_color=False)
    explained = explain_one(filled.job, filled.candidates[0]) + explain_pair(filled.job, *filled.candidates[:2])
    assert (re.sub(r"\x1b\[[\d;]+m", "", coloured) + explained).replace("\n", "").isprintable()


def test_plain_keeps_lines_and_the_joiners_that_names_need():
    assert plain("a\x1b[31mb\u202ec\r\nd\te\x07 علی\u200cرضا") == "abc\nd e علی\u200cرضا"
