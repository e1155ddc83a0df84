import asyncio
import json
import random
import re

import pytest

from rolefit.agent.observer import Observer
from rolefit.cli import main
from rolefit.errors import RolefitError
from rolefit.service import people
from rolefit.service.folder import ResumeFolder
from rolefit.service.people import PeopleSearch, parse_query
from rolefit.store.documents import ReadFile
from tests.support import letter, resume, workspace, write

INES = """Inês Carvalho
Leeds, UK | ines@comcast.net

Experience
Senior Accountant, Tarn Mills Ltd, March 2020 - Present
- Closed the books in SAP, and led the move to machine
  learning for audits.

Accountant, Oracle, January 2016 - February 2020
- Ran payroll for 200 staff, and helped them go to market.

Education
B.Sc. in Accounting, University of Lakeview, 2015
MBA, University of Lakeview, expected 2028

Certifications
C.P.A.
"""
FILES = {
    "pool/ines.txt": INES,
    "pool/ines copy.txt": INES,
    "pool/omar.txt": resume("Omar Reyes", "Closed the books in Oracle.", title="Accountant", since=2024),
    "pool/omar letter.txt": letter("Omar Reyes", "omar@example.com"),
    "pool/cy.txt": resume("Cy Park", "Wrote C++17 and Go on k8s.", "Met each goal in R&D.", title="Developer"),
    "pool/dee.txt": resume("Dee Shaw", "Wrote C# and ASP.NET with HTML5 for the accounting team.", title="Developer"),
    "pool/eli.txt": "Eli Moss\n\nSummary\nRN who mends a sewing machine, learning Welsh and C.\n\nSkills\nLevain\n\n"
    "Education\nBSN, Lakeview College, 2010\n",
    "pool/broken.pdf": b"%PDF-1.4 cut short",
}
ANSWERS = {
    "accountant NOT payroll": "omar",
    'CPA AND (SAP OR Oracle) AND "closed the books"': "ines",
    "NOT accountant NOT developer": "eli",
    "phlebotomist": "",
    "account*": "dee ines omar",
    '"closed the bo*"': "ines omar",
    "accountants": "",
    "C++": "cy",
    "c#": "dee",
    "C": "eli",
    "R": "",
    ".NET": "dee",
    "html": "dee",
    '"machine learning"': "ines",
    '"books the closed"': "",
    "Kubernetes": "cy",
    '"Kubernetes"': "",
    '"registered nurse"': "eli",
    "sourdough": "eli",
    "target": "",
    "golang": "cy",
    "go": "cy ines",
    "skill:go": "cy",
    "oracle": "ines omar",
    "skill:oracle": "omar",
    "employer:oracle": "ines",
    'title:"senior accountant"': "ines",
    "title:(developer OR payroll)": "cy dee",
    "degree:accounting": "ines",
    "degree:bachelor's degree:bsc": "ines",
    "degree:nursing": "eli",
    "degree:(mba OR masters)": "",
    'location:"leeds uk"': "ines",
    "years:10": "ines",
    "years:<5": "omar",
    "years:5-9": "cy dee",
    '"ines carvalho"': "ines",
    "ines@comcast.net": "ines",
    "enclosed": "",
}


async def opened_search(opened):
    search = PeopleSearch(opened, ResumeFolder(opened, "pool"))
    await search.refresh(Observer())
    return search


async def find(search, query, **options):
    return await search.find(parse_query(query), Observer(), **options)


async def names(search, query, **options):
    found = await find(search, query, **options)
    return " ".join(sorted(re.match(r"\w+", person.path)[0] for person in found.people))


@pytest.fixture
def pool(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, FILES | {"own.txt": "sourdough = levain\n"})
    return tmp_path


async def test_a_query_finds_exactly_the_people_who_match_and_embeds_nothing(pool):
    async with workspace(vocabulary=pool / "own.txt") as opened:
        search = await opened_search(opened)
        assert {query: await names(search, query) for query in ANSWERS} == ANSWERS
        assert opened.store.database.rows("SELECT count(*) FROM vectors") == [(0,)]
        for query in (each for each in ANSWERS if not each.startswith(("NOT", "years:"))):
            assert all(person.quotes for person in (await find(search, query)).people), query


async def test_a_result_quotes_the_match_and_says_what_it_could_not_see(pool):
    async with workspace() as opened:
        search = await opened_search(opened)
        found = await find(search, 'SAP "certified public accountant" books NOT grill')
        nobody = await find(search, "phlebotomist years:3")
        either = await find(search, "developer OR k8s OR books", limit=2)
    [ines] = found.people
    assert [[INES[a:b] for a, b in quote.matches] for quote in ines.quotes] == [["books", "SAP"], ["C.P.A"]]
    assert [quote.quote for quote in ines.quotes] == ["Closed the books in SAP, and led the move to machine", "C.P.A."]
    assert (ines.profile.title, found.aliases["certified public accountant"]) == ("Senior Accountant", ["CPA"])
    assert nobody.headline == "Nobody matches, of 5 resumes."
    assert nobody.notices == [
        "No resume has phlebotomist.",
        "No years could be read in 1 resume, so years: finds nothing there.",
        "Not searched: 1 file that cannot be read. A ranking lists them.",
    ]
    assert ([each.path for each in either.people], either.total) == (["cy.txt", "dee.txt"], 4)


async def test_a_blind_search_cannot_find_anyone_by_who_they_are(pool):
    async with workspace() as opened:
        search = await opened_search(opened)
        assert await names(search, "carvalho OR ines* OR leeds OR reyes OR example", blind=True) == ""
        assert await names(search, "oracle", blind=True) == "ines omar"
        with pytest.raises(RolefitError, match="Hide names"):
            await find(search, "NOT location:leeds", blind=True)


async def test_random_queries_agree_with_python(pool):
    chance, words = random.Random(2), ["zinc", "tin", "lead", "gold", "iron"]
    has = {f"p{n}": chance.sample(words, chance.randint(1, 4)) for n in range(12)}
    write(pool, {f"metals/{key}.txt": resume("Al Dow", *found, email=f"{key}@x.org") for key, found in has.items()})

    def expression(depth):
        if not depth:
            return chance.choice(words)
        shape = chance.choice(["{} and {}", "{} or {}", "not {}", "({} or {})", "{} and not ({})"])
        return shape.format(expression(depth - 1), expression(chance.randrange(depth)))

    async with workspace() as opened:
        search = PeopleSearch(opened, ResumeFolder(opened, "metals"))
        await search.refresh(Observer())
        for query in (expression(3) for _ in range(60)):
            expected = [key for key in sorted(has) if eval(query, {word: word in has[key] for word in words})]
            assert await names(search, query) == " ".join(expected), query


@pytest.mark.parametrize("big_pool", [False, True])
async def test_it_follows_the_folder(workdir, monkeypatch, big_pool):
    monkeypatch.setattr(people, "_LISTED_EACH_TIME", 0 if big_pool else 100)
    async with workspace() as opened:
        search = PeopleSearch(opened, ResumeFolder(opened, "pool"))
        await search.refresh(Observer(), watch=True)
        assert await names(search, "Quillfeather OR sourdough") == "odile tess" and bool(search._watch) == big_pool
        write(workdir, {"pool/odile.txt": resume("Odile Vantongeren", "Built the Marrowgate pipeline.")})
        (workdir / "pool/tess.txt").unlink()
        if big_pool:
            await asyncio.wait_for(search._watch, 60)
        await search.refresh(Observer())
        assert await names(search, "Quillfeather OR sourdough") == "" and await names(search, "Marrowgate") == "odile"


async def test_the_people_of_one_export_are_searched_apart(workdir):
    rows = [("Ada Lund", "Ran payroll in SAP."), ("Bo Kaya", "Ran audits in SAP.")]
    lines = [f'{name},{name[:2]}@example.com,"{resume(name, bullet)}"' for name, bullet in rows]
    write(workdir, {"export.csv": "\n".join(["Name,Email,Resume", *lines])})
    async with workspace() as opened:
        search = PeopleSearch(opened, ResumeFolder(opened, "export.csv"))
        await search.refresh(Observer(), watch=True)
        assert [each.name for each in (await find(search, "SAP NOT payroll")).people] == ["Bo Kaya"]


async def test_a_resume_that_is_read_anew_is_indexed_anew(workdir):
    async with workspace() as opened:
        search = await opened_search(opened)
        assert await names(search, "Quillfeather") == "odile"
        documents = opened.store.documents
        [(location, version, id)] = opened.store.database.rows("SELECT * FROM files WHERE location LIKE '%odile.txt'")
        stored = documents.resumes([id])[id]
        anew = stored.model_copy(update={"text": stored.text.replace("Quillfeather", "Marrowgatten")})
        documents.add([ReadFile(location, version, anew)])
        assert await names(search, "Marrowgatten NOT Quillfeather") == "odile"


def test_the_command_lists_people_and_an_erased_one_leaves_no_word_behind(workdir, capfd):
    def said(*words, status=0):
        assert main([*words, "--server", "stdio"]) == status
        return "".join(capfd.readouterr())

    listed = said("people", "data engineer", "OR", "title:baker", "--resumes", "pool")
    assert "Odile Vantongeren (odile.txt)" in listed and 'Read as: "data engineer" OR title:baker' in listed
    assert "python AND (sql\n           ^" in said("people", "python AND (sql", status=1)
    assert "no resume folder" in said("people", "python", status=1)
    assert b"quillfeather" in (workdir / ".rolefit/rolefit.db").read_bytes()
    said("forget", "pool/odile.txt", "--yes")
    stored = b"".join(path.read_bytes() for path in workdir.glob(".rolefit/rolefit.db*")).lower()
    assert b"illfeather" not in stored and b"ntongeren" not in stored
    assert main(["people", "python", "--resumes", "pool", "--json"]) == 0
    assert [each["name"] for each in json.loads(capfd.readouterr().out)["people"]] == ["Ravi Menon"]
