"""Backups, retention, and what repeated runs leave behind."""

import asyncio
import contextlib
import hashlib
import os
import sqlite3

import pytest

from benchmarks.pdfs import build, column
from rolefit.agent.events import EventLog
from rolefit.agent.pool import is_report
from rolefit.cli import main
from rolefit.documents.extract import extract
from rolefit.errors import RolefitError
from rolefit.index.chroma import ChromaError, ChromaProcess
from rolefit.parsing import parse_resume
from rolefit.service import forgetting
from rolefit.service.documents import add_file
from rolefit.service.library import Library
from rolefit.service.retention import plan_expiry
from rolefit.service.review import make_decision
from rolefit.store import Store
from rolefit.store.database import Database, now
from rolefit.store.documents import ReadFile
from rolefit.store.erasure import Erasure
from tests.service.steps import decide, edit, email, listed
from tests.service.test_forgetting import forget, traces
from tests.service.test_shared_files import ADA, BEN
from tests.store.test_store import restore_first_schema
from tests.support import POOL, letter, rank, resume, scores, workspace, write


def let_days_pass(opened, days):
    for table, field in [("seen", "at"), ("runs", "created"), ("documents", "first_seen")]:
        opened.store.database.rows(f"UPDATE {table} SET {field} = ?", [now(days_ago=days)])


async def command(*words):
    return await asyncio.to_thread(main, list(words))


async def test_a_backup_made_while_decisions_are_written_has_all_that_came_before(workdir, capsys):
    async with workspace(embeddings="off") as opened:
        decide(opened, report := await rank(opened), "ravi.txt", "approve", "Call him")
        with contextlib.closing(Store(workdir / ".rolefit")) as other, opened.store.database.transaction() as writing:
            writing.execute("INSERT INTO decisions SELECT NULL, document_id, job_id, '', 'half written' FROM decisions")
            other.database.copy_to(workdir / "busy")
            writing.rollback()
        assert await command("backup", "safe/copy") == 0
        assert await command("backup", "safe/copy") == 1 and "never overwritten" in capsys.readouterr().err
        assert await command("backup", "job.txt") == 1 and "Cannot write a backup" in capsys.readouterr().err
    for folder in ("busy", "safe/copy"):
        async with workspace(embeddings="off", data_dir=workdir / folder) as copy:
            assert copy.store.damage.find() == [] and copy.store.runs.report(report.run_id)
            assert [each.review.note for each in (await rank(copy)).candidates if each.review] == ["Call him"]


def test_there_is_no_backup_of_a_data_folder_that_is_not_there(workdir, capsys):
    assert main(["backup", "copy"]) == 1 and "no data folder" in capsys.readouterr().err
    assert not (workdir / ".rolefit").exists()


async def test_an_erasure_lists_the_backups_and_can_be_run_on_them(workdir):
    async with workspace(embeddings="off") as opened:
        await rank(opened)
        for name in ("kept", "unplugged"):
            opened.store.backups.write(workdir / name)
        (workdir / "unplugged").rename(workdir / "elsewhere")
        (workdir / "unplugged").touch()
        with pytest.raises(RolefitError, match="Cannot write"):  # which must not strike the earlier one off
            opened.store.backups.write(workdir / "unplugged")
        opened.store.database.rows("UPDATE backups SET made = ?", [now(days_ago=9)])  # she may have applied before
        kept, gone = (await forget(opened, "odile@example.com")).backups
    assert kept == str(workdir / "kept") and gone.endswith(f"not plugged in: {workdir / 'unplugged'}")
    async with workspace(data_dir=workdir / "kept") as copy:
        assert (await forget(copy, "odile@example.com")).backups == []
    assert b"Quillfeather" not in (workdir / "kept/rolefit.db").read_bytes()


async def test_a_migration_leaves_a_copy_that_an_erasure_deletes(workdir):
    copy = restore_first_schema(workdir / ".rolefit") / "schema-1-copy"
    async with workspace(embeddings="off") as opened:
        with contextlib.closing(sqlite3.connect(copy / "rolefit.db")) as old:
            [found] = old.execute("SELECT *, (SELECT count(*) FROM decisions) FROM pragma_user_version")
        assert found == (1, 1)
        plan = await forgetting.plan_erasure(opened, "odile@example.com")
        assert "schema-1-copy" in str(plan.listing(originals=False))
        await forgetting.erase(opened, plan, originals=False)
    assert not copy.exists() and traces(workdir, "odile") == []


async def test_only_people_with_nothing_recent_expire(workdir):
    old = {
        "old/uma.txt": resume("Uma Iyer", "Ran the Marrowgate loads."),
        "old/uma-letter.txt": letter("Uma Iyer", "uma@example.com"),
        "old/Wanda Zelenka.pdf": b"%PDF-1.7 cut short",
        "old/odile.txt": resume("Odile Vantongeren", "An earlier resume."),
        "old/decided.txt": resume("Bo Lind", "Drove a bus."),
        "old/stale.txt": resume("Cy Park", "Wrote Go."),
    }
    write(workdir, old)
    async with workspace(embeddings="off") as opened:
        await listed(opened, "old")
        await edit(opened, "uma.txt", "- Ran Spark.\n", "old")
        report = await rank(opened, resumes="old", formats=("json",))
        await rank(opened)
        assert await plan_expiry(opened, 1) is None
        decide(opened, report, "decided.txt", "approve", "Better than Uma Iyer, and lives by the Park")
        [cy] = [each.document_id for each in report.candidates if each.name == "Cy Park"]
        long_ago = make_decision("reject", "Kim", "", None, "app").model_copy(update={"at": now(days_ago=200)})
        opened.store.decisions.add(cy, report.job.id, "", long_ago)
        let_days_pass(opened, 200)
        await rank(opened)  # nothing is read, but they are seen
        await listed(opened, "old")  # as a search does
        assert await plan_expiry(opened, 201) is None
        plan = await plan_expiry(opened, 180)
        assert [each.name for each in plan.documents] == ["Cy Park", "Uma Iyer", "Uma Iyer", "Uma Iyer"]
        await forgetting.erase(opened, plan, originals=False)
        assert traces(workdir, "iyer", "marrowgate", "zelenka", "cy park") == []
        assert opened.store.decisions.history()[0].decision.note == "Better than [erased], and lives by the Park"
        assert await plan_expiry(opened, 180) is None
        assert {*scores(await rank(opened, resumes="old"))} == {"odile.txt", "decided.txt"}


async def test_expiry_takes_no_job_and_no_new_application_and_leaves_no_damage(workdir):
    write(workdir, {"jobs/baker.txt": "Baker\n\nRequirements\n- Sourdough\n"})
    async with workspace(embeddings="off") as opened:
        await rank(opened)
        library = Library(opened, ["pool"], ["jobs"])
        await library.search("sourdough", 5)
        write(workdir, {"pool/today.eml": email({"cv.txt": POOL["pool/tess.txt"]})})
        done = await forgetting.erase(opened, await plan_expiry(opened, 0), originals=True)
        assert done.originals == ["pool/odile.txt", "pool/ravi.txt", "pool/tess.txt"]
        assert "today.eml" in done.doubtful[0] and opened.store.damage.find() == []
        assert {hit.doc_type for hit in (await library.search("sourdough", 5)).hits} == {"job", "resume"}


async def test_someone_who_is_decided_on_while_the_question_waits_is_not_erased(workdir):
    async with workspace(embeddings="off") as opened:
        report = await rank(opened)
        let_days_pass(opened, 200)
        plan = await plan_expiry(opened, 180)
        decide(opened, report, "ravi.txt", "approve")
        with pytest.raises(RolefitError, match="Nothing was erased"):
            await forgetting.erase(opened, plan, originals=True)
        assert len(opened.store.documents.summaries()) == len(list((workdir / "pool").iterdir())) == 3


async def test_expiry_in_a_backup_deletes_nobodys_file(workdir):
    async with workspace(embeddings="off") as opened:
        await rank(opened)
        opened.store.backups.write(workdir / "copy")
    assert await command("forget", "--older-than", "0", "--yes", "--delete-original", "--data-dir", "copy") == 0
    assert len(list((workdir / "pool").iterdir())) == 3 and b"Odile" not in (workdir / "copy/rolefit.db").read_bytes()


async def test_a_book_that_expires_as_one_resume_keeps_its_people_who_are_still_ranked(workdir):
    book = build([*column("Applicants for the spring"), *column(ADA), *column(BEN)])
    write(workdir, {"new/book.pdf": book})
    async with workspace(embeddings="off") as opened:
        whole = parse_resume(extract(book), hashlib.sha256(book).hexdigest())
        whole = whole.model_copy(update={"parser_version": 0, "name": None, "email": None})
        opened.store.documents.add([ReadFile(opened.files.locate("new/book.pdf"), "old", whole)])
        let_days_pass(opened, 200)
        before = scores(await rank(opened, resumes="new"))
        await forgetting.erase(opened, await plan_expiry(opened, 180), originals=True)
        assert opened.store.documents.resume(whole.sha256) is None and len(before) >= 2
        write(workdir, {"new/book.pdf": book})  # so that it is read again
        assert scores(await rank(opened, resumes="new")) == before


async def test_an_erasure_can_be_finished_without_a_chroma_server_that_is_gone_for_good(workdir, capsys, monkeypatch):
    def refused(*given, **named):
        raise ChromaError("The Chroma server failed.")

    monkeypatch.setattr(ChromaProcess, "run", refused)
    async with workspace(embeddings="off") as opened:
        await rank(opened)
        opened.store.passages.note_server("http://kim:secret@chroma.invalid/")
        done = await forget(opened, "odile@example.com")
        assert not done.is_finished and "--lost-server http://chroma.invalid`" in done.unreached[0]
        with pytest.raises(RolefitError, match=r"in use: http://chroma\.invalid\.$"):
            await forgetting.finish_erasures(opened, "http://other.invalid")
        assert await command("forget", "--lost-server", "http://chroma.invalid") == 0
        assert "Finished an earlier erasure" in capsys.readouterr().err
        assert (await forget(opened, "ravi@example.com")).is_finished


async def test_someone_who_expired_may_apply_again_unless_they_asked_to_be_erased(workdir):
    async with workspace(embeddings="off") as opened:
        await rank(opened)
        await forgetting.erase(opened, await plan_expiry(opened, 0), originals=False)
        await forget(opened, "pool/tess.txt")
        write(workdir, {"next/tess.txt": POOL["pool/tess.txt"]})
        await add_file(opened, "next", "odile.txt", POOL["pool/odile.txt"].encode())
        assert list(scores(await rank(opened, resumes="next"))) == ["odile.txt"]


async def test_expiry_lists_and_asks_first_and_never_comes_from_the_environment(workdir, capsys, monkeypatch):
    async with workspace(embeddings="off") as opened:
        await rank(opened)
        monkeypatch.setattr("sys.stdin", None)
        assert await command("forget", "--older-than", "0") == 1 and "Ravi Menon" in capsys.readouterr().err
        assert await command("forget", "--older-than", "0", "pool/ravi.txt") == 2
        monkeypatch.setenv("ROLEFIT_OLDER_THAN", "0")
        assert await command("forget", "--yes") == 2 and len(opened.store.documents.summaries()) == 3
        assert await command("forget", "--older-than", "0", "--yes", "--delete-original") == 0
    assert not list((workdir / "pool").iterdir()) and (workdir / "job.txt").exists()


@pytest.mark.parametrize(
    ("step", "state"), [((Erasure, "erase"), "still stored"), ((Database, "scrub"), "bytes are still on the disk")]
)
async def test_an_erasure_that_stops_half_way_says_so_and_finishing_it_succeeds(workdir, capsys, step, state):
    def full(*given, **named):
        raise RolefitError("database or disk is full")

    async with workspace(embeddings="off") as opened:
        await rank(opened, formats=("json",))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(*step, full)
        assert await command("forget", "odile@example.com", "--yes") == 1
    said = capsys.readouterr().err
    assert "stopped half way" in said and state in said and "disk is full" in said
    assert await command("forget", "Odile@example.com", "--yes") == 0 and traces(workdir, "odile", "quillfeath") == []


async def test_finishing_an_erasure_does_not_pass_for_erasing_someone_unknown(workdir, capsys):
    async with workspace(embeddings="off") as opened:
        report = await rank(opened)
        for number, (words, status) in enumerate([(["nobody@example.com"], 1), ([], 0)]):
            opened.store.erasure.erase([report.candidates[number].document_id], [])
            assert await command("doctor", "--embeddings", "off") == 1
            assert await command("forget", *words) == status
            assert "Finished an earlier erasure" in capsys.readouterr().err


async def test_a_namesake_who_was_at_the_same_path_is_listed_and_kept_with_the_notes_on_them(workdir):
    versions = [("pilot", "Flew planes."), ("uma", "Ran Airflow."), ("uma", "Ran Airflow and Spark.")]
    async with workspace(embeddings="off") as opened:
        for user, bullet in versions:
            write(workdir, {"pool/cv.txt": resume("Uma Iyer", bullet, email=f"{user}@example.com")})
            decide(opened, await rank(opened), "cv.txt", "approve", "Call Uma Iyer")
        plan = await forgetting.plan_erasure(opened, "pool/cv.txt")
        await forgetting.erase(opened, plan, originals=False)
        [kept] = opened.store.decisions.history()
    assert [each.email for each in plan.documents] == ["uma@example.com"] * 2 and kept.decision.note == "Call Uma Iyer"
    assert "pilot@example.com" in plan.doubtful[0] and kept.document_id in plan.doubtful[0]


async def test_an_unchanged_run_stores_no_entries_and_every_run_still_opens_and_is_erased(workdir):
    async with workspace(embeddings="off") as opened:
        store = opened.store
        reports = [await rank(opened, formats=("json",)) for _ in range(3)]
        size = "SELECT (SELECT count(*) FROM run_entries), (SELECT count(*) FROM runs WHERE head != '')"
        assert store.database.rows(size) == [(3, 1)]
        (workdir / "pool/tess.txt").unlink()
        reports.append(await rank(opened, formats=("json",)))
        assert [store.current(store.runs.report(each.run_id)) for each in reports] == reports
        assert [(each.head.run_id, each.candidates) for each in reversed(store.runs.rankings())] == [
            (each.run_id, len(each.candidates)) for each in reports
        ]
        assert len((await forget(opened, "tess@example.com")).reports) == 3


async def test_replacing_a_run_that_holds_anothers_entries_loses_neither(workdir):
    async with workspace(embeddings="off") as opened:
        first = await rank(opened)
        for kept in (3, 2):  # as --watch does
            latest = first.model_copy(update={"run_id": "latest", "candidates": first.candidates[:kept]})
            opened.store.runs.save(latest, str(workdir / "job.txt"), "", opened.files.locate)
        assert opened.store.database.rows("SELECT count(*) FROM runs WHERE same_as") == [(1,)]
        assert [len(opened.store.runs.report(id).candidates) for id in (first.run_id, "latest")] == [3, 2]


def test_only_the_latest_event_logs_are_kept_and_none_for_long(tmp_path):
    for _ in range(25):
        (log := EventLog(tmp_path)).write("settings")
    assert len(list(log.path.parent.iterdir())) == 20 and log.path.exists()
    os.utime(log.path, (0, 0))
    for each in sorted({*log.path.parent.iterdir()} - {log.path})[:5]:
        each.unlink()
    EventLog(tmp_path)
    assert len(list(log.path.parent.iterdir())) == 14 and not log.path.exists()


@pytest.mark.parametrize(
    ("name", "skipped"),
    [
        ("cv.txt", False),
        ("cv_latest.docx", False),
        ("cv_2026.md", False),
        ("job_20261201-093000-2.html", True),
        ("job_20261201-0930 (1).anonymous.xlsx", True),
        ("job-2_latest.md", True),
        ("job_20261201-093000.pack.zip/resumes/1.pdf", True),
        ("job_20261201-0930.pack (1).zip/report.html", True),
    ],
)
def test_only_a_name_that_rolefit_gives_is_taken_for_a_report(name, skipped):
    assert is_report(f"pool/match_report_{name}") == skipped
