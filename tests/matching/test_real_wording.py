"""Requirements as real adverts word them, against fictional resumes, with the default embedder."""

import re

import pytest

from rolefit.advert.reader import parse_jd
from rolefit.matching.judge import bounds_of
from rolefit.matching.manipulation import inspect
from rolefit.matching.model import BlindResume
from rolefit.matching.requirement import describe
from rolefit.matching.vocabulary import load_vocabulary
from rolefit.model import Requirement
from tests.matching.judging import CONTACT, assess, job_with, judged, matcher, parsed, verdict

DEAI = "DEAI (Diversity, Equity, Access, and Inclusion) work"
POLICIES = "Ability to develop and interpret policies and procedures, recommending changes when warranted"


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


@pytest.mark.parametrize(
    ("requirement", "said"),
    [
        ("Degree in history, English or law", "a bachelor's degree in history, english or law"),
        ("Degree in law, fluent English", "a bachelor's degree in law and fluent English"),
        ("BS from an accredited college in chemistry", "a bachelor's degree in chemistry"),
        ("BS from an accredited college in the United States", "a bachelor's degree"),
        ("Bachelor's degree in a relevant discipline", "a bachelor's degree in a related field"),
        ("Bachelor's degree required with a master's preferred", "a bachelor's degree"),
        ("Education and Experience: BS in geology", "a bachelor's degree in geology"),
        ("Currently pursuing a degree in geology", "a bachelor's degree in geology, finished or not"),
        ("Bachelor's degree or welding certificate", "a bachelor's degree; or welding certificate by name"),
        ("Graduate of an accredited culinary school", "such work, in these or other words"),
        ("BS from an accredited college in Canada", "a bachelor's degree"),
        ("BS from a college in good academic standing", "a bachelor's degree"),
        ("Paramedic degree", "a bachelor's degree in paramedic"),
        ("Bachelor's degree and Spanish or French fluency", "a bachelor's degree and fluent Spanish or fluent French"),
        ("Track KPIs", "such work, in these or other words"),
        ("Minimum of 3 years of experience", "at least 3 years of work like this job"),
        ("3 years of work experience", "at least 3 years of any work"),
    ],
)
def test_words_about_a_requirement_are_not_taken_for_what_it_asks(requirement, said):
    assert describe(requirement, load_vocabulary()) == f"Looks for {said}."


def test_a_degree_under_way_meets_only_a_requirement_that_asks_for_that():
    resume = "Education\nBS in Geology, Lakeview University, expected 2028\n"
    found = judged("Currently pursuing a degree in geology", resume)
    assert (found.status, found.reason) == ("met", "Has begun a bachelor's degree in geology.")
    assert judged("Degree in geology and working towards a licence", resume).status != "met"
    assert judged("Currently pursuing a degree", resume.replace("expected 2028", "2009 (dropped out)")).status != "met"


@pytest.mark.parametrize(
    "requirement",
    [
        "Bachelor's degree in Accounting or Finance and CPA certification",
        "High school diploma or GED and CPR certification",
    ],
)
def test_a_choice_of_degrees_does_not_make_a_certificate_optional(requirement):
    assert judged(requirement, "Education\nBS in Accounting, Lakeview University, 2005\n").status != "met"


@pytest.mark.parametrize(
    ("requirement", "skill", "met"),
    [
        ("Word, Excel and Outlook", "MS Office", True),
        ("Word, Excel and Outlook", "Excel", False),
        ("Microsoft Access", "MS Office", False),
        ("Excel", "Microsoft Office (Word and Outlook only)", False),
        ("Excel", "Microsoft Office. No experience with Excel.", False),
        ("3 years of Excel", "Microsoft Office", False),
        ("VLOOKUP", "MS Office", False),
    ],
)
def test_a_suite_shows_its_everyday_programs_and_no_more(requirement, skill, met):
    assert (judged(requirement, f"Skills\n{skill}\n").status == "met") == met


@pytest.mark.parametrize(
    ("requirement", "bullet"),
    [
        ("Managing staff", "Wrote credit appraisals for business loans."),
        ("Installation", "Ran fitness classes."),
        ("Public transit", "Led the transition to public cloud."),
        ("Authorizations", "Wrote a novel."),
    ],
)
def test_a_related_word_in_another_sense_does_not_meet_a_requirement(requirement, bullet):
    assert judged(requirement, job_with(bullet, title="Assistant")).status != "met"


def test_of_several_lines_with_the_words_the_one_that_proves_most_is_quoted():
    resume = job_with("Answered calls about hours, parking and inventory.", "Counted and controlled the inventory.")
    assert [each.quote for each in judged("Inventory", resume).evidence] == ["Counted and controlled the inventory."]


@pytest.mark.parametrize("remark", ["", " (Preferred)", " (Required)"])
def test_a_remark_in_brackets_is_no_list_of_examples(remark):
    resume = job_with("Planned the marketing of two brands.", title="Brand Manager")
    assert judged(f"Marketing: 1 year{remark}", resume).status == "met"


def test_bare_years_are_quoted_from_the_position_that_is_like_the_job():
    job = parse_jd(
        "Payroll Clerk\n\nRequirements\n- 2 years of experience\n- Run the weekly payroll\n"
        "- Keep time sheets, tax forms and pension records\n- Answer queries on wages and overtime\n"
    )
    resume = (
        "Experience\nPayroll Clerk, Eastgate Ltd, 2020 - 2024\n- Ran the weekly payroll.\n\n"
        "Gardener, Hill Co, 2001 - 2020\n- Mowed lawns.\n"
    )
    found = assess(matcher(by_meaning=True), inspect(parsed(CONTACT + resume), job), job.requirements)[0]
    assert found.status == "met" and [each.quote.split(",")[0] for each in found.evidence] == ["Payroll Clerk"]


@pytest.mark.parametrize(("asked", "said"), [(2, "3 years of Financial Analyst"), (5, "8 years of related work")])
def test_years_of_related_work_are_never_called_years_of_the_skill(asked, said):
    resume = (
        "Experience\nFinancial Analyst, Eastgate Ltd, 2021 - 2024\n\n"
        "Budget Analyst, Hill Co, 2016 - 2021\n- Built forecasts and explained variances.\n"
    )
    judge, requirement = matcher(by_meaning=True), f"{asked} years as a Financial Analyst"
    blind, [wanted] = (
        BlindResume(resume=parsed(CONTACT + resume)),
        parse_jd(f"Requirements\n- {requirement}").requirements,
    )
    pair = judge.pair(blind, wanted, judge.decide_retrieval(blind, [wanted], 1)[0])
    assert bounds_of(pair).most.reason.startswith(f"Dated jobs show {said},")


@pytest.mark.parametrize("schooling", ["AA in General Studies", "BA in Social Studies", "Course of study: catering"])
def test_a_course_of_study_is_not_research(schooling):
    assert judged("Research skills", f"Education\n{schooling}, Hill College, 2015\n").status != "met"


GRADUATE = job_with("Kept the ledger.") + "Education\nPhD in Economics, Lakeview University, 2010\n"


@pytest.mark.parametrize(
    "requirement",
    [
        "Experience teaching GCSE maths",
        "Teaching GCSE and A levels",
        "Secondary school experience",
        "Knowledge of the International Baccalaureate",
        "International Baccalaureate curriculum",
        "Experience supervising PhD projects",
        "Experience with doctoral students",
        "MBA admissions experience",
    ],
)
def test_a_degree_that_the_work_is_about_is_not_met_by_holding_one(requirement):
    found = judged(requirement, GRADUATE)
    assert found.status != "met" and not found.reason.startswith("Holds")


@pytest.mark.parametrize(
    "requirement",
    ["GCSE maths", "High school diploma experience preferred", "Teaching Bachelor's degree", "M.Ed. Curriculum design"],
)
def test_a_degree_beside_words_of_teaching_may_still_be_asked_for(requirement):
    assert re.match(r"Looks for a \S+ (degree|diploma)", describe(requirement, load_vocabulary(None)))


def test_teaching_a_qualification_is_met_by_having_taught_it():
    resume = job_with("Taught GCSE maths to five classes.", title="Maths Teacher")
    assert judged("Experience teaching GCSE maths", resume).status == "met"


@pytest.mark.parametrize("requirement", ["SHRM-CP or PHR", "SHRM certification"])
@pytest.mark.parametrize(
    ("line", "met"),
    [("Member of the Society for Human Resource Management (SHRM)", False), ("SHRM-CP", True), ("SHRM-SCP", True)],
)
def test_a_society_is_not_its_certificate(requirement, line, met):
    assert (judged(requirement, job_with("Ran payroll.") + f"Affiliations\n{line}\n").status == "met") == met


@pytest.mark.parametrize("where", ["state of Ohio", "State of New York", "Commonwealth of Virginia"])
def test_a_reason_says_that_the_state_of_a_licence_was_not_checked(where):
    found = judged(f"Valid RN license in the {where}", "Certifications\nRegistered Nurse\n")
    assert found.status == "met" and found.reason.endswith(f"Check that this holds in the {where}.")
