"""Chroma's own process: what it is sent, what reaches its files, and when it ends."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys

import pytest

from rolefit.index.chroma import ChromaProcess
from rolefit.service.library import Library
from tests.cluster.servers import wait_until
from tests.support import PROJECT, command, has_ended, rank, resume, rolefit, workspace, write

pytestmark = pytest.mark.own_processes

WRITE_ROWS = """
import os, pathlib, sys, numpy
from rolefit.index import chroma_worker
from rolefit.index.chroma import ChromaFolder
from rolefit.store import Store

os.environ.pop("MALLOC_PERTURB_", None)  # it stays in force here, and is not inherited
store, rows = Store(pathlib.Path(sys.argv[1])), int(sys.argv[2])
vectors = numpy.random.default_rng(0).normal(size=(rows, 64))
for writing in (True, False):
    folder = ChromaFolder(store)
    with folder.session(writing=writing) as process:
        if writing:
            process.run(chroma_worker.upsert, "rows", [str(n) for n in range(rows)], vectors, None)
        assert process.run(chroma_worker.nearest, "rows", vectors[3:4], 1, None, None) == ["3"]
    folder.close()
"""
WAIT_IN_A_SESSION = """
import os, pathlib, sys
from rolefit.index.chroma import ChromaFolder
from rolefit.store import Store

with ChromaFolder(Store(pathlib.Path(sys.argv[1]))).session(writing=False) as process:
    print(process.run(os.getpid), flush=True)
    sys.stdin.read()
"""


async def chroma_pid(opened):
    return (await opened.models()).index._dense._chroma.process.run(os.getpid)


@pytest.mark.parametrize("rows", [5, 1100])
def test_chromas_files_hold_none_of_the_memory_of_the_process_that_reads_resumes(tmp_path, rows):
    env = {**os.environ, "MALLOC_PERTURB_": str(ord("Z") ^ 0xFF)}  # glibc then fills what it hands out with Z
    subprocess.run([sys.executable, "-c", WRITE_ROWS, tmp_path, str(rows)], env=env, cwd=PROJECT, check=True)
    files = list(tmp_path.glob("chroma/*/*.bin"))
    assert files and not [path.name for path in files if b"Z" * 16 in path.read_bytes()]


async def test_it_is_sent_no_text_of_a_resume_a_file_name_or_a_query(workdir, monkeypatch):
    sent, run = [], ChromaProcess.run

    def recording(self, *call, **options):
        sent.append(pickle.dumps(call).lower())
        return run(self, *call, **options)

    monkeypatch.setattr(ChromaProcess, "run", recording)
    async with workspace() as opened:
        await rank(opened)
        assert (await Library(opened, ["pool"]).search("pastry chef", 1)).hits[0].dense_rank
    assert sent and not [word for word in (b"odile", b"quillfeath", b"sourdough", b"pastry") if word in b"".join(sent)]


async def test_an_erasure_deletes_the_folder_while_another_process_is_using_the_index(workdir):
    async with workspace() as opened:
        shelf = Library(opened, ["pool"])
        await shelf.search("bread", 1)
        done = rolefit("forget", "pool/tess.txt", "--yes")
        assert done.returncode == 0 and not (workdir / ".rolefit/chroma").exists(), done.stderr
        hits = (await shelf.search("bread", 9)).hits
        assert any(hit.dense_rank for hit in hits) and "pool/tess.txt" not in [hit.path for hit in hits]


async def test_it_is_kept_after_anothers_write_and_replaced_after_an_erasure(workdir):
    async with workspace() as opened:
        shelf = Library(opened, ["pool"])
        await shelf.search("bread", 1)
        first = await chroma_pid(opened)
        write(workdir, {"pool/una.txt": resume("Una Brandt", "Kept bees.")})
        assert rolefit("index", "pool").returncode == 0
        await shelf.search("bread", 1)
        assert await chroma_pid(opened) == first
        assert rolefit("forget", "pool/odile.txt", "--yes").returncode == 0
        assert rolefit("index", "pool").returncode == 0  # so the folder is intact again before this process looks
        await shelf.search("bread", 1)
        second = await chroma_pid(opened)
        assert has_ended(first) and not has_ended(second)
    assert has_ended(second)


async def test_a_search_survives_its_death(workdir):
    async with workspace() as opened:
        shelf = Library(opened, ["pool"])
        before = await shelf.search("pastry chef", 5)
        os.kill(await chroma_pid(opened), signal.SIGTERM)
        assert await shelf.search("pastry chef", 5) == before


def test_it_ends_with_a_parent_that_is_killed(tmp_path):
    words = [sys.executable, "-c", WAIT_IN_A_SESSION, tmp_path]
    with subprocess.Popen(words, cwd=PROJECT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        child = int(parent.stdout.readline())
        parent.kill()
    wait_until(lambda: has_ended(child), "Chroma's process to end", 30)


@pytest.mark.posix
def test_ctrl_c_lets_a_write_finish_and_prints_no_traceback(workdir):
    words = command("index", "pool")
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
        wait_until((workdir / ".rolefit/chroma").exists, "Chroma to open")
        os.killpg(run.pid, signal.SIGINT)
        errors = run.communicate(timeout=60)[1]
    assert run.returncode in (0, 130) and "Traceback" not in errors and (workdir / ".rolefit/chroma.seal").exists()


async def test_processes_that_index_at_once_lose_nothing(workdir):
    folders = ["a", "b", "c"]
    write(workdir, {f"{each}/cv.txt": resume("Una Brandt", f"Kept bees in valley {each}.") for each in folders})
    with contextlib.ExitStack() as stack:
        runs = [stack.enter_context(subprocess.Popen(command("index", each))) for each in folders]
    assert [run.returncode for run in runs] == [0, 0, 0]
    async with workspace() as opened:
        assert len((await opened.models()).index._dense.held(check=True)) == 3
