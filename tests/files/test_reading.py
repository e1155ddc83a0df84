import asyncio
import base64
import hashlib
import os
import random
import shutil
import sys
import unicodedata

import pytest

from tests.files.making import archive, paths, refusal
from tests.mcp.wire import PROJECT
from tests.support import write


async def test_the_content_and_not_the_extension_picks_the_reader(root, use):
    shutil.copy(PROJECT / "resumes/maria_santos.pdf", root / "really_a_pdf.TXT")
    write(root, {"wide.txt": "Zoë\r\n".encode("utf-16")})
    read = await use("read_file", path="really_a_pdf.TXT")
    assert read["format"] == "pdf" and "maria santos" in read["content"].lower()
    assert (await use("read_file", path="wide.txt"))["content"].strip() == "Zoë"
    assert paths((await use("search_files", query="maria SANTOS"))["matches"])[0] == "really_a_pdf.TXT"


async def test_odd_files_get_their_own_errors_and_no_absolute_path(root, use):
    os.mkfifo(root / "pipe.txt")
    (root / "loop.txt").symlink_to("loop.txt")
    write(root, {"empty.txt": "", "huge.txt": "", "sub/a.txt": "a", "packed.pdf": b"Rar!\x1a\x07", "cv.pages": "a"})
    os.truncate(root / "huge.txt", 2 << 30)
    expected = {
        "none.txt": (-32001, "not_found"),
        "ana.txt/x.txt": (-32001, "not_found"),
        "cv.pages": (-32002, "unsupported"),
        "packed.pdf": (-32003, "unsupported"),
        "huge.txt": (-32004, "too_large"),
        "x" * 300 + ".txt": (-32602, "invalid_arguments"),
        **dict.fromkeys(("pipe.txt", "loop.txt", "empty.txt", "sub"), (-32003, "unreadable")),
    }
    for path, outcome in expected.items():
        error = await refusal(use("read_file", path=path))
        assert (error.code, error.kind) == outcome and str(root) not in error.message, path
    results = (await use("batch_process", files=list(expected), operations=["read_all"]))["results"]
    assert {each["path"]: (each["error"]["code"], each["error"]["kind"]) for each in results} == expected


@pytest.mark.parametrize("name", [b"caf\xe9.txt", "Jose\u0301.txt".encode(), "Zoë Jose\u0301 \ufffdDA.txt".encode()])
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has names that are not Unicode")
async def test_any_listed_name_can_be_passed_back(root, use, name):
    write(root, {os.fsdecode(b"sub\xff/" + name): "Text"})
    path = paths((await use("list_directory", pattern="*.txt", recursive=True))["entries"])[-1]
    for spelling in (path, unicodedata.normalize("NFC", path), unicodedata.normalize("NFD", path)):
        read = await use("read_file", path=spelling)
        assert (read["path"], read["content"]) == (path, "Text")


async def test_long_text_comes_whole_in_pages(root, client, small_pages):
    text = 'a "quoted" \\ line, 履歴書 🙂\n' * 6000
    write(root, {"long.txt": text})
    pages = [page async for page in client.pages("read_file", {"path": "long.txt"})]
    assert len(pages) > 5 and "".join(page["content"] for page in pages) == text


async def test_a_file_that_changes_between_pages_is_not_spliced(root, client, use, small_pages):
    write(root, {"long.txt": "old " * 50_000})
    first = await anext(client.pages("read_file", {"path": "long.txt"}))
    write(root, {"long.txt": "newer " * 50_000})
    assert "changed" in (await refusal(use("read_file", path="long.txt", cursor=first["next_cursor"]))).message
    assert (await refusal(use("read_file", path="long.txt", cursor="nonsense"))).code == -32602


async def test_base64_gives_the_original_bytes_of_a_file_or_a_member(root, use, small_pages):
    data = random.Random(1).randbytes(100_001)
    write(root, {"scan.png": data, "export.zip": archive({"1/scan.png": data})})
    for path in ("scan.png", "export.zip/1/scan.png"):
        assert (
            base64.b64decode((await use("read_file", path=path, encoding="base64"))["content"], validate=True) == data
        )
        assert (await use("get_file_info", path=path))["sha256"] == hashlib.sha256(data).hexdigest()


async def test_many_big_reads_at_once_wait_for_the_client_and_none_is_refused(root, use, monkeypatch):
    monkeypatch.setattr("rolefit.rpc.limits.MAX_UNSENT_BYTES", 1 << 20)
    write(root, {"scan.png": bytes(1 << 20)})
    reads = await asyncio.gather(*(use("read_file", path="scan.png", encoding="base64") for _ in range(12)))
    assert {len(base64.b64decode(read["content"])) for read in reads} == {1 << 20}


async def test_an_edit_is_never_hidden_by_the_cache(root, use):
    for word in ("one", "two", "six"):
        write(root, {"page.html": f"<p>{word}</p>"})
        assert (await use("read_file", path="page.html"))["content"].strip() == word
        await use("get_file_info", path="page.html")  # waits out the tick, after which a read is cached
        assert (await use("read_file", path="page.html"))["content"].strip() == word


async def test_file_info_tells_nothing_of_a_forbidden_type_s_content(root, use):
    write(root, {"keys.pem": "secret"})
    info = await use("get_file_info", path="keys.pem")
    assert (info["type"], info["size_bytes"], info["sha256"]) == ("file", 6, None)
    assert (await refusal(use("get_file_info", path="none.txt"))).code == -32001


async def test_resources_are_listed_in_pages_and_decoded_once(root, client, monkeypatch):
    monkeypatch.setattr("rolefit.files.resources._PAGE", 2)
    write(root, {"Sub/Bo Lind.txt": "Bo", "100%25.txt": "Percent", "table.csv": "a,b"})
    listed = await client.list_resources()
    assert [each["name"] for each in listed] == ["100%25.txt", "Sub/Bo Lind.txt", "ana.txt"]
    assert [await client.read_resource(each["uri"]) for each in listed[:2]] == ["Percent", "Bo"]
    assert await client.read_resource("resume://Sub/Bo Lind.txt") == "Bo"
    for uri in ("resume://..%2Froot-two%2Fs.txt", f"resume://{root}/ana.txt", "resume://none.txt", "other://ana.txt"):
        error = await refusal(client.read_resource(uri))
        assert error.code == -32002 and str(root) not in error.message
    monkeypatch.setenv("RESUME_EXTENSIONS", "CSV, .pdf")
    assert [each["name"] for each in await client.list_resources()] == ["table.csv"]
