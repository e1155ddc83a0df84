"""The people of a resume book or an export, followed through ranking, packs, decisions and erasure."""

import hashlib
import io
import json
import zipfile

import pytest

from benchmarks.pdfs import build, column
from rolefit.agent.observer import Observer
from rolefit.documents.extract import extract
from rolefit.errors import RolefitError
from rolefit.parsing import parse_resume
from rolefit.service import ranking, review
from rolefit.service.exports import export_pack
from rolefit.service.folder import ResumeFolder
from rolefit.service.forgetting import erase, plan_erasure
from rolefit.store.documents import ReadFile
from tests.documents.builders import archive
from tests.service.steps import edit
from tests.support import rank, resume, workspace, write

ADA = resume("Ada Lomax", "Ran Python and Airflow on Kubernetes.", since=2010)
BEN = resume("Ben Tully", "Welded boilers.", title="Welder")
BOOK = build([*column(ADA), *column(BEN)])
HEADER, DI, ED = (
    "Name,Email,Resume\n",
    "Di Vance,di@example.org,Wrote Python\n",
    "Ed Poole,ed@example.org,Carried bags\n",
)
REJECT = review.make_decision("reject", "Kim", "", None, "app")


class Heard(Observer):
    def __init__(self):
        self.notices, self.read = [], []

    def notice(self, text):
        self.notices.append(text)

    def progress(self, step, done, total):
        self.read += [total] * (step == "Reading files")


def names(report):
    return {each.path: each.name for each in report.candidates}


def store_whole(opened, path, data):
    """As the first release stored a resume book."""
    whole = parse_resume(extract(data), hashlib.sha256(data).hexdigest()).model_copy(update={"parser_version": 0})
    opened.store.documents.add([ReadFile(opened.files.locate(path), "old", whole)])
    return whole.sha256


async def test_each_person_is_a_candidate_and_a_second_run_reads_nothing(workdir):
    cy = json.dumps({"basics": {"name": "Cy Wren"}, "skills": ["Python"]})
    write(workdir, {"new/all.zip": archive({"book.pdf": BOOK}), "new/export.csv": HEADER + DI + ED, "new/cy.json": cy})
    async with workspace(heard := Heard(), embeddings="off") as opened:
        first = await rank(opened, resumes="new")
        assert names(first) == {
            "all.zip/book.pdf/page 1.pdf": "Ada Lomax",
            "all.zip/book.pdf/page 2.pdf": "Ben Tully",
            "export.csv/row 2.txt": "Di Vance",
            "export.csv/row 3.txt": "Ed Poole",
            "cy.json": "Cy Wren",
        }
        [ben] = [each for each in first.candidates if each.name == "Ben Tully"]
        assert {each.status for each in ben.assessments} == {"missing"}
        assert (await ranking.compare(opened, ben.source, "job.txt")).candidate.score == ben.score
        with pytest.raises(RolefitError, match=r"2 resumes\. Name one, such as new/export\.csv/row 2\.txt"):
            await ranking.compare(opened, "new/export.csv", "job.txt")
        heard.read.clear()
        assert (await rank(opened, resumes="new")).candidates == first.candidates and not heard.read
        assert (await edit(opened, "export.csv/row 2.txt", "\nSings.", "new")).path == "new/row 2 (edited).txt"


async def test_an_export_may_stand_for_the_folder_and_a_later_one_keeps_the_decisions(workdir):
    write(workdir, {"in/export.csv": HEADER + DI + ED})
    async with workspace(heard := Heard(), embeddings="off") as opened:
        report, folder = await rank(opened, resumes="in/export.csv"), ResumeFolder(opened, "in/export.csv")
        assert names(report) == {"export.csv/row 2.txt": "Di Vance", "export.csv/row 3.txt": "Ed Poole"}
        opened.store.decisions.add(report.candidates[0].document_id, report.job.id, "", REJECT)
        await folder.refresh(Observer())
        write(workdir, {"in/export.csv": HEADER + ED + "Cy Wren,,cy.pdf\n" + DI})
        for _ in range(2):
            await folder.refresh(Observer())
            assert (folder.revision, len(folder.files())) == (2, 3)
        heard.read.clear()
        report = await rank(opened, resumes="in/export.csv")
    assert set(heard.read) == {1}  # the export, and then only the row that has no resume
    assert [(each.path, each.name) for each in report.candidates if each.review] == [
        ("export.csv/row 4.txt", "Di Vance")
    ]
    assert [(each.path, each.reason) for each in report.set_aside] == [("export.csv/row 3.txt", "unsupported")]


async def test_a_pack_holds_one_persons_pages_alone(workdir):
    write(workdir, {"book.pdf": BOOK})
    async with workspace(embeddings="off") as opened:
        pack = await export_pack(opened, await rank(opened, resumes="book.pdf", top=1), anonymous=False)
    with zipfile.ZipFile(io.BytesIO(pack)) as files:
        text = extract(files.read("resumes/01_Ada_Lomax.pdf")).text
        assert "Airflow" in text and "Tully" not in text and b"Tully" not in files.read("shortlist.html")


@pytest.mark.parametrize("target", ["new/book.pdf/page 1.pdf", "ada@example.com"])
async def test_erasing_one_person_keeps_the_file_and_the_others_and_says_so(workdir, target):
    write(workdir, {"new/book.pdf": BOOK})
    async with workspace(embeddings="off") as opened:
        store_whole(opened, "new/book.pdf", BOOK)
        await rank(opened, resumes="new")
        with pytest.raises(RolefitError, match="not one person's file"):
            await plan_erasure(opened, "new/book.pdf")
        done = await erase(opened, await plan_erasure(opened, target), originals=True)
        after = await rank(opened, resumes="new")
    assert (workdir / "new/book.pdf").read_bytes() == BOOK and not done.originals
    [kept] = done.unreached
    assert "book.pdf is kept" in kept and "at page 1," in kept
    assert names(after) == {"book.pdf/page 2.pdf": "Ben Tully"} and [s.reason for s in after.set_aside] == ["erased"]
    assert not any(b"Lomax" in path.read_bytes() for path in (workdir / ".rolefit").rglob("*") if path.is_file())


async def test_what_was_done_to_a_book_as_one_resume_is_not_undone_in_silence(workdir):
    other = build([*column(BEN), *column(resume("Cy Wren", "Baked bread."))])
    write(workdir, {"new/decided.pdf": BOOK, "new/erased.pdf": other})
    async with workspace(heard := Heard(), embeddings="off") as opened:
        job = (await rank(opened)).job
        opened.store.decisions.add(store_whole(opened, "new/decided.pdf", BOOK), job.id, "", REJECT)
        opened.store.erasure.erase([store_whole(opened, "new/erased.pdf", other)], [])
        report = await rank(opened, resumes="new")
    assert set(names(report).values()) == {"Ada Lomax", "Ben Tully"} and len(report.set_aside) == 1
    assert any("decided.pdf holds 2 people" in notice for notice in heard.notices)


async def test_a_decision_follows_a_person_whom_a_later_release_cuts_otherwise(workdir):
    async with workspace(embeddings="off") as opened:
        job, documents = (await rank(opened)).job, opened.store.documents
        documents.add([ReadFile("book.pdf/page 1.pdf", "v1/2", parse_resume(extract(ADA.encode()), "first"))])
        opened.store.decisions.add("first", job.id, "", REJECT)
        for version, id in ("v1/2", "recut"), ("v2/2", "changed"):
            documents.add([ReadFile("book.pdf/page 1.pdf", version, parse_resume(extract(ADA.encode()), id))])
        assert set(opened.store.decisions.latest(job.id)) == {"first", "recut"}
