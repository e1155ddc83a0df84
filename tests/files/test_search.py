import os

from tests.files.making import paths, refusal
from tests.support import write


async def test_a_query_is_literal_and_ignores_case_and_unicode_form(root, use):
    write(root, {"sub/b.txt": "C and Java\nKnows  C++ (STRASSE, café)\n", "run.py": "c++"})
    found = await use("search_files", query="knows c++ (straße, cafe\u0301")
    assert found == {"matches": [{"path": "sub/b.txt", "line": 2, "text": "Knows  C++ (STRASSE, café)"}], "skipped": []}
    assert (await use("search_files", query="c.*java"))["matches"] == []
    assert (await refusal(use("search_files", query=" "))).code == -32602


async def test_what_cannot_be_searched_is_named_and_nothing_outside_is_read(root, use):
    os.mkfifo(root / "pipe.txt")
    (root / "link.txt").symlink_to("../root-two/s.txt")
    write(root, {"cut.pdf": b"%PDF-1.4 cut short", "run.py": "OUTSIDE", ".env": "OUTSIDE"})
    (root / "code.txt").symlink_to("run.py")
    found = await use("search_files", query="outside")
    assert (found["matches"], paths(found["skipped"])) == ([], ["code.txt", "cut.pdf", "link.txt", "pipe.txt"])


async def test_a_long_line_is_cut_around_the_match(root, use):
    write(root, {"b.txt": "before " * 500 + "needle " + "after " * 500})
    [match] = (await use("search_files", query="needle"))["matches"]
    assert "before needle after" in match["text"] and len(match["text"]) < 400


async def test_every_match_comes_once_across_pages(root, use, small_pages, monkeypatch):
    monkeypatch.setattr("rolefit.files.limits.INLINE_BYTES", 1000)
    write(root, dict.fromkeys(("b.txt", "c.txt"), "hit\nmiss\n" * 900))
    matches = (await use("search_files", query="hit"))["matches"]
    assert [(m["path"], m["line"]) for m in matches] == [(f, n) for f in ("b.txt", "c.txt") for n in range(1, 1800, 2)]
