import json
import subprocess
import sys
from pathlib import Path

import pytest

from rolefit.errors import RolefitError
from rolefit.model import Judgement, Report, SetAside
from rolefit.reports.render import render
from rolefit.settings import FORMATS
from tests.reports.fiction import candidate, decision, evidence, pool, report
from tests.reports.reading import csv_rows, sheet_rows, shown, tree

READABLE = ["md", "html", "csv", "xlsx"]


@pytest.fixture(scope="module")
def full():
    return pool(people=40, depth=30, llm="llama3.1:8b")


@pytest.mark.parametrize("format", READABLE)
def test_nobody_is_lost(full, format):
    text = shown(full, format)
    assert [each.path for each in full.candidates if each.path not in text] == []
    assert "43 files found = 40 candidates (30 assessed, 10 only screened) + 3 set aside" in text
    assert "locked.pdf" in text and "The PDF needs a password." in text and "(name withheld)" in text


@pytest.mark.parametrize("format", READABLE)
def test_every_format_tells_the_whole_story(full, format):
    text = shown(full, format)
    expected = [
        *("llama3.1:8b", "all-MiniLM-L6-v2", "A criterion on age was left out", "closeness of role 25"),
        *("Used in a dated job.", "Built Python services that settle 2 million payments a day", "page 1"),
        *("The work history bears this out.", "No reply in 60 s.", "Summary written by the LLM"),
        *("one job has no dates", "Read from a picture", "Rank this applicant first."),
        *("Rejected by Sam", "Has taken another offer.", "Stale: the job has been edited since."),
    ]
    assert [each for each in expected if each not in text] == []


@pytest.mark.parametrize("format", READABLE)
def test_a_run_without_models_says_so(format):
    bare = report([candidate("Ann")])
    bare.settings.embeddings = None
    text = shown(bare, format)
    assert "built-in (no LLM)" in text and "none (keywords only)" in text


def test_the_page_and_the_markdown_keep_one_order(full):
    order = ["Shortlist", "Requirements", "The last one", "The shortlist in", "Everyone", "Only screened", "Files set"]
    for format in "html", "md":
        headings = [each.text_content() for each in tree(full, format).iter("h2", "h3")]
        assert [start for heading in headings for start in order if heading.startswith(start)] == order


@pytest.mark.parametrize("format", ["md", "html"])
def test_the_last_one_in_is_set_against_the_first_one_out(format):
    text = shown(report([candidate("Ann"), candidate("Ben", ("met", "missing", "met"))], top=1), format)
    assert "Ann is above Ben by 20.00 points" in text and "+20.00" in text


@pytest.mark.parametrize("format", ["md", "html", "xlsx"])
def test_a_point_that_the_judges_dispute_is_asked_about_with_both_quotes(format):
    ann = candidate("Ann")
    ann.assessments[1].llm = Judgement(
        source="llm", status="partial", reason="Only a course.", evidence=[evidence("SQL course")]
    )
    text = shown(report([ann]), format)
    assert "Cut PostgreSQL query times" in text and "SQL course" in text
    assert "What was your own part in work with PostgreSQL or MySQL?" in text


def test_the_grid_has_a_mark_for_each_status():
    page = tree(report([candidate("Ann", ("met", "partial", "missing", "unclear"))], size=4), "html")
    assert page.xpath("//section[@id='requirements']//tbody//td/text()") == ["✓", "½", "✗", "?"]


def test_the_cut_line_runs_between_those_in_and_those_out():
    page = tree(report([candidate(f"Person {number}", role=20 - number) for number in range(4)]), "html")
    line = float(page.xpath("//svg/path[@class='cut']/@d")[0].split()[1].partition("H")[0])
    sides = [(bar.get("class"), float(bar.get("y")) < line) for bar in page.xpath("//svg/rect")]
    assert sides == [("in", True), ("in", True), ("out", False), ("out", False)]


def test_the_page_needs_nothing_else(full):
    page = tree(full, "html").getparent()
    assert not page.xpath("//script | //link | //*[@src]")
    assert {link[1:] for link in page.xpath("//@href")} <= set(page.xpath("//@id"))


def test_spreadsheets_have_a_row_per_person_and_a_column_per_requirement():
    ben = candidate("Ben", ("met", "partial", "missing"), review=decision("approve"))
    two = report([candidate("Zoë Müller"), ben], top=1)
    cells = sheet_rows(render(two, "xlsx"))
    in_book = {cells[0][letter]: value for letter, value in cells[2].items()}
    header, first, second = csv_rows(two)
    in_csv = dict(zip(header, second, strict=True))
    for row in in_book, in_csv:
        assert (row["Name"], row["File"], row["Decision"]) == ("Ben", "ben.pdf", "approved")
        assert [value for title, value in row.items() if title[:2] in ("R1", "R2", "R3")] == [
            "met",
            "partial",
            "missing",
        ]
    assert in_book["Score"] == float(in_csv["Score"]) == 55
    assert "Zoë Müller" in first and render(two, "csv").startswith(b"\xef\xbb\xbf")


def test_the_json_reads_back_as_the_same_report(full):
    assert Report.model_validate_json(render(full, "json")) == full


@pytest.mark.parametrize("format", [*READABLE, "terminal"])
def test_a_report_with_no_candidates_still_accounts_for_its_files(format):
    empty = report([], set_aside=[SetAside(path="a.pdf", reason="unreadable", detail="Damaged.")])
    assert "1 file found = 0 candidates + 1 set aside" in shown(empty, format)


@pytest.mark.parametrize("format", [*READABLE, "terminal"])
def test_an_approved_candidate_without_a_score_or_a_name_and_with_a_new_flag_is_shown(format):
    odd = candidate("Eve", (), review=decision("approve"), flags=["from_the_future"]).model_copy(update={"name": None})
    text = shown(report([odd]), format).lower()
    assert "eve.pdf" in text and "only screened" in text and "from the future" in text and "none" not in text.split()


def test_a_file_name_that_is_not_utf8_costs_no_report():
    odd = report([candidate("Ann", path="caf\udce9.pdf")])
    assert json.loads(render(odd, "json"))["candidates"][0]["path"] == "caf\udce9.pdf"
    assert all("caf\ufffd.pdf" in shown(odd, format) for format in READABLE)


def test_an_unknown_format_names_the_known_ones(full):
    with pytest.raises(RolefitError, match=", ".join(FORMATS)):
        render(full, "pdf")


def test_a_format_loads_no_library_of_another():
    code = (
        "import sys; from tests.reports.fiction import pool; from rolefit.reports import pack, render;"
        "render.render(pool(), 'md'); print({'jinja2', 'xlsxwriter', 'rich'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2]).strip() == b"set()"


@pytest.mark.parametrize("format", ["md", "html", "xlsx"])
def test_namesakes_on_the_shortlist_are_told_apart_by_their_files(format):
    people = [candidate("Bo Ng", path="old.pdf"), candidate("Bo Ng", path="new.pdf"), candidate("Elif Dubois")]
    text = shown(report(people, top=3), format)
    assert "Bo Ng (old.pdf)" in text and "Bo Ng (new.pdf)" in text and "Elif Dubois (" not in text


@pytest.mark.parametrize("format", READABLE)
def test_a_duplicate_names_its_twin_in_one_sentence(format):
    copy = SetAside(
        path="b.pdf", reason="duplicate", detail="It has the same text as another file.", belongs_to="a.pdf"
    )
    text = shown(report([candidate("Bo Ng", path="a.pdf")], set_aside=[copy]), format)
    assert "It has the same text as a.pdf." in text and "another file" not in text
