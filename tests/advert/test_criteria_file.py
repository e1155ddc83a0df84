import io
from datetime import date

import pytest
import xlsxwriter

from rolefit.advert.checks import check_criteria
from rolefit.advert.criteria_file import read_criteria
from rolefit.errors import RolefitError
from rolefit.model import ReportJob, Requirement
from rolefit.model.criteria import CriteriaReview
from rolefit.reports.criteria import criteria_file, write_csv
from tests.in_process import match, rolefit
from tests.reports.reading import members

WANTED = [
    Requirement(id="R1", text='Café work, "front" of house', priority="must", weight=1.5),
    Requirement(id="R2", text="=1+1 or Excel", priority="nice"),
    Requirement(id="R3", text="#1 in sales;=2+2", priority="must", use="knockout"),
    Requirement(id="R4", text="Willing to travel", priority="nice", use="ask"),
    Requirement(id="R5", text="Able to lift 20 kg", priority="must", use="score"),
]
PASSED_OVER = [Requirement(id="", text='- "Forklift", counterbalance', priority="must")]


def review(requirements, passed_over=()):
    job = ReportJob(id="job", path="job.txt", title="Clerk", requirements=requirements)
    return CriteriaReview(job, {each.id: "Looks for it." for each in requirements}, list(passed_over), None, [])


def write_criteria(requirements):
    return write_csv(review(requirements, PASSED_OVER))


def workbook(*sheets, hidden=(), merged=None):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "d-mmm"}) as book:
        for index, rows in enumerate(sheets):
            sheet = book.add_worksheet()
            if merged:
                sheet.merge_range(merged, "")
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            sheet.hide() if index in hidden else sheet.activate()
    return data.getvalue()


def read(content):
    requirements, _ = read_criteria(content.encode() if isinstance(content, str) else content, "c")
    return [(each.priority, each.weight, each.text, each.use) for each in requirements]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_written_file_reads_back_however_it_is_saved(encoding, line_end):
    data = write_criteria(WANTED).replace("\n", line_end).encode(encoding)
    assert read_criteria(data, "c.csv") == (WANTED, [])


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Znajomość języka polskiego"),
        ("cp1251", "Опыт работы бухгалтером"),
        ("cp1254", "Yazılım geliştirme"),
        ("cp932", "システム開発の経験"),
        ("cp1252", "Bachelor’s degree, 3–5 years, £1m budget"),
    ],
)
def test_a_file_that_excel_saved_in_the_systems_code_page_is_not_garbled(encoding, text):
    wanted = [Requirement(id="R1", text=text, priority="must")]
    assert read_criteria(write_csv(review(wanted)).encode(encoding), "c.csv") == (wanted, [])


def test_no_cell_is_a_formula():
    assert ",=" not in write_criteria(WANTED) and ";=" not in write_criteria(WANTED)
    assert b"<f>" not in members(criteria_file(review(WANTED, PASSED_OVER), "xlsx"))["xl/worksheets/sheet1.xml"]


def test_a_written_workbook_reads_back_without_the_lines_passed_over():
    data = criteria_file(review(WANTED, PASSED_OVER), "xlsx")
    assert read_criteria(data, "c.xlsx") == (WANTED, []) and b"Forklift" in members(data)["xl/sharedStrings.xml"]


def test_a_line_that_was_passed_over_is_added_by_one_edit():
    assert read(write_criteria(WANTED).replace("#must", "must"))[-1] == ("must", 1, PASSED_OVER[0].text, "score")


@pytest.mark.parametrize(
    "text",
    [
        "Criteria, spring round\n\nImportance;Weight (1-5);Requirement\nEssential;2,5;SAP\n;;\nDesirable;;Xero\n",
        "Criteria\nJob:,Clerk\n#,Criterion,E/D,Weighting,Notes\n1,SAP,E,2.5,ask Kim\n2,Xero,D,1,\nTotal,,,3.5,\n",
        "#, Criterion, E/D, Weighting\n#1, SAP, E, 2.5\n# 2, Xero, D, 1\n# A note, of 2 parts\n",
        ",Criterion,E/D,Weighting\n#1,SAP,E,2.5\n#2,Xero,D,1\n",
        "Skill,Essential,Desirable,Points\nSAP,✓,,2.5\nXero,,x,\n",
        "Requirement,Required?,Weight\nSAP,Yes,250%\nXero,,100%\n",
        "Requirement,Weight\nMust-haves\nSAP,2.5\nNice to have:\nXero\n",
        "Category,Requirement,Description,Priority,Weight\nTools,SAP,Our ERP,must,2.5\nTools,Xero,,nice,1\n",
        "must,2.5,SAP\npriority,weight,text\nnice,1,Xero\npriority,weight,text\n",
        "sep=;\n;Priority;Weight;Text;;\n;must;2,5;SAP;;\n;nice;1;Xero;;\n;# A note;;;;\n;skip;1;Sage;;\n",
    ],
)
def test_titles_subheadings_ticks_and_other_column_names_are_read(text):
    assert read(text) == [("must", 2.5, "SAP", "score"), ("nice", 1, "Xero", "score")]


def test_a_number_sign_makes_no_comment_only_before_a_number_that_fills_its_cell():
    assert read("Text,Priority\n#2nd round criteria\nSAP,nice\n") == [("nice", 1, "SAP", "score")]
    assert read(workbook([["#", None, "Text"], ["#1", None, "SAP"]])) == [("must", 1, "SAP", "score")]


def test_a_workbook_is_read_from_its_first_visible_table_with_merged_cells_and_numbers():
    table = [["Criteria"], [], ["Priority", "Text", "Knock-out"], ["Nice", 1099, True], [None, "Xero", False]]
    data = workbook(
        [["Text"], ["Hidden"]], [["Filled in by Kim"]], table, [["Text"], ["Cook"]], hidden=[0], merged="A4:A5"
    )
    assert read(data) == [("nice", 1, "1099", "knockout"), ("nice", 1, "Xero", "score")]
    [warning] = read_criteria(data, "c.xlsx").warnings
    assert 'Not read: "Sheet4"' in warning


def test_a_weight_whose_formula_failed_is_not_taken_for_one_in_silence():
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["Text", "SAP", "Xero"])
        sheet.write_column(0, 1, ["Weight", 3])
        sheet.write_formula(2, 1, "=1/0", None, "#DIV/0!")
    assert read_criteria(data.getvalue(), "c.xlsx").warnings == ["The workbook gives no weight for R2, so 1 is used."]


def test_a_blank_use_goes_by_the_wording_and_says_so():
    requirements, [warning] = read_criteria(b"must,1,SAP\nmust,1,Able to lift 20 kg\n", "c.csv")
    assert [each.use for each in requirements] == ["score", "ask"] and "not scored: R2" in warning


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("Urgency,Weight,Requirement,Owner\nnice,5,COBOL,Kim\n", 'line 1.*column "Urgency" or "Owner".*Rename'),
        ("Priorität;Gewicht;Anforderung\nmust;1;SAP\n", '"Priorität" is neither a priority nor the name of a column'),
        ("Text,Priority,Importance\nSAP,must,nice\n", '"Priority" and "Importance" both'),
        ("Priority,Weight\nmust,1\n", "no column holds the requirements"),
        ("Text,,Weight\nSAP,nice,1\n", 'line 2: "nice" is in a column with no name'),
        ("Text,Importance\nSAP,High\n", 'line 2: the priority is "High"'),
        ("Text,Essential,Desirable\nSAP,x,x\n", "both must and nice"),
        ("Text,Essential\nSAP,maybe\n", '"maybe". Write yes or no'),
        ("priority,weight,text,use\nmust,1,Notary,knokout\n", 'use is "knokout". Write score, knockout or ask'),
        ("priority,weight,text\nmust,1,5,SAP\n", "line 2.*weight.*in quotes"),
        ("Text,Weight\n#NAME?,1\n", "line 2: the requirement has no text"),
        (workbook([[], ["Text", "Weight"], ["SAP", date(2026, 5, 1)]]), 'sheet "Sheet1", row 3: the weight is "2026'),
    ],
    ids=lambda value: value if isinstance(value, str) else "workbook",
)
def test_what_is_not_understood_is_named_in_an_error(content, words):
    with pytest.raises(RolefitError, match=words):
        read(content)


@pytest.mark.parametrize(
    "text",
    [
        "priority;weight;text\nMust;1,5;Word, Excel\n;;\n",
        "priority\tweight\ttext\nmust\t1.5\tWord, Excel\n",
        "must, 1.5, Word, Excel\n",
        "priority,weight,text,use\nmust,1.5,Word, Excel\n",
        "priority,weight,text,use\nmust,1.5,Word, Excel,score\n",
        'Text,Weight,Priority\n"Word, Excel",1.5,required\n',
    ],
)
def test_excel_and_notepad_habits_are_read(text):
    [requirement], _ = read_criteria(text.encode(), "c.csv")
    assert (requirement.text, requirement.priority, requirement.weight) == ("Word, Excel", "must", 1.5)


@pytest.mark.parametrize(
    "row", ["maybe,1,SQL", "must,heavy,SQL", "must,0,SQL", "must,nan,SQL", "must,1,", 'must,1,"SQL']
)
def test_a_bad_row_is_named_by_its_line(row):
    with pytest.raises(RolefitError, match=r"c\.csv, line 4"):
        read_criteria(f"priority,weight,text\n# a note\nmust,1,Python\n{row}\n".encode(), "c.csv")


@pytest.mark.parametrize(
    ("data", "advice"), [(b"", "Add a row"), (b"PK\x03\x04", "Save it as CSV"), (rb"{\rtf1 a}", "Save it as CSV")]
)
def test_an_empty_file_or_a_damaged_workbook_gets_advice(data, advice):
    with pytest.raises(RolefitError, match=advice):
        read_criteria(data, "c.csv")


def test_edited_criteria_lose_protected_traits_and_repeats():
    texts = ["Must be under 30", "Python", "python "]
    kept, warnings = check_criteria([Requirement(id="x", text=text, priority="must") for text in texts])
    assert ([(r.id, r.text) for r in kept], len(warnings)) == ([("R1", "Python")], 2)


def test_the_command_writes_a_file_that_match_reads_and_never_overwrites_edits(workdir):
    words = ("criteria", "--jd", "job.txt", "-o", "c.csv")
    assert rolefit(*words).returncode == 0
    edited = (workdir / "c.csv").read_text(encoding="utf-8").replace("nice,1,Kubernetes", "must,3,Baking bread")
    (workdir / "c.csv").write_text(edited, encoding="utf-8")
    again = rolefit(*words)
    assert again.returncode == 1 and "--overwrite" in again.stderr
    report = match("--criteria", "c.csv", "--embeddings", "off")
    wanted = {"id": "R3", "text": "Baking bread", "priority": "must", "weight": 3, "use": "score"}
    assert report["job"]["requirements"][-1] == wanted


def test_an_endless_requirement_is_refused_in_a_file_and_left_out_elsewhere():
    endless = "; ".join(f"tool{n}" for n in range(1100))
    with pytest.raises(RolefitError, match=r"c\.csv, line 2: .* at most 1,500 characters\. Shorten it"):
        read_criteria(f"priority,weight,text\nmust,1,{endless}".encode(), "c.csv")
    kept, [warning] = check_criteria([Requirement(id="", text=endless, priority="must"), WANTED[0]])
    assert kept == WANTED[:1] and "at most 1,500 characters" in warning and len(warning) < 200
