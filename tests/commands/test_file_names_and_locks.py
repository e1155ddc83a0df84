"""Names and open files as they are on Windows and macOS, through the commands."""

import contextlib
import json
import subprocess
import sys

import pytest

from tests.files.making import archive
from tests.in_process import rolefit
from tests.support import JOB, command, read_until, resume, running, write

PLAIN = ("--embeddings", "off")


def test_names_are_found_as_people_type_them(workdir):
    members = {"John Smith Jr./cv.txt": resume("John Smith", "Wrote Python."), "9.41\u202fAM.txt": resume("Łucja Żak")}
    files = {"Job 9.41\u202fAM.txt": JOB, "In\u00a0box/all.zip": archive(members)}
    write(workdir, files | {"In\u00a0box/CV 9.42\u202fAM.txt": resume("Ines Duarte", "Ran Airflow.")})
    job = ("--jd", "Job 9.41 AM.txt")
    done = rolefit("match", *job, "--resumes", "In box", "--json", *PLAIN)
    assert done.returncode == 0, done.stderr
    assert {each["name"] for each in json.loads(done.stdout)["candidates"]} == {
        "John Smith",
        "Łucja Żak",
        "Ines Duarte",
    }
    for path, name in [("CV 9.42 AM.txt", "Ines Duarte"), ("all.zip/John Smith Jr./cv.txt", "John Smith")]:
        done = rolefit("decide", *job, f"In box/{path}", "approve")
        assert done.returncode == 0 and name in done.stdout + done.stderr, done.stderr


@contextlib.contextmanager
def impossible_to_replace(path):
    if sys.platform == "win32":
        with path.open("rb"):  # as Excel holds it
            yield
    else:
        path.unlink()
        path.mkdir()
        yield
        path.rmdir()


@pytest.mark.own_processes
def test_a_watch_outlasts_a_latest_report_that_is_open_elsewhere(workdir):
    words = command("match", "--jd", "job.txt", "--resumes", "pool", "--watch", "--formats", "xlsx,json", *PLAIN)
    workbook = workdir / "logs/match_report_job_latest.xlsx"
    with running(words, stderr=subprocess.STDOUT) as agent:
        read_until(agent.stdout, "Watching")
        with impossible_to_replace(workbook):
            write(workdir, {"pool/ines.txt": resume("Ines Duarte", "Ran Airflow.")})
            read_until(agent.stdout, r"latest\.xlsx")
            read_until(agent.stdout, "Ines Duarte")
        assert len(json.loads(workbook.with_suffix(".json").read_bytes())["candidates"]) == 4
        write(workdir, {"pool/una.txt": resume("Una Brandt", "Kept bees.")})
        read_until(agent.stdout, "Una Brandt")
    assert workbook.is_file()
