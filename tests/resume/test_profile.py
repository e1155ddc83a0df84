import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rolefit.model.profile import summarize_profile
from rolefit.resume.profile import Fact
from tests.resume.parsing import parse
from tests.resume.test_positions import HELD, LAYOUTS

TOP = "Ana Ruiz\nana@example.com\n\n"
TODAY = datetime.date(2026, 12, 1)


def text_of(*facts):
    return tuple(fact and fact.text for fact in facts)


def work(body):
    return parse(f"{TOP}Experience\n{body}\n").profile.positions


def degrees(body, heading="Education"):
    return parse(f"{TOP}{heading}\n{body}\n").profile.degrees


def summary(body):
    return summarize_profile(parse(TOP + body).profile, TODAY)


def facts_in(value):
    if isinstance(value, Fact):
        yield value
    elif isinstance(value, list):
        yield from (fact for each in value for fact in facts_in(each))
    elif hasattr(value, "model_dump"):
        yield from facts_in([each for _, each in value])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_its_employers(layout):
    heads = [layout.format(title=t, firm=f, dates=f"{b} - {e}", began=b, ended=e) for t, f, b, e, _ in HELD]
    found = work("\n\n".join(f"{head}\n- Did the work." for head in heads))
    assert [text_of(each.title, each.employer) for each in found] == [held[:2] for held in HELD]


@pytest.mark.parametrize(
    ("heading", "title", "employer"),
    [
        ("Director, Global Marketing, Orme Steel", "Director, Global Marketing", "Orme Steel"),
        ("QA / QC Manager | Orme, Inc. | Tarnby, OH", "QA / QC Manager", "Orme, Inc"),
        ("Information Technology (IT) Director at Orme", "Information Technology (IT) Director", "Orme"),
        ("Community Tech Hub - Leeds, UK - Support Technician", "Support Technician", "Community Tech Hub"),
        ("Engineer, Risk Graph\nOrme | Leeds, UK", "Engineer, Risk Graph", "Orme"),
        ("Branch Manager, Assistant Vice President", "Branch Manager, Assistant Vice President", None),
        ("summer camp counselor\nTarn Lake Camp", "summer camp counselor", "Tarn Lake Camp"),
        ("Chef, Tarnby, Belgium", "Chef", None),
        ("Chef Company Name ï¼ City , State", "Chef", None),
        ("Chef, [COMPANY], Tarnby", "Chef", None),
        ("Chef, Tarnby, OH", "Chef", None),
        ("Chef (Part-time), Remote", "Chef", None),
        ("Worked as a Chef", "Chef", None),
        ("Orme Steel Ltd", None, "Orme Steel Ltd"),
        ("Blue Door", None, None),
    ],
)
def test_a_title_and_an_employer_are_given_only_where_known(heading, title, employer):
    [found] = work(f"{heading}, 2019 - 2024\n- Did the work.")
    assert text_of(found.title, found.employer) == (title, employer)


def test_positions_under_one_employer_each_get_it():
    found = work("Orme Steel Ltd\t2012 - 2024\n\nBuyer\t2018 - 2024\n- Bought ore.\n\nClerk\t2012 - 2018\n- Filed.")
    assert [text_of(each.title, each.employer) for each in found] == [
        ("Buyer", "Orme Steel Ltd"),
        ("Clerk", "Orme Steel Ltd"),
    ]


def test_linkedin_names_an_employer_once_above_its_positions():
    found = work(
        "Kestrel Pumps\n7 years 2 months\n\nSenior Buyer\nMarch 2019 - May 2024 (5 years 3 months)\nTarnby, Belgium\n\n"
        "Buyer\nMarch 2017 - March 2019 (2 years)\nTarnby\n\nOrme\nClerk\nMay 2015 - March 2017 (1 year 11 months)"
    )
    assert [text_of(each.title, each.employer) for each in found] == [
        ("Senior Buyer", "Kestrel Pumps"),
        ("Buyer", "Kestrel Pumps"),
        ("Clerk", "Orme"),
    ]


def test_dates_rejoin_their_title_across_another_column():
    [found] = work("01/2016 to Current\n\n- Punctual\n- Tidy\n\nBuyer, Orme Steel\n- Bought ore.")
    assert (found.title.text, found.began, found.ended) == ("Buyer", "2016-01", "present")


@pytest.mark.parametrize(
    ("body", "began", "ended"),
    [
        ("Welder, Dock Works\nFrom: March 2015  To: Present", "2015-03", "present"),
        ("Welder, Dock Works\nFrom : 03/2015 | To : Till date", "2015-03", "present"),
        ("Welder, Dock Works\nFrom: March 2015\nTo: Present", "2015-03", "present"),
        ("Welder, Dock Works\nStart date: 2015-03\tEnd date: 2020-01", "2015-03", "2020-01"),
        ("Welder, Dock Works\nDate of joining: 01/03/2015\nDate of leaving: Still working", "2015-03", "present"),
        ("Welder, Dock Works\nFrom March 2015 To Present", "2015-03", "present"),
        ("2019– Welder, Dock Works", "2019", "present"),
        ("2019 –\tWelder, Dock Works", "2019", "present"),
        ("Sept 2019- Welder, Dock Works\n2014–19 Fitter, Tarn Yard", "2019-09", "present"),
        ("2019 – Welder, Dock Works\n2014 – 2019 Fitter, Tarn Yard", "2019", "present"),
        ("Welder, Dock Works (2019– )", "2019", "present"),
        ("2019 – Welder, Dock Works\n2014 – 2018 – Fitter, Tarn Yard", "2019", "2019"),
        ("2019- Welder, Dock Works\n2017- Fitter, Tarn Yard", "2019", "2019"),
    ],
)
def test_dates_as_people_write_them(body, began, ended):
    found = work(f"{body}\n- Welded hulls.")[0]
    assert (*text_of(found.title, found.employer), found.began, found.ended) == ("Welder", "Dock Works", began, ended)


@pytest.mark.parametrize(
    ("body", "years"),
    [
        ("Welder, Dock Works\nDuration: 8 years 6 months", 8.5),
        ("Welder, Dock Works\nPeriod - 6 yrs", 6),
        ("Welder, Dock Works (seven years)", 7),
        ("Welder, Dock Works, 18 months", 1.5),
        ("Company: Dock Works\nDesignation: Welder\nExperience: 2.5 Years", 2.5),
        ("Welder, Dock Works, Jan 2020 - Dec 2021 (2 years)\n- Welded.\n\nFitter, Tarn Yard\nDuration: 3 years", 5),
        ("Welder, Dock Works\n- Repaired ships, 30 years", None),
        ("Welder, Dock Works, Jan 2020 - Dec 2021\n- Welded.\n\nTutor, Tarn College, Jan 2021 - Dec 2021", 2),
    ],
)
def test_years_count_stated_lengths_and_count_overlaps_once(body, years):
    assert summary(f"Experience\n{body}\n- Welded hulls.\n").years == years


@pytest.mark.parametrize(
    ("body", "level", "field", "school"),
    [
        ("BSc Accounting, University of Lakeview, 2015", "bachelor", "Accounting", "University of Lakeview"),
        (
            "Bachelor of Science : Computer Science Tarn Institute of Technology",
            "bachelor",
            "Computer Science",
            "Tarn Institute of Technology",
        ),
        (
            "Scheldt University\nBachelor of Science - BS, Economics · (2015 - 2018)",
            "bachelor",
            "Economics",
            "Scheldt University",
        ),
        ("Master of Public Health, 2019\nLakeview College, Boston, MA", "master", "Public Health", "Lakeview College"),
        ("B.E. (Mech), Deccan College, 2015", "bachelor", "Mech", "Deccan College"),
        (
            "BASc, Civil Engineering, University of Lakehaven",
            "bachelor",
            "Civil Engineering",
            "University of Lakehaven",
        ),
        ("Dipl.-Ing. Maschinenbau, Hochschule Tarnau", "master", "Maschinenbau", "Hochschule Tarnau"),
        ("Grado en Enfermería, Universidad de Tarna", "bachelor", "Enfermería", "Universidad de Tarna"),
        ("BA (Hons) Egyptian Scripts, Hill University", "bachelor", "Egyptian Scripts", "Hill University"),
        ("BA Music, minor in Statistics, Hill School of Economics", "bachelor", "Music", "Hill School of Economics"),
        ("MBA, Tarn Business School", "master", None, "Tarn Business School"),
        ("2014 PhD, Chemistry, Wexcombe", "doctorate", "Chemistry", None),
        ("High School Diploma Hillside High School", "school", None, "Hillside High School"),
        ("Culinary Arts Diploma, Lakeview Institute", None, "Culinary Arts", "Lakeview Institute"),
    ],
)
def test_a_degree_has_its_level_field_and_school(body, level, field, school):
    [found] = degrees(body)
    assert (found.level, *text_of(found.field, found.school)) == (level, field, school)


@pytest.mark.parametrize(
    ("body", "heading"),
    [
        ("Mentor to PhD students, and a Scrum Master who knows MS Project.", "Summary"),
        ("Research Associate in Biology, Hill University", "Education"),
        ("Dr Bo Lund, PhD, Hill University", "References"),
    ],
)
def test_other_uses_of_a_degrees_words_are_no_degree(body, heading):
    assert degrees(body, heading) == []


@pytest.mark.parametrize(
    ("body", "names"),
    [
        ("University of Tarn -Wexcombe, MA 1996 BBA : Accounting", ["BBA"]),
        ("Hill College, Wexcombe, MS 05/2011 BS Nursing", ["BS"]),
        ("Hill College, Wexcombe, MD  AAS Welding", ["AAS"]),
        ("Hill College, MA Economics, BA History", ["MA", "BA"]),
        ("Hill College, MA/PhD Economics", ["MA", "PhD"]),
    ],
)
def test_a_state_is_no_degree_though_the_next_degree_has_a_field(body, names):
    assert [found.name.text for found in degrees(body)] == names


@pytest.mark.parametrize("later", ["MSc Physics, expected 2026", "MSc Physics, 2025 - 2027", "PhD candidate, Physics"])
def test_the_highest_degree_is_one_that_is_finished(later):
    assert summary(f"Education\n{later}\n\nBSc Physics, 2020\n\nGED, 2015\n").degree == "BSc, Physics"


def test_the_latest_position_leads_whatever_the_order():
    found = summary("Experience\nClerk, Tarn Mills, 2010 - 2015\n- Filed.\n\nBuyer, Orme Steel, 2015 - Present\n")
    assert (found.title, found.employer) == ("Buyer", "Orme Steel")


def test_certificates_are_those_that_are_held():
    body = (
        "Certifications\nCPA, State of Ohio, 2019\n- CPR, First Aid\nCFA Level II candidate\nPMP (expired)\n"
        "Food Hygiene Level 2 - Tarn Council\n\nTraining\nPublic speaking\nForklift certificate, 2020\n"
    )
    found = parse(TOP + body).profile.certificates
    assert text_of(*found) == ("CPA", "CPR", "First Aid", "Food Hygiene Level 2", "Forklift certificate")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "Languages\nEnglish (native), Spanish - B2, Welsh",
            [("English", "native"), ("Spanish", "B2"), ("Welsh", None)],
        ),
        ("Languages\nItalian\nBasic\nFrench\nFluent", [("Italian", "Basic"), ("French", "Fluent")]),
        ("Languages\nBasic\nItalian\n\nFluent\nFrench\nSkills\nSQL", [("Italian", "Basic"), ("French", "Fluent")]),
        (
            "Languages\nNative:\n- Welsh\n- Greek\nB1\n- Polish",
            [("Welsh", "Native"), ("Greek", "Native"), ("Polish", "B1")],
        ),
        ("Languages\nItalian\nBasic\nFrench", [("Italian", "Basic"), ("French", None)]),
        ("Languages\nItalian\nFluent French", [("Italian", None), ("French", "Fluent")]),
        ("Languages\nItalian\tC1\tB2\tB2\tA2\tB1", [("Italian", "B2")]),
        (
            "LANGUAGE SKILLS\nMother tongue(s): Romanian\nOther language(s):\nItalian\nLISTENING B1 READING A2 "
            "WRITING A1\nSPOKEN PRODUCTION A2 SPOKEN INTERACTION A2\nGerman\nListening C1 Reading C1",
            [("Romanian", "Mother tongue"), ("Italian", "A2"), ("German", "C1")],
        ),
        (
            "Summary\nFluent in French and German. Strong on Italian cooking.",
            [("French", "Fluent"), ("German", "Fluent")],
        ),
        ("Skills\nFrench polishing, Greek pastry", []),
    ],
)
def test_languages_have_their_own_levels(body, expected):
    assert [text_of(each.name, each.level) for each in parse(f"{TOP}{body}\n").profile.languages] == expected


@pytest.mark.parametrize(
    ("details", "location"),
    [
        ("Leeds, UK | ana@example.com", "Leeds, UK"),
        ("12 Elm Road, Tarnby, OH 44101 • ana@example.com", "Tarnby, OH"),
        ("12 Elm Road,\nTarnby,\nOH 44101\nana@example.com", "Tarnby, OH"),
        ("Hauptstraße 4, 10115 Tarnau\nana@example.com", "Tarnau"),
        ("Location: Tarnby\nana@example.com", "Tarnby"),
        ("Senior Buyer, Leeds, UK\nana@example.com", "Leeds, UK"),
        ("Place of birth: Lagos, Nigeria\nNationality: Nigeria\nana@example.com", None),
        ("Willing to relocate to Leeds, UK\nana@example.com", None),
        ("12 Elm Road | ana@example.com", None),
    ],
)
def test_the_location_is_where_they_live_without_the_street(details, location):
    resume = parse(f"Ana Ruiz\n{details}\n\nExperience\nBuyer, Orme Steel, York, UK, 2019 - 2024\n")
    assert text_of(resume.profile.location) == (location,)
    assert location is None or location.partition(",")[0] not in resume.blind


PIECES = (
    "Education\n|Experience\n|Languages\n|Certifications\n|\n|\n\n|, | - |: |\t| (|)|BSc|Master of |"
    "Diploma|High School| in |Physics |Hill University| of |Welder|Orme Ltd|2019| to |Present|Duration: 3 years|"
    "French| B2|CPA|Leeds|OH|Company Name|é| "
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=30).map("".join))
def test_every_fact_is_the_text_at_its_offsets(text):
    resume = parse(text)
    for fact in facts_in(resume.profile):
        assert fact.text.split() == text[fact.start : fact.end].split() != []
    summarize_profile(resume.profile, TODAY)


def test_how_far_a_degree_has_got_is_not_its_field():
    [degree] = parse("Education\nMBA (in progress)\n").profile.degrees
    assert (degree.field, degree.unfinished) == (None, True)
