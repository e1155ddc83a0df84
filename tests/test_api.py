import asyncio
import doctest
import shutil
import subprocess
import sys
import threading
from datetime import datetime

import pytest

import rolefit
from rolefit.api import MatchSettings
from rolefit.cli.match import run
from tests.support import JOB, PROJECT, write


def test_the_examples_in_the_docs_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("resumes", "job_descriptions"):
        shutil.copytree(PROJECT / name, name)
    failed, tried = doctest.testfile(str(PROJECT / "docs/python.md"), module_relative=False, encoding="utf-8")
    assert tried > 10 and not failed


def test_importing_the_package_imports_nothing_else():
    code = "import sys; before = {*sys.modules}; import rolefit; print(*{*sys.modules} - before)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=PROJECT, text=True).split() == ["rolefit"]


def test_the_settings_are_the_flags_of_the_command():
    only_in_a_shell = {"as_json", "watch", "evaluate", "eval_samples"}
    assert {each.name for each in run.params} - only_in_a_shell == {"jd", "resumes", *MatchSettings.__annotations__}


@pytest.mark.own_processes
async def test_it_works_inside_a_running_loop_and_prints_and_writes_nothing(workdir, capfd, monkeypatch):
    monkeypatch.setenv("ROLEFIT_OUT", "elsewhere")
    report = rolefit.match(
        workdir / "job.txt", "pool", top=1, depth="all", embeddings="off", as_of=datetime(2020, 5, 2)
    )
    assert isinstance(report, rolefit.Report) and (report.settings.as_of, report.settings.depth) == ("2020-05", "all")
    assert [each.name for each in report.candidates if each.shortlisted] == ["Odile Vantongeren"]
    assert capfd.readouterr() == ("", "")
    assert {each.name for each in workdir.iterdir()} == {".rolefit", "job.txt", "pool"}


@pytest.mark.own_processes
async def test_a_cancelled_call_leaves_no_thread_behind(workdir):
    call = asyncio.create_task(rolefit.amatch("job.txt", "pool", embeddings="off"))
    await asyncio.sleep(0)
    [thread] = [each for each in threading.enumerate() if each.name.startswith("rolefit_")]
    call.cancel()
    await asyncio.wait([call])
    assert call.cancelled() and not thread.is_alive()


@pytest.mark.parametrize(
    ("jd", "settings", "error", "said"),
    [
        ("job.txt", {"topp": 3}, TypeError, "no setting 'topp'"),
        ("job.txt", {"top": 0}, rolefit.RolefitError, "not a whole number from 1 up"),
        ("job.txt", {"formats": "csv"}, rolefit.RolefitError, "`out` names a folder"),
        ("jobs", {}, rolefit.RolefitError, "several jobs"),
    ],
)
def test_a_wrong_call_says_how_to_mend_it(workdir, jd, settings, error, said):
    write(workdir, {"jobs/a.txt": JOB, "jobs/b.txt": JOB + "- Go\n"})
    with pytest.raises(error, match=said):
        rolefit.match(jd, "pool", **settings)
