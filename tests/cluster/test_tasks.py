"""What needs no cluster: the tasks as plain functions, what is sent to them, and the errors before Ray is reached."""

import asyncio
import os
import signal
import socket
import sys

import pytest

from rolefit.agent.pool import survey
from rolefit.cluster import connection, tasks
from rolefit.cluster.indexing import embed_on, read_on
from rolefit.disclosure import Disclosure
from rolefit.documents.model import DocumentError
from rolefit.errors import RolefitError
from tests.cluster.outcomes import succeed
from tests.support import POOL, rolefit, workspace

GOOD = (".txt", POOL["pool/ravi.txt"].encode())


class Fatal:
    """Stands for a file on which a parser dies or hangs: it does that when the parsers' process takes it in."""

    def __init__(self, call):
        self.call = call

    def __reduce__(self):
        return self.call


class Recorder:
    """Runs the real tasks in a thread, and notes what a cluster would have been sent."""

    def __init__(self):
        self.sent = []

    def cores(self):
        return 1

    async def map(self, task, batches, keep):
        async for label, batch in batches:
            self.sent += batch
            keep(label, await asyncio.to_thread(task, batch))


@pytest.mark.parametrize(
    ("call", "seconds", "words"), [((os.abort, ()), 120, "crashed the reader"), ((signal.pause, ()), 8, "took over")]
)
@pytest.mark.own_processes
def test_a_file_that_crashes_or_hangs_a_parser_costs_that_file_alone(call, seconds, words):
    before, bad, after = tasks.read_files([GOOD, (".pdf", Fatal(call)), GOOD], seconds)
    assert isinstance(bad, DocumentError) and words in bad.message
    assert before == after and before.name == "Ravi Menon"


def test_a_worker_with_another_rolefit_refuses():
    with pytest.raises(RolefitError, match="Install the same on both"):
        tasks.run("0.0.1 (parser 1)", tasks.read_files, [GOOD])


async def test_workers_get_no_file_name_no_erased_file_and_no_work_twice(workdir):
    (workdir / "pool/tess.txt").unlink()
    (workdir / "pool/ravi.txt").rename("ravi.txt")
    succeed("index", "pool", "--embeddings", "off")
    succeed("forget", "pool/odile.txt", "--yes")
    (workdir / "ravi.txt").rename("pool/ravi.txt")
    first, second = Recorder(), Recorder()
    async with workspace() as opened:
        model = (await opened.models()).vectors.name
        for cluster in (first, second):
            pool = await survey(opened, "pool", lambda path: False, {".txt"})
            await read_on(cluster, opened, pool)
            await embed_on(cluster, opened, model, [pool[1].content.id])
            assert pool[0].content.reason == "erased"
    file, texts = first.sent
    assert file == GOOD
    assert "billing services" in " ".join(texts) and "ravi" not in " ".join(texts).lower()
    assert second.sent == []


async def test_a_shared_file_gives_its_people_as_without_a_cluster(workdir):
    (workdir / "book.txt").write_text(POOL["pool/ravi.txt"] + "\n" + POOL["pool/tess.txt"])
    async with workspace(embeddings="off") as opened:
        await read_on(Recorder(), opened, pool := await survey(opened, "book.txt", lambda path: False, {".txt"}))
    assert [file.content.name for file in pool] == ["Ravi Menon", "Tess Okoro"]


@pytest.mark.parametrize(
    ("address", "machines", "leaves"),
    [("127.0.0.1:6379", [], False), ("127.0.0.1:6379", ["192.0.2.7"], True), ("head.example:6379", [], True)],
)
def test_the_notice_says_when_resumes_leave_the_machine(address, machines, leaves):
    notice = connection._notice(address, 4, machines)
    assert ("Resume text will leave this machine" in notice) == isinstance(notice, Disclosure) == leaves
    assert all(machine in notice for machine in machines)


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(RolefitError, match=r"pip install .*\[cluster\]"), connection.connect("127.0.0.1:1", print):
        pass


@pytest.mark.parametrize("address", ["local", "auto", "ray://127.0.0.1:10001", "127.0.0.1:99999"])
def test_only_a_heads_address_is_taken(workdir, address):
    done = rolefit("index", "pool", "--ray", address)
    assert done.returncode == 2 and "such as 127.0.0.1:6379" in done.stderr


@pytest.mark.cluster
def test_a_wrong_address_is_a_clear_error(workdir):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        done = rolefit("index", "pool", "--ray", address)
    assert done.returncode == 1 and f"error: Nothing answers at {address}" in done.stderr
