import pytest

from tests.resume.parsing import BODY, blind

PEOPLE = [
    ("Mr.", "Greg", "Walsh", "He", "his"),
    ("Ms.", "Lakisha", "Washington", "She", "her"),
    ("Mrs.", "María José", "Peña", "She", "her"),
    ("Dr.", "Mohammed", "Al-Farsi", "He", "his"),
    ("Mx.", "Robin", "van der Meer", "They", "their"),
    ("Ms.", "Ruby", "Jenkins", "She", "her"),
    ("Miss", "Julia", "Swift", "She", "her"),
    ("Mr", "Mark", "Cook", "He", "his"),
    ("Mr.", "Will", "Chase", "He", "his"),
    ("Ms", "Ada", "Baker", "She", "her"),
    ("Ms.", "Grace", "O'Neil", "She", "her"),
    ("Mr.", "Li", "He", "He", "his"),
    ("Ms.", "Ольга", "Петрова", "She", "her"),
]
STORY = """{title} {first} {last}, RN

Summary
{first} is a developer who uses Ruby on Rails. {they} enjoys {their} work, and {first}'s clients say so.
Colleagues describe {first} as calm. {title} {last} has led teams. Under {first}’s care, uptime rose.

Experience
Line Cook, Walsh Construction, Seattle, Washington, 2018 - Present
- Cook meals for 200. Mark exams. Chase invoices for Chase Bank. Will travel.
- Built Jenkins pipelines in Ruby, Julia and Swift. Ada was used for the avionics.
- Maintained Jenkins builds and adopted Swift's new actors.
- Swift is my main language. Studied at the University of Washington.

Baker
Corner Cafe, 2015 - 2018

Skills
Ruby
Julia, Swift, Ada, Jenkins

Publications
{last}, {initial}. and Lind, B. (2020). Queues.
{first} {last} - Page 2
"""


@pytest.mark.parametrize(("title", "first", "last", "they", "their"), PEOPLE)
def test_the_name_goes_and_its_namesakes_stay(title, first, last, they, their):
    text = STORY.format(title=title, first=first, last=last, initial=first[0], they=they, their=their)
    nobody = STORY.format(title="", first="", last="", initial="", they="", their="")
    for remnant, left in [
        (", RN", "RN"),
        ("'s clients", "clients"),
        ("’s care", "care"),
        ("\n, . and", "\nand"),
        ("- Page", "Page"),
    ]:
        nobody = nobody.replace(remnant, left)
    assert blind(text) == " ".join(nobody.split())


@pytest.mark.parametrize(
    "details",
    [
        "ana@example.com | +1 555 0100 | linkedin.com/in/ana-ruiz | https://github.com/aruiz",
        "E: ana@example.com • T: (206) 555-0100 (mobile) • LinkedIn • GitHub",
        "\uf0e0 ana@example.com \uf095 555-0100 \uf0ac anaruiz.dev @anaruiz",
        "Email\nana@example.com\nPhone\n555-0100\nAddress\nRose Cottage, Little Snoring",
        "12 Mill Lane, Apt 4\nSpringfield, IL 62704",
        "Flat 2, 8 High Street, Ely, CB7 4AA, United Kingdom",
        "Hauptstraße 5 · 10115 Berlin",
        "12 rue de la Paix, 75002 Paris",
        "Kleinstadt | ana@example.com",
        "Lagos, Nigeria",
        "Date of birth: 4 May 1990 | Nationality: Irish",
        "Date of Birth\t04/05/1990\nGender\tFemale\nMarital Status\tMarried\nReligion\tNone",
        "DOB: May 4, 1990, Age: 36, Sex: F, Children: 2",
        "**Nationality:** Trinidadian and Tobagonian",
        "Born 4 May 1990 in Cork, Ireland",
        "Female, 36 years old, married with two children",
        "04.05.1990 | Irish | Single | Catholic",
        "Pronouns: xe/xem",
        "Sex Female | Date of birth 12/03/1988 | Nationality Italian",
        "www.linkedin.com/in/ana-\nruiz-12ab (LinkedIn)",
        "anaruiz",
        "(she/her)",
        "Personal Details\nFather's Name : Luis Ruiz\nPlace of birth : Pune",
        "Geburtsdatum: 04.05.1990 in Köln\nFamilienstand: verheiratet, 2 Kinder\nStaatsangehörigkeit: deutsch",
        "Née le 4 mai 1990 à Lyon\n36 ans, mariée, deux enfants\nNationalité française",
        "Fecha de nacimiento: 04/05/1990\nEstado civil: soltera",
        "Data urodzenia: 04.05.1990 r.\nStan cywilny: panna",
    ],
)
def test_personal_details_leave_no_trace(details):
    assert blind(f"Ana Ruiz\n{details}\n{BODY}") == blind(BODY)


@pytest.mark.parametrize(
    "details",
    [
        "Date of birth: 4 May 1990\nGender: Female\nAge: 36\nReligion: Muslim",
        "Personal Details\nMarried, two children\nIrish",
    ],
)
def test_personal_details_at_the_end_leave_no_trace(details):
    assert blind(f"Ana Ruiz\n{BODY}\n{details}\n") == blind(BODY)


def test_personal_details_in_a_sentence_are_blanked():
    summary = "Summary\nI am a {}-year-old {} citizen, a married {} of two, and I build pipelines.\n"
    assert blind(summary.format(52, "Irish", "father")) == blind(summary.format(27, "Omani", "mother"))


@pytest.mark.parametrize(
    ("details", "kept"),
    [
        ("Fluent Spanish | ana@example.com", "Fluent Spanish"),
        ("Languages: Spanish | French", "Languages: Spanish | French"),
        ("Nationality: Indian, authorized to work in the US", "authorized to work in the US"),
        ("Nationality: Indian | Work permit: EU Blue Card", "Work permit: EU Blue Card"),
        ("Austin, TX | CDL Class A | 555-0100", "CDL Class A"),
        ("Data Engineer, London, UK", "Data Engineer"),
        ("Mobile | Web | C | R", "Mobile | Web | C | R"),
        ("Python | Django | ana@example.com", "Python | Django"),
        ("ASP.NET/C# and Node.js", "ASP.NET/C# and Node.js"),
        ("10 Years Experience", "10 Years Experience"),
        ("MS, BSN, MD", "MS, BSN, MD"),
    ],
)
def test_what_is_about_work_stays(details, kept):
    assert f"{kept} Experience" in blind(f"Ana Ruiz\n{details}\n{BODY}")


@pytest.mark.parametrize(
    "line",
    [
        "Children: ages 3 to 5, in groups of twelve",
        "Mobile: iOS and Android",
        "GitHub: Actions",
        "Ran the HIS and the SHE audits with MS Excel.",
        "Taught 18 year old students and married couples.",
        "Handled 1200000 records under ISO 9001:2015.",
        "Ran citizenship classes for senior citizens.",
    ],
)
def test_work_that_sounds_personal_stays(line):
    assert blind(f"Ana Ruiz\n{BODY}{line}\n").endswith(line)


def test_pronouns_are_blanked_in_the_resumes_own_language():
    text = "{}\n\nProfil\n{} arbeitet seit Jahren mit der Buchhaltung und für die Leitung, und {} Team ist das beste.\n"
    assert blind(text.format("Frau Anna Weiß", "Sie", "ihr")) == blind(text.format("Herr Emre Yılmaz", "Er", "sein"))


@pytest.mark.parametrize("person", ["Mr. Okoro", "Ms Lind", "Mrs. Ana Ruiz"])
def test_a_resume_with_no_name_at_its_top_loses_the_person_whom_it_speaks_of(person):
    story = f"Summary\n{person} has led teams. Under {person}'s care, uptime rose. Ms. Excel, Ms. Word.\n\n"
    text = blind(f"{story}Experience\nLoan Officer, Mr. Cooper, 2018 - 2024\n- Closed loans.")
    assert not any(word in text for word in person.split()[1:])
    assert all(kept in text for kept in ("has led teams", "Excel", "Word", "Mr. Cooper"))
