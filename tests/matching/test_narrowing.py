"""Wording that narrows a requirement, each beside a resume that has what it asks for and one that only comes near."""

import pytest

from rolefit.matching.requirement import describe
from rolefit.matching.vocabulary import load_vocabulary
from tests.matching.judging import holds, job_with, judged, listed


def skills(line):
    return listed("Skills", line)


def studied(line):
    return listed("Education", f"{line}, Lake University, 2016")


@pytest.mark.parametrize(
    ("requirement", "enough", "near"),
    [
        ("Phlebotomy (pediatric)", job_with("Did pediatric phlebotomy."), job_with("Did phlebotomy in a care home.")),
        ("Audit (external, not internal)", job_with("Led external audits."), job_with("Led internal audits.")),
        ("Claims - auto", job_with("Settled auto claims."), job_with("Settled health claims.")),
        ("A database system (Oracle)", skills("Oracle"), skills("MySQL database")),
        ("Valid CDL (Class A)", holds("Class A CDL"), holds("Class B CDL")),
        ("EHR experience (Epic required)", job_with("Charted in Epic."), job_with("Charted in the Cerner EHR.")),
        ("Python (Django a must)", skills("Python, Django"), skills("Python, Flask")),
        ("An ERP, specifically NetSuite", skills("NetSuite"), skills("SAP ERP")),
        ("Microsoft Office, especially Excel", skills("Excel, Word"), skills("Microsoft Word, Outlook")),
        (
            "Excel - pivot tables specifically",
            job_with("Built pivot tables in Excel."),
            job_with("Kept a log in Excel."),
        ),
        ("Microsoft Office (Word, Excel, PowerPoint)", skills("Microsoft Office"), skills("Microsoft Word")),
        ("Current BLS certification (AHA)", holds("BLS"), holds("First Aid certification, AHA")),
        (
            "Teaching certificate - mathematics",
            holds("Teaching certificate, Mathematics"),
            holds("Teaching certificate, Art"),
        ),
        ("Bachelor's degree: Nursing", studied("BS Nursing"), studied("BA History")),
        (
            "Degree in Engineering (Mechanical only)",
            studied("BS Mechanical Engineering"),
            studied("BS Civil Engineering"),
        ),
        (
            "Certification in mediation or coaching",
            holds("Certificate in Coaching"),
            job_with("Gave coaching to staff."),
        ),
        ("CIPD Level 5 or above", holds("CIPD Level 7"), holds("CIPD Level 3")),
        ("Top Secret clearance", holds("TS/SCI"), holds("Secret clearance")),
        ("Secret clearance", holds("Top Secret clearance"), holds("Customs clearance")),
        ("Six Sigma Green Belt", holds("Six Sigma Black Belt"), holds("Six Sigma Yellow Belt")),
        ("Advanced Excel", skills("Advanced Excel, Word"), skills("Basic Excel, Word")),
        ("Advanced SQL", skills("SQL (expert), Tableau"), skills("SQL, advanced statistics")),
        ("Microsoft exchange", skills("Exchange Server"), skills("Microsoft Office")),
        (
            "Project management software",
            job_with("Planned in project management software."),
            job_with("Managed projects."),
        ),
        (
            "5 years in HR, 2 of them as a manager",
            job_with("Led HR.", title="HR Manager"),
            job_with("Filed forms.", title="HR Assistant"),
        ),
        (
            "Fluent in English and either French or German",
            listed("Languages", "English (native), German (fluent)"),
            listed("Languages", "English (native)"),
        ),
        ("Java, not JavaScript", skills("Java"), skills("JavaScript")),
        ("Python rather than R", skills("Python"), skills("R, Stata")),
        ("SQL (Python is nice to have)", skills("SQL"), skills("Python")),
        (
            "Accounts payable (not receivable)",
            job_with("Ran accounts payable."),
            job_with("Chased accounts receivable."),
        ),
    ],
)
def test_only_the_narrower_thing_meets_it(requirement, enough, near):
    assert judged(requirement, enough).status == "met"
    assert judged(requirement, near).status != "met"


@pytest.mark.parametrize(
    ("requirement", "resume"),
    [
        ("Valid driver's license, no CDL required", holds("Driver's license")),
        ("Valid driver's license (CDL not required)", holds("Driver's license")),
        ("Python (our main language)", skills("Python")),
        ("German (B2)", listed("Languages", "German (C1)")),
        ("French (written and spoken)", listed("Languages", "French (fluent)")),
        ("Bachelor's degree in Education (grades 4-8)", studied("BA Education")),
        ("Python (3.x)", skills("Python")),
        ("Valid driver's license (travel required)", holds("Driver's license")),
        ("Bachelor's degree (transcripts required)", studied("BA History")),
        ("Preventive maintenance (PMs)", job_with("Performed preventive maintenance on conveyors.")),
        ("A CRM (e.g. Salesforce)", skills("HubSpot CRM")),
        ("A CRM (Salesforce preferred)", skills("HubSpot CRM")),
        ("A CRM (Salesforce or similar)", skills("HubSpot CRM")),
        ("Certified Public Accountant (CPA)", holds("Certified Public Accountant")),
        ("Sarbanes-Oxley (SOX)", skills("Sarbanes-Oxley")),
        ("Xero or QuickBooks (Online)", skills("Xero")),
    ],
)
def test_an_example_a_short_form_or_what_is_not_needed_narrows_nothing(requirement, resume):
    assert judged(requirement, resume).status == "met"


@pytest.mark.parametrize(
    "requirement", ["Degree, 2:1 or above", "Bachelor's degree with a 3.5 GPA", "Bachelor's in Economics, GPA of 3.0"]
)
def test_the_grade_of_a_degree_is_left_to_a_person(requirement):
    found = judged(requirement, studied("BSc Economics"))
    assert found.status == "unclear" and found.reason.endswith("Check the grade that is asked for.")
    assert judged(requirement, skills("Excel")).status == "missing"


def test_a_reason_names_an_exclusion_that_was_not_judged():
    found = judged("3 years of payroll (excluding internships)", job_with("Ran payroll."))
    assert found.status == "met" and found.reason.endswith("Check that this holds excluding internships.")


def test_the_reasons_for_several_parts_do_not_contradict_each_other():
    requirement = "Answer questions from customers on the phone; weld pressure vessels to the drawings supplied"
    found = judged(requirement, job_with("Handled inbound customer calls and answered their queries."))
    assert (found.status, found.reason) == ("partial", "The quoted lines show a part of this. Nothing shows the rest.")


def test_the_description_shows_both_the_head_and_its_detail():
    assert describe("CDL (Class A)", load_vocabulary()) == "Looks for CDL by name and Class A by name."


def test_a_language_other_than_english_is_not_met_by_english():
    assert judged("Speaks a language other than English", listed("Languages", "English (fluent)")).status != "met"
