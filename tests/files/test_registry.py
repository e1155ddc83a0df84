import os
import stat

import pytest

from rolefit.files.registry import announced, find_server
from rolefit.files.roots import choose_roots
from tests.mcp.wire import listening


@pytest.fixture(autouse=True)
def notes(tmp_path, monkeypatch):
    monkeypatch.setenv("ROLEFIT_RUNTIME_DIR", str(tmp_path / "notes"))
    return tmp_path / "notes"


@pytest.mark.posix
def test_a_server_is_found_only_for_what_it_serves_and_leaves_no_note(tmp_path, notes):
    pool, out = tmp_path / "pool", tmp_path / "out"
    with listening(tmp_path, "--base=.", "--root=out", "--read-root=pool") as server:
        note = find_server([pool / "sub", out], [out])
        assert (note.pid, note.host, note.port, note.base) == (server.pid, "127.0.0.1", server.port, tmp_path)
        assert find_server([], [pool]) is None and find_server([tmp_path], []) is None
        assert {stat.S_IMODE(path.stat().st_mode) for path in (notes, *notes.iterdir())} == {0o700, 0o600}
        server.terminate()
        server.wait(30)
    assert os.listdir(notes) == []


def test_the_note_of_a_killed_server_is_ignored_and_removed(tmp_path, notes):
    with listening(tmp_path):
        (notes / "1-2.json").write_text("{damaged")
    assert find_server([tmp_path / "resumes"], []) is None and os.listdir(notes) == ["1-2.json"]


def test_a_server_with_a_token_is_found_only_with_that_token(tmp_path, notes, monkeypatch):
    with announced(choose_roots([str(tmp_path)]), "127.0.0.1", 1, "secret"):
        assert find_server([tmp_path], []) is None and "secret" not in next(notes.glob("*.json")).read_text()
        monkeypatch.setenv("ROLEFIT_TOKEN", "secret")
        assert find_server([tmp_path], []).port == 1


@pytest.mark.posix
def test_notes_that_others_could_have_written_are_not_trusted(tmp_path, notes):
    with announced(choose_roots([str(tmp_path)]), "127.0.0.1", 1, None):
        notes.chmod(0o777)
        assert find_server([tmp_path], []) is None
