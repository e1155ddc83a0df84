import pytest

from rolefit.documents.model import Document
from rolefit.parsing import parse_resume
from tests.resume.parsing import BODY, parse


@pytest.mark.parametrize(
    ("top", "name"),
    [
        ("Ana Ruiz", "Ana Ruiz"),
        ("# **Ana Ruiz**", "Ana Ruiz"),
        ("ANA RUIZ", "ANA RUIZ"),
        ("Page One\nAna Ruiz", "Ana Ruiz"),
        ("Ana Ruiz Page 1 of 2", "Ana Ruiz"),
        ("Ana Page", "Ana Page"),
        ("A N A   R U I Z", "ANA RUIZ"),
        ("A N A R U I Z\nana.ruiz@example.com", "ANA RUIZ"),
        ("ANA\nRUIZ\nData Engineer", "ANA RUIZ"),
        ("Ana  Ruiz", "Ana Ruiz"),
        ("ana ruiz\nana.ruiz@example.com", "ana ruiz"),
        ("Ruiz, Ana", "Ana Ruiz"),
        ("Dr. Ana Ruiz, PhD, RN", "Ana Ruiz"),
        ("Ana Ruiz RN BSN", "Ana Ruiz"),
        ("Ana Ruiz (she/her)", "Ana Ruiz"),
        ("Ana Ruiz - Data Engineer", "Ana Ruiz"),
        ("Ana Ruiz Senior Data Engineer\naruiz@example.com", "Ana Ruiz"),
        ("Ana Ruiz ana@example.com 555-0100", "Ana Ruiz"),
        ("Data Engineer | Ana Ruiz", "Ana Ruiz"),
        ("Senior Data Engineer\nAna Ruiz", "Ana Ruiz"),
        ("Curriculum Vitae\n\nAna Ruiz", "Ana Ruiz"),
        ("Resume of Ana Ruiz", "Ana Ruiz"),
        ("Ana Ruiz's CV", "Ana Ruiz"),
        ("12 Mill Lane\nNew York\nAna Ruiz", "Ana Ruiz"),
        ("Personal Information\nName: Ana Ruiz", "Ana Ruiz"),
        ("Name\tMs. Ana Ruiz", "Ana Ruiz"),
        ("Name\nAna Ruiz", "Ana Ruiz"),
        ("First Name: Ana\nLast Name: Ruiz", "Ana Ruiz"),
        ("Nom : Ruiz\nPrénom : Ana", "Ana Ruiz"),
        ("Father's Name: Luis Ruiz\nName: Ana Ruiz", "Ana Ruiz"),
        ("Jan van der Berg", "Jan van der Berg"),
        ("María José de la Peña", "María José de la Peña"),
        ("Seán O’Brien-Walsh Jr.", "Seán O’Brien-Walsh Jr."),
        ("J. R. Okafor", "J. R. Okafor"),
        ("Robert (Bob) Miller", "Robert (Bob) Miller"),
        ("Grace Baker", "Grace Baker"),
        ("Dev Patel", "Dev Patel"),
        ("J A N E  TA Y L O R", "JANE TAYLOR"),
        ("A N A R U I Z\naruiz@example.com", "ANA RUIZ"),
        ("Dipl.-Ing. Ana Ruiz", "Ana Ruiz"),
        ("Do Thi Mai", "Do Thi Mai"),
        ("Constance Sterling", "Constance Sterling"),
        ("Sukarno\nsukarno@example.com", "Sukarno"),
        ("Иван Петров", "Иван Петров"),
        ("王小明", "王小明"),
        ("محمد الفارسي", "محمد الفارسي"),
        ("प्रिया शर्मा", "प्रिया शर्मा"),
    ],
)
def test_the_name_is_found(top, name):
    assert parse(f"{top}\n{BODY}").name == name


@pytest.mark.parametrize(
    "top",
    [
        "",
        "[NAME]\nMarket Growth",
        "Your Name",
        "PAGE TWO OF THREE",
        "Name: [NAME]",
        "Senior Data Engineer",
        "REGISTERED NURSE",
        "Line Cook",
        "Head Baker",
        "Forklift Operator\nHeavy Equipment",
        "Curriculum Vitae",
        "Northfield Recruitment Ltd",
        "San Francisco",
        "Springfield, IL",
        "Springfield, Illinois",
        "Python, Django",
        "Page 1 of 2",
        "Hard Working And Honest",
        "ana.ruiz@example.com",
    ],
)
def test_no_name_is_better_than_a_wrong_one(top):
    assert parse(f"{top}\n{BODY}").name is None


SIDEBAR = (
    "CONTACT\n{email}\n555-0100\nSKILLS\nAdobe Photoshop\nPublic Speaking\nAna Ruiz\nData Engineer\n" + BODY.upper()
)


def test_after_a_sidebar_the_headline_shows_the_name():
    resume = parse(SIDEBAR.format(email="x1@example.com"), headline="Ana Ruiz")
    assert (resume.name, resume.skills) == ("Ana Ruiz", ["Adobe Photoshop", "Public Speaking"])


def test_after_a_sidebar_the_email_shows_the_name():
    assert parse(SIDEBAR.format(email="aruiz@example.com")).name == "Ana Ruiz"


def test_a_headline_that_is_no_name_is_ignored():
    assert parse(f"DATA ENGINEER\nAna Ruiz\n{BODY}", headline="DATA ENGINEER").name == "Ana Ruiz"


WORK = "\n\nExperience\nWelder, Dock Works, 2012 - 2024\n- Welded pipe.\n"


@pytest.mark.parametrize(
    ("top", "name"),
    [
        ("BIO-DATA\nName of the Applicant (in block letters) : ANA RUIZ\nFather's Name : Pedro Soto", "ANA RUIZ"),
        ("RESUME\n1. Father's Name : Pedro Soto\n2. Name : Ana Ruiz", "Ana Ruiz"),
        ("Husband's Name\tPedro Soto", None),
        ("Father's name\nPedro Soto", None),
        ("Emergency contact: Pedro Soto", None),
        ("Ana Ruiz D/O Pedro Soto\nVisa Status: Transferable Iqama", "Ana Ruiz"),
        ("Ana Ruiz, daughter of Pedro Soto", "Ana Ruiz"),
        ("Visa: Golden Residency", None),
        ("Green Card Holder", None),
        ("Personal Information\nSex: Female / Status: Single", None),
        ("Indian Hindu", None),
        ("Reverse Chronological Resume Example\nAna Ruiz", "Ana Ruiz"),
        ("Modern Minimalist CV\nAna Ruiz", "Ana Ruiz"),
        ("Speech Therapy", None),
        ("GUNNERY SERGEANT", None),
        ("Wulandari\nPipe Fitter", "Wulandari"),
        ("Welding", None),
        ("Confidential", None),
        ("Singapore", None),
        ("María del Carmen de la Cruz y Villalobos", "María del Carmen de la Cruz y Villalobos"),
    ],
)
def test_relatives_statuses_and_templates_are_not_the_name(top, name):
    resume = parse(f"{top}\nxq77@example.org{WORK}", headline=top.partition("\n")[0] if "Resume" in top else "")
    assert resume.name == name
    assert not any(word in resume.blind for word in (name or "").split() if len(word) > 3)
    assert "Soto" not in resume.blind or "Emergency" in top


@pytest.mark.parametrize(
    ("file_name", "name"),
    [("CV_AnaRuiz-2026.pdf", "Ana Ruiz"), ("ruiz, ana.docx", "Ana Ruiz"), ("Pipe Welding.pdf", None), ("cv.pdf", None)],
)
def test_the_files_name_shows_a_name_below_a_sidebar(file_name, name):
    text = f"Skills\nPipe Welding\nRigging\n\nLanguages\nSpanish\n\nAna Ruiz{WORK}"
    assert parse_resume(Document("pdf", text), "", file_name).name == name


@pytest.mark.parametrize(
    ("top", "name"),
    [
        ("Ana Ruiz\nFather\nName: Luis Ruiz", "Ana Ruiz"),
        ("Next of kin\nLuis Ruiz", None),
        ("Recruiter: Kim Roe\nAna Ruiz", "Ana Ruiz"),
        ("Prepared for: Kim Roe\nAna Ruiz", "Ana Ruiz"),
        ("Recruiter\nAna Ruiz", "Ana Ruiz"),
        ("Roman Catholic\nAna Ruiz", "Ana Ruiz"),
        ("STEM OPT\nAna Ruiz", "Ana Ruiz"),
        ("Awesome CV\nAna Ruiz", "Ana Ruiz"),
        ("Suharti\nCirebon, Indonesia", "Suharti"),
    ],
)
def test_the_lines_around_a_name_do_not_take_its_place(top, name):
    assert parse(f"{top}\nx77@example.com\n{BODY}").name == name
