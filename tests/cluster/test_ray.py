"""`rolefit index --ray`, on a real cluster of two workers."""

import contextlib
import importlib
import io
import ipaddress
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import zipfile

import pytest

from benchmarks.pools import write_pool
from tests.cluster.outcomes import hits, rows, stored, succeed
from tests.cluster.servers import running_chroma, running_ray, session_of, wait_until
from tests.support import POOL, PROJECT, command, resume, rolefit, write

pytestmark = pytest.mark.cluster


@pytest.fixture(scope="module")
def ray():
    from rolefit.retrieval.local import LocalEmbedder

    LocalEmbedder()  # downloaded once, before the workers want it
    with running_ray() as cluster:
        yield cluster


@pytest.fixture(scope="module")
def big_pool(tmp_path_factory):
    """A folder with enough resumes for several tasks, and what a local run stores for it."""
    folder = tmp_path_factory.mktemp("big")
    write_pool(folder / "pool", 60, pdf_share=0.25)
    succeed("index", "pool", cwd=folder)
    return folder / "pool", stored(folder / ".rolefit")


def on_ray(ray, *flags):
    return succeed("index", "pool", "--ray", ray.address, *flags, env=ray.env)


@contextlib.contextmanager
def started(ray, pool):
    words = command("index", pool, "--ray", ray.address)
    with subprocess.Popen(words, env=ray.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        try:
            yield run
        finally:
            run.kill()


def embedded(workdir):
    with contextlib.suppress(sqlite3.OperationalError):  # not made yet
        return len(rows(workdir / ".rolefit", "SELECT DISTINCT document_id FROM vectors WHERE document_id IS NOT NULL"))
    return 0


def busy_workers(ray):
    return [pid for pid, title in session_of(ray.node).items() if title.startswith("ray::run")]


def test_the_results_equal_the_local_ones_and_the_workers_keep_nothing(workdir, ray, tmp_path_factory):
    shutil.copytree(PROJECT / "resumes", workdir / "pool/samples")
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as members:
        members.writestr("inner/zoe.txt", resume("Zoë Marchetti", "Tuned Spark jobs."))
    odd = {
        "more.zip": archive.getvalue(),
        "cut.pdf": b"%PDF-1.7\n1 0 obj",
        "empty.txt": b"",
        "rar.txt": b"Rar!\x1a\x07",
    }
    write(workdir / "pool", odd | {"copy.txt": POOL["pool/ravi.txt"], "notes.xyz": "Not a document."})
    write(workdir, {"pydantic.py": "raise SystemExit('the working folder is on the import path')"})
    local = succeed("index", "pool", "--data-dir", "local")
    with running_chroma(tmp_path_factory.mktemp("chroma")) as url:
        remote = on_ray(ray, "--chroma-url", url)
        assert hits("payroll", "--chroma-url", url) == hits("payroll", "--data-dir", "local")
    assert remote.stdout == local.stdout and "Indexed: 15 (14 new). Set aside: 4." in remote.stdout
    assert stored(workdir / ".rolefit") == stored(workdir / "local")
    assert f"Using the Ray cluster at {ray.address}. Cores: 2." in remote.stderr
    assert "will leave" not in remote.stderr
    left = [os.path.join(folder, name) for folder, _, names in os.walk(ray.env["HOME"]) for name in names]
    for path in filter(os.path.isfile, left):
        with open(path, "rb") as file:
            content = file.read()
        assert not any(word in content for word in (b"Quillfeather", b"Vantongeren", b"odile")), path


def test_a_killed_worker_loses_nothing(workdir, ray, big_pool):
    pool, expected = big_pool
    with started(ray, pool) as run:
        os.kill(wait_until(lambda: busy_workers(ray), "a worker that reads")[0], signal.SIGKILL)
        os.kill(wait_until(lambda: embedded(workdir) and busy_workers(ray), "a worker that embeds")[0], signal.SIGKILL)
        output, errors = run.communicate(timeout=300)
    assert run.returncode == 0, errors
    assert "Indexed: 60 (60 new). Set aside: 0." in output
    assert stored(workdir / ".rolefit") == expected


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_goes_on_where_it_stopped(workdir, ray, big_pool, interruption):
    pool, expected = big_pool
    with started(ray, pool) as run:
        wait_until(lambda: run.poll() is not None or embedded(workdir), "the first vectors")
        run.send_signal(interruption)
        _, errors = run.communicate(timeout=60)
    assert run.returncode in (130, -signal.SIGKILL) and "Traceback" not in errors
    assert 0 < embedded(workdir) < 60
    succeed("index", pool, "--ray", ray.address, env=ray.env)
    assert stored(workdir / ".rolefit") == expected


def test_an_erased_person_stays_erased(workdir, ray):
    on_ray(ray, "--embeddings", "off")
    succeed("forget", "pool/odile.txt", "--yes")
    write(workdir, {"pool/saved-again.txt": POOL["pool/odile.txt"].replace("\n", "\r\n")})
    done = on_ray(ray)
    assert "Files: 4. Indexed: 2" in done.stdout and "odile" not in done.stdout
    assert embedded(workdir) == 2
    assert not any(b"Quillfeather" in path.read_bytes() for path in (workdir / ".rolefit").glob("rolefit.db*"))


def test_workers_with_another_rolefit_stop_the_run(workdir, ray):
    older = "from rolefit.cluster import tasks; tasks.VERSION = '0.0.1'; from rolefit.cli import main; exit(main())"
    words = [
        sys.executable,
        "-c",
        older,
        "index",
        workdir / "pool",
        "--data-dir",
        workdir / "data",
        "--ray",
        ray.address,
    ]
    done = subprocess.run(words, cwd=PROJECT, env=ray.env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "this machine has 0.0.1. Install the same on both. The work done so far is kept." in done.stderr


def test_a_wrong_token_is_a_clear_error(workdir, ray):
    done = rolefit("index", "pool", "--ray", ray.address, env=ray.env | {"RAY_AUTH_TOKEN": "wrong"})
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert f"error: Cannot join a Ray cluster at {ray.address}" in done.stderr and "token" in done.stderr


def test_the_tests_cluster_uses_loopback_alone(ray):
    importlib.import_module("ray")  # which carries its own psutil

    psutil = importlib.import_module("psutil")
    ends = []
    for pid in session_of(ray.node):
        with contextlib.suppress(psutil.NoSuchProcess):
            ends += [
                end.ip for each in psutil.Process(pid).net_connections() for end in (each.laddr, each.raddr) if end
            ]
    assert ends and all(ipaddress.ip_address(end.removeprefix("::ffff:")).is_loopback for end in ends), ends
