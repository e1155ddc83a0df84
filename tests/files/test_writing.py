import asyncio
import base64
import os
import random
import stat

import pytest

from rolefit.files import limits
from rolefit.mcp.launch import rolefit_command
from tests.files.making import refusal
from tests.mcp.wire import on_stdio, payload
from tests.support import write


async def test_a_write_makes_its_folders_and_keeps_the_bytes(root, use):
    assert await use("write_file", path="a/b/ré.md", content="é\r\n") == {"path": "a/b/ré.md", "size_bytes": 4}
    assert (root / "a/b/ré.md").read_bytes() == "é\r\n".encode() and os.listdir(root / "a/b") == ["ré.md"]
    assert (await refusal(use("write_file", path="a/b/re\u0301.md", content="again"))).code == -32005
    assert (await refusal(use("write_file", path="ana.txt/x.md", content=""))).code == -32005


@pytest.mark.posix
async def test_overwriting_keeps_the_mode(root, use):
    (root / "ana.txt").chmod(0o640)
    await use("write_file", path="ana.txt", content="new", overwrite=True)
    assert ((root / "ana.txt").read_text(), stat.S_IMODE((root / "ana.txt").stat().st_mode)) == ("new", 0o640)


async def test_of_several_writers_of_a_new_file_one_wins(root, use):
    writes = [use("write_file", path="r.md", content=str(n)) for n in range(8)]
    outcomes = await asyncio.gather(*writes, return_exceptions=True)
    [winner] = [n for n, outcome in enumerate(outcomes) if isinstance(outcome, dict)]
    assert (root / "r.md").read_text() == str(winner) and sorted(os.listdir(root)) == ["ana.txt", "r.md"]


async def test_parts_appear_together_or_not_at_all(root, use):
    parts, staged = [random.Random(n).randbytes(1000 + n) for n in range(3)], {}
    for part in parts:
        assert not (root / "pack.zip").exists()
        content, more = base64.b64encode(part).decode(), part is not parts[-1]
        written = await use("write_file", path="pack.zip", content=content, encoding="base64", more=more, **staged)
        staged = {"upload_id": written["upload_id"]} if more else staged
    assert (root / "pack.zip").read_bytes() == b"".join(parts) and written["size_bytes"] == 3003
    assert (await refusal(use("write_file", path="pack.zip", content="", **staged))).code == -32602


async def test_a_bad_part_ends_its_upload_and_uploads_are_limited(root, use, monkeypatch):
    monkeypatch.setattr(limits, "UPLOADS", 1)
    id = (await use("write_file", path="a.md", content="one", more=True))["upload_id"]
    assert (await refusal(use("write_file", path="b.md", content="", more=True))).code == -32004
    assert (await refusal(use("write_file", path="b.md", content="", upload_id=id))).code == -32602
    assert (await refusal(use("write_file", path="a.md", content="é!", encoding="base64", upload_id=id))).code == -32602
    assert os.listdir(root) == ["ana.txt"]


@pytest.mark.posix
def test_a_full_disk_leaves_the_old_file(root):
    import resource

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    before = (root / "ana.txt").read_text()
    with on_stdio(rolefit_command("serve", "--root", str(root)), preexec_fn=limit_files) as wire:
        wire.initialize()
        error = wire.call("write_file", path="ana.txt", content="x" * (2 << 20), overwrite=True)["error"]
    assert (error["code"], error["data"]["kind"]) == (-32004, "disk_full")
    assert (root / "ana.txt").read_text() == before and os.listdir(root) == ["ana.txt"]


async def test_a_kill_in_mid_write_leaves_the_old_file_and_its_litter_is_swept_later(root, use):
    before = (root / "ana.txt").read_text()
    with on_stdio(rolefit_command("serve", "--root", str(root))) as wire:
        wire.initialize()
        assert payload(wire.call("write_file", path="ana.txt", content="half", overwrite=True, more=True))["upload_id"]
    assert (root / "ana.txt").read_text() == before
    [litter] = root.glob(".*")
    os.utime(litter, (1, 1))
    await use("write_file", path="b.md", content="")
    assert not litter.exists()


@pytest.mark.posix
def test_stopping_removes_an_unfinished_upload(root):
    with on_stdio(rolefit_command("serve", "--root", str(root))) as wire:
        wire.initialize()
        assert payload(wire.call("write_file", path="r.md", content="half", more=True))["upload_id"]
        wire.process.terminate()
        assert wire.process.wait(30) == 0
    assert os.listdir(root) == ["ana.txt"]


async def test_only_a_served_file_is_deleted_and_of_a_link_only_the_link(root, use):
    write(root, {"old.txt/a.txt": "a", "run.py": ""})
    os.mkfifo(root / "pipe.txt")
    (root / "link.txt").symlink_to("ana.txt")
    (root / "out.txt").symlink_to("../root-two/s.txt")
    codes = {
        "old.txt": -32002,
        ".": -32002,
        "run.py": -32002,
        "out.txt": -32002,
        "none.txt": -32001,
        "pipe.txt": -32003,
    }
    assert {path: (await refusal(use("delete_file", path=path))).code for path in codes} == codes
    assert (await refusal(use("write_file", path="pipe.txt", content="", overwrite=True))).code == -32003
    assert await use("delete_file", path="link.txt") == {"path": "link.txt"}
    assert sorted(os.listdir(root)) == ["ana.txt", "old.txt", "out.txt", "pipe.txt", "run.py"]
