"""A file that crashes or hangs a parser costs that file alone."""

import asyncio
import importlib
import os
import sys
import time
from pathlib import Path

import pytest

from rolefit.documents.extract import extract
from rolefit.documents.model import DocumentError
from rolefit.documents.pool import ReaderPool
from rolefit.processes.pool import WorkerPool
from rolefit.processes.worker import WorkerError
from tests.documents import jobs

ROOT = Path(__file__).parents[2]
posix = pytest.mark.skipif(sys.platform == "win32", reason="passes a socket to a child")


@pytest.fixture
async def pool():
    pool = ReaderPool(2)
    yield pool
    await pool.close()


@pytest.fixture
async def listener():
    connections = asyncio.Queue()
    server = await asyncio.start_server(lambda *streams: connections.put_nowait(streams), "127.0.0.1", 0)

    async def started():
        reader, writer = await asyncio.wait_for(connections.get(), 30)
        await reader.readline()

        async def all_dead():
            assert await asyncio.wait_for(reader.read(), 20) == b""
            writer.close()

        return all_dead

    yield server.sockets[0].getsockname()[1], started
    server.close()


async def test_results_and_refusals_pass_through_and_workers_are_reused(pool):
    assert (await pool.run(extract, b"Ana " * 500_000)).text.startswith("Ana")
    with pytest.raises(DocumentError, match="Unpack") as caught:
        await pool.run(extract, b"Rar!\x1a\x07")
    assert caught.value.kind == "unsupported"
    assert len(set(await asyncio.gather(*(pool.run(os.getpid) for _ in range(8))))) == 2


async def test_a_crash_costs_that_call_alone(pool):
    results = await asyncio.gather(pool.run(os.abort), pool.run(int, "x"), pool.run(len, "abc"), return_exceptions=True)
    assert [type(each) for each in results] == [DocumentError, DocumentError, int]


async def test_the_plain_pool_names_the_cause_of_a_failure_and_passes_an_oserror_on(tmp_path):
    pool = WorkerPool(1)
    calls = [(os.abort,), (int, "x"), (os.stat, tmp_path / "absent")]
    crash, bug, missing = await asyncio.gather(*(pool.run(*call) for call in calls), return_exceptions=True)
    await pool.close()
    assert [type(each) for each in (crash, bug, missing)] == [WorkerError, WorkerError, FileNotFoundError]
    assert (crash.cause, bug.cause) == ("crash", "exception")


async def test_a_missing_library_is_not_blamed_on_the_file(pool):
    with pytest.raises(DocumentError, match=r"no_such_library.*Install"):
        await pool.run(importlib.import_module, "no_such_library")


async def test_a_hang_is_cut_short():
    pool = ReaderPool(1, seconds=1)
    with pytest.raises(DocumentError, match="took over 1 seconds"):
        await pool.run(time.sleep, 60)
    assert await pool.run(len, "abc") == 3
    await pool.close()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
async def test_memory_has_a_limit(pool):
    with pytest.raises(DocumentError, match="memory"):
        await pool.run(bytearray, 3 * 1024**3)


async def test_a_worker_cannot_touch_the_standard_streams(pool, capfd):
    assert await pool.run(jobs.chatter) == ""
    assert capfd.readouterr() == ("", "")


async def test_nothing_is_imported_from_the_working_folder(pool, tmp_path, monkeypatch):
    for name in ("json", "pickle", "lxml"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", ".")
    monkeypatch.setattr(sys, "path", ["", str(tmp_path), *sys.path])
    assert (await pool.run(extract, b"<html>Ana")).text == "Ana"


@posix
@pytest.mark.parametrize("how", ["cancel", "close"])
async def test_stopping_a_call_kills_the_worker_and_its_child(pool, listener, how):
    port, started = listener
    call = asyncio.create_task(pool.run(jobs.hang_with_a_child, port))
    all_dead = await started()
    if how == "cancel":
        call.cancel()
    else:
        await pool.close()
    await all_dead()
    await asyncio.gather(call, return_exceptions=True)


@posix
async def test_workers_die_with_a_parent_that_is_killed(listener):
    port, started = listener
    code = (
        "import asyncio; from rolefit.processes.pool import WorkerPool; from tests.documents import jobs; "
        f"asyncio.run(WorkerPool().run(jobs.hang_with_a_child, {port}))"
    )
    parent = await asyncio.create_subprocess_exec(sys.executable, "-c", code, cwd=ROOT)
    all_dead = await started()
    parent.kill()
    await parent.wait()
    await all_dead()
