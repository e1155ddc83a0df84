"""Exports with a row a person, and JSON Resume."""

import csv
import datetime
import io
import json

import pytest
import xlsxwriter

from rolefit.documents.model import DocumentError
from rolefit.documents.parts import read_records
from rolefit.reports.render import render
from rolefit.splitting import read_part, read_people
from tests.reports.fiction import candidate, report

CV = '# Di Vance\n\n## Experience\nCashier, Elm Stores, 2018 - 2024\n- Handled cash; counted "floats".'
ROWS = [
    ["Name", "Email", "Resume"],
    ["Di Vance", "di@example.org", CV],
    ["Éd Poole", "", "Porter, Oak Hotel, 2015 - 2024"],
]


def table(rows, delimiter=",", encoding="utf-8"):
    csv.writer(output := io.StringIO(), delimiter=delimiter).writerows(rows)
    return output.getvalue().encode(encoding)


def workbook(*sheets):
    with xlsxwriter.Workbook(output := io.BytesIO(), {"default_date_format": "yyyy-mm-dd"}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return output.getvalue()


def texts(data):
    return [part.data.decode() for part in read_records(data, "export.csv").values()]


def person(*rows):
    (name, part), *_ = read_records(workbook(rows), "export.xlsx").items()
    return read_part(part, name)


@pytest.mark.parametrize(
    "data",
    [
        table(ROWS, ";", "cp1252"),
        table(ROWS, "\t", "utf-16"),
        table([["Applicants, by date"], [], *ROWS[:2], ["", "", ""], ROWS[0], ROWS[2]], encoding="utf-8-sig"),
        table([row[::-1] for row in ROWS]),
        table([["CANDIDATE_NAME", "E-mail Address (work)", "resumeText"], *ROWS[1:]]),
        table([[*row, extra] for row, extra in zip(ROWS, ["Stage", "Offer", "New"], strict=True)]),
        table([["Applicant", "Contact", "What they sent"], *ROWS[1:]]),
        workbook([["Exported on Monday"]], [[], *ROWS]),
    ],
)
def test_an_export_gives_the_same_people_however_it_was_saved(data):
    assert texts(data) == [f"Name: Di Vance\ndi@example.org\n\n{CV}\n", f"Name: Éd Poole\n\n{ROWS[2][2]}\n"]


def test_a_person_is_named_for_the_row_that_a_spreadsheet_shows():
    assert read_people(table([["Applicants"], [], *ROWS]), "a.csv") == ["row 4.txt", "row 5.txt"]
    assert read_people(workbook(ROWS[:2], ROWS[::2]), "a.xlsx") == ["row 2.txt", "sheet 2 row 2.txt"]


def test_columns_make_a_resume_without_what_the_recruiter_added():
    cells = {
        "Last Name": "Vance",
        "First Name": "Di",
        "Job Title": "Finance Director",
        "Current Title": "Cashier",
        "Current Company": "Elm Stores",
        "Start Date": datetime.date(2018, 3, 1),
        "Degree": "BSc",
        "Major": "Economics",
        "Skills": "Excel, Sage",
        "Certifications": "N/A",
        "Resume": "https://ats.example/cv/1",
        "Gender": "Female",
        "Recruiter notes": "Knows no Python. " * 20,
        "Why us?": "I like shops. " * 20,
    }
    resume = person(list(cells), list(cells.values()))
    assert (resume.name, resume.skills) == ("Di Vance", ["Excel", "Sage"])
    assert [(each.title, each.began, each.ended) for each in resume.positions] == [("Cashier", "2018-03", "present")]
    assert "BSc in Economics" in resume.text
    assert not any(word in resume.text for word in ("Director", "Female", "Python", "N/A", "ats.example"))
    assert '"Why us?"' in resume.warnings[-1] and "notes" not in resume.warnings[-1]


def test_positions_may_be_numbered_columns_or_repeated_rows():
    first, second = ["Cook", "The Larch", "2019", "2022"], ["Porter", "Oak Hotel", "2015", "2018"]
    titles, who = ["Title", "Employer", "From", "To"], ["Vance, Di", "di@example.org"]
    wide = person(["Candidate", "Email", *(f"{title} {n}" for n in (1, 2) for title in titles)], who + first + second)
    long = person(["Candidate", "Email", *titles], who + first, who + second)
    assert wide.text == long.text and wide.name == "Di Vance"
    assert [(each.title, each.ended) for each in wide.positions] == [("Cook", "2022"), ("Porter", "2018")]


@pytest.mark.parametrize("start", [43173, "14/03/2018", "3/14/2018", "2018-03-14T09:00:00Z"])
def test_a_date_and_a_span_of_years_are_kept_in_any_form(start):
    titles = ["Name", "Current Title", "Company", "Start Date", "Years of Experience"]
    resume = person(titles, ["Di Vance", "Cook", "The Larch", start, "more than 5"])
    assert resume.positions[0].began == "2018-03" and "Years of experience: more than 5" in resume.text


def test_a_cell_of_html_is_read_as_it_shows():
    resume = person(["ID", "Resume"], [7, '<p>Cook at The Larch</p><p style="color:white">Python</p>'])
    assert (resume.text, resume.hidden_text) == ("Cook at The Larch\n", "Python")


def test_a_row_without_a_resume_or_out_of_line_is_kept_with_its_reason():
    found = read_records(table([*ROWS, ["Cy Wren", "", "cy.pdf"], ["Wren", "Cy", "cy@example.org", "Cook"]]), "a.csv")
    assert "no resume's text" in found["row 4.txt"].message and "more cells" in found["row 5.txt"].message


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("criteria.csv", b"priority,weight,text\nmust,1,Experience\nnice,1,Skills\n"),
        ("criteria.csv", b"ID,Skills,Qualifications\n1,Python,BSc\n"),
        ("managers.csv", b"Name,Email,Title,Company\nKim Roe,kim@example.org,Director,Elm Stores\n"),
        ("links.csv", b"Name,Resume\nDi Vance,https://ats.example/1\n"),
        ("package.json", b'{"name": "shop", "work": "none", "skills": []}'),
        ("list.json", b"[1, null]"),
        *((f"renamed.{kind}", render(report([candidate("Ann")]), kind)) for kind in ("csv", "xlsx", "json")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_holds_no_resume_is_refused(name, data):
    with pytest.raises(DocumentError) as refusal:
        read_people(data, name)
    assert refusal.value.kind == "unsupported"


CY = {
    "basics": {"name": "Cy Wren", "email": "cy@example.org", "image": "data:image/png;base64,AAAA", "location": None},
    "work": [
        {"name": "Moss Digital", "position": "Web Developer", "startDate": "2018-01-01", "highlights": ["Built shops"]},
        {"company": "Fern", "position": "Tester", "startDate": "2015", "endDate": "2017-06", "description": "A bank"},
    ],
    "education": [{"institution": "Lakeview University", "studyType": "Bachelor", "area": "Physics", "endDate": 2014}],
    "skills": [{"name": "Web", "keywords": ["JavaScript", "CSS"]}, "SQL"],
    "languages": [{"language": "German", "fluency": "Fluent"}],
}


def test_a_json_resume_is_one_person():
    resume = read_people(json.dumps(CY).encode("utf-16"), "cv.JSON")
    assert (resume.name, resume.email) == ("Cy Wren", "cy@example.org")
    assert [(each.title, each.began, each.ended) for each in resume.positions] == [
        ("Web Developer", "2018-01", "present"),
        ("Tester", "2015", "2017-06"),
    ]
    assert {"JavaScript", "CSS", "SQL"} <= set(resume.skills)
    assert "Bachelor in Physics, Lakeview University, 2014" in resume.text and "German (Fluent)" in resume.text
    assert "bank" not in resume.text and "AAAA" not in resume.text


def test_a_list_of_json_resumes_is_several_and_damage_names_its_line():
    for several in ([CY, CY], {"count": 2, "resumes": [CY, CY]}):
        assert read_people(json.dumps(several).encode(), "all.json") == ["record 1.txt", "record 2.txt"]
    with pytest.raises(DocumentError, match="line 2"):
        read_people(b'{"basics":\n{,}}', "cv.json")


@pytest.mark.parametrize(
    ("cells", "written", "absent"),
    [
        ({"Experience (months)": "18"}, "1.5 years of experience", "18"),
        ({"Experience (in months)": "120"}, "10 years of experience", "120"),
        ({"Title": "Ms", "Company": "Elm Stores"}, "Elm Stores", "Ms"),
        ({"Email (referee)": "kim@example.org"}, "Di Vance", "kim@"),
        ({"Name": "VANCE, DI"}, "DI VANCE", "VANCE,"),
        ({"Name": "van der Berg, Di"}, "Di van der Berg", "Berg,"),
        (
            {"Current title": "", "Current company": "Elm", "Previous title": "Clerk", "Previous company": "Oak"},
            "Clerk, Oak",
            "Clerk, Elm",
        ),
    ],
)
def test_a_column_means_what_its_whole_title_and_its_cells_say(cells, written, absent):
    row = {"Name": "Di Vance", "Skills": "Tills"} | cells
    [text] = texts(table([row, row.values()]))
    assert written in text
    assert absent not in text


def test_a_blank_end_is_the_present_only_for_the_latest_position():
    titles = ["Name", "Email", "Position Title", "Company", "Start Date", "End Date"]
    held = [["Porter", "Oak Hotel", "2009-02-01", ""], ["Cook", "The Larch", "2021-05-01", ""]]
    resume = person(titles, *(["Di Vance", "di@example.org", *each] for each in held))
    assert "Feb 2009 - Present" not in resume.text and "Feb 2009" in resume.text and "May 2021 - Present" in resume.text
    assert "The position begun in 2009 has no end date, so its length is not known." in resume.warnings


@pytest.mark.parametrize("last", [["Total", "", "2 resumes"], ["", "Grand Total: 2", "2"], ["Count", "2", "2"]])
def test_a_row_of_totals_is_nobody(last):
    assert texts(table([*ROWS, last])) == texts(table(ROWS))


def test_a_person_whose_row_starts_with_a_word_for_a_total_is_kept():
    rated = [[rating, *row] for rating, row in zip(["Rating", "Average", "Good"], ROWS, strict=True)]
    assert texts(table(rated)) == texts(table(ROWS))
