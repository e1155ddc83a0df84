import asyncio
import shutil
import sys

import pytest

from rolefit.files import alarm, limits, settling, watch
from tests.files.making import refusal
from tests.support import write


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr(settling, "CLOSED_SECONDS", 0.1)
    monkeypatch.setattr(settling, "UNKNOWN_SECONDS", 0.1)
    monkeypatch.setattr(watch, "_GRACE_SECONDS", 1.0)


@pytest.fixture
async def token(use):
    return (await use("watch_directory"))["token"]


@pytest.fixture
def waiting(use, token, monkeypatch):
    """Starts a watch, and gives its task once it has looked twice, and so is listening."""
    looks, scan = asyncio.Queue(), watch._WatchCall._scan

    async def start():
        loop = asyncio.get_running_loop()
        monkeypatch.setattr(
            watch._WatchCall, "_scan", lambda self: (scan(self), loop.call_soon_threadsafe(looks.put_nowait, None))[0]
        )
        task = asyncio.create_task(use("watch_directory", since=token, timeout_seconds=20))
        await looks.get()
        await looks.get()
        return task

    return start


def events(changes):
    return [(event["event"], event["path"], event["size_bytes"]) for event in changes["events"]]


async def test_files_that_are_not_known_are_reported_at_once(root, use):
    write(root, {"sub/b.txt": "Bo", "c.md": "Cy"})
    changes = await use("watch_directory", known_files=[str(root / "ana.txt"), "gone.txt"], pattern="*.txt")
    assert events(changes) == [("file_deleted", "gone.txt", 0), ("file_created", "sub/b.txt", 2)]
    assert (changes["new_files"], changes["known_files"]) == (["sub/b.txt"], ["ana.txt", "sub/b.txt"])


async def test_with_no_list_it_starts_from_now_and_with_an_empty_one_from_nothing(use):
    changes = await use("watch_directory", timeout_seconds=0.3)
    assert (changes["events"], changes["known_files"]) == ([], ["ana.txt"])
    assert (await use("watch_directory", known_files=[]))["new_files"] == ["ana.txt"]


async def test_nothing_between_two_calls_is_missed_and_a_token_can_be_used_again(root, use):
    write(root, {"b.txt": "Bo"})
    token = (await use("watch_directory"))["token"]
    write(root, {"b.txt": "Bu", "new/c.txt": "Cy"})
    (root / "ana.txt").unlink()
    expected = [("file_deleted", "ana.txt", 0), ("file_modified", "b.txt", 2), ("file_created", "new/c.txt", 2)]
    assert events(await use("watch_directory", since=token)) == expected
    assert events(again := await use("watch_directory", since=token)) == expected
    assert events(await use("watch_directory", since=again["token"], timeout_seconds=0.1)) == []


async def test_an_expired_token_resets(use, token, monkeypatch):
    monkeypatch.setattr(limits, "WATCH_TOKENS", 1)
    await use("watch_directory")
    changes = await use("watch_directory", since=token, timeout_seconds=20)
    assert changes["reset"] and changes["new_files"] == ["ana.txt"]
    assert (await refusal(use("watch_directory", timeout_seconds=51))).code == -32602


async def test_an_event_wakes_it_for_a_rename_into_place(root, waiting, monkeypatch):
    monkeypatch.setattr(watch, "POLL_SECONDS", 99)
    write(root, dict.fromkeys(("b.txt.crdownload", "~$b.docx", "b.txt~", "c.tmp", "d.pdf.download/d.pdf"), "Bo"))
    task = await waiting()
    (root / "b.txt.crdownload").rename(root / "b.txt")
    assert events(await asyncio.wait_for(task, 10)) == [("file_created", "b.txt", 2)]


async def test_it_polls_where_events_do_not_arrive(root, waiting, monkeypatch):
    monkeypatch.setattr(watch, "POLL_SECONDS", 0.1)
    monkeypatch.setattr(alarm._ChangeHandler, "on_any_event", lambda *_: None)
    task = await waiting()
    write(root, {"b.txt": "Bo"})
    assert events(await asyncio.wait_for(task, 10)) == [("file_created", "b.txt", 2)]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere only a quiet time tells that a copy has ended")
async def test_a_slow_copy_is_announced_once_it_is_whole(root, use):
    with open(root / "b.txt", "w") as copy:
        print("first half", file=copy, flush=True)
        token = (await use("watch_directory"))["token"]
        assert events(await use("watch_directory", since=token)) == []
        print("second half", file=copy)
    assert events(await use("watch_directory", since=token, timeout_seconds=20)) == [("file_created", "b.txt", 23)]


async def test_a_browser_s_empty_placeholder_is_not_announced(root, use, token):
    write(root, {"cv.txt": "", "cv.x7Qz.txt.part": "Bo", "empty.txt": ""})
    assert events(await use("watch_directory", since=token)) == [("file_created", "empty.txt", 0)]


async def test_a_burst_comes_whole_in_pages(root, use, token, small_pages):
    write(root, burst := {f"{n:03}.txt": "a" for n in range(400)})
    changes = await use("watch_directory", since=token)
    assert changes["new_files"] == list(burst) and changes["known_files"] == [*burst, "ana.txt"]


async def test_a_folder_that_goes_takes_its_files_along(root, use):
    write(root, {"sub/b.txt": "Bo"})
    token = (await use("watch_directory", path="sub"))["token"]
    shutil.rmtree(root / "sub")
    assert events(await use("watch_directory", path="sub", since=token)) == [("file_deleted", "sub/b.txt", 0)]
    assert (await refusal(use("watch_directory", path="sub"))).code == -32001
