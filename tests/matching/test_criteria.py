import pytest

from rolefit.advert.checks import check_criteria
from rolefit.errors import RolefitError
from rolefit.matching.criteria import read_criteria, write_criteria
from rolefit.model import Requirement
from tests.support import match, rolefit

WANTED = [
    Requirement(id="R1", text='Café work, "front" of house', priority="must", weight=1.5),
    Requirement(id="R2", text="=1+1 or Excel", priority="nice"),
]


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
    assert read_criteria(write_criteria(wanted).encode(encoding), "c.csv") == (wanted, [])


def test_no_cell_is_a_formula():
    assert ",=" not in write_criteria(WANTED)


@pytest.mark.parametrize(
    "text",
    [
        "priority;weight;text\nMust;1,5;Word, Excel\n;;\n",
        "priority\tweight\ttext\nmust\t1.5\tWord, Excel\n",
        "must, 1.5, Word, Excel\n",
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
def test_an_empty_file_or_a_workbook_gets_advice(data, advice):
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
    assert report["job"]["requirements"][-1] == {"id": "R3", "text": "Baking bread", "priority": "must", "weight": 3}
