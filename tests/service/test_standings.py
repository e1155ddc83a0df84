"""What has changed around a job's latest ranking."""

from rolefit.agent.jobs import read_job
from rolefit.agent.observer import Observer
from rolefit.model import Requirement
from rolefit.service.criteria import save_criteria
from rolefit.service.folder import ResumeFolder
from rolefit.service.forgetting import erase, plan_erasure
from rolefit.service.review import make_decision
from rolefit.service.standings import Standings
from tests.support import JOB, rank, resume, workspace, write


def paths(candidates):
    return [each.path for each in candidates]


async def test_new_criteria_show_who_entered_and_who_left(workdir):
    async with workspace() as opened:
        standings, job = Standings(opened.store), await read_job(opened, "job.txt")
        assert standings.of(job.id) is None
        await rank(opened, top=1)
        assert standings.of(job.id).movement is None
        save_criteria(opened, job, [Requirement(id="", text="Billing", priority="must")])
        write(workdir, {"pool/ravi.txt": resume("Ravi Menon", "Built the billing pipeline.")})
        await rank(opened, top=1)
        moved = standings.of(job.id).movement
    assert (paths(moved.entered), paths(moved.left), moved.criteria_changed) == (["ravi.txt"], ["odile.txt"], True)


async def test_late_arrivals_are_counted_and_stay_new_through_later_rankings(workdir, monkeypatch):
    async with workspace() as opened:
        standings, folder = Standings(opened.store), ResumeFolder(opened, "pool")
        with monkeypatch.context() as patch:
            patch.setattr("rolefit.store.documents.now", lambda: "2020-01-01T09:00:00+00:00")
            patch.setattr("rolefit.agent.ranker.now", lambda: "2020-01-01T09:01:00+00:00")
            job = (await rank(opened)).job.id
        write(workdir, {"pool/uma.txt": resume("Uma Iyer", "Ran Airflow."), "pool/bad.pdf": b"%PDF-1.4"})
        (workdir / "pool/tess.txt").unlink()
        await folder.refresh(Observer())
        assert standings.of(job).drift(folder.files()) == (2, 1) and not standings.of(job).newcomers
        for _ in range(2):
            await rank(opened)
            now = standings.of(job)
            assert paths(each for each in now.report.candidates if each.document_id in now.newcomers) == ["uma.txt"]
            assert now.drift(folder.files()) == (0, 0)


async def test_a_decision_leaves_the_queue_until_the_job_is_edited(workdir):
    write(
        workdir,
        {"pool/letter.txt": "Dear hiring manager,\n\nI am writing to apply for the role.\n\nSincerely,\nUma Iyer"},
    )
    async with workspace() as opened:
        standings, job = Standings(opened.store), (await rank(opened)).job.id
        [letter] = [each for each in standings.of(job).queue if each.path == "letter.txt"]
        made = make_decision("reject", "Robin", "", None, "app")
        opened.store.decisions.add(letter.document_id, job, standings.of(job).job_text_hash, made)
        assert "letter.txt" not in paths(standings.of(job).queue)
        write(workdir, {"job.txt": JOB + "- Terraform\n"})
        await rank(opened)
        assert "letter.txt" in paths(standings.of(job).queue)


async def test_a_loaded_ranking_does_not_outlast_an_erasure_by_another_program(workdir):
    async with workspace() as opened, workspace() as other:
        standings, job = Standings(opened.store), (await rank(opened)).job.id
        assert "odile.txt" in paths(standings.of(job).report.candidates)
        await erase(other, await plan_erasure(other, "pool/odile.txt"), originals=False)
        assert "odile" not in repr(standings.of(job)).lower()
