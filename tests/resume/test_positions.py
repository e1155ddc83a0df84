import pytest

from tests.resume.parsing import parse, positions

LAYOUTS = [
    "{title}, {firm}, {dates}",
    "{dates}\t{title} at {firm}",
    "{firm} | {title} | {dates}",
    "{title}\n{firm}\n{dates}",
    "{firm}\n{title}\nLeeds, UK\n{dates}",
    "{dates}\n{firm}\n{title}",
    "{title}\n{dates}\n{firm}",
    "{firm}      {dates}\n{title}",
    "{firm}      Leeds, UK\n{title}      {dates}",
    "### {title} — {firm}\n\n*{dates}*",
    "{title}\n{began}\nto\n{ended}\n{firm}",
    "Position: {title}\nCompany: {firm}\nDates: {dates}",
    "- Company: {firm}\n- Role: {title}\n- Period: {dates}",
    "{began} –\n{ended}\n{title}, {firm}",
    "{began} –    {title}\n{ended}      {firm}",
    "{title}\n{firm}\nFrom: {began}\nTo: {ended}",
]
HELD = [
    ("Ward Nurse", "Larkfield Hospital", "Mar 2020", "Present", "Gave care to surgical patients"),
    ("Delivery Driver", "The Bank of Leeds", "Jan 2016", "Feb 2020", "Drove a daily route in town"),
    ("Line Cook", "Blue Door", "Jun 2012", "Dec 2015", "Ran the grill on busy nights"),
]
EXPECTED = [
    ("Ward Nurse", "2020-03", "present"),
    ("Delivery Driver", "2016-01", "2020-02"),
    ("Line Cook", "2012-06", "2015-12"),
]


@pytest.mark.parametrize("heading", ["Experience\n", ""])
@pytest.mark.parametrize(("bullet", "gap"), [("- ", "\n\n"), ("• ", "\n"), ("", "\n")])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_position_keeps_its_heading_dates_and_work(layout, bullet, gap, heading):
    heads = [layout.format(title=t, firm=f, dates=f"{b} - {e}", began=b, ended=e) for t, f, b, e, _ in HELD]
    blocks = [f"{head}\n{bullet}{held[4]}" for head, held in zip(heads, HELD, strict=True)]
    text = f"Ana Ruiz\nana@example.com\n\n{heading}{gap.join(blocks)}\n"
    assert positions(text) == EXPECTED
    found = parse(text).positions
    assert [text[position.start : position.end].strip() for position in found] == blocks
    assert [text[position.start : position.heading_end] for position in found] == heads


def test_dates_may_follow_the_bullets():
    text = "Experience\n" + "".join(f"{f}, {t}\n• {work}\nLeeds, UK\n{b} - {e}\n" for t, f, b, e, work in HELD)
    assert positions(text) == EXPECTED


def test_one_line_positions_in_a_numbered_list():
    text = (
        "Experience\n1. 2014 - 2017, Usher: took tickets at the door.\n"
        "2. Technician 3 (2010 - 2014) - fixed the stage lights.\n"
    )
    assert positions(text) == [("Usher", "2014", "2017"), ("Technician 3", "2010", "2014")]
    assert [text[position.heading_end : position.end].strip(" :-\n") for position in parse(text).positions] == [
        "took tickets at the door.",
        "fixed the stage lights.",
    ]


@pytest.mark.parametrize("heading", ["Experience\n", "Ana Ruiz\n\n"])
def test_a_position_may_be_told_in_a_sentence(heading):
    assert positions(f"{heading}I worked as a cashier at Corner Books from 2019 to 2022.\n") == [
        ("cashier", "2019", "2022")
    ]


@pytest.mark.parametrize(
    "mention",
    [
        "- Led the 2019-2020 migration with the lead engineer.",
        "- Employee of the Year, 2020",
        "- Ran SQL Server 2008 - 2012 and Windows Server 2016.",
        "- Raised sales from 2000 to 2040 units a week.",
        "- Grew the account in every quarter of\n2020.",
        "- Top seller, 2019 - 2020",
        "- I have been using the usual tools since 1999.",
        "Budget planning for 2019/2020 and beyond",
    ],
)
def test_dates_in_a_description_are_not_positions(mention):
    assert positions(f"Experience\nAnalyst, Acme, 2018 - 2023\n- Kept records.\n{mention}\n") == [
        ("Analyst", "2018", "2023")
    ]


def test_an_undated_position_does_not_borrow_dates():
    text = "Experience\nAnalyst, Acme, 2018 - 2023\n- Kept records.\n\nWeb Developer, Globex\n- Wrote Python.\n"
    assert positions(text) == [("Analyst", "2018", "2023"), ("Web Developer", None, None)]


@pytest.mark.parametrize(
    "entry",
    ["BSc Nursing, Lakeshore University, 2014 - 2018", "2014 - 2018 Master of Science", "Career break, 2014 - 2018"],
)
@pytest.mark.parametrize("heading", ["Experience\n", ""])
def test_degrees_and_breaks_are_not_positions(entry, heading):
    assert positions(f"{heading}Analyst, Acme, 2018 - 2023\n\n{entry}\n") == [("Analyst", "2018", "2023")]


@pytest.mark.parametrize("title", ["Research Assistant", "High School Teacher", "Scrum Master", "BA Team Lead"])
@pytest.mark.parametrize("heading", ["Experience\n", ""])
def test_work_at_a_school_is_a_position(title, heading):
    assert positions(f"{heading}{title}, Lakeshore University, 2018 - 2023\n") == [(title, "2018", "2023")]


def test_positions_under_an_unknown_heading_are_found():
    text = "Skills\nSQL\n\nMy journey so far\n\nAnalyst, Acme, 2018 - 2023\n- Kept records.\n"
    assert positions(text) == [("Analyst", "2018", "2023")]
    assert parse(text).section_at(text.index("Kept")) == "experience"


@pytest.mark.parametrize(
    "dates",
    [
        "Date joined: 1 March 2015   Date left: 30 June 2020",
        "Started: Mar 2015  Finished: Jun 2020",
        "From (mm/yy): 03/15  To (mm/yy): 06/20",
    ],
)
def test_a_form_s_labels_are_neither_the_present_nor_an_employer(dates):
    [held] = parse(f"Experience\nAccountant, Tarn Mills\n{dates}\n- Month end close\n").profile.positions
    assert (held.employer.text, held.began, held.ended) == ("Tarn Mills", "2015-03", "2020-06")
