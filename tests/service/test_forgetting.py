import json
import zipfile

import pytest

from rolefit.agent.observer import Observer
from rolefit.service import forgetting, review
from rolefit.service.library import Library
from rolefit.service.removal import mark_files
from tests import support
from tests.in_process import match, rolefit
from tests.service.steps import decide, edit, email, file_at
from tests.support import POOL, PROJECT, letter, rank, resume, scores, workspace, write


def traces(workdir, *words):
    places = [path for folder in (".rolefit", "logs") for path in (workdir / folder).rglob("*") if path.is_file()]
    return [path.name for path in places if any(word.encode() in path.read_bytes().lower() for word in words)]


async def forget(opened, target, originals=False):
    return await forgetting.erase(opened, await forgetting.plan_erasure(opened, target), originals=originals)


@pytest.mark.own_processes
async def test_nothing_of_the_person_is_left_and_the_others_results_stay(workdir):
    others = {
        "pool/odile-2.txt": resume("Odile Vantongeren", "Tuned the Quillfeather loads."),
        "pool/odile-letter.txt": letter("Odile Vantongeren", "odile@example.com"),
    }
    write(workdir, others)
    async with workspace() as opened:  # it stays open, as a running server would
        before = await rank(opened, formats=("md", "json", "csv"))
        await Library(opened, ["pool"]).search("bread", 1)
        for each in before.candidates:
            decision = review.make_decision("approve", "Kim", f"Call {each.name}", None, "app")
            opened.store.decisions.add(each.document_id, before.job.id, "", decision)
        assert "rolefit.db-wal" in traces(workdir, "quillfeath")
        hers = "SELECT vector FROM vectors GROUP BY 1 HAVING count(*) = 1 AND document_id = ?"
        [(vector,), *_] = opened.store.database.rows(hers, [before.candidates[0].document_id])
        done = support.rolefit("forget", "ODILE@example.com", "--yes")
        assert done.returncode == 0 and "Documents: 3. Reports deleted: 3." in done.stdout
        assert traces(workdir, "odile", "vantong", "quillfeath") == [] and not (workdir / ".rolefit/chroma").exists()
        assert vector not in (workdir / ".rolefit/rolefit.db").read_bytes()
        past = review.current_report(opened, before.run_id)
        assert [each.review.note for each in past.candidates] == ["Call Ravi Menon", "Call Tess Okoro"]
        write(workdir, {"pool/again.txt": POOL["pool/odile.txt"].replace("\n", "\r\n")})
        after = await rank(opened, formats=("md", "json", "html"))
    assert scores(after) == scores(past)
    assert [(each.path, each.reason) for each in after.set_aside] == [(None, "erased")] * 4
    assert traces(workdir, "odile", "vantong", "quillfeath") == [] and (workdir / "pool/odile.txt").exists()


@pytest.mark.own_processes
async def test_an_erasure_during_a_run_keeps_the_person_out_of_its_report(workdir):
    class Interrupter(Observer):
        def progress(self, step, done, total):
            if step.startswith("Assessing") and (done, total) == (2, 3):
                assert support.rolefit("forget", "pool/odile.txt", "--yes").returncode == 0

    async with workspace(Interrupter()) as opened:
        report = await rank(opened, formats=("md", "json"))
    assert list(scores(report)) == ["ravi.txt", "tess.txt"] and report.set_aside[0].reason == "erased"
    assert traces(workdir, "odile", "quillfeath") == []


async def test_a_shared_address_or_a_reused_path_does_not_erase_someone_else(workdir):
    write(workdir, {"pool/bo.txt": resume("Bo Lind", "Drove a bus.", email="cy@example.com")})
    async with workspace(embeddings="off") as opened:
        await rank(opened)
        (workdir / "pool/ravi.txt").rename(workdir / "pool/moved.txt")
        write(workdir, {"pool/ravi.txt": resume("Cy Park", "Wrote Go.")})
        plan = await forgetting.plan_erasure(opened, "pool/ravi.txt")
    assert [card.name for card in plan.documents] == ["Cy Park"] and plan.others == [str(workdir / "pool/bo.txt")]


async def test_an_unreadable_file_is_forgotten_with_its_name(workdir):
    write(workdir, {"pool/Wanda Zelenka.pdf": b"%PDF-1.7 cut short"})
    async with workspace(embeddings="off") as opened:
        await rank(opened, formats=("json",))
        await forget(opened, "pool/Wanda Zelenka.pdf")
        report = await rank(opened, formats=("json",))
    assert [each.reason for each in report.set_aside] == ["erased"] and traces(workdir, "zelenka") == []


async def test_originals_go_only_when_asked_and_one_in_an_export_is_listed(workdir):
    with zipfile.ZipFile(workdir / "pool/export.zip", "w") as export:
        export.writestr("CV.txt", POOL["pool/odile.txt"])
    async with workspace(embeddings="off") as opened:
        await rank(opened)
        done = await forget(opened, "pool/odile.txt", originals=True)
    assert done.originals == ["pool/odile.txt"] and not (workdir / "pool/odile.txt").exists()
    assert len(done.unreached) == 1 and "export.zip/CV.txt" in done.unreached[0]


def test_it_asks_first_and_refuses_what_it_does_not_know(workdir):
    assert "no data folder" in rolefit("forget", "pool/odile.txt", "--yes").stderr
    match("--embeddings", "off")
    refused, unknown = (
        rolefit("forget", "pool/odile.txt", stdin="n\n"),
        rolefit("forget", "nobody@example.com", "--yes"),
    )
    assert (refused.returncode, unknown.returncode) == (1, 1) and "Odile Vantongeren" in refused.stderr
    assert len(json.loads(next((workdir / "logs").glob("*.json")).read_text("utf-8"))["candidates"]) == 3
    (workdir / "pool/odile.txt").unlink()
    assert rolefit("forget", "pool/odile.txt", stdin="yes\n").returncode == 0 and traces(workdir, "odile") == []


async def test_a_nameless_resume_or_another_initial_from_the_same_agency_is_left_alone(workdir):
    names = {"j": "J. Smith", "k": "K. Smith", "ref": "Candidate ref 1042", "jo": "Jo Smith"}
    write(
        workdir,
        {f"pool/{key}.txt": resume(name, f"Used {key}.", email="cv@agency.example") for key, name in names.items()},
    )
    async with workspace(embeddings="off") as opened:
        await rank(opened)
        plans = [await forgetting.plan_erasure(opened, f"pool/{key}.txt") for key in ("jo", "ref")]
    assert [sorted(card.name or "" for card in plan.documents) for plan in plans] == [["J. Smith", "Jo Smith"], [""]]


async def test_a_file_made_from_a_run_that_was_since_replaced_is_deleted_and_a_moved_one_is_listed(workdir):
    async with workspace(embeddings="off") as opened:
        report = await rank(opened, formats=("md", "json"))
        without = report.model_copy(update={"candidates": report.candidates[1:]})
        opened.store.runs.save(without, str(workdir / "job.txt"), "", opened.files.locate)  # as --watch does
        next((workdir / "logs").glob("*.md")).rename(workdir / "moved.md")
        done = await forget(opened, "odile@example.com")
    assert not list((workdir / "logs").iterdir()) and len(done.unreached) == 1 and "by hand" in done.unreached[0]


async def test_an_interrupted_erasure_is_finished_by_the_next(workdir, monkeypatch):
    async with workspace() as opened:
        await rank(opened)
        await Library(opened, ["pool"]).search("bread", 1)
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr(forgetting, "erase_vectors", lambda *given: 1 / 0)
            await forget(opened, "odile@example.com")
    assert (workdir / ".rolefit/chroma").exists()
    assert "Finished an earlier erasure" in rolefit("forget", "odile@example.com", "--yes").stderr
    assert not (workdir / ".rolefit/chroma").exists()


async def test_all_that_came_in_their_email_goes_unless_it_brought_someone_else(workdir):
    locked, uma, bo = b"%PDF-1.4 cut short", resume("Uma Iyer", "Ran Airflow."), "Bo Lind\n\nSkills\nDriving\n"
    agency = {"a.txt": uma + "- Ran Spark.\n", "b.txt": bo}
    write(workdir, {"pool/1.eml": email({"cv.txt": uma, "iyer-passport.pdf": locked}), "pool/2.eml": email(agency)})
    async with workspace(embeddings="off") as opened:
        await rank(opened, formats=("json",))
        done = await forget(opened, "uma@example.com", originals=True)
        assert "2.eml/b.txt" in scores(await rank(opened, formats=("json",)))
    assert done.originals == ["pool/1.eml"] and done.doubtful == [str(workdir / "pool/2.eml")]
    assert len(done.unreached) == 1 and "2.eml/a.txt" in done.unreached[0] and traces(workdir, "iyer") == []


@pytest.mark.parametrize("target", ["uma@example.com", "pool/zelenka.pdf"])
async def test_a_locked_file_goes_with_the_text_that_was_typed_for_it(workdir, target):
    write(workdir, {"pool/zelenka.pdf": b"%PDF-1.4 cut short"})
    async with workspace(embeddings="off") as opened:
        await rank(opened, formats=("json",))
        await edit(opened, "zelenka.pdf", resume("Uma Iyer", "Ran Airflow."))
        await rank(opened, formats=("json",))
        done = await forget(opened, target, originals=True)
    assert done.originals == ["pool/zelenka (text).txt", "pool/zelenka.pdf"] and not done.unreached
    assert traces(workdir, "zelenka", "iyer") == []


async def test_a_certificate_with_only_their_name_goes_and_what_only_names_them_is_listed(workdir):
    files = {
        "pool/cert.txt": "Certificate of Completion\n\nThis is to certify that\nOdile Vantongeren\nhas passed.\n",
        "pool/bo.txt": resume("Bo Lind", "Reported to Odile Vantongeren."),
        "pool/Vantongeren_Odile.pages": b"PK",
    }
    write(workdir, files)
    async with workspace(embeddings="off") as opened:
        await rank(opened)
        plan = await forgetting.plan_erasure(opened, "odile@example.com")
        assert plan.originals == [str(workdir / "pool" / name) for name in ("cert.txt", "odile.txt")]
        assert plan.doubtful == [str(workdir / "pool" / name) for name in ("Vantongeren_Odile.pages", "bo.txt")]
        write(workdir, {"pool/twin.txt": resume("Odile Vantongeren", "Flew planes.", email="pilot@example.com")})
        await rank(opened)
        assert str(workdir / "pool/cert.txt") in (await forgetting.plan_erasure(opened, "odile@example.com")).doubtful


async def test_a_moved_original_is_found_in_the_folder_and_one_that_left_it_is_listed(workdir):
    async with workspace(embeddings="off") as opened:
        await rank(opened)
        (workdir / "pool/next").mkdir()
        (workdir / "pool/odile.txt").rename(workdir / "pool/next/1.txt")
        (workdir / "pool/ravi.txt").rename(workdir / "elsewhere.txt")
        found, lost = [await forget(opened, f"{name}@example.com", originals=True) for name in ("odile", "ravi")]
    assert (found.originals, found.unreached) == (["pool/next/1.txt"], [])
    assert not lost.originals and "ravi.txt: this file is no longer there" in lost.unreached[0]


async def test_their_name_is_taken_out_of_notes_on_other_people(workdir):
    async with workspace(embeddings="off") as opened:
        report = await rank(opened)
        decide(opened, report, "ravi.txt", "reject", "Behind odile, says Tess. Ask Ms Vantongeren at odile@example.com")
        await forget(opened, "pool/odile.txt")
        [past] = opened.store.decisions.history()
    assert past.decision.note == "Behind [erased], says Tess. Ask Ms [erased] at [erased]"
    assert traces(workdir, "odile", "vantong") == []


async def test_an_unreadable_file_does_not_stand_for_whoever_had_its_name_before(workdir):
    async with workspace(embeddings="off") as opened:
        write(workdir, {"pool/cv.pdf": (PROJECT / "resumes/maria_santos.pdf").read_bytes()})
        await rank(opened, formats=("json",))
        (workdir / "pool/cv.pdf").rename(workdir / "pool/first.pdf")
        write(workdir, {"pool/cv.pdf": b"%PDF-1.4 cut short"})
        await rank(opened, formats=("json",))
        write(workdir, {"pool/ravi.txt": b"%PDF-1.7 damaged"})
        plan, named = [await forgetting.plan_erasure(opened, f"pool/{name}") for name in ("cv.pdf", "ravi.txt")]
    assert [each.name for each in named.documents] == ["Ravi Menon"]
    assert (plan.documents, plan.originals) == ([], [str(workdir / "pool/cv.pdf")])
    assert "Maria Santos" in plan.doubtful[0]


async def test_a_namesake_with_another_address_is_spared_in_the_same_email(workdir):
    uma, pilot = resume("Uma Iyer", "Ran Airflow."), resume("Uma Iyer", "Flew planes.", email="pilot@example.com")
    write(workdir, {"pool/1.eml": email({"a.txt": uma, "b.txt": pilot})})
    async with workspace(embeddings="off") as opened:
        await rank(opened, formats=("json",))
        plan = await forgetting.plan_erasure(opened, "uma@example.com")
    assert [each.email for each in plan.documents if each.name] == ["uma@example.com"]
    assert str(workdir / "pool/1.eml") in {*plan.doubtful} - {*plan.originals}


@pytest.mark.parametrize("theirs", [letter("Bo Lind"), b"%PDF-1.4 cut short"], ids=["ranked", "typed in"])
async def test_an_attachment_that_a_reviewer_made_another_candidate_is_not_erased_with_the_email(workdir, theirs):
    name = "bo.txt" if isinstance(theirs, str) else "bo.pdf"
    write(workdir, {"pool/1.eml": email({"cv.txt": resume("Uma Iyer", "Ran Airflow."), name: theirs})})
    async with workspace(embeddings="off") as opened:
        await rank(opened, formats=("json",))
        if isinstance(theirs, str):
            mark_files(opened, "resume", [await file_at(opened, f"1.eml/{name}")])
        else:
            await edit(opened, f"1.eml/{name}", resume("Bo Lind", "Drove a bus."))
        await rank(opened, formats=("json",))
        done = await forget(opened, "uma@example.com", originals=True)
        assert "Bo Lind" in [each.name for each in (await rank(opened, formats=("json",))).candidates]
    assert (workdir / "pool/1.eml").exists() and str(workdir / "pool/1.eml") in done.doubtful


async def test_another_applicants_certificate_that_the_person_signed_is_only_listed(workdir):
    signed = "Certificate of Completion\n\nThis is to certify that the bearer has passed.\nTutor: Odile Vantongeren\n"
    write(workdir, {"pool/1.eml": email({"cv.txt": resume("Uma Iyer", "Ran Airflow."), "cert.txt": signed})})
    async with workspace(embeddings="off") as opened:
        await rank(opened, formats=("json",))
        plan = await forgetting.plan_erasure(opened, "odile@example.com")
    assert plan.originals == [str(workdir / "pool/odile.txt")] and len(plan.documents) == 1
    assert plan.doubtful == [str(workdir / "pool/1.eml/cert.txt")]
