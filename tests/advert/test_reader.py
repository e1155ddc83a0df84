import json
import subprocess
import sys
from pathlib import Path

import pytest

from rolefit.advert.reader import MAX_CHARACTERS, default_use, parse_jd
from rolefit.advert.wording import DATA
from tests.support import PROJECT
from training.advert_data import fictional
from training.advert_figures import figures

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


def test_adverts_that_it_was_not_fitted_on_are_read_well():
    found = figures(fictional(Path(__file__).parent / "unseen_adverts.txt"))
    assert found["must precision"] >= 0.88 and found["must recall"] >= 0.88 and found["junk"] <= 0.03, found


def test_the_only_line_under_requirements_is_a_must_whatever_it_says():
    cases = (PROJECT / "tests/matching/cases/development.jsonl").read_text(encoding="utf-8").splitlines()
    skills = sorted({json.loads(case)["requirement"] for case in cases})
    for line in [
        *skills,
        "Free parking",
        "Benefits",
        "Search",
        "Zorbtool",
        "Manage the close",
        "Direct deposit",
        "会计",
    ]:
        job = parse_jd(f"Open Role\n\nRequirements:\n- {line}\n")
        assert (job.title, [(r.priority, r.text) for r in job.requirements]) == ("Open Role", [("must", line)])
        assert line not in skills or job.requirements[0].use == default_use(line) == "score", line


@pytest.mark.parametrize(
    "line",
    [
        "Able to lift 20 kg",
        "Must live within commuting distance of Leeds",
        "Willing to work weekends",
        "Right to work in the UK",
        "Travel up to 25% of the time",
        "Excellent communication skills",
        "Self-motivated team player",
    ],
)
def test_what_a_resume_cannot_show_is_asked(line):
    job = parse_jd(f"Clerk\n\nRequirements\n- Payroll\n- {line}\n")
    assert [(r.priority, r.use) for r in job.requirements] == [("must", "score"), ("must", "ask")]
    assert default_use(line) == "ask"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "?",
        "Zorbtool",
        "Project management",
        "Customer service",
        "Travel booking",
        "Weightlifting coach",
        "Able to weld aluminium",
        "US citizen with a Secret clearance",
        "Full driving licence",
        "Models based in Python",
    ],
)
def test_a_typed_criterion_is_scored_when_in_doubt(text):
    assert default_use(text) == "score"


@pytest.mark.parametrize("link", ["; or\n2. ", "\nOR\n2. "])
def test_qualifications_that_or_links_are_one(link):
    text = f"Clerk\n\nMinimum qualifications\n1. A degree in accounting{link}Four years of bookkeeping experience.\n"
    assert listed(text) == [("must", 1, "A degree in accounting; or Four years of bookkeeping experience")]


def test_a_legal_age_takes_nothing_else_with_it():
    job = parse_jd("Driver\n\nRequirements\n- Must be 21 years of age and hold a Class A CDL\n")
    assert [r.text for r in job.requirements] == ["hold a Class A CDL"] and "age" in job.warnings[0]


def test_a_ceiling_on_years_is_left_out_and_a_range_is_kept():
    job = parse_jd("Clerk\n\nRequirements\n- 3 to 5 years of payroll\n- No more than 5 years of experience\n")
    assert [r.text for r in job.requirements] == ["3 to 5 years of payroll"] and "stand in for age" in job.warnings[0]


@pytest.mark.parametrize(
    "top",
    [
        "Payroll Clerk | Harbour Foods | Careers",
        "Harbour Foods | Payroll Clerk",
        "Payroll Clerk - job post",
        "Payroll Clerk (",
        "Payroll Clerk - Harbour Foods Careers",
        "Payroll Clerk Job in Leeds - Indeed.com",
        "Job Application for Payroll Clerk at Harbour Foods",
        "Harbour Foods hiring Payroll Clerk in Dayton, OH | LinkedIn",
        "We're hiring: Payroll Clerk",
        "Careers\nSign in\nPayroll Clerk page is loaded\nPayroll Clerk\nApply",
        "Job title\nPayroll Clerk",
    ],
)
def test_the_title_loses_the_sites_text(top):
    assert parse_jd(f"{top}\n\nRequirements\n- Two years of payroll\n").title == "Payroll Clerk"


def test_the_lines_passed_over_have_no_heading_or_menu():
    assert set(parse_jd(WEB_PAGE).passed_over) == {
        "Acme Logistics",
        "Acme has 40 years of experience in logistics.",
        "No degree required",
        "Free parking",
    }


def test_the_likeliest_line_that_was_passed_over_comes_first():
    substitute = "Two more years of bookkeeping may be substituted for the degree."
    text = f"Clerk\n\nWe opened in 1990.\n\nRequirements\n- A degree in accounting\n- {substitute}\n"
    assert parse_jd(text).passed_over == [substitute, "We opened in 1990."]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("Requirements\n" + "".join(f"- Experience with Tool{n}\n" for n in range(25)), "very many"),
        ("Cook\nWe opened in 1990. We seat 80. We pay weekly. Meals are free.\nRequirements\n- Grill work", "very few"),
        ("Cook\n\nRequirements\n- Willing to work weekends\n", "no must-have"),
        ("Requirements\n- Python\n\nAbout us\n" + "We opened in 1990. " * (MAX_CHARACTERS // 18), "too long"),
    ],
)
def test_an_unusual_advert_gets_a_warning(text, warning):
    assert [warning in each for each in parse_jd(text).warnings] == [True]


def test_an_advert_in_another_language_is_read_by_its_layout():
    job = parse_jd(
        "Kierowca\n\nSzukamy osoby do pracy w firmie, która jest na rynku od lat i się rozwija, oraz dla jej klientów."
        "\n\nWymagania:\n- Prawo jazdy kat. C\n- Doświadczenie w transporcie\n"
    )
    assert [r.text for r in job.requirements] == ["Prawo jazdy kat. C", "Doświadczenie w transporcie"]
    assert job.title == "Kierowca" and "English" in job.warnings[0]


def test_the_sample_jobs_get_no_warning():
    for path in (PROJECT / "job_descriptions").iterdir():
        job = parse_jd(path.read_text(encoding="utf-8"))
        assert not job.warnings and {r.use for r in job.requirements} == {"score"}


def test_the_classifier_is_small_and_needs_only_numpy():
    assert len((DATA / "classifier.npz").read_bytes()) < 2_000_000
    code = "import sys; from rolefit.advert.reader import parse_jd; parse_jd('Cook\\nGrill work'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], cwd=PROJECT, capture_output=True, text=True, check=True)
    assert not {"torch", "sklearn", "onnxruntime", "tokenizers"} & set(loaded.stdout.split())


@pytest.mark.parametrize("heading", ["Preferred skills: ", "Things that are a plus for this team\n"])
def test_a_wishing_heading_makes_all_of_its_list_nice(heading):
    text = f"Clerk\n\nRequirements\nTwo years of payroll\n{heading}Experience with ADP\nKnowledge of pension rules\n"
    assert [priority for priority, *_ in listed(text)] == ["must", "nice", "nice"]


@pytest.mark.parametrize(
    "advert",
    [
        "Requirements\n- {}\n- Nice to have\n- {}\n- {}",
        "Requirements\n{}\nThe skills that follow are not needed, though they would help.\n{}\n{}",
        "Required qualifications\n{}\nOur ideal candidate will also have\n{}\n{}",
        "Requirements: {} Preferred: {} {}",
        "What you need: {} What would give you the edge: {} {}",
        "Requirements\n{}\nWork in the following areas is a plus\n{}\n{}",
        "Requirements\n{}\nHighly desired\n{}\n{}",
        "Requirements\n{}. Preferred Education and Skills {}. {}.",
    ],
)
def test_wishes_that_follow_the_needs_are_nice(advert):
    items = ["Two years of payroll in a large company", "Experience with union contracts", "Knowledge of pension rules"]
    found = listed(f"Payroll Clerk\n\n{advert.format(*items)}\n")
    assert [priority for priority, *_ in found] == ["must", "nice", "nice"]


@pytest.mark.parametrize(
    ("line", "priority"),
    [
        ("Five years in brewing and distilling, bottling or canning plants is preferred", "nice"),
        ("Five years of payroll experience, retail or hospitality preferred", "must"),
    ],
)
def test_a_wish_after_a_list_of_kinds_is_for_the_whole_line(line, priority):
    assert listed(f"Clerk\n\nRequirements\n- High school diploma\n- {line}\n")[1] == (priority, 1, line)


@pytest.mark.parametrize("heading", ["Additional requirements\n", "Required education: "])
def test_needs_that_follow_the_wishes_are_musts(heading):
    text = f"Clerk\n\nPreferred skills\nExperience with ADP\n{heading}Associate degree in accounting\n"
    assert listed(text) == [("must", 1, "Associate degree in accounting"), ("nice", 1, "Experience with ADP")]


@pytest.mark.parametrize("wish", ["Some college coursework desired", "BSN strongly preferred", "Spanish a plus"])
def test_a_short_wish_is_no_heading(wish):
    found = listed(f"Supervisor\n\nRequirements\nHigh school diploma\n{wish}\nTwo years of leading a team\n")
    assert [priority for priority, *_ in found] == ["must", "must", "nice"] and found[-1][-1] == wish


@pytest.mark.parametrize("title", ["Senior Accountant", "Electrician", "Sales Manager - Berlin"])
def test_a_title_alone_is_no_requirement(title):
    job = parse_jd(title)
    assert (job.title, job.requirements) == (title, [])


@pytest.mark.parametrize("skill", ["Payroll", "Customer Service", "- Electrician"])
def test_a_skill_alone_is_one(skill):
    assert [each.text for each in parse_jd(skill).requirements] == [skill.removeprefix("- ")]


def test_a_table_of_physical_demands_leaves_only_its_tasks_as_questions():
    rows = ["Smelling (gas leaks) - Rarely", "Kneeling - Seldom", "Able to lift 20 kg sacks - Frequently"]
    job = parse_jd("Baker\n\nRequirements\n- Two years as a baker\n" + "".join(f"- {row}\n" for row in rows))
    assert [(each.text, each.use) for each in job.requirements] == [("Two years as a baker", "score"), (rows[2], "ask")]
    [warning] = job.warnings
    assert rows[0] in warning and rows[1] in warning


def test_a_bodily_demand_is_not_offered_among_the_lines_passed_over():
    job = parse_jd("Baker\n\nRequirements\n- Two years as a baker\n\nBenefits\n- Free bread\n- Normal hearing\n")
    assert job.passed_over == ["Free bread"]
