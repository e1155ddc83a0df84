"""`--chroma-url`, on a real `chroma run`."""

import os
import shutil
import signal

import chromadb
import pytest
from chromadb.config import Settings

from rolefit.agent.observer import Observer
from rolefit.index import chroma
from rolefit.service.indexing import index_folder
from rolefit.service.library import Library
from tests.cluster.outcomes import hits, rows, succeed
from tests.cluster.servers import chroma_process, running_chroma, silent_server
from tests.ollama import free_port
from tests.support import PROJECT, resume, rolefit, workspace, write

pytestmark = pytest.mark.cluster


@pytest.fixture
def url(tmp_path_factory):
    with running_chroma(tmp_path_factory.mktemp("chroma")) as started:
        yield started


def held(url):
    """Every row on the server."""
    with chromadb.HttpClient(url, settings=Settings(anonymized_telemetry=False)) as client:
        found = [each.get(include=["metadatas", "documents"]) for each in client.list_collections()]
    return [row for each in found for row in zip(each["metadatas"], each["documents"], strict=True)]


def documents_on(url):
    return {metadata["document"] for metadata, _ in held(url)}


def documents_in(data_dir):
    return {id for (id,) in rows(data_dir, "SELECT id FROM documents")}


def test_search_equals_the_local_one_and_the_server_gets_no_text(workdir, url):
    shutil.copytree(PROJECT / "resumes", workdir / "pool/samples")
    with silent_server() as other:  # settings that are meant for other programs
        host, port = other.split(":")
        strays = {"HTTP_PROXY": f"http://{other}", "CHROMA_SERVER_HOST": host, "CHROMA_SERVER_HTTP_PORT": port}
        env = {name: value for name, value in os.environ.items() if name.lower() != "no_proxy"} | strays
        done = succeed("index", "pool", "--chroma-url", f"{url}/", env=env)
    assert "leave this machine" not in done.stderr
    for query, *filters in (["looks after patients"], ["databases", "--section", "skills"]):
        found = hits(query, *filters, "--chroma-url", url)
        assert found == hits(query, *filters, "--data-dir", "local") and found[0]["dense_rank"]
    assert not (workdir / ".rolefit/chroma").exists()
    assert documents_on(url) == documents_in(workdir / ".rolefit")
    assert all(set(metadata) == {"document", "section"} and text is None for metadata, text in held(url))


def test_forget_reaches_the_server_without_the_flag_and_spares_another_store(workdir, url):
    write(workdir, {"theirs/una.txt": resume("Una Brandt", "Kept bees.")})
    succeed("index", "theirs", "--chroma-url", url, "--data-dir", "other")
    succeed("index", "pool", "--chroma-url", url)
    assert len(documents_on(url)) == 4
    done = succeed("forget", "odile@example.com", "--yes")
    assert documents_on(url) == documents_in(workdir / ".rolefit") | documents_in(workdir / "other")
    assert len(documents_on(url)) == 3
    assert f"The disk of the Chroma server at {url}" in done.stdout


def test_a_server_that_was_away_at_an_erasure_is_named_and_catches_up(workdir):
    port = free_port()
    with running_chroma(workdir / "server", port) as url:
        succeed("index", "pool", "--chroma-url", url)
    done = succeed("forget", "odile@example.com", "--yes")
    assert f"Could not reach:\n  The Chroma server at {url} failed" in done.stdout
    with running_chroma(workdir / "server", port):
        assert len(documents_on(url)) == 3
        succeed("index", "pool", "--chroma-url", url)
        assert documents_on(url) == documents_in(workdir / ".rolefit") and len(documents_on(url)) == 2


def test_a_server_that_lost_its_data_is_filled_again(workdir):
    port = free_port()
    for folder in ("first", "second"):
        with running_chroma(workdir / folder, port) as url:
            succeed("index", "pool", "--chroma-url", url)
            assert len(documents_on(url)) == 3


async def test_a_failed_call_does_not_empty_the_server(workdir, url):
    async with workspace(chroma_url=url) as opened:
        await index_folder(opened, "pool")
        models = await opened.models()
        with pytest.raises(chroma.ChromaError):
            models.index._dense.nearest(models.vectors.of_search("bread")[:, :5], 3, None, None)
    assert len(documents_on(url)) == 3


def test_a_wrong_address_is_a_clear_error_without_its_password(workdir, url):
    wrong = url.replace("//", "//kim:hunter2@") + "/elsewhere"
    done = rolefit("index", "pool", "--chroma-url", wrong)
    assert done.returncode == 1 and f"error: The Chroma server at {url}/elsewhere failed" in done.stderr
    assert "hunter2" not in done.stderr and "Traceback" not in done.stderr


async def test_a_server_that_never_answers_is_given_up(workdir, monkeypatch):
    monkeypatch.setattr(chroma, "_CONNECT_SECONDS", 0.2)
    with silent_server() as address, pytest.raises(chroma.ChromaError, match="timed out"):
        async with workspace(chroma_url=f"http://{address}") as opened:
            await index_folder(opened, "pool")


async def test_a_server_that_stops_answering_is_given_up(workdir, monkeypatch):
    monkeypatch.setattr(chroma, "_SERVER_CALL_SECONDS", 8)
    monkeypatch.setattr(chroma, "_CONNECT_SECONDS", 2)
    with chroma_process(workdir / "server") as (url, server):
        async with workspace(chroma_url=url) as opened:
            shelf = Library(opened, ["pool"])
            before = await shelf.search("bread", 3)
            server.send_signal(signal.SIGSTOP)
            with pytest.raises(chroma.ChromaError, match="timed out"):
                await shelf.search("bread", 3)
            server.send_signal(signal.SIGCONT)
            assert await shelf.search("bread", 3) == before


async def test_a_notice_comes_before_vectors_leave_the_machine(workdir):
    observer, notices = Observer(), []
    observer.notice = notices.append
    async with workspace(observer, chroma_url="https://kim:hunter2@chroma.invalid") as opened:
        await opened.models()  # which calls no server yet
    assert "Vectors of resume text will leave this machine: they go to Chroma at https://chroma.invalid." in notices
