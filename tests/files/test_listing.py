import os

import pytest

from rolefit.documents import READER_VERSION
from rolefit.files import disk, limits
from rolefit.files.roots import choose_roots
from rolefit.files.server import file_server
from rolefit.resume import PARSER_VERSION
from tests.files.making import archive, mail, paths, refusal
from tests.mcp.wire import client_of
from tests.support import write


async def test_nothing_but_dot_files_is_left_out(root, use, monkeypatch):
    write(root, {"run.py": "", ".env": "", ".git/a.txt": "", "sub/b.txt": "b", "shut/c.txt": "c"})
    write(root, {"bad.zip": b"PK\x03\x04 cut short", "bare.zip": archive({".DS_Store": "x"})})
    os.mkfifo(root / "pipe.txt")
    for name, target in {"out": "../root-two", "gone.txt": "none.txt", "loop": "loop", "again": "sub"}.items():
        (root / name).symlink_to(target)
    (root / "sub/top").symlink_to(root)
    scandir = os.scandir

    def refusing(path):  # a mode would not stop root
        if str(path).endswith("shut"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    listing = await use("list_directory", recursive=True)
    assert [(entry["path"], entry["type"], "error" in entry) for entry in listing["entries"]] == [
        ("again", "directory", False),
        ("ana.txt", "file", False),
        ("bad.zip", "container", True),
        ("bare.zip", "container", True),
        ("gone.txt", "other", True),
        ("loop", "other", True),
        ("out", "other", True),
        ("pipe.txt", "other", True),
        ("run.py", "file", False),
        ("shut", "directory", True),
        ("sub", "directory", False),
        ("sub/b.txt", "file", False),
        ("sub/top", "directory", False),
    ]
    assert str(root.parent) not in str(listing) and listing["parser_version"] == PARSER_VERSION + READER_VERSION
    failures = {entry["path"]: entry["error"] for entry in listing["entries"] if "error" in entry}
    assert (failures["shut"]["code"], failures["bad.zip"]["kind"]) == (-32002, "unreadable")
    assert "outside" in failures["out"]["message"]
    narrowed = await use("list_directory", recursive=True, pattern="b.*")
    assert paths(narrowed["entries"]) == ["bad.zip", "bare.zip", "shut", "sub/b.txt"]


async def test_a_link_to_a_served_folder_elsewhere_is_followed(root, use):
    write(root, {"pool/a.txt": "a", "late/b.txt": "b"})
    (root / "pool/more").symlink_to("../late")
    listing = await use("list_directory", path="pool", recursive=True)
    assert paths(listing["entries"]) == ["pool/a.txt", "pool/more", "pool/more/b.txt"]


@pytest.mark.parametrize(
    ("pattern", "found"),
    [("*.md", ["a.MD", "sub/b.md"]), ("**/*.md", ["a.MD", "sub/b.md"]), ("sub/*", ["sub/b.md"]), ("[", [])],
)
async def test_patterns(root, use, pattern, found):
    write(root, {"a.MD": "a", "sub/b.md": "b"})
    assert paths((await use("list_directory", pattern=pattern, recursive=True))["entries"]) == found


async def test_a_container_is_a_read_only_folder_in_every_tool(root, use):
    members = {"1/CV.txt": "Bo Lind\n", "2/CV.txt": "Cy Odell\n", "in.eml": mail("Di Park\n"), "run.exe": "MZ"}
    write(root, {"export.zip": archive(members), "one.eml": mail("Ed Quinn\n")})
    top = (await use("list_directory"))["entries"]
    assert [entry["type"] for entry in top] == ["file", "container", "container"]
    entries = {entry["path"]: entry for entry in (await use("list_directory", recursive=True))["entries"]}
    assert entries["export.zip/in.eml/CV.txt"]["message"] == "export.zip/in.eml"
    assert entries["one.eml/CV.txt"]["message"] == "one.eml" and "message" not in entries["export.zip/1/CV.txt"]
    inside = [path for path in entries if path.startswith("export.zip/")]
    assert paths((await use("list_directory", path="export.zip"))["entries"]) == inside
    assert paths((await use("list_directory", path="export.zip/2"))["entries"]) == ["export.zip/2/CV.txt"]

    assert (await use("read_file", path="export.zip/2/CV.txt"))["content"] == "Cy Odell\n"
    assert (await use("get_file_info", path="export.zip/2"))["type"] == "directory"
    assert paths((await use("search_files", query="park"))["matches"]) == ["export.zip/in.eml/CV.txt"]
    [parsed] = (await use("batch_process", files=["export.zip/1/CV.txt"]))["results"]
    assert (parsed["name"], parsed["version"]) == ("Bo Lind", entries["export.zip/1/CV.txt"]["version"])
    watched = await use("watch_directory", known_files=["ana.txt", "one.eml/CV.txt"])
    assert watched["new_files"] == ["export.zip"]

    for tool in ("read_file", "get_file_info", "list_directory"):
        assert (await refusal(use(tool, path="export.zip/3/CV.txt"))).code == -32001
    assert (await refusal(use("read_file", path="export.zip/run.exe"))).code == -32002
    assert (await refusal(use("delete_file", path="export.zip/1/CV.txt"))).code == -32002
    assert "List it" in (await refusal(use("read_file", path="export.zip"))).message


async def test_a_single_file_can_be_a_root_and_a_missing_root_is_made_by_a_write(tmp_path):
    write(tmp_path, {"export.zip": archive({"CV.txt": "Bo"})})
    readable = [str(tmp_path / "export.zip"), str(tmp_path / "typo")]
    async with client_of(file_server(choose_roots([str(tmp_path / "out")], readable, base=str(tmp_path)))) as client:
        assert paths((await client.call_tool("list_directory", {"path": "export.zip"}))["entries"]) == [
            "export.zip/CV.txt"
        ]
        assert (await refusal(client.call_tool("list_directory", {"path": "typo"}))).code == -32001
        assert (await client.call_tool("list_directory", {"path": "out"}))["entries"] == []
        await client.call_tool("write_file", {"path": "out/r.md", "content": "report"})
    assert (tmp_path / "out/r.md").read_text() == "report"


@pytest.mark.skipif(os.name == "nt", reason="Windows gives no time of change that a program cannot set back")
async def test_a_version_changes_with_every_write_and_only_then(root, use):
    async def version():
        return (await use("list_directory"))["entries"][0]["version"]

    seen = []
    for letter in "abcde":
        (root / "ana.txt").write_text(letter)
        os.utime(root / "ana.txt", (1, 1))
        seen.append(await version())
    assert len(set(seen)) == 5 and await version() == seen[-1]


def test_a_version_is_not_given_out_within_the_tick_of_the_last_write(root):
    (root / "ana.txt").write_text("new")
    _, status = disk.settled_version(str(root / "ana.txt"), os.lstat(root / "ana.txt"))
    assert disk.rest_of_tick(status) == 0


async def test_pages_of_a_listing_survive_a_deletion_between_them(root, client, small_pages):
    names = [f"{number:03}.txt" for number in range(300)]
    write(root, dict.fromkeys(names, "a"))
    got = []
    async for page in client.pages("list_directory", {"pattern": "[0-9]*"}):
        got += paths(page["entries"])
        (root / page["entries"][0]["path"]).unlink()
    assert got == names and len(os.listdir(root)) < 300


async def test_a_folder_past_the_limit_is_refused(root, use, monkeypatch):
    monkeypatch.setattr(limits, "LISTED_ENTRIES", 3)
    write(root, {f"{n}/{n}.txt": "a" for n in range(2)})
    assert (await refusal(use("list_directory", recursive=True))).code == -32004
