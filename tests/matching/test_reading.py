"""What a recruiter sees of whole resumes: quotes that read well, and no credit for what only stands nearby."""

import pytest

from rolefit.advert.reader import parse_jd
from rolefit.matching.matcher import Matcher
from rolefit.matching.vocabulary import load_vocabulary
from tests.matching.judging import AS_OF, job_with, verdict


def quotes(assessment):
    return [evidence.quote for evidence in assessment.evidence]


@pytest.mark.parametrize(
    ("resume", "quote"),
    [
        ("## Projects\n### Tableau Sales Map\n", "Tableau Sales Map"),
        ("## Skills\n**Excel, Tableau**\n", "Tableau"),
        ("## Skills\n- **Tableau**, Excel\n", "Tableau"),
        ("Projects\nBike Demand (Tableau, Excel)\n", "Bike Demand (Tableau, Excel)"),
        (job_with("Built Tableau maps and showed them to buyers."), "Built Tableau maps and showed them to buyers."),
        (job_with("Built Tableau maps and published them"), "Built Tableau maps and published them"),
        ("Summary\nSam uses Tableau in their work.\n", "uses Tableau in"),
    ],
)
def test_a_quote_is_a_whole_clause_without_markup_at_its_ends(resume, quote):
    assert quotes(verdict("Tableau", resume)) == [quote]


@pytest.mark.parametrize("line", ["No **Kafka** experience.", "**Kafka** (beginner)", "Keen  to  learn Kafka."])
def test_markup_and_spacing_hide_no_cue(line):
    assert verdict("Kafka", f"Summary\n{line}\n").status != "met"


def test_a_reason_names_the_word_that_the_resume_uses():
    assert verdict("Python", job_with("Cleaned data with pandas.")).reason == 'Shows Python in a job, by "pandas".'
    assert verdict("A/B testing", job_with("Wrote reports.")).reason == "Nothing shows A/B testing."


def test_an_initial_is_no_ledger():
    assert verdict("Accounts payable", job_with("Ran A/P for two sites.")).status == "met"
    assert verdict("Accounts payable", job_with("Tested vitamin pills at site P today.")).status == "missing"


@pytest.mark.parametrize(
    ("heading", "status"), [("Hobbies", "partial"), ("References", "missing"), ("Research Interests", "met")]
)
def test_a_hobby_or_a_referee_is_not_a_skill(heading, status):
    assert verdict("Machine learning", f"{job_with('Wrote reports.')}{heading}\nMachine learning\n").status == status


@pytest.mark.parametrize(
    "requirement",
    [
        "U.S. citizenship required",
        "Must be a Canadian citizen or permanent resident",
        "Right to work in the UK",
        "Authorized to work in the US without sponsorship, now or in the future",
    ],
)
@pytest.mark.parametrize("line", ["US citizen.", "Authorized to work in the US.", "Not authorized to work.", "Cook."])
def test_the_right_to_work_is_left_to_be_asked(requirement, line):
    found = verdict(requirement, f"Summary\n{line}\n")
    assert (found.status, "Ask the applicant" in found.reason) == ("unclear", True)


@pytest.mark.parametrize("topic", ["right to work checks", "senior citizens", "event sponsorship"])
def test_work_on_such_matters_is_a_skill_like_any_other(topic):
    assert verdict(f"Experience with {topic}", job_with(f"Dealt with {topic}.")).status == "met"


def test_a_demand_beside_the_right_to_work_is_still_judged():
    requirement = "US citizen with a security clearance"
    assert verdict(requirement, job_with("Wrote reports.")).status == "missing"
    assert verdict(requirement, "Summary\nHold a security clearance.\n").status == "unclear"


def test_doubt_about_one_part_does_not_hide_the_lack_of_another():
    requirement = "RN license and two years' post-registration experience"
    resume = job_with("Made beds.", title="Healthcare Assistant")
    assert verdict(requirement, resume).status == "missing"
    assert verdict(requirement, f"{resume}Licenses\nRN, Oregon\n").status == "unclear"


def test_a_field_on_its_own_line_is_quoted_and_a_minor_is_not_the_field():
    resume = "Education\nBachelor of Science, May 2020\nMajor: Music; Minor: Statistics\n"
    assert quotes(verdict("Degree in Music", resume)) == ["Bachelor of Science", "Major: Music"]
    assert verdict("Degree in Statistics", resume).status == "partial"


def test_a_summer_job_does_not_take_the_years_of_the_job_around_it():
    resume = (
        "Experience\nCorner Market\tJun 2020 - Present\nCashier\n- Served shoppers.\n\n"
        "Redfern Insurance\tSummer 2025\nMarketing Intern\n- Wrote SQL.\n"
    )
    assert "3 months" in verdict("2+ years of SQL", resume).reason


def test_a_users_vocabulary_adds_idioms(tmp_path):
    (tmp_path / "ours.txt").write_text("fire [drill]\n")
    judge, resume = Matcher(None, load_vocabulary(tmp_path / "ours.txt"), AS_OF), job_with("Led each fire drill.")
    assert [verdict(text, resume, judge).status for text in ("Drills", "Fire drills")] == ["missing", "met"]


@pytest.mark.parametrize(
    ("bullet", "quote"),
    [
        ("Own 140 pipelines, written in Python, that load claims.", "Own 140 pipelines, written in Python"),
        ("Taught Python, Go and Rust to 30 staff, on weekends.", "Taught Python, Go and Rust to 30 staff"),
    ],
)
def test_a_quote_from_a_bullet_says_what_was_done(bullet, quote):
    assert verdict("Python", job_with(bullet)).evidence[0].quote == quote


def test_years_from_zero_are_no_must_have():
    job = parse_jd("Analyst\n\nRequirements\n- 0-2 years in analytics\n- 10-12 years of SQL\n")
    assert {each.text.split()[0]: each.priority for each in job.requirements} == {"0-2": "nice", "10-12": "must"}


@pytest.mark.parametrize(
    ("requirement", "heading", "status"),
    [
        ("Experience with payroll", "Cleaner, Acme Payroll Services", "partial"),
        ("3+ years of accounting", "Driver, Smith Accounting LLP", "partial"),
        ("Experience with payroll", "Payroll Clerk, Acme Payroll Services", "met"),
        ("Hospital experience", "Porter, St Mary's Hospital", "met"),
        ("Experience in the logistics industry", "Receptionist, Eastgate Logistics", "met"),
    ],
)
def test_an_employers_name_shows_where_someone_worked_and_not_what_they_did(requirement, heading, status):
    assert verdict(requirement, f"Experience\n{heading}, 2019 - 2024\n- Kept the place running.\n").status == status
