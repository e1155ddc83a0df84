import pytest

from rolefit.privacy.contact import find_emails, phone_ranges
from tests.resume.parsing import BODY, parse


def test_emails_are_found_once_without_their_punctuation():
    text = (
        "<a.b+cv@example.com>, mailto:o'neil@mail.example.org. A.B+CV@example.com; bo [at] example.com, Dev @ Shop.com"
    )
    assert find_emails(text) == ["a.b+cv@example.com", "o'neil@mail.example.org", "bo@example.com"]


@pytest.mark.parametrize(
    "spellings",
    [
        ["+1 (206) 555-0101", "206.555.0101", "1-206-555-0101", "2065550101", "(206) 555‑0101 x12"],
        ["+44 20 7946 0958", "020 7946 0958", "+44 (0)20 7946 0958", "0044 20 7946 0958"],
        ["+33 6 39 98 12 34", "06.39.98.12.34", "06 39 98 12 34"],
        ["+49 30 23125 101", "030/23125101", "(030) 23125-101"],
        ["+353 20 912 3456", "020 912 3456"],
    ],
)
def test_a_phone_is_equal_however_it_is_typed(spellings):
    (phones,) = {tuple(parse(f"Ana Ruiz\nTel: {number}\n{BODY}").phones) for number in spellings}
    assert len(phones) == 1


@pytest.mark.parametrize("number", ["٠٢٠ ٧٩٤٦ ٠٩٥٨", "０２０ ７９４６ ０９５８"])
def test_a_phone_in_other_digits_is_found(number):
    assert list(phone_ranges(f"Tel: {number}")) == [(5, 5 + len(number))]


def test_a_postcode_or_second_number_does_not_join_the_phone():
    assert parse(f"Ana Ruiz\nAustin, TX 78701 (512) 555-0101 / 512-555-0102\n{BODY}").phones == [
        "5125550101",
        "5125550102",
    ]


@pytest.mark.parametrize(
    "line",
    [
        "2015-2019",
        "03.2015 - 11.2019",
        "Born 04.05.1990",
        "1990-05-04",
        "Austin, TX 78701-1234",
        "Salary: 85000 - 95000",
        "Fax: 206-555-0101",
        "RN License No. 48213377",
        "Emergency contact: Luis, 206-555-0101",
        "123-456-7890",
    ],
)
def test_other_numbers_are_not_the_applicants_phone(line):
    assert parse(f"Ana Ruiz\n{line}\n{BODY}").phones == []


@pytest.mark.parametrize(
    "others",
    [
        "\nReferences\nLuis Ruiz, luis.ruiz@example.com, 206-555-0199",
        "Supervisor: Bo Lind\nbo@example.com, 206-555-0199",
        "\nClerk, Globex, 2010 - 2018\n206-555-0199\nbo.lind@example.com",
    ],
)
@pytest.mark.parametrize("top", ["Ana Ruiz", ""])
def test_a_referee_or_employer_is_not_the_applicant(top, others):
    resume = parse(f"{top}\n{BODY}{others}\n")
    assert (resume.email, resume.phones) == (None, [])


def test_contact_details_may_come_last():
    resume = parse(f"Ana Ruiz\n{BODY}\nana.ruiz@example.com\n206-555-0101\n")
    assert (resume.email, resume.phones) == ("ana.ruiz@example.com", ["2065550101"])


def test_a_letter_belongs_to_its_sender():
    resume = parse(
        "Bo Lind\nNorthfield Ltd\nbo.lind@example.com\n206-555-0199\n\nDear Mr. Lind,\n\n"
        "I am writing to apply for the post.\n\nYours sincerely,\nAna Ruiz\nana@example.com\n206-555-0101\n"
    )
    assert (resume.name, resume.email, resume.phones) == ("Ana Ruiz", "ana@example.com", ["2065550101"])


def test_a_letter_without_its_senders_details_links_to_nobody():
    resume = parse(
        "Ana Ruiz\n\nBo Lind\nNorthfield Ltd\nbo.lind@example.com\n206-555-0199\n\nDear Mr. Lind,\n\n"
        "I am writing to apply for the post.\n\nYours sincerely,\nAna Ruiz\n"
    )
    assert (resume.email, resume.phones) == (None, [])


def test_a_sidebar_without_a_heading_is_known_by_its_profile_link():
    assert parse(f"Ana Ruiz\n{BODY}x1@example.com\nlinkedin.com/in/x1\n").email == "x1@example.com"


@pytest.mark.parametrize(("address", "own"), [("hello@example.com", True), ("jobs@example.com", False)])
def test_a_personal_sites_mailbox_counts_and_an_agencys_does_not(address, own):
    assert (parse(f"Ana Ruiz\n{address}\n{BODY}").email == address) == own


@pytest.mark.parametrize("cut", range(14, 32))
def test_an_address_that_a_sidebar_wraps_is_joined(cut):
    address = "anabela.vandenbosch@example.com"
    resume = parse(f"Ana Ruiz\n\nContact\n{address[:cut]}\n{address[cut:]}\nwww.example.org/ana\n\nSkills\nSQL\n")
    assert resume.email == address
    assert resume.blind.split() == ["Skills", "SQL"]


@pytest.mark.parametrize("around", ["{}\nanaruiz.dev", "{}\nwelder", "anaruizportfolio.com\n{}"])
def test_a_whole_address_takes_nothing_from_the_lines_around_it(around):
    assert parse(f"Ana Ruiz\n{around.format('ana@example.com')}\n").email == "ana@example.com"
