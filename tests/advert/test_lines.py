import pytest

from rolefit.advert.clauses import one_requirement_each, stated_priority
from rolefit.advert.lines import read_lines


def texts(advert):
    return [line.text for line in one_requirement_each(read_lines(advert))]


@pytest.mark.parametrize(
    "line",
    [
        "B.E. in Civil or M.Tech. Structures",
        "Ph.D. Chemistry, or a B.Sc. Physics",
        "U.S. GAAP, e.g. Revenue recognition",
        "Min. 3 yrs. Java (incl. Spring. Boot too)",
        "Node.js and ASP.NET",
        "Scanning with 3Shape for 10Years",
        "Telephone sales EXPERIENCE REQUIRED",
        "Strong spreadsheet SKILLS",
        "Experience administering EMPLOYEE BENEFITS",
        "Must meet DOT PHYSICAL REQUIREMENTS",
        "Experience with 360Learning",
        "Lift and carry boxes of stock that weigh up to 50 lbs. - Occasionally",
        "Must meet the MINIMUM REQUIREMENTS",
        "Two years of building services with nodeJS, mongoDB and javaScript frameworks",
        "Current Pediatric Advanced Life Support certification from an approved provider, renewed every two years",
    ],
)
def test_a_line_is_not_cut_at_an_abbreviation_or_a_name(line):
    assert texts(f"- {line}\n") == [line]


@pytest.mark.parametrize(
    "rows",
    [
        ["Three years of experience in the management of commercial property", "Knowledge of service charges"],
        ["three years of experience in the management of commercial property", "knowledge of service charges"],
        ["Experience in building and releasing applications for phones and tablets", "iOS development"],
        ["What we are looking for", "experience of payroll"],
    ],
)
def test_a_line_without_a_bullet_is_not_glued_to_the_next(rows):
    assert texts("\n".join(rows)) == rows


@pytest.mark.parametrize(
    "rows",
    [
        ["- Experience of reporting in", "Tableau"],
        ["- Experience of reporting", "  Tableau dashboards"],
        ["Applicants need three years of experience in the management of", "commercial property"],
    ],
)
def test_a_wrapped_line_is_joined(rows):
    assert texts("\n".join(rows)) == [" ".join(row.strip("- ") for row in rows)]


@pytest.mark.parametrize("joint", [" • ", "- ", " ", ". "])
def test_a_list_that_lost_its_line_breaks_is_cut_again(joint):
    items = ["Two years of work in a public library", "Knowledge of cataloguing rules", "Ability to run story sessions"]
    assert [text.rstrip(".") for text in texts(joint.join(items))] == items


@pytest.mark.parametrize("joint", [" ", "", " - "])
def test_lost_line_breaks_are_found_before_any_word_and_not_before_a_name(joint):
    items = [
        "Associate degree in Business Administration or a related field",
        "Competence with SharePoint and Microsoft Excel reporting",
        "Background in residential lending",
        "Current notary commission in the state of Ohio preferred",
        "Reconcile escrow accounts every month",
    ]
    assert texts(joint.join(items)) == items


def test_a_plain_heading_is_cut_from_the_names_around_it():
    items = ["Four years of drafting in Civil 3D", "Preferred Qualifications", "Professional Engineer license"]
    assert texts(" ".join(items)) == items


@pytest.mark.parametrize(
    ("joint", "items"),
    [
        (" ", ["Keep the stock room tidy", "DESIRED SKILLS"]),
        (" ", ["Knowledge of COSHH", "PREFERRED QUALIFICATIONS", "Forklift licence"]),
        ("", ["DUTIES AND RESPONSIBILITIES", "Greet the guests"]),
        ("", ["Audits to ISO 14001", "Root cause analysis"]),
        ("", ["Two years in A/P", "Sage payroll"]),
    ],
)
def test_a_line_is_not_glued_to_a_heading_in_capitals_a_number_or_initials(joint, items):
    assert texts(joint.join(items)) == items


def test_a_bracket_that_is_open_at_the_end_of_a_row_joins_the_next():
    assert texts("Design tools (such as Adobe\nIllustrator) and print") == [
        "Design tools (such as Adobe Illustrator) and print"
    ]


@pytest.mark.parametrize(
    ("advert", "joined"),
    [
        ("- Experience with one of the following:\n  - Ruby\n  - Go\n  - C\n- SQL", "Experience with Ruby, Go or C"),
        ("• Any of these licences:\n  ◦ RN\n  ◦ LPN\n• SQL", "Any of these licences: RN or LPN"),
        (
            "You need either:\n1. A law degree, with honours; or\n2. CILEX\nSQL",
            "You need A law degree, with honours; or CILEX",
        ),
    ],
)
def test_one_of_the_following_is_one_line(advert, joined):
    assert texts(advert) == [joined, "SQL"]


@pytest.mark.parametrize(
    ("line", "priorities"),
    [
        ("Accounting software, Sage preferred", [None]),
        ("Bachelor's degree, MBA or CPA preferred", [None]),
        ("Nursing degree (BSN preferred)", [None]),
        ("Sales experience, preferably in software", [None]),
        ("Word, Excel or Visio preferred", ["nice"]),
        ("Dispatching, 2 years (Preferred)", ["nice"]),
        ("Teaching certificate (desirable for senior posts)", ["nice"]),
        ("Welding is a plus, but we will train you", ["nice"]),
        ("Two years of dispatching. Preferred, but not required.", ["nice"]),
        ("Prefer a degree in history", ["nice"]),
        ("Spanish and Korean are pluses", ["nice"]),
        ("Excel, Power BI a plus", [None, "nice"]),
        ("CPA required; for senior roles an MBA is preferred", ["must", "nice"]),
        ("SQL (for reporting, Tableau preferred)", [None]),
        ("Diploma required, degree preferred", ["must", "nice"]),
    ],
)
def test_a_wish_is_told_from_a_wished_for_detail(line, priorities):
    assert [stated_priority(text) for text in texts(line)] == priorities
