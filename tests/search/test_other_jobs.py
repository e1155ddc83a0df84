"""The best job for a person, and the other job that suits an applicant."""

from rolefit.agent.state import RunRequest
from rolefit.cli import main
from rolefit.service import ranking
from rolefit.service.review import make_decision
from rolefit.service.standings import Standings
from tests.support import JOB, rank, workspace, write

JOBS = {"jobs/a.txt": JOB, "jobs/b.txt": "Baker\n\nRequirements\n- Experience baking sourdough bread\n"}


def other_jobs(report):
    return {each.path: each.other_job.title for each in report.candidates if each.other_job}


def test_a_folder_of_jobs_is_listed_best_first_with_the_gaps(workdir, capfd):
    write(workdir, JOBS | {"jobs/c.pdf": b"%PDF-1.4 cut short"})
    assert main(["explain", "--jd", "jobs", "pool/tess.txt", "--embeddings", "off"]) == 1
    said, errors = capfd.readouterr()
    _, first, second, _ = said.split("\n\n")
    assert first.startswith("1. Baker (jobs/b.txt)") and "No gaps." in first
    assert second.startswith("2. Data Engineer") and "Missing: Experience with Airflow (must-have)" in second
    assert "jobs/c.pdf" in errors and "none of them" not in said


async def test_a_run_on_several_jobs_names_the_one_that_suits_whoever_is_left_out(workdir):
    write(workdir, JOBS)
    async with workspace() as opened:
        ranked = await ranking.rank(opened, RunRequest("jobs", "pool", top=1))
    assert [other_jobs(each.report) for each in ranked.outcomes] == [
        {"tess.txt": "Baker"},
        {"odile.txt": "Data Engineer"},
    ]


async def test_the_app_offers_only_a_job_that_is_open_and_has_not_rejected_them(workdir):
    write(workdir, JOBS)
    async with workspace() as opened:
        engineer, baker = [await rank(opened, path, top=1) for path in JOBS]
        standings, both = Standings(opened.store), [opened.files.locate(path) for path in JOBS]
        assert other_jobs(standings.of(engineer.job.id, both).report) == {"tess.txt": "Baker"}
        assert other_jobs(standings.of(engineer.job.id, both[:1]).report) == {}
        rejection, text = make_decision("reject", "Kim", "", None, "app"), opened.store.jobs.text_hash(baker.job.id)
        opened.store.decisions.add(baker.candidates[0].document_id, baker.job.id, text, rejection)
        assert other_jobs(standings.of(engineer.job.id, both).report) == {}
