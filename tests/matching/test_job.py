import pytest

from rolefit.matching.job import parse_jd

WEB_PAGE = """Skip to main content
Home
Companies
We use cookies to improve your experience. Accept all cookies
Warehouse Team Leader
Acme Logistics
Apply now

Full job description
Acme has 40 years of experience in logistics.

What you'll be doing
Keeping stock records accurate

What we're looking for
2+ years of warehouse experience
Forklift licence (reach truck preferred)
Experience with SAP would be an advantage
No degree required

What's in it for you?
Free parking

Similar jobs
Crane Driver
Requirements
- 5 years of crane experience
"""


def listed(text):
    return [(r.priority, r.weight, r.text) for r in parse_jd(text).requirements]


def test_a_pasted_web_page_gives_only_the_job():
    assert parse_jd(WEB_PAGE).title == "Warehouse Team Leader"
    assert listed(WEB_PAGE) == [
        ("must", 1, "2+ years of warehouse experience"),
        ("must", 1, "Forklift licence (reach truck preferred)"),
        ("nice", 0.5, "Keeping stock records accurate"),
        ("nice", 1, "Experience with SAP would be an advantage"),
    ]


def test_requirements_are_found_in_prose():
    text = (
        "We're a family practice, founded in 1998. We are looking for a friendly Dental Nurse with two years of\n"
        "chairside experience. You must hold a GDC registration, and you will assist dentists. Polish is a plus.\n"
        "We offer 28 days of holiday. To apply, send your CV to us."
    )
    assert parse_jd(text).title == "Dental Nurse"
    assert listed(text) == [
        ("must", 1, "two years of chairside experience"),
        ("must", 1, "a GDC registration"),
        ("nice", 0.5, "you will assist dentists"),
        ("nice", 1, "Polish is a plus"),
    ]


def test_markdown_and_wrapped_bullets_give_the_jobs_own_words():
    text = "# Job title: Cook\n\n**Must have**\n* Experience with grills\n  or fryers.\n\n## Nice to have\n1. Baking\n"
    assert parse_jd(text).title == "Cook"
    assert listed(text) == [("must", 1, "Experience with grills or fryers"), ("nice", 1, "Baking")]


def test_one_line_may_hold_a_must_and_a_wish():
    found = listed("Requirements\n- Journeyman license required; master license preferred\n")
    assert [priority for priority, *_ in found] == ["must", "nice"]


@pytest.mark.parametrize(
    "text",
    [
        "python, sql, machine learning",
        "python\nsql\nmachine learning\n",
        "- python\n- sql\n- machine learning",
        "Skills: python; sql; machine learning",
        "python sql machine learning",
    ],
)
def test_a_list_of_keywords_is_a_job_without_a_title(text):
    job = parse_jd(text)
    assert (job.title, [r.text for r in job.requirements]) == ("", ["python", "sql", "machine learning"])


@pytest.mark.parametrize("text", ["", "\n\n", "We are a friendly company. Founded in 2010, we love dogs."])
def test_blurb_alone_has_no_requirements(text):
    assert listed(text) == []


@pytest.mark.parametrize(
    ("line", "trait"),
    [
        ("Must be under 35", "age"),
        ("Aged 25-40", "age"),
        ("Young and energetic", "age"),
        ("Female candidates only", "sex"),
        ("Must be single", "marital"),
        ("Must be a practising Christian", "religion"),
        ("Able-bodied", "disability"),
    ],
)
def test_a_protected_trait_is_left_out_with_a_warning(line, trait):
    job = parse_jd(f"Requirements\n- Python\n- {line}\n")
    assert [r.text for r in job.requirements] == ["Python"]
    assert line in job.warnings[0] and trait in job.warnings[0]


@pytest.mark.parametrize(
    "line",
    [
        "Experience teaching children aged 5 to 11",
        "Working with young people",
        "Women's health nursing",
        "Single sign-on",
        "Black box testing",
        "Over 10 years of sales",
    ],
)
def test_work_that_only_mentions_a_trait_is_kept(line):
    assert [text for *_, text in listed(f"Requirements\n- {line}\n")] == [line]
