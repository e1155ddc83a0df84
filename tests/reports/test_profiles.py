import json
import re

import pytest

from rolefit.model import ProfileSummary
from rolefit.model.profile import summarize_profile
from rolefit.privacy.anonymous import anonymize
from rolefit.privacy.mask import Mask
from rolefit.reports.explain import explain_one
from rolefit.reports.json_resume import json_resume
from rolefit.reports.profile import profile_text
from rolefit.reports.render import render
from tests.in_process import rolefit
from tests.reports.fiction import candidate, job, report
from tests.reports.reading import members, printed
from tests.resume.parsing import parse
from tests.support import AS_OF, write

TEXT = """Ines Carvalho
Tarnby, OH | ines@example.com | (206) 555-0142

Experience
Senior Accountant, Tarn Mills Ltd, March 2020 - Present
- Closed the books.

Clerk, Orme Steel, June 2016
- Filed invoices.

Education
MSc Finance, Hill College, expected 2028
BSc Accounting, University of Lakeview, 2015

Certifications
CPA

Languages
Portuguese (native)
"""
RESUME = parse(TEXT)
SUMMARY = summarize_profile(RESUME.profile, AS_OF)


def written(ranking, format):
    data = render(ranking, format)
    return members(data)["xl/sharedStrings.xml"].decode() if format == "xlsx" else data.decode()


def test_a_summary_points_to_its_places():
    quoted = {key: [TEXT[start:end] for start, end in spans] for key, spans in SUMMARY.offsets.items()}
    assert quoted == {
        "title": ["Senior Accountant"],
        "employer": ["Tarn Mills Ltd"],
        "location": ["Tarnby, OH"],
        "degree": ["BSc", "Accounting"],
        "years": ["March 2020 - Present", "June 2016"],
    }
    assert summarize_profile(parse("Skills\nSQL\n").profile, AS_OF) == ProfileSummary()


@pytest.mark.parametrize("format", ["md", "html", "csv", "xlsx", "json"])
def test_every_format_says_who_each_person_is_and_hidden_names_hide_where(format):
    titles = ["Senior Accountant", "Runner Up", "Screened Clerk"]
    people = [
        candidate(f"Person {title}".replace(" ", "x"), statuses, profile=SUMMARY.model_copy(update={"title": title}))
        for title, statuses in zip(titles, [("met",) * 3, ("missing",) * 3, ()], strict=True)
    ]
    ranking = report(people, top=1)
    named, anonymous = written(ranking, format), written(anonymize(ranking, {}), format)
    assert all(fact in named and fact in anonymous for fact in [*titles, "Tarn Mills Ltd", "BSc, Accounting"])
    assert "Tarnby" in named and "Tarnby" not in anonymous


def test_the_terminal_and_an_explanation_say_who():
    person = candidate("Ines Carvalho", profile=SUMMARY)
    for text in printed(report([person])), explain_one(job(), person):
        assert "Senior Accountant at Tarn Mills Ltd · 6 years in all · BSc, Accounting" in " ".join(text.split())


def test_the_apps_table_hides_the_location_and_a_name_in_an_employer():
    person = candidate("Ines Carvalho", profile=SUMMARY.model_copy(update={"employer": "Carvalho Books"}))
    shown = Mask(True, list, []).profile(person)
    assert (shown.title, shown.employer, shown.location) == ("Senior Accountant", "[hidden] Books", None)


def test_json_resume_has_the_schemas_keys_and_no_null():
    found = json_resume(RESUME, AS_OF)
    assert "null" not in json.dumps(found)
    assert set(found) == {"basics", "work", "education", "certificates", "skills", "languages", "meta"}
    assert found["basics"]["phone"] == "(206) 555-0142" and found["basics"]["location"]["city"] == "Tarnby"
    assert [(each["startDate"], each.get("endDate")) for each in found["work"]] == [
        ("2020-03", None),
        ("2016-06", "2016-06"),
    ]
    assert [(each["studyType"], each["area"], each.get("unfinished")) for each in found["education"]] == [
        ("MSc", "Finance", True),
        ("BSc", "Accounting", None),
    ]
    for entry in [*found["work"], *found["education"], *found["certificates"], *found["languages"]]:
        assert {key: TEXT[start:end] for key, (start, end) in entry["offsets"].items()}.items() <= entry.items()


def test_the_whole_profile_as_text():
    lines = profile_text("cv.txt", RESUME, AS_OF).splitlines()
    assert {"  - Clerk at Orme Steel, June 2016", "  - CPA", "  - Portuguese, native"} <= set(lines)
    assert "  - MSc, Finance, Hill College, 2028, not finished" in lines


def test_the_command_gives_a_line_for_each_person_of_a_folder(workdir):
    write(workdir, {"pool/broken.pdf": b"%PDF-1.4 cut"})
    done = rolefit("profile", "pool", "--json")
    assert [json.loads(row)["basics"]["label"] for row in done.stdout.splitlines()] == [
        "Data Engineer",
        "Developer",
        "Baker",
    ]
    assert re.search(r"Set aside: broken.pdf: could not be read", done.stderr)
