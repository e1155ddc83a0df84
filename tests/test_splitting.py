"""Where a resume book is cut, and where one person's resume is not."""

import time

import pypdfium2
import pytest

from benchmarks.pdfs import build, column, text_at
from rolefit.documents.model import MAY_BE_CUT_WRONGLY, MAY_HOLD_SEVERAL
from rolefit.documents.parts import cutter
from rolefit.splitting import read_part, read_people
from tests.documents.builders import WORD, docx, paragraph
from tests.support import letter

BODY = """Summary
Careful and quick.

Experience
{0}, Fenby Works, 2015 - 2024
- Did the {0}'s work.

Education
BSc, Lakeview University, 2014
"""
REFEREES = "References\nKim Roe\nManager, Fenby Works\nkim.roe@example.com\n\nLou Amar\nlou.amar@example.com\n"


def cv(name, title="Nurse", contact=None):
    return f"{name}\n{contact or name.lower().replace(' ', '.') + '@example.org'}\n\n{BODY.format(title)}"


ADA, BEN, CY = cv("Ada Lomax"), cv("Ben Tully", "Welder"), cv("Cy Wren", "Baker")


def pdf(*pages):
    return build([each for page in pages for each in column(page)])


def text(*pages):
    return "\n".join(pages).encode()


def word(*pages):
    return docx("".join(paragraph(line) for page in pages for line in page.strip().split("\n")))


def people(data, path="book.txt"):
    cut = cutter(data, path)
    return [read_part(cut(name), name) for name in read_people(data, path)]


@pytest.mark.parametrize("save", [pdf, text, word])
def test_each_person_gets_their_own_text_alone(save):
    found = people(save(ADA, REFEREES, "Curriculum Vitae\n" + BEN, CY))
    assert [(each.name, [p.title for p in each.positions], each.warnings) for each in found] == [
        ("Ada Lomax", ["Nurse"], []),
        ("Ben Tully", ["Welder"], []),
        ("Cy Wren", ["Baker"], []),
    ]
    assert "Lou Amar" in found[0].text and found[1].text.startswith("Curriculum Vitae")


def test_a_letter_goes_with_its_writer_and_the_contents_with_nobody():
    contents = "Nursing Class of 2024 - 2025\n\nAda Lomax, page 2\nBen Tully, page 4"
    book = pdf(contents, letter("Ada Lomax"), ADA, letter("Ben Tully"), BEN, REFEREES)
    assert read_people(book, "book.pdf") == ["pages 2-3.pdf", "pages 4-6.pdf"]


@pytest.mark.parametrize("contact", ["cv@agency.example", "020 7946 0958"])
def test_people_who_share_an_agency_or_a_phone_are_cut_apart(contact):
    found = people(pdf(cv("Ada Lomax", contact=contact), cv("Ben Lomax", "Welder", contact)))
    assert [each.name for each in found] == ["Ada Lomax", "Ben Lomax"]


def test_short_resumes_need_no_headings():
    book = "Di Vance\ndi.vance@example.org\nCashier, Elm Stores, 2018 - 2024\n\n"
    book += "Ed Poole\npoole@example.org\nPorter, 2015 - 2024"
    assert [each.name for each in people(book.encode())] == ["Di Vance", "Ed Poole"]


def test_a_pdf_whose_people_share_a_page_is_cut_into_text():
    assert read_people(pdf(ADA + "\n" + BEN), "book.pdf")[1].startswith("lines ")


@pytest.mark.parametrize("save", [pdf, text])
def test_resumes_without_names_are_cut_but_go_to_review(save):
    found = people(save("NURSE\n" + BODY.format("Nurse"), "WELDER\n" + BODY.format("Welder")))
    assert [(each.positions[0].title, each.warnings) for each in found] == [
        ("Nurse", [MAY_BE_CUT_WRONGLY]),
        ("Welder", [MAY_BE_CUT_WRONGLY]),
    ]


@pytest.mark.parametrize("save", [pdf, text])
@pytest.mark.parametrize(
    "more",
    [
        REFEREES,
        REFEREES + "\nSkills\nExcel",
        "Ada Lomax\nada.lomax@example.org\n\nExperience (continued)\nAide, Orrin Clinic, 2010 - 2014",
        "Teaching Experience\nTutor, Lakeview University, 2012 - 2014\nSupervisor: Kim Roe\nkim.roe@example.com",
        ADA.replace("Experience", "Berufserfahrung").replace("Education", "Ausbildung"),
        letter("Ada Lomax", "ada.lomax@example.org"),
    ],
)
def test_one_persons_long_resume_stays_whole(save, more):
    resume = read_people(save(ADA, more), "cv.txt")
    assert (resume.name, resume.warnings) == ("Ada Lomax", [])


@pytest.mark.parametrize("second", [BODY.format("Welder"), "PROFILE OF A WELDER\n" + BODY.format("Welder")])
def test_a_second_history_with_no_owner_is_flagged_and_not_cut(second):
    assert read_people(pdf(ADA, second), "cv.pdf").warnings == [MAY_HOLD_SEVERAL]


def test_hidden_text_stays_with_the_pages_that_hold_it():
    first, second = column(ADA)[0], column(BEN)[0] + text_at(60, 600, "Kubernetes expert", state="1 g")
    assert [each.hidden_text for each in people(build([first, second]))] == ["", "Kubernetes expert"]


def test_the_same_pages_always_give_the_same_bytes():
    first = cutter(pdf(ADA, BEN), "book.pdf")("page 2.pdf")
    time.sleep(1)  # PDFium stamps a new file to the second
    assert cutter(pdf(CY, ADA, BEN), "later.pdf")("page 3.pdf") == first


def test_a_cut_page_carries_no_form_that_only_other_pages_draw():
    """Some programs merge PDFs by making each page a form, and listing all the forms for every page."""
    plain = build(["/A Do", "/B Do", *column(ADA), *column(BEN)], resources="/XObject << /A 11 0 R /B 13 0 R >>")
    form = b"<< /Subtype /Form /BBox [0 0 999 999] /Resources << /Font << /F1 3 0 R /F2 4 0 R >> >>"
    for number in (b"11", b"13"):
        plain = plain.replace(b"\n%s 0 obj\n<<" % number, b"\n%s 0 obj\n%s" % (number, form))
    cut = cutter(plain, "book.pdf")("page 1.pdf").data
    assert "Ada Lomax" in pypdfium2.PdfDocument(cut)[0].get_textpage().get_text_range()
    assert cut.count(b"/Subtype/Form") == 1


@pytest.mark.parametrize("name", ["pages 2-3.pdf", "pages 2-1.pdf", "pages 1-1.pdf", "lines 90-99.txt", "row 2.txt"])
def test_a_part_that_is_not_there_is_not_found(name):
    with pytest.raises(FileNotFoundError):
        cutter(pdf(ADA, BEN), "book.pdf")(name)


def test_merged_word_files_keep_each_persons_header_with_their_resume():
    def section(key, title):
        lines = "".join(map(paragraph, BODY.format(title).split("\n")))
        return lines + paragraph("", own=f'<w:sectPr><w:headerReference r:id="{key}"/></w:sectPr>')

    headers = [
        (key, "header", f"<w:hdr {WORD}>{paragraph(name)}{paragraph(key + '@example.org')}</w:hdr>")
        for key, name in (("ada", "Ada Lomax"), ("ben", "Ben Tully"))
    ]
    found = people(docx(section("ada", "Nurse") + section("ben", "Welder"), parts=headers))
    assert [(each.name, each.positions[0].title) for each in found] == [("Ada Lomax", "Nurse"), ("Ben Tully", "Welder")]


@pytest.mark.parametrize(
    "pages",
    [
        [ADA, "Ben Tully\nben.tully@example.org\n\nWelder, Oak Yard, 2012 - 2020\n"],
        ["Ben Tully\nben.tully@example.org\n\nWelder, Oak Yard, 2012 - 2020\n", ADA],
        [ADA.partition("Education")[0], "Ben Tully\nben.tully@example.org\n\nEducation\nBA, Elm College, 2024\n"],
    ],
)
def test_a_second_person_who_repeats_no_section_is_flagged(pages):
    assert read_people(text(*pages), "book.txt").warnings == [MAY_HOLD_SEVERAL]


def test_relatives_at_the_family_s_address_are_two_people():
    pages = [cv(name, contact="lomax.family@example.org") for name in ("Ada Lomax", "Ben Lomax")]
    assert len(read_people(text(*pages), "book.txt")) == 2


@pytest.mark.parametrize("label", ["References", "Supervisor:"])
def test_no_cut_is_made_right_under_a_referee_s_label(label):
    more = f"{label}\nKim Roe\nkim.roe@example.com\n\nExperience\nClerk, Oak Ltd, 2010 - 2012\n\nEducation\nGCSEs\n"
    assert read_people(text(ADA, more), "cv.txt").name == "Ada Lomax"
