"""The scripts and `rolefit match`, as a user types them."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests import in_process
from tests.llm.scripted import scripted
from tests.ollama import free_port
from tests.support import JOB, PROJECT, command, match, read_until, resume, rolefit, running, script, write

PLAIN = ("--embeddings", "off")


def started(*words, cwd=None):
    return running(command(*words), cwd=cwd)


def copy_samples(folder):
    for name in ("resumes", "job_descriptions"):
        shutil.copytree(PROJECT / name, folder / name)


def test_the_agent_finds_the_users_tcp_server_and_ranks_the_samples(tmp_path):
    copy_samples(tmp_path)
    with started("serve", "--transport", "tcp", "--port", "0", cwd=tmp_path) as server:
        port = read_until(server.stderr, r"listening on \S+:(\d+)")[1]
        job = "job_descriptions/senior_engineer.txt"
        done = script("matching_agent.py", "--jd", job, "--resumes", "resumes/", cwd=tmp_path)
    assert done.returncode == 0 and f"Using your file server at 127.0.0.1:{port}" in done.stderr
    assert re.search(r"1\. Alice Chen", done.stdout) and "“" in done.stdout and "5+ years" in done.stderr
    assert sorted(path.suffix for path in (tmp_path / "logs").iterdir()) == [".html", ".json", ".log", ".md"]
    assert "alice" not in next((tmp_path / "logs").glob("*.log")).read_text().lower()


SPY = """
import os, sys
from rolefit.cli import main
touched = []
events = ("open", "os.listdir", "os.scandir", "os.mkdir", "os.rename", "os.remove")
sys.addaudithook(lambda event, given: event in events and touched.append(given[0]))
status = main(sys.argv[1:])
print(*(os.path.abspath(os.fsdecode(path)) for path in touched if not isinstance(path, int | None)), sep="\\n")
sys.exit(status)
"""


@pytest.mark.own_processes
def test_the_agent_opens_no_document_and_no_report_itself(workdir):
    words = [sys.executable, "-c", SPY, "match", "--jd", "job.txt", "--resumes", "pool", "--formats", "md,xlsx"]
    done = subprocess.run(words, env={**os.environ, "PYTHONPATH": str(PROJECT)}, capture_output=True, text=True)
    touched = {
        os.path.relpath(line, workdir).split(os.sep)[0]
        for line in done.stdout.split("\n")
        if line.startswith(str(workdir))
    }
    assert done.returncode == 0 and len(list((workdir / "logs").iterdir())) == 2
    assert ".rolefit" in touched and touched.isdisjoint({"pool", "job.txt", "logs"})


@pytest.mark.own_processes
def test_a_remote_servers_paths_are_its_own_and_its_death_is_explained(workdir, tmp_path_factory):
    here = tmp_path_factory.mktemp("elsewhere")
    with started("serve", "--transport", "tcp", "--port", "0", "--root", workdir) as server:
        address = read_until(server.stderr, r"listening on (\S+)")[1]
        flags = ("--jd", "job.txt", "--resumes", "pool", "--server", address, "--watch", *PLAIN)
        with started("match", *flags, cwd=here) as agent:
            read_until(agent.stderr, "Watching")
            server.kill()
            said = agent.communicate(timeout=60)[1]
    assert agent.returncode == 1 and address in said and "Traceback" not in said
    assert list((workdir / "logs").glob("match_report_*.md")) and not (here / "logs").exists()


@pytest.mark.posix
@pytest.mark.own_processes
def test_watch_says_where_a_resume_landed_and_ctrl_c_leaves_nothing_behind(workdir):
    with started("match", "--jd", "job.txt", "--resumes", "pool", "--watch", *PLAIN) as agent:
        read_until(agent.stderr, "Watching")
        write(workdir, {"pool/late.txt": resume("Ines Duarte", "Scheduled Python jobs with Airflow.")})
        assert read_until(agent.stdout, r"Ines Duarte \(late.txt\) arrived, and is number (\d) of 4")[1] == "2"
        os.killpg(agent.pid, signal.SIGINT)
        said = agent.communicate(timeout=60)[1]  # it ends once every process that shares the pipe has gone
    assert agent.returncode == 0 and "Traceback" not in said
    assert all(path.name.startswith("match_report_") for path in (workdir / "logs").iterdir())
    assert len(json.loads((workdir / "logs/match_report_job_latest.json").read_text())["candidates"]) == 4


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        (["--jd", "typo.txt"], 1, r"typo\.txt.*--jd"),
        (["--jd", "empty.txt"], 1, r"empty\.txt"),
        (["--jd", "blurb.txt"], 1, r"no requirements in blurb\.txt.*under a heading"),
        (["--resumes", "nothing"], 1, r"no resumes in nothing.*--resumes"),
        (["--resumes", "typo"], 1, r"no resume folder at typo.*--resumes"),
        (["--out", "job.txt"], 1, r"job\.txt is not a folder.*--out"),
        (["--criteria", "typo.csv"], 1, r"typo\.csv.*rolefit criteria"),
        (["--data-dir", "job.txt"], 1, r"data folder.*--data-dir"),
        (["--server", "127.0.0.1:{port}"], 1, r"127\.0\.0\.1:\d+"),
        (["--trace"], 1, "LANGSMITH_API_KEY"),
        (["--top", "0"], 2, "whole number"),
        (["--formats", "pdf"], 2, "choose from md"),
        (["--as-of", "12/01/2026"], 2, "2026-12-01"),
    ],
)
def test_bad_input_names_the_cause_and_the_remedy(workdir, flags, status, words):
    write(workdir, {"empty.txt": "", "blurb.txt": "About us\nWe are a friendly company.\n", "nothing/Thumbs.db": "x"})
    flags = [flag.format(port=free_port()) for flag in flags]
    done = in_process.rolefit("match", "--jd", "job.txt", "--resumes", "pool", *PLAIN, *flags)
    assert done.returncode == status and re.search(words, done.stderr) and "Traceback" not in done.stderr, done.stderr
    assert not done.stdout


def test_a_flag_beats_the_environment_which_beats_dot_env(workdir):
    write(
        workdir,
        {".env": "ROLEFIT_TOP=1\r\nROLEFIT_DEPTH=7\r\nROLEFIT_AS_OF=2001-01\r\nMCP_PYTHON=/no/python".encode("utf-16")},
    )
    report = match("--jd", "-", "--as-of", "2025-03", *PLAIN, env={**os.environ, "ROLEFIT_TOP": "2"}, stdin=JOB)
    assert [report["settings"][name] for name in ("top", "depth", "as_of")] == [2, 7, "2025-03"]
    assert report["job"]["title"] == "Data Engineer"


@pytest.mark.own_processes
def test_runs_at_once_share_a_new_data_folder(workdir):
    with ThreadPoolExecutor(3) as threads:
        reports = list(threads.map(lambda _: match(), range(3)))
    assert len({str([(each["path"], each["score"]) for each in report["candidates"]]) for report in reports}) == 1
    assert len({report["job"]["id"] for report in reports}) == 1 and len(list((workdir / "logs").iterdir())) == 9
    found = in_process.rolefit("search", "pastry chef", "--json")
    assert json.loads(found.stdout)["hits"][0]["path"] == "pool/tess.txt"


@pytest.mark.own_processes
def test_traces_are_sent_only_with_the_flag_and_a_notice(workdir):
    with scripted() as server:
        env = {**os.environ, "LANGSMITH_ENDPOINT": server.url.removesuffix("/v1"), "LANGSMITH_API_KEY": "test"}
        match(
            *PLAIN, env={**env, "LANGSMITH_TRACING": "true", "LANGCHAIN_TRACING_V2": "true", "LANGCHAIN_TRACING": "1"}
        )
        assert server.others == []
        flags = ("--trace", "--llm", "tiny", "--llm-url", server.url, "--data-dir", ".new", *PLAIN)
        done = rolefit("match", "--jd", "job.txt", "--resumes", "pool", *flags, env=env)
    assert done.returncode == 0 and "resume text, names and reports are sent to LangSmith" in done.stderr
    sent = b"".join(server.others)
    assert all(name in sent for name in (b"match_candidates", b'"retrieve"', b'"chat"'))


def test_the_demo_runs_from_any_folder_and_leaves_the_samples_alone(tmp_path):
    def samples():
        return {path: path.stat().st_mtime_ns for path in [PROJECT / "resumes", *(PROJECT / "resumes").iterdir()]}

    before, done = samples(), script("demo_runner.py", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    for shown in (
        "2024-11-05",
        "watch_directory",
        "duplicates_ignored 1",
        "-32002",
        "file_created",
        "Alice Chen",
        ".html",
    ):
        assert shown in done.stdout
    assert sorted(path.name for path in tmp_path.iterdir()) == [".rolefit", "logs"] and samples() == before
    assert all(path.is_file() for path in (tmp_path / "logs").iterdir())
