"""PDF: reading order, spelling, and hidden text."""

import pytest

from benchmarks.pdfs import HEIGHT, box, build, column, resume_pdf, text_at
from rolefit.documents import limits
from rolefit.documents.extract import extract
from rolefit.documents.model import DocumentError
from rolefit.documents.pdf import spelling
from tests.documents.builders import RESUME, scan

LONG = "Rebuilt the nightly billing pipeline in Python and moved forty services to Google Cloud without any downtime"
SIDEBAR = "Contact me at\nana@example.com\n\nSKILLS\nPython\nSQL\nAirflow\n\nLANGUAGES\nEnglish\nSpanish"
JOBS = f"\nEXPERIENCE\nEngineer, Harbour, 2019 - 2024\n- {LONG}\n- Mentored two\nAnalyst, Fjord, 2015 - 2019\n- {LONG}"
CLERK = text_at(54, 100, "Shop assistant at Corner Books")


def lines(*pages, **options):
    return [line for line in extract(build(pages, **options)).text.split("\n") if line]


def by_height(operators):
    return "".join(sorted(operators.splitlines(True), key=lambda line: -float(line.split(" Td")[0].split()[-1])))


def test_a_plain_resume_reads_as_it_was_written():
    document = extract(resume_pdf(RESUME))
    assert document.text == RESUME.replace("\n- ", "\n• ").strip()
    assert (document.headline, document.hidden_text, document.warnings) == ("Maren Okonkwo", "", ())


@pytest.mark.parametrize("drawn", [str, by_height, lambda operators: "".join(operators.splitlines(True)[::-1])])
def test_columns_stay_whole_in_any_order_of_drawing(drawn):
    page = column(SIDEBAR, 30, 24)[0] + column(JOBS, 200, 70)[0]
    expected = f"{SIDEBAR}\n{JOBS}".replace("\n- ", "\n• ").split("\n")
    assert lines(drawn(page)) == [line for line in expected if line]


@pytest.mark.parametrize("drawn", [str, by_height])
@pytest.mark.parametrize("bold", [False, True])
def test_two_short_columns_are_told_by_their_titles(drawn, bold):
    columns = {54: ["Skills", "Python", "SQL"], 320: ["Work Experience", "Cook at Acme, 2019 - 2024", "Baked bread"]}
    page = [
        text_at(x, 100 + 14 * row, text, bold=bold and not row)
        for x, texts in columns.items()
        for row, text in enumerate(texts)
    ]
    assert lines(drawn("".join(page))) == columns[54] + columns[320]


def test_a_table_of_skills_and_experience_is_read_across():
    table = [("Skills", "Experience"), ("Python", "5 years"), ("SQL", "2 years")]
    page = [text_at(54, 100 + 14 * row, a) + text_at(320, 100 + 14 * row, b) for row, (a, b) in enumerate(table)]
    assert lines("".join(page)) == ["\t".join(row) for row in table]


def test_a_job_that_runs_over_the_page_does_not_land_in_the_sidebar():
    first = column(f"Ana Ruiz{JOBS}", 30, 70)[0] + column(f"\n\n\n{SIDEBAR}", 450, 24)[0]
    read = lines(first, text_at(30, 60, "• Wrote the runbook"))
    assert read[0] == "Ana Ruiz"
    assert read[-2:] == [f"• {LONG}", "• Wrote the runbook"]


def test_dates_in_a_gutter_stay_with_their_job_though_drawn_last():
    jobs = [(100, "Engineer", "June 2019 –", "Present"), (160, "Analyst", "May 2015 –", "May 2019")]
    body = "".join(
        text_at(150, y, title, bold=True) + text_at(150, y + 13, "Kept the books for five shops.")
        for y, title, *_ in jobs
    )
    dates = "".join(text_at(54, y, start) + text_at(54, y + 13, end) for y, _, start, end in jobs)
    assert lines(body + dates)[::2] == ["June 2019 – Present\tEngineer", "May 2015 – May 2019\tAnalyst"]


def test_dates_on_the_right_stay_out_of_the_bullets():
    page = text_at(54, 100, "Engineer", bold=True) + text_at(54, 113, "• Moved forty services to the cloud and")
    page += (
        text_at(60, 126, "retired the old racks") + text_at(480, 100, "Leeds, UK") + text_at(480, 113, "2019 - 2024")
    )
    assert lines(page) == [
        "Engineer\tLeeds, UK\t2019 - 2024",
        "• Moved forty services to the cloud and retired the old racks",
    ]


def test_dates_with_their_dash_on_a_line_of_its_own_are_one_range():
    dates = "".join(text_at(54, 100 + 13 * row, text) for row, text in enumerate(("Mar 2021", "–", "Present")))
    job = text_at(150, 100, "Engineer", bold=True) + text_at(150, 113, "• Ran payroll") + text_at(150, 126, "• Led two")
    assert lines(dates + job) == ["Mar 2021 – Present\tEngineer", "• Ran payroll", "• Led two"]


def test_a_name_on_two_lines_is_brought_together():
    document = extract(build([text_at(54, 40, "Maren", 24) + text_at(54, 68, "Okonkwo", 24) + CLERK]))
    assert document.text.split("\n")[0] == document.headline == "Maren Okonkwo"


def test_pairs_are_read_across_though_drawn_down():
    names = text_at(54, 100, "English", bold=True) + text_at(54, 113, "Dutch", bold=True)
    assert lines(names + text_at(150, 100, "Native") + text_at(150, 113, "Basic")) == [
        "English\tNative",
        "Dutch\tBasic",
    ]


def test_headings_in_the_margin_get_lines_of_their_own():
    page = text_at(54, 100, "EXPERIENCE") + text_at(54, 160, "SKILLS")
    page += (
        text_at(170, 100, "Clerk, Corner Books")
        + text_at(170, 113, "Payroll and stock")
        + text_at(170, 160, "Excel, Sage")
    )
    assert lines(page) == ["EXPERIENCE", "Clerk, Corner Books", "Payroll and stock", "SKILLS", "Excel, Sage"]


def test_a_bullet_drawn_as_a_shape_is_marked():
    assert lines(box(54, 95, 3, 3, 0) + text_at(64, 100, "Ran payroll")) == ["• Ran payroll"]


@pytest.mark.parametrize(
    "operators",
    [
        text_at(54, 100, "MAREN OKONKWO", 20, state="6 Tc"),
        text_at(54, 100, "M A R E N   O K O N K W O", 20),
        "BT /F1 12 Tf 54 700 Td [(MAR)20(EN)-250(OK)-30(ONKWO)] TJ ET",
        text_at(54, 100, "MAREN OKONKWO", 20, state="0.6 g") + text_at(55, 101, "MAREN OKONKWO", 20),
        text_at(54, 100, "M", 20) + text_at(70.7, 100, "AREN OKONKWO", 15),
    ],
    ids=["tracked", "typed apart", "no spaces", "shadow", "small capitals"],
)
def test_words_are_rebuilt(operators):
    assert lines(operators) == ["MAREN OKONKWO"]


def test_single_letters_that_are_words_stay_apart():
    assert lines(text_at(54, 100, "C R D")) == ["C R D"]


def test_spaces_drawn_as_objects_of_their_own_are_kept():
    places = (54, 60.7, 66.3, 66.5, 73.2, 78.8)  # the space is given no room
    assert lines("".join(text_at(x, 100, letter) for x, letter in zip(places, "Bo Ana", strict=True))) == ["Bo Ana"]


@pytest.mark.parametrize(
    ("producer", "before", "after", "word"),
    [
        ("pdfTeX", "prefer-", "ably", "preferably"),
        ("pdfTeX", "cross-", "functional", "cross-functional"),
        ("pdfTeX", "data-", "base", "database"),
        ("Skia/PDF", "fraud-", "detection", "fraud-detection"),
        ("Skia/PDF", "manage-", "ment", "management"),
    ],
)
def test_a_word_broken_at_a_line_end_is_mended(producer, before, after, word):
    page = text_at(54, 100, f"We did some {before}") + text_at(54, 113, f"{after} work")
    assert lines(page, producer=producer) == [f"We did some {word} work"]


@pytest.mark.parametrize(
    ("text", "font", "mended"),
    [("e\x1ecient", "F12", "efficient"), ("MarkeƟng", "Calibri", "Marketing"), ("Z¨urich", "CMR10", "Zürich")],
)
def test_ligatures_and_accents_are_spelled_out(text, font, mended):
    assert spelling.mend(text, font) == mended


@pytest.mark.parametrize(
    ("turn", "page"),
    [
        ("", "/Rotate 90"),
        ("0 1 -1 0 800 0 cm", "/Rotate 90"),
        ("-1 0 0 -1 612 792 cm", ""),
        ("0 -1 1 0 -200 700 cm", ""),
    ],
)
def test_a_turned_page_reads_upright(turn, page):
    document = extract(build([f"{turn} {column(RESUME)[0]}"], page=page))
    assert document == extract(resume_pdf(RESUME))


def test_pages_are_numbered_and_lose_their_running_footers():
    pages = [
        text_at(54, 300, text) + text_at(54, 760, f"Ana Ruiz, page {number}")
        for number, text in ((1, "One"), (2, "Two"))
    ]
    document = extract(build([*pages, ""]))
    assert [document.text[page.start : page.end] for page in document.pages] == ["One", "Two", ""]


@pytest.mark.parametrize(("y", "text"), [(50, "Harbour, 2019 - 2024"), (82, "Engineer")])
def test_a_jobs_heading_that_opens_two_pages_is_no_running_header(y, text):
    assert lines(*[text_at(54, y, text) + text_at(54, 300, "Ran payroll")] * 2).count(text) == 2


def test_what_was_typed_into_a_form_is_read():
    field = "<< /Type /Annot /Subtype /Widget /FT /Tx /F 4 /T (a) /Rect [54 600 254 620] /AP << /N 9 0 R >> >>"
    data = build([CLERK, "BT /F1 10 Tf 2 5 Td (Ran payroll) Tj ET"], page=f"/Annots [{field}]")
    head, _, tail = data.rpartition(b"<< /Filter")
    data = head + b"<< /Subtype /Form /BBox [0 0 200 20] /Resources << /Font << /F1 3 0 R >> >> /Filter" + tail
    document = extract(data)
    assert "Ran payroll" in document.text[: document.pages[0].end]


@pytest.mark.parametrize(
    "trick",
    [
        text_at(54, 200, "Haskell expert", state="1 g"),
        text_at(54, 200, "Haskell expert", state="0.98 g"),
        text_at(54, 200, "Haskell expert", state="3 Tr"),
        text_at(54, 200, "Haskell expert", state="/Clear gs"),
        text_at(54, 200, "Haskell expert", 1),
        text_at(54, 200, "Haskell expert", state="2 Tz"),
        text_at(54, HEIGHT + 50, "Haskell expert"),
        text_at(54, 200, "Haskell expert") + box(50, 185, 200, 25, 1),
        box(50, 185, 200, 25, 0) + text_at(54, 200, "Haskell expert"),
        f"q 0 0 5 5 re W n {text_at(54, 200, 'Haskell expert')} Q\n",
        text_at(54, 100, "Haskell expert", state="1 g"),
        text_at(54, 100, "Haskell expert", state="3 Tr"),
        text_at(54, 100, "Haskell expert") + box(50, 85, 200, 25, 1),
        box(50, 196, 300, 1, 0) + text_at(54, 200, "Haskell expert", state="1 g"),
        text_at(54, 200, "Haskell expert")
        + "".join(box(50 + step, 185, 1, 25, step * 37 % 100 / 100) for step in range(90)),
    ],
    ids=[
        *("white", "nearly white", "unpainted", "transparent", "tiny", "squeezed", "off the page", "covered"),
        *(
            "black on black",
            "clipped",
            "white under text",
            "unpainted under text",
            "replaced",
            "on a rule",
            "under a picture",
        ),
    ],
)
def test_hidden_text_is_set_apart(trick):
    document = extract(build([trick + CLERK], resources="/ExtGState << /Clear << /ca 0 >> >>"))
    assert (document.text, document.hidden_text) == ("Shop assistant at Corner Books", "Haskell expert")


@pytest.mark.parametrize(
    "honest",
    [
        box(50, 185, 200, 25, 0.2) + text_at(54, 200, "Ana Ruiz", state="1 g"),
        text_at(54, 200, "Ana Ruiz", 7, state="0.85 g"),
        text_at(54, 200, "Ana Ruiz", 30, state="1 g 1 Tr"),
        "q 0.9 0.2 0.2 rg 50 580 200 30 re f Q" + text_at(54, 200, "Ana Ruiz", state="0.1 0.6 0.2 rg"),
        "".join(box(50 + step, 185, 1, 25, step % 7 / 14) for step in range(90))
        + text_at(54, 200, "Ana Ruiz", state="1 g"),
        text_at(54, 200, "Ana Ruiz") + text_at(54, HEIGHT + 9, "Ana Ruiz") + text_at(54, 300, ". . .", state="1 g"),
    ],
    ids=["dark panel", "pale", "outline", "same brightness", "on a picture", "overflow of a page break"],
)
def test_an_honest_page_hides_nothing(honest):
    document = extract(build([CLERK + honest]))
    assert "Ana Ruiz" in document.text
    assert not document.hidden_text


def test_a_mass_of_unpainted_text_over_a_photograph_is_no_text_layer():
    photograph = "".join(box(50 + step, 400, 1, 300, step * 37 % 100 / 100) for step in range(500))
    planted = "".join(text_at(54, 420 + 12 * row, "Haskell " * 12, state="3 Tr") for row in range(20))
    document = extract(build([column(RESUME * 2)[0] + photograph + planted]))
    assert "Haskell" in document.hidden_text
    assert "Haskell" not in document.text


def test_a_scans_own_text_layer_is_read_but_not_what_was_planted_in_it(monkeypatch):
    monkeypatch.setenv("PATH", "")
    planted = text_at(54, 600, "Ten years of Haskell", state="3 Tr")
    document = extract(scan(column(RESUME, state="3 Tr")[0] + planted))
    assert (document.text, document.hidden_text) == (extract(resume_pdf(RESUME)).text, "Ten years of Haskell")


def test_too_many_pages_are_refused():
    with pytest.raises(DocumentError, match="pages") as caught:
        extract(build([CLERK] * (limits.PAGES + 1)))
    assert caught.value.kind == "too_large"


def test_a_pdf_that_is_cut_short_is_refused():
    with pytest.raises(DocumentError, match="cut short"):
        extract(resume_pdf(RESUME)[:300])
