"""Damage is mended or named, and never passes for a result."""

import contextlib
import sqlite3

import pytest

from rolefit.agent.jobs import read_job
from rolefit.cli import main
from rolefit.errors import RolefitError
from rolefit.service import forgetting
from rolefit.store import Store
from tests.service.steps import decide
from tests.store.test_store import restore_first_schema
from tests.support import rank, workspace

DOCTOR = ["doctor", "--embeddings", "off"]


def damage(table, column, old, new):
    """Change bytes behind rolefit's back, as a disk would."""
    with contextlib.closing(sqlite3.connect(".rolefit/rolefit.db")) as connection, connection:
        triggers = connection.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").fetchall()
        for name, _ in triggers:
            connection.execute(f"DROP TRIGGER {name}")
        rows = connection.execute(f"SELECT rowid, CAST({column} AS BLOB), typeof({column}) FROM {table}").fetchall()
        changed = [(row, body.replace(old, new), kind) for row, body, kind in rows if body and old in body]
        assert changed
        for row, body, kind in changed:
            connection.execute(f"UPDATE {table} SET {column} = CAST(? AS {kind}) WHERE rowid = ?", [body, row])
        for _, sql in triggers:
            connection.execute(sql)


async def ranked(**settings):
    async with workspace(**{"embeddings": "off", **settings}) as opened:
        return await rank(opened, formats=("json",))


@pytest.mark.parametrize("content", [b"", b"\n", b"\0" * 8192, b"not a database" * 100, None])
def test_an_emptied_or_overwritten_database_is_named_and_left_as_it_is(tmp_path, content):
    Store(tmp_path).close()
    database = tmp_path / "rolefit.db"
    content = database.read_bytes()[:6000] if content is None else content
    database.write_bytes(content)
    with pytest.raises(RolefitError, match=r"rolefit\.db is damaged.*backup"):
        Store(tmp_path)
    assert database.read_bytes() == content


def test_the_log_of_an_emptied_database_is_kept_but_never_applied_to_a_new_one(tmp_path):
    with contextlib.closing(Store(tmp_path)) as store:
        store.passages.note_folder("/pool")
        log = (tmp_path / "rolefit.db-wal").read_bytes()
    (tmp_path / "rolefit.db").write_bytes(b"")
    (tmp_path / "rolefit.db-wal").write_bytes(log)
    with pytest.raises(RolefitError, match="emptied"):
        Store(tmp_path)
    assert (tmp_path / "rolefit.db-wal").read_bytes() == log
    (tmp_path / "rolefit.db").rename(tmp_path / "rolefit.db-damaged")
    with contextlib.closing(Store(tmp_path)) as store:
        assert store.database.is_new and store.passages.folders() == []
    assert (tmp_path / "rolefit.db-damaged").exists()


async def test_damaged_cached_rows_are_found_by_doctor_and_computed_again(workdir, capsys):
    damages = [
        ("evaluations", "body", b'"met"', b'"mxt"'),
        ("evaluations", "body", b'"score":', b'"score":1'),
        ("evaluations", "body", b"Python", b"Pyth\xffn"),
        ("documents", "card", b'"name":', b'"name"!'),
        ("documents", "resume", b"Airflow", b"Airflaw"),
        ("documents", "resume", b'{"', b"{{"),
    ]
    async with workspace(embeddings="off") as opened:
        before = await rank(opened)
        for each in damages:
            damage(*each)
            assert main(DOCTOR) == 1 and "damaged" in capsys.readouterr().out, each
            assert (await rank(opened)).candidates == before.candidates, each
            assert main(DOCTOR) == 0, each


async def test_damaged_vectors_and_readings_are_computed_again(workdir):
    before = await ranked(embeddings="local")
    damage("readings", "reading", b"x", b"y")
    with contextlib.closing(Store(workdir / ".rolefit")) as store:
        store.database.rows("DELETE FROM evaluations")
        store.database.rows("UPDATE vectors SET vector = CAST(x'ff7f' || substr(vector, 3) AS BLOB)")
        assert len(store.damage.find()) > 10
    assert (await ranked(embeddings="local")).candidates == before.candidates
    assert main(DOCTOR) == 0


async def test_a_damaged_reply_is_asked_for_again(workdir):
    async with workspace(embeddings="off") as opened:
        document = (await rank(opened)).candidates[0].document_id
        opened.store.replies.put(document, "key", "met \ud800")
        assert opened.store.replies.get(document, "key") == "met \ud800"
        damage("llm_replies", "reply", b"met", b"mxt")
        assert opened.store.replies.get(document, "key") is None


@pytest.mark.parametrize(("old", "new"), [(b"reject", b"rejext"), (b"Not yet", b"Now yet"), (b':"Not', b'!"Not')])
async def test_a_damaged_decision_stops_the_ranking_until_it_is_removed(workdir, capsys, old, new):
    async with workspace(embeddings="off") as opened:
        report = await rank(opened)
        decide(opened, report, "odile.txt", "reject", "Not yet")
        decide(opened, report, "ravi.txt", "approve")
        damage("decisions", "body", old, new)
        with pytest.raises(RolefitError, match=r"decision on Odile Vantongeren for Data Engineer.*doctor --repair"):
            await rank(opened)
        assert main(DOCTOR) == 1 and "Odile" in capsys.readouterr().out
        assert main([*DOCTOR, "--repair"]) == 0 and new.decode() in capsys.readouterr().out
        assert [each.path for each in (await rank(opened)).candidates if each.review] == ["ravi.txt"]


async def test_an_erasure_that_rewrites_notes_neither_hides_damage_nor_makes_any(workdir):
    async with workspace(embeddings="off") as opened:
        report = await rank(opened)
        decide(opened, report, "ravi.txt", "approve", "Señor, 5 years more than Odile")
        decide(opened, report, "tess.txt", "reject", "Señora, 3 years less than Odile")
        damage("decisions", "body", b"3 years", b"8 years")
        await forgetting.erase(opened, await forgetting.plan_erasure(opened, "odile@example.com"), originals=False)
        [fault] = opened.store.damage.find()
    assert "Tess" in fault.what and "less than [erased]" in fault.remains


async def test_damaged_criteria_are_not_replaced_by_the_advert_unasked(workdir):
    async with workspace(embeddings="off") as opened:
        job = await read_job(opened, "job.txt")
        opened.store.jobs.save_criteria(job, job.job.requirements[:1])
        damage("jobs", "criteria", b"5+", b"7+")
        with pytest.raises(RolefitError, match="saved criteria of Data Engineer"):
            await rank(opened)
        assert main([*DOCTOR, "--repair"]) == 0 and (await rank(opened)).job.criteria == "job"


@pytest.mark.parametrize("where", [("run_entries", "body"), ("runs", "head"), ("evaluations", "body")])
async def test_a_damaged_run_is_named_and_its_reports_are_still_erased_after_the_repair(workdir, where):
    async with workspace(embeddings="off") as opened:
        report, _ = [await rank(opened, formats=("json",)) for _ in range(2)]
        damage(*where, b'":', b'"!')
        with pytest.raises(RolefitError, match="a past ranking"):
            opened.store.runs.report(report.run_id)
        assert main([*DOCTOR, "--repair"]) == 0 and opened.store.runs.rankings() == []
        done = await forgetting.erase(opened, await forgetting.plan_erasure(opened, "pool/odile.txt"), originals=False)
    assert len(done.reports) == 2


async def test_a_damaged_link_loses_no_decision_and_no_evidence_in_silence(workdir):
    async with workspace(embeddings="off") as opened:
        report = await rank(opened)
        decide(opened, report, "odile.txt", "reject")
        damage("evaluations", "id", report.candidates[0].evaluation_id.encode(), b"lost")
        damage("decisions", "job_id", report.job.id.encode(), b"lost")
        with pytest.raises(RolefitError, match="a past ranking"):
            opened.store.runs.report(report.run_id)
        with pytest.raises(RolefitError, match="decision on Odile"):
            opened.store.decisions.latest(report.job.id)
        assert len(opened.store.damage.repair()) == 2 and opened.store.damage.find() == []


async def test_a_document_that_is_damaged_beyond_reading_can_be_erased(workdir, capsys):
    odile = (await ranked()).candidates[0].document_id
    for column in ("card", "resume"):
        damage("documents", column, b'"Odile', b"'Odile")
    (workdir / "pool/odile.txt").unlink()
    assert main(DOCTOR) == 1 and f"rolefit forget {odile}" in capsys.readouterr().out
    async with workspace() as opened:
        await forgetting.erase(opened, await forgetting.plan_erasure(opened, odile), originals=False)
    assert main(DOCTOR) == 0


async def test_a_damaged_keyword_index_is_built_again_by_the_repair(workdir, capsys):
    await ranked()
    damage("passage_words_data", "block", b"thon", b"thun")
    assert main(DOCTOR) == 1 and "keyword index" in capsys.readouterr().out
    assert main([*DOCTOR, "--repair"]) == 0


@pytest.mark.parametrize("where", [None, ("decisions", "body"), ("runs", "head"), ("run_entries", "body")])
def test_an_older_folder_is_migrated_with_its_damage_so_that_it_can_be_repaired(workdir, where):
    restore_first_schema(workdir / ".rolefit")
    if where:
        damage(*where, b'":', b'"!')
    with contextlib.closing(Store(workdir / ".rolefit")) as store:
        assert len(store.damage.repair()) == bool(where) and store.damage.find() == []


def test_doctor_finds_an_index_that_disagrees_with_its_table(workdir, capsys):
    with contextlib.closing(Store(workdir / ".rolefit")) as store:
        store.jobs.identify("/desk/job.txt", "text", "Title", lambda place: True)
    database = workdir / ".rolefit/rolefit.db"
    database.write_bytes(database.read_bytes().replace(b"/desk/job", b"/dusk/job", 1))
    assert main(DOCTOR) == 1 and "rolefit.db is damaged" in capsys.readouterr().out
