"""Fictional applicants, and ways to run rolefit on them."""

import contextlib
import json
import re
import subprocess
import sys
from datetime import date
from pathlib import Path

from rolefit.processes.worker import kill_tree

PROJECT = Path(__file__).resolve().parent.parent
AS_OF = date(2026, 12, 1)

JOB = """Data Engineer

Requirements
- 5+ years of Python
- Experience with Airflow

Nice to have
- Kubernetes
"""


def resume(name, *bullets, title="Data Engineer", since=2018, email=None):
    address = email or f"{name.split()[0].lower()}@example.com"
    lines = "".join(f"- {bullet}\n" for bullet in bullets)
    return f"{name}\n{address}\n\nExperience\n{title}, Harbour Systems, {since} - Present\n{lines}"


def letter(name, email=""):
    return (
        f"{name}\n{email}\n\nDear Hiring Manager,\n\nI am writing to apply for the engineer's position. "
        f"My resume is enclosed, and I would welcome a conversation.\n\nYours sincerely,\n{name}\n"
    )


POOL = {
    "job.txt": JOB,
    "pool/odile.txt": resume(
        "Odile Vantongeren", "Built the Quillfeather pipeline in Python and Airflow.", "Ran it on Kubernetes."
    ),
    "pool/ravi.txt": resume("Ravi Menon", "Wrote billing services in Python.", title="Developer"),
    "pool/tess.txt": resume("Tess Okoro", "Baked sourdough bread and ordered flour.", title="Baker"),
}


def write(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())


def command(*words):
    from rolefit.mcp.launch import rolefit_command

    return rolefit_command(*map(str, words))


def rolefit(*words, cwd=None, env=None, stdin=""):
    """Run the command line in a process of its own."""
    return subprocess.run(
        command(*words), cwd=cwd, env=env, input=stdin, capture_output=True, encoding="utf-8", timeout=300
    )


@contextlib.contextmanager
def running(words, **options):
    """A process in a group of its own, whose output is piped as text. It is killed when the block ends."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(words, start_new_session=True, **pipes | options) as process:
        try:
            yield process
        finally:
            kill_tree(process.pid)


def read_until(stream, pattern):
    """The first match in the stream's lines."""
    seen = []
    for line in stream:
        if found := re.search(pattern, line):
            return found
        seen.append(line)
    raise AssertionError(f"The output ended without {pattern!r}:\n{''.join(seen)}")


def has_ended(pid):
    if sys.platform == "win32":
        import win32process

        return pid not in win32process.EnumProcesses()
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return not state or state.startswith("Z")


def script(name, *words, cwd):
    return subprocess.run([sys.executable, PROJECT / name, *words], cwd=cwd, capture_output=True, encoding="utf-8")


def match(*flags, run=rolefit, **options):
    """The report of job.txt and pool/, from the command line."""
    done = run("match", "--jd", "job.txt", "--resumes", "pool", "--json", *flags, **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@contextlib.asynccontextmanager
async def workspace(observer=None, **settings):
    """A workspace on the working folder, in this process, with a real file server."""
    from rolefit.agent.observer import Observer
    from rolefit.service.workspaces import open_workspace
    from rolefit.settings import Settings

    chosen = Settings(**{"llm": "off", "server": "stdio", "as_of": AS_OF, **settings})
    async with open_workspace(chosen, observer or Observer(), readable=[], writable=["."]) as opened:
        yield opened


async def rank(opened, jd="job.txt", resumes="pool", **request):
    from rolefit.agent.state import RunRequest
    from rolefit.service import ranking

    [outcome] = (await ranking.rank(opened, RunRequest(jd, resumes, **request))).outcomes
    return outcome.report


def scores(report):
    return {candidate.path: candidate.score for candidate in report.candidates}


def events(folder):
    """The entries of the newest event log."""
    newest = max((folder / ".rolefit/events").iterdir(), key=lambda path: path.stat().st_mtime_ns)
    return [json.loads(line) for line in newest.read_text("utf-8").splitlines()]
