"""Adding documents loses no file."""

from datetime import date

import pytest

from rolefit.agent.observer import Observer
from rolefit.agent.pool import read_resume
from rolefit.errors import RolefitError
from rolefit.matching.model import BlindResume
from rolefit.matching.statements import StatementReader
from rolefit.matching.vocabulary import load_vocabulary
from rolefit.service.documents import add_file, add_files, add_text, read_original, sections
from rolefit.service.folder import ResumeFolder
from rolefit.service.forgetting import erase, plan_erasure
from tests.support import POOL, rank, resume, workspace, write

UMA = resume("Uma Iyer", "Ran Airflow.")


async def test_an_upload_never_replaces_another_file(workdir):
    async with workspace() as opened:
        first = await add_file(opened, "pool", "odile.txt", UMA.encode())
        again = await add_file(opened, "pool", "odile.txt", UMA.encode())
    assert first == ("pool/odile (2).txt", True, True) and again[:2] == (first.path, False)
    assert (workdir / "pool/odile.txt").read_text() == POOL["pool/odile.txt"]
    assert (workdir / first.path).read_text() == UMA


async def test_a_refused_file_stops_no_other_in_its_upload(workdir):
    async with workspace() as opened:
        refused, saved = await add_files(opened, "pool", [("cv.pdf", b""), ("uma.txt", UMA.encode())], Observer())
    assert "empty" in str(refused) and (workdir / saved.path).read_text() == UMA


async def test_a_file_of_any_name_lands_in_the_folder_and_is_ranked(workdir):
    names = ["../../up.txt", "C:\\Users\\me\\cv.txt", ".txt", "~$cv.txt", "match_report_me.txt", "é" * 300 + ".TXT"]
    names += ['a\x1b[31m\n"b"?.txt']
    async with workspace() as opened:
        saved = [await add_file(opened, "new", name, f"{UMA}{number}".encode()) for number, name in enumerate(names)]
        report = await rank(opened, resumes="new")
    assert {each.source for each in report.candidates} == {each.path for each in saved}
    assert len([*(workdir / "new").iterdir()]) == len(names)


async def test_what_cannot_be_saved_is_refused_with_the_reason(workdir):
    async with workspace() as opened:
        await rank(opened)
        await erase(opened, await plan_erasure(opened, "pool/ravi.txt"), originals=True)
        refused = [
            ("Save it as PDF", add_file(opened, "pool", "cv.exe", b"MZ")),
            ("empty", add_file(opened, "pool", "cv.pdf", b"")),
            ("no text", add_text(opened, "pool", "cv", " \n")),
            ("erased", add_file(opened, "pool", "cv.txt", POOL["pool/ravi.txt"].encode())),
            ("erased", add_text(opened, "pool", "cv", POOL["pool/ravi.txt"].replace("\n", "\n\n"))),
            ("is one file", add_text(opened, "job.txt", "cv", UMA)),
        ]
        for reason, attempt in refused:
            with pytest.raises(RolefitError, match=reason):
                await attempt
    assert {path.name for path in (workdir / "pool").iterdir()} == {"odile.txt", "tess.txt"}


async def test_an_original_is_the_very_file_that_was_ranked(workdir):
    async with workspace() as opened:
        best = (await rank(opened)).candidates[0]
        assert await read_original(opened, best.document_id) == (workdir / best.source).read_bytes()
        write(workdir, {best.source: UMA})
        assert await read_original(opened, best.document_id) is None


async def test_the_statements_that_the_judge_reads_are_listed_under_their_sections(workdir):
    async with workspace() as opened:
        _, card = await read_resume(opened, "pool/odile.txt")
        document = opened.store.documents.resume(card.id)
    found = sections(document)
    read = StatementReader(BlindResume(resume=document), load_vocabulary(None), date.today()).statements
    assert [(each.span.kind, one.text) for each in found for one in each.statements] == [
        (each.section, " ".join(document.blind[each.start : each.end].split())) for each in read
    ]
    [holder] = [each for each in found if any("Quillfeather" in one.text for one in each.statements)]
    assert holder.span.kind == "experience"


async def test_the_folder_never_shows_an_erased_file_even_before_it_is_read_again(workdir):
    write(
        workdir, {"pool/ravi_scan.pdf": b"%PDF-1.4 cut short", "pool/tess.pdf": b"%PDF-1.4", "pool/jobs/a.txt": "A job"}
    )
    async with workspace() as opened:
        folder = ResumeFolder(opened, "pool", own=["pool/jobs"])
        await folder.refresh(Observer())
        assert len(folder.files()) == 5
        for path in ("pool/ravi.txt", "pool/ravi_scan.pdf"):
            await erase(opened, await plan_erasure(opened, path), originals=False)
        assert not [file for file in folder.files() if "ravi" in file.path]
        await folder.refresh(Observer())
        assert [file.path for file in folder.files()] == ["odile.txt", "tess.pdf", "tess.txt"]
