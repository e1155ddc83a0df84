"""The workspace that outlives a page."""

import contextlib

import pytest

from rolefit.agent.state import RunRequest
from rolefit.errors import RolefitError
from rolefit.model import Report
from rolefit.service.backend import Backend
from rolefit.settings import Settings
from tests.search.test_other_jobs import JOBS, other_jobs
from tests.support import resume, write
from tests.ui.app import until


def opened(jd="job.txt", resumes="pool", **settings):
    chosen = Settings(**{"llm": "off", "embeddings": "off", "server": "stdio", **settings})
    return Backend(chosen, RunRequest(jd, resumes, formats=("json",)), lambda _: None)


def test_a_ranking_runs_on_its_own_with_the_chosen_size_and_reports_progress(workdir):
    with opened() as app:
        steps, before = [], app.version()
        app.progress = lambda *step: steps.append(step)
        app.start_ranking("job.txt", 2)
        assert app.busy
        until(lambda: not app.busy)
        [run] = app.workspace.store.runs.rankings()
        assert run.head.settings.top == 2 and app.version() != before and app.failure is None
    assert ("Assessing for Data Engineer", 3, 3) in steps and len([*(workdir / "logs").iterdir()]) == 1


def test_a_failed_ranking_says_why_and_the_next_one_works(workdir):
    with opened() as app:
        app.start_ranking("pool/none.txt", 1)
        until(lambda: not app.busy)
        assert "no job description" in app.failure
        app.start_ranking("job.txt", 1)
        app.stop()
        app.start_ranking("job.txt", 1)
        until(lambda: not app.busy)
        assert app.failure is None and app.workspace.store.runs.rankings()


def test_folders_that_do_not_exist_yet_are_followed(workdir):
    with opened("jobs", "inbox") as app:
        until(lambda: app.folder.revision)
        for count, name in enumerate(["Uma Iyer", "Sam Adler"], 1):
            write(workdir, {f"inbox/{name}.txt": resume(name, "Ran Airflow.")})
            until(lambda count=count: len(app.folder.files()) == count)
        before = app.version()
        write(workdir, {"jobs/baker.txt": "Baker"})
        until(lambda: app.version() != before)


def test_a_backend_that_cannot_open_says_why(workdir):
    with pytest.raises(RolefitError, match="data folder"), contextlib.ExitStack() as stack:
        stack.enter_context(opened(data_dir=workdir / "job.txt"))


def test_an_export_names_the_other_job_that_the_page_shows_and_resumes_among_the_jobs_are_no_jobs(workdir):
    write(workdir, JOBS)
    (workdir / "pool").rename(workdir / "jobs/pool")
    with opened("jobs", "jobs/pool") as backend:
        jobs = backend.job_paths()
        assert len(jobs) == len(JOBS)
        for job in jobs:
            backend.start_ranking(job, 1)
        until(lambda: not backend.busy)
        shown = backend.standing(backend.job(jobs[0]).id, jobs).report
        exported = Report.model_validate_json(backend.export(shown.run_id, "json", jobs, anonymous=False))
    assert other_jobs(exported) == other_jobs(shown) == {"tess.txt": "Baker"}
