"""An edit keeps the original and takes its place. A removal keeps what was decided."""

import io
import shutil
import zipfile

import pytest

from rolefit.agent.jobs import read_job
from rolefit.errors import RolefitError
from rolefit.model import PoolFile
from rolefit.service.documents import add_text
from rolefit.service.editing import open_draft, open_job_draft, save_draft, save_job_draft
from rolefit.service.erasure_plan import applicants_documents
from rolefit.service.exports import export_pack
from rolefit.service.forgetting import erase, plan_erasure
from rolefit.service.library import Library
from rolefit.service.removal import mark_files, move_file, remove_file, settled_files
from tests.reports.reading import members
from tests.service.steps import decide, edit, email, file_at, listed
from tests.support import JOB, POOL, PROJECT, letter, rank, resume, workspace, write

UMA = resume("Uma Iyer", "Ran Airflow.")


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writing:
        for name, text in files.items():
            writing.writestr(name, text)
    return archive.getvalue()


def aside(report):
    return {each.path: (each.reason, each.belongs_to) for each in report.set_aside}


def decisions(report):
    return {each.path: each.review and each.review.decision for each in report.candidates}


async def test_an_edit_in_any_format_keeps_the_original_and_replaces_the_candidate_with_their_decision(workdir):
    pdf, docx = ((PROJECT / "resumes" / name).read_bytes() for name in ("maria_santos.pdf", "grace_okafor.docx"))
    zoe = resume("Zoë Müller", "Baked.").replace("\n", "\r\n").encode("utf-16")
    originals = {"new/a.pdf": pdf, "new/b.docx": docx, "new/c.txt": zoe, "new/d.zip": zipped({"uma.txt": UMA})}
    write(workdir, originals)
    edits = {"a.pdf": "a", "b.docx": "b", "c.txt": "c", "d.zip/uma.txt": "uma"}
    edits = {path: f"{stem} (edited).txt" for path, stem in edits.items()}
    async with workspace(embeddings="off") as opened:
        before = await rank(opened, resumes="new")
        for path in edits:
            decide(opened, before, path, "reject")
            await edit(opened, path, "\nPlays the zither.", "new")
        after = await rank(opened, resumes="new")
    assert {path: (workdir / path).read_bytes() for path in originals} == originals
    assert decisions(after) == dict.fromkeys(edits.values(), "reject")
    assert all("edited" in each.flags and not each.possible_duplicates for each in after.candidates)
    assert aside(after) == {path: ("replaced", name) for path, name in edits.items()}


async def test_every_version_shares_one_record_and_removing_the_edit_brings_the_original_back(workdir):
    write(workdir, {"pool/tess2.md": POOL["pool/tess.txt"] + "\n"})
    async with workspace(embeddings="off") as opened:
        old = await rank(opened)
        await edit(opened, "tess.txt", "- Ran Airflow.")
        assert (await edit(opened, "tess (edited).txt", "- Wrote Python.")).path == "pool/tess (edited).txt"
        decide(opened, old, "tess.txt", "approve")  # in a window that still shows the ranking from before
        with (workdir / "pool/tess (edited).txt").open("a") as elsewhere:
            elsewhere.write("- Ran Kubernetes.\n")
        edited = await rank(opened)
        assert decisions(edited)["tess (edited).txt"] == "approve" and set(aside(edited)) == {"tess.txt", "tess2.md"}
        pack = members(await export_pack(opened, edited, anonymous=False))
        assert [text.decode() for name, text in pack.items() if "_original" in name] == [POOL["pool/tess.txt"]]
        decide(opened, edited, "tess (edited).txt", "reject")
        await remove_file(opened, await file_at(opened, "tess (edited).txt"))
        assert decisions(await rank(opened)) == {"odile.txt": None, "ravi.txt": None, "tess.txt": "reject"}


async def test_two_edits_at_once_are_both_kept_and_the_later_one_is_ranked(workdir):
    async with workspace(embeddings="off") as opened:
        draft = await open_draft(opened, await file_at(opened, "tess.txt"))
        assert not (await save_draft(opened, "pool", draft, draft.text + "\n")).new
        saved = [await save_draft(opened, "pool", draft, draft.text + line) for line in ("- Cooked.", "- Coded.")]
        report = await rank(opened)
    assert [(workdir / each.path).read_text().splitlines()[-1] for each in saved] == ["- Cooked.", "- Coded."]
    assert aside(report) == dict.fromkeys(["tess (edited).txt", "tess.txt"], ("replaced", "tess (edited) (2).txt"))


async def test_text_typed_for_an_unreadable_attachment_keeps_the_letter_that_came_with_it(workdir):
    write(workdir, {"pool/uma.eml": email({"cv.pdf": b"%PDF-1.4 cut short", "letter.txt": letter("Uma Iyer")})})
    async with workspace(embeddings="off") as opened:
        await edit(opened, "uma.eml/cv.pdf", UMA)
        assert aside(await rank(opened)) == {
            "uma.eml/cv.pdf": ("replaced", "cv (text).txt"),
            "uma.eml/letter.txt": ("attachment", "cv (text).txt"),
        }


async def test_an_edited_job_is_the_same_job_in_an_unchanged_file_also_after_a_rename(workdir):
    page = "<h1>Data Engineer</h1><h2>Requirements</h2><ul><li>Experience with Python</li></ul>"
    write(workdir, {"job.html": page})
    async with workspace(embeddings="off") as opened:
        before = await rank(opened, "job.html")
        decide(opened, before, "ravi.txt", "reject")
        draft = await open_job_draft(opened, "job.html")
        await save_job_draft(opened, draft, draft.text.replace("Python", "Airflow"))
        with pytest.raises(RolefitError, match="has been changed since you began"):
            await save_job_draft(opened, draft, draft.text.replace("Python", "Perl"))
        assert (workdir / "job.html").read_text() == page
        (workdir / "job.html").rename(workdir / "moved.html")
        after = await rank(opened, "moved.html")
        assert (after.job.id, after.job.requirements[0].text) == (before.job.id, "Experience with Airflow")
        assert decisions(after)["ravi.txt"] == "reject" and any("edited in the app" in each for each in after.notices)
        write(workdir, {"moved.html": page.replace("Python", "Go")})
        assert "Go" in (await read_job(opened, "moved.html")).job.text
        assert "Airflow" in (await open_job_draft(opened, "moved.html")).edit.text


async def test_a_removed_job_frees_its_name_and_finds_its_decisions_when_it_comes_back(workdir):
    async with workspace(embeddings="off") as opened:
        decide(opened, await rank(opened), "ravi.txt", "reject")
        await remove_file(opened, PoolFile("job.txt", "job.txt"), is_job=True)
        assert not (workdir / "job.txt").exists()
        write(workdir, {"job.txt": "Baker\n\nRequirements\n- Sourdough\n", "again.txt": JOB})
        assert decisions(await rank(opened))["ravi.txt"] is None
        assert decisions(await rank(opened, "again.txt"))["ravi.txt"] == "reject"


async def test_a_file_inside_another_is_set_aside_as_removed_until_it_is_put_back(workdir):
    write(workdir, {"pool/all.zip": zipped({"uma.txt": UMA})})
    async with workspace(embeddings="off") as opened:
        await remove_file(opened, await file_at(opened, "all.zip/uma.txt"))
        write(workdir, {"pool/all.zip": zipped({"uma.txt": UMA, "bo.txt": resume("Bo Lind", "Drove.")})})
        assert aside(await rank(opened)) == {"all.zip/uma.txt": ("removed", None)}
        mark_files(opened, "removed", [await file_at(opened, "all.zip/uma.txt")], on=False)
        assert len((await rank(opened)).candidates) == 5


async def test_a_file_is_removed_even_if_damaged_but_not_if_it_changed_since_it_was_shown(workdir):
    async with workspace(embeddings="off") as opened:
        shown = await file_at(opened, "ravi.txt")
        write(workdir, {"pool/ravi.txt": UMA})
        with pytest.raises(RolefitError, match="has changed"):
            await remove_file(opened, shown)
        write(workdir, {"pool/damaged.zip": b"PK cut short"})
        await remove_file(opened, await file_at(opened, "damaged.zip"))
    assert (workdir / "pool/ravi.txt").read_text() == UMA and not (workdir / "pool/damaged.zip").exists()


async def test_a_job_among_the_resumes_can_be_moved_and_erasing_it_there_does_not_bar_it_as_a_job(workdir):
    baker = "Baker\n\nRequirements\n- Sourdough\n"
    write(workdir, {"pool/advert.txt": JOB, "pool/baker.txt": baker})
    async with workspace(embeddings="off") as opened:
        await move_file(opened, await file_at(opened, "advert.txt"), "jobs", is_job=False)
        await erase(opened, await plan_erasure(opened, "pool/baker.txt"), originals=True)
        await add_text(opened, "jobs", "baker", baker, is_job=True)
        assert len((await rank(opened, "jobs/baker.txt")).candidates) == 3
    assert (workdir / "jobs/advert.txt").read_text() == JOB


async def test_a_handled_file_waits_again_once_it_changes_and_a_letter_is_ranked_only_on_request(workdir):
    write(workdir, {"pool/scan.pdf": b"%PDF-1.4", "pool/note.txt": letter("Ravi Menon", "ravi@example.com")})
    async with workspace(embeddings="off") as opened:
        note, scan = [await file_at(opened, name) for name in ("note.txt", "scan.pdf")]
        mark_files(opened, "handled", [note, scan])
        assert settled_files(opened, await listed(opened)) == {note.source, scan.source}
        write(workdir, {"pool/scan.pdf": b"%PDF-1.4 somebody else's"})
        assert settled_files(opened, await listed(opened)) == {note.source}
        mark_files(opened, "resume", [note])
        decide(opened, await rank(opened), "note.txt", "reject")
        mark_files(opened, "resume", [note], on=False)
        assert aside(await rank(opened))["note.txt"] == ("attachment", "ravi.txt")


async def test_editing_a_copy_keeps_what_was_decided_on_the_file_that_was_ranked(workdir):
    write(workdir, {"pool/tess2.md": POOL["pool/tess.txt"] + "\n"})
    async with workspace(embeddings="off") as opened:
        decide(opened, await rank(opened), "tess.txt", "reject")
        await edit(opened, "tess2.md", "Plays the zither.")
        after = await rank(opened)
    assert decisions(after) == {"odile.txt": None, "ravi.txt": None, "tess2 (edited).md": "reject"}


async def test_a_removed_jobs_edit_does_not_pass_to_a_copy_of_its_file(workdir):
    write(workdir, {"copy.txt": JOB})
    async with workspace(embeddings="off") as opened:
        await read_job(opened, "job.txt")
        copy = await read_job(opened, "copy.txt")
        await save_job_draft(opened, await open_job_draft(opened, "job.txt"), "Baker\n\nRequirements\n- Sourdough\n")
        await remove_file(opened, PoolFile("job.txt", "job.txt"), is_job=True)
        after = await read_job(opened, "copy.txt")
    assert (after.id, after.text_hash) == (copy.id, copy.text_hash)


async def test_a_project_copied_with_its_data_folder_keeps_an_edited_job(workdir, tmp_path_factory, monkeypatch):
    async with workspace(embeddings="off") as opened:
        await save_job_draft(opened, await open_job_draft(opened, "job.txt"), JOB.replace("Python", "Perl"))
        before = await read_job(opened, "job.txt")
    monkeypatch.chdir(shutil.copytree(workdir, tmp_path_factory.mktemp("elsewhere") / "project"))
    async with workspace(embeddings="off") as opened:
        after = await read_job(opened, "job.txt")
    assert after.id == before.id and "Perl" in after.job.text


async def test_a_move_never_deletes_the_only_copy(workdir):
    write(workdir, {"pool/advert.txt": JOB})
    (workdir / "pool/job.txt").symlink_to(workdir / "job.txt")
    async with workspace(embeddings="off") as opened:
        for path in ("pool/advert.txt", "job.txt"):
            with pytest.raises(RolefitError, match="same file"):
                await move_file(opened, PoolFile(path, path), "pool", is_job=True)
            assert (workdir / path).read_text() == JOB


async def test_search_reads_a_jobs_edit_for_as_long_as_it_stands_and_takes_it_for_nobodys(workdir):
    async with workspace(embeddings="off") as opened:
        library = Library(opened, [], ["job.txt"])

        async def found():
            return " ".join(hit.text for hit in (await library.search("Airflow Dagster", 5, doc_type="job")).hits)

        await save_job_draft(opened, await open_job_draft(opened, "job.txt"), JOB.replace("Airflow", "Dagster"))
        assert "Dagster" in (text := await found()) and "Airflow" not in text
        assert applicants_documents(opened.store) == {}
        write(workdir, {"job.txt": JOB + "- Experience with Perl\n"})
        assert "Airflow" in (text := await found()) and "Dagster" not in text
