"""Big pools on worker processes."""

import os
import signal

import pytest

from benchmarks.pools import JOB, write_pool
from rolefit.agent import head_start, ranker, screening
from rolefit.agent import workers as pool
from rolefit.agent.observer import Observer
from rolefit.settings import Settings
from tests.support import rank, workspace, write

pytestmark = pytest.mark.own_processes


@pytest.fixture
def workers(workdir, monkeypatch):
    """Every worker that has been called. The pool counts as big."""
    write_pool(workdir / "pool", 16)
    write(workdir, {"job.txt": f"{JOB}\nRequirements\n- Swift, and a swift response to incidents\n"})
    called, call = set(), pool._Worker.call
    monkeypatch.setattr(pool._Worker, "call", lambda worker, *given: called.add(worker) or call(worker, *given))
    monkeypatch.setattr(pool, "usable_cores", lambda: 2)
    monkeypatch.setattr(screening, "_BATCH", 4)
    for module in (ranker, screening):
        monkeypatch.setattr(module, "_BIG_BATCH", 1)
    return called


async def results(observer=None, **settings):
    async with workspace(observer, depth=10, **settings) as opened:
        report = await rank(opened)
        screen = opened.store.database.rows("SELECT document_id, value FROM screens ORDER BY 1")
    return screen, [(each.path, each.score, each.assessments) for each in report.candidates]


async def test_workers_give_the_results_of_one_process_and_end_with_the_run(workdir, workers, monkeypatch):
    observer, notices = Observer(), []
    observer.notice = notices.append
    together = await results(observer)
    assert len(workers) == 2 and not any(worker.process._all for worker in workers)
    assert not any("failed" in notice for notice in notices)
    workers.clear()
    monkeypatch.setattr(pool, "usable_cores", lambda: 1)
    assert await results(data_dir=workdir / ".alone") == together and not workers


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
async def test_a_killed_worker_loses_nobody(workdir, workers):
    def kill_once(step, done, total):
        if step.startswith("Assessing") and done == 1:
            for process in [process for worker in workers for process in worker.process._all]:
                os.kill(process.pid, signal.SIGKILL)

    observer = Observer()
    observer.progress = kill_once
    interrupted = await results(observer, embeddings="off")
    assert sum(score is not None for _, score, _ in interrupted[1]) == 10
    assert interrupted == await results(embeddings="off", data_dir=workdir / ".whole")


async def test_workers_with_a_head_start_take_the_run_and_end_with_it(workdir, workers, monkeypatch):
    settings = Settings(data_dir=workdir / ".rolefit", embeddings="off")
    monkeypatch.setattr(head_start, "usable_cores", lambda: 2)
    monkeypatch.setattr(head_start, "_BIG_STORE_BYTES", 1)
    async with head_start.head_start(settings) as started:
        assert not started and not settings.data_dir.exists()
    async with workspace(embeddings="off") as opened, head_start.head_start(settings) as started:
        opened.started_workers = started
        opened.observer.notice = (notices := []).append
        report = await rank(opened)
        assert {worker.process for worker in workers} == {*started} and not any(each._all for each in started)
    assert all(each.score is not None for each in report.candidates) and not notices
