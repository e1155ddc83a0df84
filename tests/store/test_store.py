import contextlib
import os
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from rolefit.errors import RolefitError
from rolefit.service.indexing import index_folder
from rolefit.store import Store
from rolefit.store.database import MIGRATIONS, Database
from tests.support import PROJECT, rank, workspace

FIRST_SCHEMA = Path(__file__).with_name("schema_1.sql")


def restore_first_schema(folder):
    folder.mkdir()
    with contextlib.closing(sqlite3.connect(folder / "rolefit.db")) as connection:
        connection.executescript(FIRST_SCHEMA.read_text(encoding="utf-8"))
    return folder


async def test_a_data_folder_of_the_first_schema_opens_whole(workdir):
    restore_first_schema(workdir / ".rolefit")
    async with workspace(embeddings="off") as opened:
        [run] = opened.store.runs.rankings()
        past = opened.store.runs.report(run.head.run_id)
        assert [each.name for each in past.candidates] == ["Odile Vantongeren", "Ravi Menon", "Tess Okoro"]
        assert "Airflow" in past.candidates[0].assessments[1].evidence[0].quote
        report = await rank(opened)
        assert len((await opened.models()).index.held()) == 3
    assert report.job.criteria == "saved" and report.job.requirements[0].weight == 2
    assert [each.review and each.review.note for each in report.candidates] == [None, "Call on Monday", None]


def test_a_failed_migration_leaves_the_schema_as_it_was(tmp_path):
    (broken := tmp_path / "broken.sql").write_text("CREATE TABLE half (x); INSERT INTO absent VALUES (1);")
    Database(tmp_path / "data").close()
    with pytest.raises(RolefitError):
        Database(tmp_path / "data", [*MIGRATIONS, broken])
    with contextlib.closing(Database(tmp_path / "data")) as database:
        assert database.rows("PRAGMA user_version") == [(len(MIGRATIONS),)]
        assert not database.rows("SELECT 1 FROM sqlite_master WHERE name = 'half'")


def test_a_newer_schema_is_refused_untouched(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "rolefit.db")) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = (tmp_path / "rolefit.db").read_bytes()
    with pytest.raises(RolefitError, match=r"newer rolefit.*Upgrade"):
        Store(tmp_path)
    assert (tmp_path / "rolefit.db").read_bytes() == before


@pytest.mark.posix
async def test_every_file_is_private(workdir):
    async with workspace() as opened:
        await rank(opened)
        await index_folder(opened, "pool")
        files = [workdir / ".rolefit", *(workdir / ".rolefit").rglob("*")]
        assert any("chroma" in path.parts for path in files)
        assert [path for path in files if path.stat().st_mode & 0o077] == []


@pytest.mark.parametrize("change", ["UPDATE decisions SET body = '{}'", "DELETE FROM decisions"])
def test_decisions_are_append_only(tmp_path, change):
    with contextlib.closing(Store(restore_first_schema(tmp_path / "data"))) as store:
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            store.database.rows(change)
        assert len(store.decisions.history()) == 1


WRITER = """
import itertools, pathlib, sys
from rolefit.store import Store
store = Store(pathlib.Path(sys.argv[1]))
first = store.decisions.history()[0]
for number in itertools.count():
    note = f"{sys.argv[2]}-{number}"
    store.decisions.add(first.document_id, first.job_id, "", first.decision.model_copy(update={"note": note}))
    print(note, flush=True)
"""


def test_killed_writers_lose_nothing_that_was_acknowledged(tmp_path):
    folder = restore_first_schema(tmp_path / "data")
    start = [sys.executable, "-c", WRITER, folder]
    writers = [subprocess.Popen([*start, name], cwd=PROJECT, stdout=subprocess.PIPE, text=True) for name in "abc"]
    acknowledged = set()
    for writer in writers:
        acknowledged |= {writer.stdout.readline().strip() for _ in range(20)}
        writer.kill()
        acknowledged |= set(writer.communicate()[0].split("\n")[:-1])
        assert writer.returncode == (-signal.SIGKILL if os.name == "posix" else 1)
    with contextlib.closing(Store(folder)) as store:
        store.database.verify()
        assert len(acknowledged) >= 60 and acknowledged <= {each.decision.note for each in store.decisions.history()}


def test_a_job_keeps_its_id_when_renamed_or_edited_and_a_copy_gets_its_own(tmp_path):
    with contextlib.closing(Store(tmp_path)) as store:

        def identify(location, text, *others):
            return store.jobs.identify(location, text, "Title", lambda place: place in others)

        first = identify("a", "v1")
        assert identify("a", "v2") == identify("b", "v2") == identify("b", "v3") == identify("b.pdf", "v4") == first
        assert identify("stdin:v4", "v4", "b.pdf") == first
        copy = identify("copy", "v4", "b.pdf")
        assert copy != first == identify("b.pdf", "v4", "copy") and identify("copy", "edited", "b.pdf") == copy
        assert identify("b.pdf", "edited") == first, "an edit that matches a deleted copy is still an edit"
        assert (identify("moved/b.pdf", "edited"), identify("moved/copy", "edited", "moved/b.pdf")) == (first, copy)


def test_a_renamed_jobs_old_name_is_free_for_another_job(tmp_path):
    with contextlib.closing(Store(tmp_path)) as store:
        first = store.jobs.identify("job", "engineer", "", lambda place: place == "job")
        assert store.jobs.identify("renamed", "engineer", "", lambda place: place == "renamed") == first
        assert store.jobs.identify("job", "accountant", "", lambda place: True) != first
        assert store.jobs.identify("renamed", "engineer, edited", "", lambda place: True) == first


def test_copies_that_the_first_release_took_for_one_job_part_and_each_keeps_its_decisions(tmp_path):
    folder = restore_first_schema(tmp_path / "data")
    with contextlib.closing(sqlite3.connect(folder / "rolefit.db")) as connection, connection:
        connection.execute("INSERT INTO job_files SELECT '/desk/copy.txt', job_id, text_hash FROM job_files")
        connection.execute("UPDATE runs SET job_location = '/desk/copy.txt'")
    with contextlib.closing(Store(folder)) as store:
        original, copy = store.jobs.locations().values()
        assert original != copy and store.jobs.criteria(original) == store.jobs.criteria(copy) is not None
        assert [each.review.note for each in store.current_ranking(copy).candidates if each.review] == [
            "Call on Monday"
        ]
        assert store.decisions.latest(original) == store.decisions.latest(copy)
