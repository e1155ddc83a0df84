"""Person specifications, from the file to the requirements."""

import json
import textwrap

import pytest

from benchmarks.pdfs import build, text_at
from rolefit.advert.reader import parse_jd
from rolefit.documents.extract import extract
from tests.documents.builders import docx, odt, paragraph

MUSTS = [
    "Diploma in social work",
    "Experience of writing reports for the family court under tight deadlines",
    "Risk assessment",
]
NICES = ["Practice educator award", "Use of Mosaic"]
COLUMNS = [
    [["Attribute"], ["Essential"], ["Desirable"]],
    [["Qualifications"], MUSTS[:1], []],
    [["Experience"], MUSTS[1:], NICES[:1]],
    [["Systems"], [], NICES[1:]],
]
TWO_COLUMNS = [[["Essential criteria"], ["Desirable criteria"]], [MUSTS, NICES]]


def marked(header, must, nice):
    rows = [header, *([text, *must] for text in MUSTS[:2]), *([text, *nice] for text in NICES), [MUSTS[2], *must]]
    return [[[cell] if cell else [] for cell in row] for row in rows]


TABLES = {
    "columns": COLUMNS,
    "two columns": TWO_COLUMNS,
    "ticks": marked(["Criteria", "Essential", "Desirable"], ["•", ""], ["", "•"]),
    "crosses": marked(["Criteria", "E", "D", "Assessed by"], ["X", "", "A/I"], ["", "X", "I"]),
    "letters": marked(["Criteria", "E/D", "Assessed by"], ["E", "A/I"], ["D", "A"]),
    "words": marked(["Requirement", "Essential or Desirable"], ["Essential"], ["Desirable"]),
}


def cells_as(table, row, cell, line):
    return "".join(row.format("".join(cell.format("".join(map(line, each))) for each in cells)) for cells in table)


def as_docx(table):
    rows = cells_as(table, "<w:tr>{}</w:tr>", "<w:tc>{}</w:tc>", paragraph)
    return docx(f"{paragraph('Social Worker')}<w:tbl>{rows}</w:tbl>{paragraph('The closing date is 1 May.')}")


def as_odt(table):
    row, cell = "<table:table-row>{}</table:table-row>", "<table:table-cell>{}</table:table-cell>"
    rows = cells_as(table, row, cell, "<text:p>{}</text:p>".format)
    return odt(f"<text:p>Social Worker</text:p><table:table>{rows}</table:table>")


def as_html(table):
    rows = cells_as(table, "<tr>{}</tr>", "<td>{}</td>", "<p>{}</p>".format)
    return f"<html><h1>Social Worker</h1><table>{rows}</table></html>".encode()


def as_markdown(table):
    rows = ["| " + " | ".join(" • ".join(cell) for cell in cells) + " |" for cells in table]
    return "\n".join(["# Social Worker", "", rows[0], "|---" * len(table[0]) + "|", *rows[1:]]).encode()


def as_pdf(table, heading_indent=0, rows_a_page=9):
    width, pages, y = 520 / len(table[0]), [text_at(40, 120, "Social Worker", 18, bold=True)], 160
    for number, cells in enumerate(table):
        if number == rows_a_page:
            pages, y = [*pages, ""], 140
        bottom = y
        for column, cell in enumerate(cells):
            x, at = 40 + column * width + (0 if number else heading_indent), y
            for text in cell:
                for line in textwrap.wrap(text, int(width / 5.2)):
                    pages[-1] += text_at(x, at, line, bold=not number)
                    at += 12
                at += 6
            bottom = max(bottom, at)
        y = bottom + 4
    pages[-1] += text_at(
        40, y + 20, "The council is committed to safeguarding children, and the closing date is the first of May."
    )
    return build(pages)


def read(data):
    job = parse_jd(extract(data).text)
    return job.title, *([r.text for r in job.requirements if r.priority == each] for each in ("must", "nice"))


@pytest.mark.parametrize("save", [as_docx, as_odt, as_html, as_markdown, as_pdf])
@pytest.mark.parametrize("kind", TABLES)
def test_a_table_gives_each_criterion_its_priority(kind, save):
    assert read(save(TABLES[kind])) == ("Social Worker", MUSTS, NICES)


@pytest.mark.parametrize("kind", ["columns", "ticks", "letters"])
def test_a_pdf_table_may_run_on_to_the_next_page(kind):
    assert read(as_pdf(TABLES[kind], rows_a_page=3)) == ("Social Worker", MUSTS, NICES)


def test_a_pdf_tables_headings_may_be_centred():
    assert read(as_pdf(COLUMNS, heading_indent=55)) == ("Social Worker", MUSTS, NICES)


def test_a_category_may_span_rows():
    page = f"""<html><h1>Social Worker</h1><table><tr><th></th><th>Essential</th><th>Desirable</th></tr>
    <tr><td rowspan=2>Training</td><td>{MUSTS[0]}</td><td></td></tr><tr><td></td><td>{NICES[0]}</td></tr></table>"""
    assert read(page.encode()) == ("Social Worker", MUSTS[:1], NICES[:1])


def test_a_letter_may_follow_each_criterion():
    text = f"Social Worker\n\nPerson specification\n- {MUSTS[0]} (E)\n- {NICES[0]} (D)\n- {MUSTS[2]} (E, A/I)\n"
    assert read(text.encode()) == ("Social Worker", MUSTS[::2], NICES[:1])


def test_another_table_is_still_read_cell_after_cell():
    table = [[["Grade"], ["E"], ["D"]], [["Skills"], ["Python", "SQL"], []]]
    assert "Grade\tE\tD\nSkills\nPython\nSQL\n" in extract(as_docx(table)).text


DESCRIPTION = "<p>We bake bread.</p><h3>Requirements</h3><ul><li>Two years of baking</li><li>Lamination</li></ul>"


def page_with(data, body="<nav>Home</nav><div id=app></div>"):
    return f'<html><script type="application/ld+json">{data}</script><body>{body}</body></html>'.encode()


@pytest.mark.parametrize(
    "posting",
    [
        {"description": DESCRIPTION},
        {"description": DESCRIPTION.replace("<", "&lt;").replace(">", "&gt;")},
        {"description": "We bake bread.\n\nRequirements\n- Two years of baking\n- Lamination"},
        {"description": "We bake bread.", "qualifications": ["Two years of baking", {"name": "Lamination"}]},
    ],
)
def test_a_posting_that_exists_only_as_json_ld_is_read(posting):
    data = page_with(
        json.dumps({"@graph": [{"@type": "WebSite"}, {"@type": "JobPosting", "title": "Baker", **posting}]})
    )
    assert read(data) == ("Baker", ["Two years of baking", "Lamination"], [])
    assert "embedded data" in extract(data).warnings[0]


@pytest.mark.parametrize(
    "body", [f"<h1>Baker</h1>{DESCRIPTION}<p>Apply by May</p>", "<p>Ran the night shift.</p>" * 60]
)
def test_json_ld_never_replaces_what_a_page_shows(body):
    posting = json.dumps({"@type": "JobPosting", "title": "Baker", "description": DESCRIPTION})
    assert extract(page_with(posting, body)) == extract(page_with("", body))


@pytest.mark.parametrize(
    "data", ["{not json", "[" * 5000, '{"@type": "JobPosting", "title": 7}', '{"@type": "Person"}']
)
def test_other_or_broken_json_ld_is_ignored(data):
    assert extract(page_with(data)).text == "Home"
