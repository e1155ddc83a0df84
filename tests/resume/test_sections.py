import pytest

from rolefit.resume.headings import is_heading
from rolefit.resume.sections import sections_of
from tests.resume.parsing import BODY, parse


def kind_of(text, phrase):
    return parse(text).section_at(text.index(phrase))


@pytest.mark.parametrize(
    ("heading", "kind"),
    [
        ("WORK HISTORY", "experience"),
        ("W O R K   E X P E R I E N C E", "experience"),
        ("E D U C AT I O N", "education"),
        ("S K I L L S  A N D  T O O L S", "skills"),
        ("## Relevant Experience", "experience"),
        ("**Education**", "education"),
        ("3. EDUCATION", "education"),
        ("IV. Professional Experience", "experience"),
        ("■ Skills", "skills"),
        ("g Education", "education"),
        ("\uf0b1 Work Experience", "experience"),
        ("--- Projects ---", "projects"),
        ("=== SKILLS ===", "skills"),
        ("Summary or objective", "summary"),
        ("Education & Training:", "education"),
        ("Licenses/Certifications", "certifications"),
        ("Skills, Tools and Interests", "skills"),
        ("Leadership & Work Experience", "experience"),
        ("CUSTOMER SERVICE EXPERIENCE", "experience"),
        ("Experience (continued)", "experience"),
        ("Volunteer Experience", "other"),
        ("Beruflicher Werdegang", "experience"),
        ("EXPÉRIENCES PROFESSIONNELLES", "experience"),
        ("Formación académica", "education"),
        ("Istruzione e formazione", "education"),
        ("Competências", "skills"),
        ("Werkervaring", "experience"),
        ("WYKSZTAŁCENIE", "education"),
        ("Arbetslivserfarenhet", "experience"),
        ("Опыт работы", "experience"),
    ],
)
def test_headings_are_known(heading, kind):
    first = "Profile" if kind == "other" else "Awards"
    assert kind_of(f"Ana Ruiz\n\n{first}\nSomething else.\n\n{heading}\nWhat follows.\n", "What follows") == kind


@pytest.mark.parametrize("line", ["EXPERIENCE", "## Skills", "Education:", "  Work history ", "S K I L L S"])
def test_a_heading_alone_is_a_heading(line):
    assert is_heading(line)


@pytest.mark.parametrize(
    "line",
    [
        "",
        "Skills: Python",
        "User Experience",
        "- Training",
        "experience.",
        "Project Manager",
        "5 years of experience",
        "Communication Skills",
    ],
)
def test_content_is_not_a_heading(line):
    assert not is_heading(line)


@pytest.mark.parametrize("joint", [": ", "\t", "    ", " "])
def test_content_may_share_the_headings_line(joint):
    text = f"Ana Ruiz\nSKILLS{joint}Python, SQL\nEDUCATION{joint}History degree\n"
    assert parse(text).skills == ["Python", "SQL"]
    assert kind_of(text, "History") == "education"


@pytest.mark.parametrize(
    "label", ["Achievements:", "Key Projects:", "Skills: Python", "Technologies: Go", "### Projects", "Summary:"]
)
def test_a_label_inside_a_position_does_not_end_the_section(label):
    text = (
        f"## Experience\nAnalyst, Acme, 2020 - 2022\n{label}\n- Cut costs.\n"
        "Clerk, Globex, 2018 - 2020\n- Filed.\n## Education\nBA\n"
    )
    assert kind_of(text, "Cut costs") == kind_of(text, "Filed") == "experience"


def test_items_of_a_list_do_not_start_sections():
    text = "SKILLS\nTraining\nLeadership\n- Education\nLanguages: Java, Go\nPayroll\nEDUCATION\nBA History\n"
    assert parse(text).skills == ["Training", "Leadership", "Education", "Java", "Go", "Payroll"]


def test_positions_and_degrees_without_headings_get_their_sections():
    text = (
        "Ana Ruiz\n\nCashier, Corner Books, 2019 - 2022\nRan the till.\n\nBA History, Lakeshore College, 2015 - 2019\n"
    )
    assert sections_of(parse(text)) == {
        "other": "Ana Ruiz",
        "experience": "Cashier, Corner Books, 2019 - 2022\nRan the till.",
        "education": "BA History, Lakeshore College, 2015 - 2019",
    }


def test_sections_of_one_kind_are_joined():
    assert sections_of(parse(f"Skills\nSQL\n{BODY}\nLanguages\nThai\n"))["skills"] == "Skills\nSQL\n\nLanguages\nThai"


def test_skills_lose_their_levels_and_lead_ins():
    text = "Skills\n- Proficient in Excel, C++ (5 years)\n- Cloud: AWS (EC2, S3) | .NET\n- Spanish: fluent\n- excel\n"
    assert parse(text).skills == ["Excel", "C++", "AWS", "EC2", "S3", ".NET", "Spanish"]
