"""Requirements as real adverts word them, against fictional resumes, with the default embedder."""

import pytest

from rolefit.advert.reader import parse_jd
from rolefit.matching.manipulation import inspect
from rolefit.matching.model import BlindResume
from rolefit.matching.requirement import describe
from rolefit.matching.vocabulary import load_vocabulary
from rolefit.model import Requirement
from tests.matching.judging import CONTACT, assess, job_with, matcher, parsed, verdict

DEAI = "DEAI (Diversity, Equity, Access, and Inclusion) work"
POLICIES = "Ability to develop and interpret policies and procedures, recommending changes when warranted"


def judged(requirement, resume, title=""):
    blind = BlindResume(resume=parsed(CONTACT + resume), job_title=title)
    return assess(matcher(by_meaning=True), blind, [Requirement(id="R1", text=requirement, priority="must")])[0]


@pytest.mark.parametrize(
    ("requirement", "resume"),
    [
        ("Active CPA license", "Courses\nCPA review\n"),
        ("Relevant certification (e.g. CMA or CPA)", "Certifications\nNotary Public\n"),
        ("Relevant certification (e.g. CMA or CPA)", job_with("Amortised trademarks, patents and licenses.")),
        ("SHRM Certification or other relevant advanced degree", job_with("Ran 360 degree feedback.")),
        ("SHRM Certification or other relevant advanced degree", "Certifications\nSHRM Member\n"),
        ("Certification in Medical Assisting", "Certifications\nCertified Medical Representative\n"),
        ("Project Management Certificate", "Certifications\nFood Handler Certificate\n"),
        ("Familiarity with one or more payroll systems", job_with("Answered questions on wages.")),
        ("Knowledge of routing basics (BGP, OSPF)", job_with("Improved delivery routing.", title="Dispatcher")),
        ("Take part in outreach (talks, fairs, school visits)", job_with("Attended trade fairs.", title="Buyer")),
        (DEAI, "Skills\nWord, Excel, Access\n"),
    ],
)
def test_a_shared_word_does_not_meet_a_requirement(requirement, resume):
    assert judged(requirement, resume).status == "missing"


@pytest.mark.parametrize(
    ("requirement", "resume"),
    [
        (POLICIES, job_with("Wrote the employee handbook and all HR policies and procedures.", title="HR Manager")),
        ("Accounting software packages, Sage preferred", "Skills\nNetSuite\n"),
        ("BS degree in Accounting", "Education\nBS in Accounting, Lakeview University, 2005\nCPA Candidate\n"),
        ("Bachelor's degree in Accounting", "Education\nBachelor of Science, Accounting Lakeview University\n"),
        ("Certification in Medical Assisting", "Certifications\nCertified Medical Assistant\n"),
        ("SQL", job_with("Found invoices that were not paid using SQL.")),
        ("Excel", job_with("Tracked patients who did not attend in Excel.")),
        ("Tableau", job_with("Reported to the board using Tableau.")),
    ],
)
def test_what_is_shown_is_met(requirement, resume):
    found = judged(requirement, resume)
    assert found.status == "met" and found.evidence


@pytest.mark.parametrize(
    ("resume", "status"),
    [
        (job_with("Ran accounts payable.", dates="2021 - 2025"), "met"),
        (job_with("Ran accounts payable.", dates="1999 - 2003"), "partial"),
        (job_with("Walked dogs.") + "Skills\nAccounts payable\n", "unclear"),
    ],
)
def test_recency_goes_by_dates(resume, status):
    assert judged("Accounts payable experience within the last 3 years", resume).status == status


def test_a_range_of_years_is_a_floor():
    assert judged("3 to 5 years of SQL", job_with("Wrote SQL.", dates="2010 - 2024")).status == "met"


def test_a_title_implies_its_ordinary_duties_and_the_reason_says_so():
    resume = "Experience\nStaff Accountant, Eastgate Ltd, 2015 - 2024\n\nSenior Accountant, Hill Co, 2010 - 2015\n"
    found = judged("Knowledge of accounting principles and practices", resume, "Staff Accountant")
    assert found.status == "met" and found.reason.startswith("Inferred") and "Accountant" in found.evidence[0].quote


@pytest.mark.parametrize(
    ("skill", "bullet", "met"),
    [
        ("Spring", "Wrote the Spring menu", False),
        ("Unity", "Led the Unity march", False),
        ("Spring", "Built a Spring service", True),
        ("Epic", "Charted visits in the Epic system", True),
        ("Ruby", "Published a Ruby gem", True),
        ("Ruby", "Catered a Ruby wedding", False),
    ],
)
def test_a_capitalised_everyday_word_is_not_a_tool(skill, bullet, met):
    assert (verdict(skill, job_with(bullet)).status == "met") == met


def test_a_stated_length_counts_as_years():
    resume = "Experience\nStore Keeper, Tarn Steel Ltd\nDuration: 8 years 4 months\n- Controlled inventory of spares\n"
    assert verdict("5+ years of inventory experience", resume).status == "met"
    assert verdict("10+ years of inventory experience", resume).status == "partial"


def test_a_paraphrase_that_is_met_says_so_if_it_is_a_close_call():
    lines = ["Reconciled the ledgers monthly.", "Closed the books.", "Checked balances.", "Prepared journal entries."]
    asked = ["Perform general ledger reconciliations", "Support the month-end close", "Maintain accounting records"]
    found = [judged(each, job_with(line, title="Accountant"), "Accountant") for each in asked for line in lines]
    met = [(each.confidence, "close call" in each.reason) for each in found if each.status == "met"]
    assert {said for _, said in met} == {True, False}
    assert all(confidence <= 0.7 if said else confidence >= 0.7 for confidence, said in met)


@pytest.mark.parametrize(("text", "in_context"), [("Payroll", True), ("Friendly manner", True), ("Welding", False)])
def test_the_job_is_context_for_any_line_of_its_advert_and_for_no_other(text, in_context):
    job = parse_jd("Payroll Clerk\n\nRequirements\n- 2 years of payroll\n- A friendly manner\n")
    blind, judge = inspect(parsed(CONTACT + job_with("Ran payroll.")), job), matcher()
    asked = Requirement(id="R1", text=text, priority="must")
    assert (judge.pair(blind, asked, judge.decide_retrieval(blind, [asked], 1)[0]).job is not None) == in_context


@pytest.mark.parametrize(
    ("requirement", "said"),
    [
        ("Reporting: Help to prepare the financial statements", "such work, in these or other words"),
        (
            "Bachelor's degree in accounting or equivalent experience",
            "a bachelor's degree in accounting (or years of work in its place)",
        ),
    ],
)
def test_a_criterion_is_explained_with_each_way_to_meet_it_once(requirement, said):
    assert describe(requirement, load_vocabulary()) == f"Looks for {said}."


SUPERVISOR = job_with(
    "Briefed 30 staff at the start of each shift and wrote weekly reports for the directors.",
    "Settled complaints from customers by phone and in person.",
    "Planned rotas, deliveries and stock counts for three stores at once.",
    title="Store Manager",
)


@pytest.mark.parametrize(
    "ability", ["Excellent written and verbal communication skills", "Ability to organize and prioritize many tasks"]
)
def test_a_general_ability_is_met_by_work_that_takes_it(ability):
    assert judged(ability, SUPERVISOR).status == "met"


@pytest.mark.parametrize(
    "condition", ["Must pass a drug test", "Willing to travel abroad", "Able to climb ladders", "A sense of humor"]
)
def test_work_does_not_meet_a_condition_that_it_says_nothing_of(condition):
    assert judged(condition, SUPERVISOR).status in ("missing", "unclear")
