import asyncio
import functools
import shutil

import pytest

from rolefit.index import index
from rolefit.retrieval import local
from rolefit.service import library
from rolefit.service.indexing import index_folder
from rolefit.service.library import Library
from rolefit.store.documents import ReadFile
from rolefit.store.passages import PassageRow
from tests.service.steps import file_at
from tests.support import JOB, rank, resume, rolefit, workspace, write


async def paths(shelf, query, **filters):
    return [hit.path for hit in (await shelf.search(query, 10, **filters)).hits]


async def test_it_finds_by_word_and_by_meaning_and_filters(workdir):
    write(
        workdir,
        {"jobs/data.txt": JOB, "pool/sub/cy.txt": resume("Cy Park", "Drove a bus.") + "\nSkills\nC++, Airflow\n"},
    )
    async with workspace() as opened:
        shelf = Library(opened, ["pool"], ["jobs"])
        found = await shelf.search("Quillfeather", 3)
        assert (found.hits[0].path, found.hits[0].keyword_rank, found.indexed) == ("pool/odile.txt", 1, 5)
        [hit] = (await shelf.search("pastry chef", 1)).hits
        assert (hit.path, hit.keyword_rank, hit.dense_rank) == ("pool/tess.txt", None, 1)
        assert set(await paths(shelf, "Airflow", doc_type="job")) == {"jobs/data.txt"}
        assert set(await paths(shelf, "Airflow", path="pool/sub")) == {"pool/sub/cy.txt"}
        assert await paths(shelf, "Airflow", section="skills", doc_type="resume") == ["pool/sub/cy.txt"]
        assert (await paths(shelf, 'c++ "NEAR( OR * -'))[0] == "pool/sub/cy.txt"


@pytest.mark.parametrize("big_pool", [False, True])
async def test_an_edited_or_deleted_resume_leaves_no_stale_passage(workdir, monkeypatch, big_pool):
    if big_pool:
        monkeypatch.setattr(library, "_LISTED_EACH_TIME", 0)
        monkeypatch.setattr(index, "_DOCUMENTS_IN_A_FILTER", 0)
    async with workspace() as opened:
        shelf = Library(opened, ["pool"])
        assert (await paths(shelf, "Quillfeather"))[0] == "pool/odile.txt"
        write(workdir, {"pool/odile.txt": resume("Odile Vantongeren", "Built the Marrowgate pipeline.")})
        (workdir / "pool/tess.txt").unlink()
        texts = " ".join(hit.text for hit in (await shelf.search("Quillfeather sourdough", 10)).hits)
    assert "Marrowgate" in texts and "Quillfeather" not in texts and "sourdough" not in texts


async def test_an_index_from_an_older_parser_takes_todays_stems(workdir):
    async with workspace(embeddings="off") as opened:
        tess, store = await file_at(opened, "tess.txt"), opened.store
        older = store.documents.resume(tess.document.id).model_copy(update={"parser_version": 0})
        store.documents.add([ReadFile(opened.files.locate(tess.source), tess.version, older)])
        passage = PassageRow(older.sha256, 0, len(older.text), "experience")
        store.passages.add({older.sha256: [(passage, ["oldstem"])]})
        assert store.passages.matching(["oldstem"], 1, None, None) == [passage]
        assert await paths(Library(opened, ["pool"]), "ordering") == ["pool/tess.txt"]
        assert store.passages.matching(["oldstem"], 1, None, None) == []


async def test_a_big_pool_is_listed_again_only_once_its_watch_has_seen_a_change(workdir, monkeypatch):
    monkeypatch.setattr(library, "_LISTED_EACH_TIME", 0)
    async with workspace() as opened:
        shelf = Library(opened, ["pool"])
        await paths(shelf, "bread")
        [watch] = shelf._watches
        await paths(shelf, "bread")
        assert shelf._watches == [watch]
        write(workdir, {"pool/una.txt": resume("Una Brandt", "Kept bees.")})
        await asyncio.wait_for(watch, 60)
        assert (await paths(shelf, "bees"))[0] == "pool/una.txt"


def overwrite(pattern):
    def damage(folder):
        for path in (found := list(folder.glob(pattern))):
            path.write_bytes(b"\xff" * 5000)
        assert found

    return damage


@pytest.mark.parametrize("damage", [shutil.rmtree, overwrite("chroma.sqlite3"), overwrite("*/*.bin")])
@pytest.mark.own_processes
async def test_a_missing_or_damaged_chroma_folder_is_rebuilt(workdir, damage):
    async with workspace() as opened:
        await rank(opened)
        before = await Library(opened, ["pool"]).search("pastry chef", 5)
    damage(workdir / ".rolefit/chroma")
    async with workspace() as opened:
        assert await Library(opened, ["pool"]).search("pastry chef", 5) == before and before.hits[0].dense_rank


@pytest.mark.own_processes
async def test_an_open_index_sees_what_another_process_adds(workdir):
    async with workspace() as opened:
        shelf = Library(opened, ["pool"])
        await shelf.search("anything", 1)
        write(workdir, {"pool/new.txt": resume("Ines Duarte", "Cared for patients on a cardiac ward.", title="Nurse")})
        assert "(1 new)" in rolefit("index", "pool").stdout
        [hit] = (await shelf.search("hospital", 1)).hits
    assert (hit.path, hit.dense_rank) == ("pool/new.txt", 1)
    assert b"cardiac" not in (workdir / ".rolefit/chroma/chroma.sqlite3").read_bytes()


async def test_a_pool_that_the_untuned_model_indexed_is_still_searched_whole(workdir, monkeypatch):
    monkeypatch.setattr(library, "CATCH_UP_FILES", 2)
    with monkeypatch.context() as earlier:
        earlier.setattr(local, "LocalEmbedder", functools.partial(local.LocalEmbedder, tuned=False))
        async with workspace(embeddings="local") as opened:
            await index_folder(opened, "pool")
            assert "tuned" not in (await opened.models()).vectors.name
    async with workspace(embeddings="local") as opened:
        found = await Library(opened, ["pool"]).search("Python", 5)
    assert (found.indexed, found.not_indexed) == (3, 0) and found.hits[0].dense_rank


async def test_too_many_new_files_are_counted_and_left_to_the_index_command(workdir, monkeypatch):
    monkeypatch.setattr(library, "CATCH_UP_FILES", 2)
    async with workspace(embeddings="off") as opened:
        found = await Library(opened, ["pool"]).search("Python", 5)
        assert (found.hits, found.indexed, found.not_indexed) == ([], 0, 3)
        await index_folder(opened, "pool")
        found = await Library(opened, ["pool"]).search("Python", 5)
        assert (len(found.hits), found.indexed, found.not_indexed) == (2, 3, 0)
