import contextlib
import os
import types

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rolefit.files import names
from rolefit.files.roots import Root, choose_roots
from rolefit.files.sandbox import Sandbox
from rolefit.mcp.errors import ToolError
from tests.support import write

LINKS = {
    "out": "../root-two",
    "up": "..",
    "link.txt": "../root-two/s.txt",
    "dangling.txt": "../root-two/new.txt",
    "secret.txt": ".env",
    "code.txt": "run.py",
    "loop": "loop",
    "trick": "loop/../out",
    "trick2": "none/../out",
    "alias": "sub",
}
PARTS = [*LINKS, "..", ".", "", "root", "root-two", "sub", "a.txt", "s.txt", ".env", "run.py", "x.zip", "é", "\\"]


@pytest.fixture(scope="module")
def maze(tmp_path_factory):
    top = tmp_path_factory.mktemp("maze")
    files = ["root/a.txt", "root/sub/a.txt", "root/.env", "root/run.py", "root/x.zip", "root-two/s.txt"]
    write(top, dict.fromkeys(files, "text"))
    for name, target in LINKS.items():
        (top / "root" / name).symlink_to(target)
    return top / "root"


def kind_of(function, *arguments):
    with pytest.raises(ToolError) as raised:
        function(*arguments)
    return raised.value.kind


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(PARTS), min_size=1, max_size=5), st.booleans())
def test_no_path_leaves_the_root_or_reaches_a_dot_file(maze, parts, absolute):
    sandbox, path = Sandbox(choose_roots([str(maze)])), "/".join([str(maze) if absolute else ".", *parts])
    try:
        place = sandbox.locate(path)
    except ToolError as error:
        assert absolute or str(maze.parent) not in error.message
        assert kind_of(sandbox.locate_file, path) == error.kind
        return
    below = os.path.relpath(os.path.realpath(place.real), maze)
    assert below == "." or not any(part.startswith(".") for part in below.split("/"))
    assert sandbox.locate(place.shown)[1:5] == place[1:5]
    with contextlib.suppress(ToolError):
        assert sandbox.locate_file(path)[:5] == place[:5]  # the short way agrees with the long one


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        *[(path, "forbidden") for path in ("../root-two/s.txt", "out/s.txt", "link.txt", "dangling.txt", "up/x.txt")],
        *[(path, "forbidden") for path in (".env", "secret.txt", ".git/a.txt", "trick2/s.txt")],
        *[(path, "unreadable") for path in ("loop", "loop/a.txt", "trick/s.txt")],
        *[(path, "unsupported") for path in ("run.py", "code.txt", "README", "x.zip/run.exe")],
        ("a\0.txt", "invalid_arguments"),
        pytest.param("d/" * 1500 + "a.txt", "invalid_arguments", id="deep"),
    ],
)
def test_a_refusal_has_its_kind_for_reading_and_for_writing(maze, path, kind):
    sandbox = Sandbox(choose_roots([str(maze)]))
    assert kind_of(sandbox.locate_file, path) == kind
    assert kind_of(sandbox.locate_for_change, path) == ("forbidden" if "zip" in path else kind)


def test_the_defaults_are_three_folders_and_a_bare_name_is_only_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sandbox = Sandbox(choose_roots(resume_directory="pool"))
    assert sandbox.locate("ana.txt").shown == "pool/ana.txt"
    assert sandbox.locate("logs").shown == "logs"
    assert sandbox.locate_for_change("job_descriptions/new/a.txt").writable
    assert kind_of(sandbox.locate_for_change, "ana.txt") == kind_of(sandbox.locate, ".") == "forbidden"


def test_a_base_with_read_roots_means_exactly_those(tmp_path):
    write(tmp_path, {"here/job.txt": "a", "here/other.txt": "b", "far/a.txt": "c"})
    roots = choose_roots([], [str(tmp_path / "far"), str(tmp_path / "here/job.txt")], base=str(tmp_path / "here"))
    assert roots.served == (Root(str(tmp_path / "far"), False), Root(str(tmp_path / "here/job.txt"), False))
    sandbox = Sandbox(roots)
    assert sandbox.locate_file("job.txt").shown == "job.txt"
    assert sandbox.locate_file("../far/a.txt").shown == (tmp_path / "far/a.txt").as_posix()
    assert kind_of(sandbox.locate, "./other.txt") == kind_of(sandbox.locate_for_change, "job.txt") == "forbidden"


def test_the_most_specific_root_decides(tmp_path):
    write(tmp_path, {"pool/a.txt": "a", "job.txt": "b"})
    (tmp_path / "alias").symlink_to("pool")
    roots = [[str(tmp_path / name) for name in names] for names in ((".", "pool/logs"), ("pool", "job.txt"))]
    sandbox = Sandbox(choose_roots(*roots))
    assert [sandbox.locate_for_change(path).writable for path in ("b.txt", "pool/logs/r.md")] == [True, True]
    for path in ("pool/a.txt", "pool/new.txt", "alias/a.txt", "pool/logs/../a.txt", "job.txt"):
        assert kind_of(sandbox.locate_for_change, path) == "forbidden"
    assert not sandbox.locate_file("job.txt").writable


def test_a_root_may_be_a_symlink_or_lie_under_a_dot_folder(tmp_path):
    write(tmp_path, {".cache/pool/a.txt": "a"})
    (tmp_path / "pool").symlink_to(".cache/pool")
    sandbox = Sandbox(choose_roots([], [str(tmp_path / "pool")], base=str(tmp_path)))
    for path in ("pool/a.txt", ".cache/pool/a.txt"):
        place = sandbox.locate_file(path)
        assert (place.shown, place.real) == (path, str(tmp_path / ".cache/pool/a.txt"))


def test_a_root_matches_in_either_unicode_form_unless_that_is_another_folder(tmp_path):
    write(tmp_path, {"re\u0301sume\u0301s/a.txt": "a"})
    sandbox = Sandbox(choose_roots([str(tmp_path / "re\u0301sume\u0301s")], base=str(tmp_path)))
    assert sandbox.locate("résumés/a.txt").status
    write(tmp_path, {"résumés/b.txt": "b"})
    if len(os.listdir(tmp_path)) == 2:
        assert kind_of(sandbox.locate, "résumés/b.txt") == "forbidden"


def test_read_only_holds_for_every_root(tmp_path):
    assert kind_of(Sandbox(choose_roots([str(tmp_path)], read_only=True)).locate_for_change, "a.txt") == "forbidden"


def test_a_plain_space_finds_a_name_with_another_kind_of_space(tmp_path):
    shot = "Saved 9.41\u202fAM/Ana\u00a0Ruiz é.txt"
    write(tmp_path, {shot: "a", "a b.txt": "", "a\u202fb.txt": "", "c\u202fd.txt": "", "c\u00a0d.txt": ""})
    sandbox, typed = Sandbox(choose_roots([str(tmp_path)])), "Saved 9.41 AM/Ana Ruiz e\u0301.txt"
    assert names.fold(sandbox.locate_file(typed).shown) == shot and sandbox.locate_file(typed).status
    assert names.matcher("*9.41 AM/*")(shot)
    assert [sandbox.locate_file(name).shown for name in ("a b.txt", "a\u202fb.txt")] == ["a b.txt", "a\u202fb.txt"]
    assert sandbox.locate_file("c d.txt").status is None  # it could be either


def test_a_root_may_be_typed_with_a_plain_space(tmp_path):
    write(tmp_path, {"9.41\u202fAM/a.txt": "a", "job\u202f1.txt": "b"})
    typed = [str(tmp_path / name) for name in ("9.41 AM", "job 1.txt")]
    sandbox = Sandbox(choose_roots([], typed, base=str(tmp_path)))
    for path in ("9.41 AM/a.txt", "9.41\u202fAM/a.txt", "a.txt"):
        assert sandbox.locate_file(path)[1:3] == ("9.41\u202fAM/a.txt", str(tmp_path / "9.41\u202fAM/a.txt"))
    assert sandbox.locate_file("job 1.txt").shown == "job\u202f1.txt"


def test_on_windows_only_names_on_the_disk_must_be_ones_that_it_can_hold(tmp_path, monkeypatch):
    write(tmp_path, {"x.zip": "a"})
    sandbox = Sandbox(choose_roots([str(tmp_path)]))
    monkeypatch.setattr("rolefit.files.sandbox.sys", types.SimpleNamespace(platform="win32"))
    monkeypatch.setattr("rolefit.files.sandbox.is_link", lambda _: False)
    for path in ("John Smith Jr./cv.txt", "Re: hello/cv.txt", "con.txt", "sub/LPT1 .md", "cv.txt:x.txt", "why?.txt"):
        assert kind_of(sandbox.locate_for_change, f"./{path}") == "forbidden"
        assert sandbox.locate_file(f"x.zip/{path}").member == path
    assert sandbox.locate_for_change("Connor.txt").writable
