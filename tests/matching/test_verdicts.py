import statistics

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rolefit.errors import RolefitError
from rolefit.matching.matcher import Matcher
from rolefit.matching.model import BlindResume
from rolefit.matching.vocabulary import load_vocabulary
from rolefit.matching.wording import stems
from rolefit.model import Requirement
from tests.matching.judging import (
    AS_OF,
    CONTACT,
    assess,
    calibration,
    job_with,
    matcher,
    outcomes,
    parsed,
    verdict,
)


def quotes(assessment):
    return [evidence.quote for evidence in assessment.evidence]


@pytest.mark.parametrize(
    ("requirement", "shows", "seems_to"),
    [
        ("Java", "Wrote Java 17 services.", "Wrote JavaScript pages."),
        ("C", "Wrote firmware in C.", "Wrote tools in C++ and C#."),
        (".NET", "Built ASP.NET sites.", "Raised net revenue."),
        ("Go", "Rewrote the gateway in Go.", "Owned the go-to-market plan."),
        ("React", "Built pages in react.", "Had to react quickly."),
        ("Kubernetes", "Ran services on k8s.", "Ran services on bare machines."),
        ("SQL", "Tuned Postgres.", "Tuned MongoDB."),
        ("PostgreSQL", "Tuned Postgres.", "Wrote SQL."),
        ("Material Requirements Planning", "Ran the MRP cycle.", "Ran the ERP cycle."),
        ("ISO 9001", "Audited to ISO9001.", "Audited to ISO 14001."),
        ("Terraform", "Moved to Terraform with no downtime.", "Have never used Terraform."),
        ("Docker", "Not only built but ran Docker images.", "Docker is something I hope to learn."),
        ("Welding", "Welded frames.", "Sold welding equipment."),
        ("Java development", "Developed Java services with other developers.", "Recruited Java developers."),
        ("Recruiting engineers", "Recruited forty engineers.", "Built search features."),
        ("Xero or Sage", "Kept ledgers in Sage.", "Made sage stuffing."),
        ("Both Docker and Ansible", "Used Ansible to ship Docker images.", "Shipped Docker images."),
        ("Cloud platforms such as AWS", "Ran it on GCP.", "Ran it in our server room."),
        ("Managing teams of 10+ people", "Led a team of 25.", "Led a team of 3."),
    ],
)
def test_what_shows_a_skill_is_told_from_what_only_seems_to(requirement, shows, seems_to):
    assert verdict(requirement, job_with(shows)).status == "met"
    assert verdict(requirement, job_with(seems_to)).status != "met"


def test_a_denial_is_quoted_with_its_cue():
    found = verdict("Terraform", "Summary\nSystems administrator. I have no experience with Terraform.\n")
    assert (found.status, quotes(found)) == ("missing", ["I have no experience with Terraform."])
    assert "deny" in found.reason


def test_a_line_of_wishes_colours_the_list_under_it():
    resume = "Skills\nPython\n\nKeen to learn:\n- Rust\n- Elixir\n"
    assert [verdict(skill, resume).status for skill in ("Python", "Rust", "Elixir")] == ["met", "missing", "missing"]


def test_working_for_a_company_is_not_using_its_product():
    assert verdict("Salesforce", "Experience\nChef, Salesforce, 2019 - 2024\n- Cooked lunch.\n").status == "missing"


def test_a_listed_skill_is_not_use_in_production():
    resume = job_with("Wrote reports.") + "Skills\nJava, Kafka, SQL\n"
    listed, in_use = verdict("Kafka", resume), verdict("Production experience with Kafka", resume)
    assert (listed.status, quotes(listed), in_use.status) == ("met", ["Kafka"], "partial")


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("BLS, expires 08/2028", "met"),
        ("BLS, expires 08/2026", "missing"),
        ("BLS (current), ACLS (expired)", "met"),
        ("ACLS (current), BLS (expired)", "missing"),
        ("BLS exam planned for spring", "missing"),
    ],
)
def test_a_certificate_counts_while_it_is_valid(line, status):
    assert verdict("BLS certification", f"Certifications\n{line}\n").status == status


@pytest.mark.parametrize("office", ["Notary Public", "Enrolled Agent", "Commissioner of Oaths"])
def test_an_office_named_in_ordinary_words_is_surely_missing_where_it_is_not_named(office):
    found = verdict(office, job_with("Filed tax returns and deeds.", title="Office Clerk"), matcher(by_meaning=True))
    assert found.status == "missing" and found.confidence >= 0.7


def test_a_job_title_does_not_renew_a_lapsed_licence():
    resume = job_with("Worked on a ward.", title="Registered Nurse") + "Licenses\nRN, Oregon, lapsed in 2025\n"
    assert verdict("Current RN license", resume).status == "missing"


def test_a_supervisors_licence_is_not_the_applicants():
    resume = job_with(
        "Dressed wounds under the direction of a registered nurse.", "Handed over to the RN.", title="LPN"
    )
    assert verdict("Registered Nurse (RN) license", resume).status == "missing"


def test_jobs_held_at_once_count_once():
    first = job_with("Wrote Python.", dates="Jan 2020 - Dec 2022")
    beside = first + "Tutor, Hill School, Jan 2021 - Dec 2022\n- Taught Python.\n"
    after = first + "Tutor, Hill School, Jan 2023 - Dec 2024\n- Taught Python.\n"
    short = verdict("5+ years of Python", beside)
    assert (short.status, verdict("5+ years of Python", after).status) == ("partial", "met")
    assert "3 years" in short.reason


def test_unknown_years_are_not_zero():
    assert (
        verdict("5+ years of Python", job_with("Wrote reports.", dates="2010 - 2024") + "Skills\nPython\n").status
        == "unclear"
    )
    assert verdict("5+ years of Python", "Summary\nDeveloper with 8 years of Python.\n").status == "met"


@pytest.mark.parametrize(
    ("requirement", "line", "status"),
    [
        ("Bachelor's degree", "MBA, Hill University", "met"),
        ("Master's degree", "BA Economics, Hill University, Boston, MA", "missing"),
        ("Bachelor's in Economics", "BA Music, Hill School of Economics", "partial"),
        ("Bachelor's in Finance or a related field", "BA Economics, Hill University", "met"),
        ("Bachelor's degree in a related field", "BA Economics, Hill University", "met"),
        ("Degree in Nursing", "BSN, Hill University", "met"),
        ("Degree in Nursing", "BSN, Hill University, 2024 - 2028", "partial"),
    ],
)
def test_a_degree_goes_by_level_and_field(requirement, line, status):
    assert verdict(requirement, f"Education\n{line}\n").status == status


def test_years_may_stand_in_for_a_degree_where_the_job_says_so():
    resume = job_with("Sold cars.", title="Sales Manager", dates="2012 - 2024")
    assert verdict("Bachelor's degree, or 6 years in sales", resume).status == "met"
    assert verdict("Bachelor's degree and 6 years in sales", resume).status == "partial"


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("English (beginner), Spanish (native)", "met"),
        ("English (fluent), Spanish (beginner)", "missing"),
        ("Fluent in English, French and Spanish", "met"),
        ("Fluent English; conversational Spanish", "partial"),
    ],
)
def test_a_language_takes_its_own_level(line, status):
    assert verdict("Fluent Spanish", f"Languages\n{line}\n").status == status


def test_silence_on_a_personal_quality_is_not_a_lack():
    assert verdict("Self-motivated, with a positive attitude", job_with("Wrote Python.")).status == "unclear"


def test_a_paraphrase_is_found_by_meaning():
    resume = job_with("Checked guests in and out and gave them their room keys.", title="Hotel Receptionist")
    assert verdict("Front desk work in a hotel", resume, matcher(by_meaning=True)).status == "met"
    assert verdict("Repairing diesel engines", resume, matcher(by_meaning=True)).status == "missing"


def test_a_quote_stops_short_of_the_name():
    [quote] = quotes(verdict("Python", "Summary\nSam Taylor writes Python every day.\n"))
    assert quote == "writes Python every day."


def test_a_users_vocabulary_adds_aliases(tmp_path):
    (tmp_path / "ours.txt").write_text("# ours\r\nTelehandler = teleporter < Manitou\r\n", encoding="utf-16")
    vocabulary = load_vocabulary(tmp_path / "ours.txt")
    resume = job_with("Drove a Manitou.")
    assert verdict("Teleporter", resume, Matcher(None, vocabulary, AS_OF)).status == "met"
    assert verdict("Teleporter", resume).status == "missing"
    assert vocabulary.digest != load_vocabulary().digest


def test_a_bad_vocabulary_line_is_named(tmp_path):
    (tmp_path / "ours.txt").write_text("till = register\nvan, lorry = truck\n")
    with pytest.raises(RolefitError, match=r"ours\.txt, line 2"):
        load_vocabulary(tmp_path / "ours.txt")


def test_no_name_has_the_stem_of_an_everyday_word():
    assert not load_vocabulary().names & (stems("filler") | stems("generic") | stems("qualities"))


def test_the_development_cases_stay_right_by_keywords_alone():
    judged = outcomes("development", by_meaning=False)
    assert statistics.fmean(right for case, _, right in judged if case["kind"] != "meaning") >= 0.96


def test_every_claim_has_a_real_quote():
    for case, assessment, _ in outcomes("development", by_meaning=False):
        assert assessment.evidence or assessment.status not in ("met", "partial"), case
        assert all(quote.strip() and quote in case["resume"] for quote in quotes(assessment)), case


def test_low_confidence_is_wrong_more_often():
    (_, _, low), (_, _, middle), (_, _, high) = calibration(outcomes("development", by_meaning=False))
    assert low < middle < high


PIECES = st.sampled_from(
    [
        *"()/,;:.&+-–|\n",
        " ",
        " ",
        "or",
        "and",
        "not",
        "no",
        "5+ years",
        "degree",
        "BA",
        "in",
        "Spanish",
        "fluent",
        "Go",
        "İ",
        "Python",
        "licence",
        "expired",
        "such as",
        "Sam Taylor",
        "\n\nEducation\n",
        "\n- ",
        "3 nurses",
        "Class A",
        "日本",
    ]
)
SOUP = st.lists(PIECES, max_size=25).flatmap(lambda pieces: st.sampled_from([" ".join(pieces), "".join(pieces)]))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(SOUP, SOUP, st.sampled_from(["", job_with()]))
def test_any_wording_gets_a_verdict_with_real_quotes(requirement, text, opening):
    resume = parsed(CONTACT + opening.rstrip() + "\n" + text)
    [found] = assess(matcher(), BlindResume(resume=resume), [Requirement(id="R1", text=requirement, priority="must")])
    assert found.evidence or found.status not in ("met", "partial")
    assert all(each.quote and each.quote == resume.blind[each.start : each.end] for each in found.evidence)
