"""Licences, certificates and schooling as people list them: held, spelled otherwise, under way, or someone else's."""

import pytest

from tests.matching.judging import holds, job_with, judged, listed

SCHOOL, BACHELOR, DRIVING = "High school diploma", "Bachelor's degree", "Valid driver's license"


@pytest.mark.parametrize(
    ("requirement", "resume"),
    [
        ("CNA certification", holds("C.N.A.")),
        ("CPR certification", holds("C.P.R. and First Aid")),
        ("CPR certification", holds("CPR - valid through 6/28")),
        ("ServSafe certification", holds("Serve Safe Certified")),
        ("OSHA 10 certification", holds("10-Hour OSHA card")),
        ("CPA", listed("Summary", "A CPA with seven years at a CPA firm.")),
        ("Experience at a CPA firm", listed("Summary", "Bookkeeper with seven years at a CPA firm.")),
        (DRIVING, listed("Summary", "A careful van driver with a clean driver's license.")),
        (DRIVING, listed("Summary", "Dependable worker with a valid driver's license.")),
        (DRIVING, holds("Driver's license, issued 2019")),
        (SCHOOL, listed("Education", "Highschool Diploma, 2008")),
        (DRIVING, holds("State-issued driver's license")),
        (DRIVING, listed("Summary", "Background checked carer with a valid driver's license.")),
        ("ACLS", holds("ACLS, renewal scheduled for May 2027")),
        (SCHOOL, listed("Education", "High School Diploma, 2015; 11th grade class president")),
        (SCHOOL, listed("Education", "HiSET, 2015")),
        (SCHOOL, listed("Education", "Belmont High School, 9th grade to 12th grade, 2008")),
    ],
)
def test_one_that_is_held_is_met(requirement, resume):
    assert judged(requirement, resume).status == "met"


@pytest.mark.parametrize(
    ("requirement", "resume"),
    [
        ("CPR certification", holds("CPR - valid through 6/22")),
        ("Active RN license", holds("NCLEX-RN scheduled March 2027")),
        ("CPA", holds("Passed 3 of 4 sections of the CPA exam")),
        ("CPA", holds("CPA eligible (150 credit hours)")),
        ("CPA", listed("Summary", "Bookkeeper with seven years at a CPA firm.")),
        ("ACCA", holds("ACCA, 3 papers remaining")),
        ("NVQ Level 3", listed("Summary", "Care worker currently completing NVQ Level 3.")),
        ("PMP certification", holds("PMP Boot Camp")),
        ("Class A CDL", holds("CDL Class A permit")),
        ("Licensed electrician", holds("Electrical apprentice license")),
        (DRIVING, job_with("Verified customers' driver's licenses.")),
        ("CPR certification", job_with("Tracked staff CPR certifications.")),
        (SCHOOL, listed("Education", "Some high school")),
        (SCHOOL, listed("Education", "Belmont High School, completed 10th grade")),
        (SCHOOL, listed("Education", "GED prep classes, 2025")),
        (BACHELOR, listed("Education", "B.S. Biology (on hold), Lake University")),
        (BACHELOR, listed("Education", "Bachelor of Arts, Lake University, 12 hours remaining")),
    ],
)
def test_one_that_is_not_held_is_not_met(requirement, resume):
    assert judged(requirement, resume).status != "met"
