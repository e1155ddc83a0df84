import os
import shutil

from rolefit.files import limits, operations
from tests.files.making import paths, refusal
from tests.mcp.wire import PROJECT
from tests.support import resume, write

COUNTS = ("requested", "duplicates_ignored", "processed", "successful", "failed")


async def test_order_is_kept_repeats_go_and_failures_stay_apart(root, use):
    shutil.copy(PROJECT / "resumes/grace_okafor.docx", root)
    files = ["grace_okafor.docx", "none.txt", "ana.txt", "./ana.txt", "../root-two/s.txt", "none.txt"]
    batch = await use("batch_process", files=files, operations=list(operations.Operation.__args__))
    assert [batch[key] for key in COUNTS] == [6, 2, 4, 2, 2]
    grace, missing, ana, outside = batch["results"]
    assert (grace["format"], missing["error"]["kind"], outside["error"]["kind"]) == ("docx", "not_found", "forbidden")
    assert (ana["words"], ana["lines"], ana["chars"], ana["size_bytes"]) == (6, 5, 45, 45)
    assert (ana["name"], ana["emails"], ana["text"]) == ("Ana Ruiz", ["ana@example.com"], ana["content"])
    assert "Python" in ana["sections"]["skills"]
    listing = await use("list_directory")
    assert (ana["version"], ana["parser_version"]) == (listing["entries"][0]["version"], listing["parser_version"])


async def test_pages_hold_every_file_once_and_the_counts_add_up(root, client, use, small_pages):
    files = {f"{n}.txt": f'resume "{n}" ' * 150 for n in range(60)} | {"7.txt": "long " * 20_000}
    write(root, files)
    arguments = {"files": [*files, "none.txt"], "operations": ["read_all"]}
    batch = await client.call_tool("batch_process", arguments)
    assert paths(batch["results"]) == arguments["files"] and [batch[key] for key in COUNTS] == [61, 0, 61, 59, 2]
    assert "read_file" in batch["results"][7]["error"]["message"]
    assert all(result["content"] == files[result["path"]] for result in batch["results"] if result["ok"])
    cursor = (await anext(client.pages("batch_process", arguments)))["next_cursor"]
    assert (await refusal(use("batch_process", files=["ana.txt"], cursor=cursor))).code == -32602


async def test_too_many_files_and_unknown_operations_are_refused(use):
    assert (await refusal(use("batch_process", files=["ana.txt"] * (limits.BATCH_FILES + 1)))).code == -32004
    assert "word_count" in (await refusal(use("batch_process", files=["ana.txt"], operations=["count"]))).message
    assert (await use("batch_process", files=[]))["results"] == []


def crash_on_poison(places, wanted):
    if any(place.shown == "5.txt" for place in places):
        os.abort()
    return [{"worker": b"%d" % os.getpid()} for _ in places]


async def test_a_file_that_kills_its_worker_costs_that_file_alone(root, use, monkeypatch):
    monkeypatch.setattr("rolefit.files.batch.run_operations", crash_on_poison)
    monkeypatch.chdir(root)
    write(root, files := {f"{n}.txt": "text" for n in range(40)})
    results = (await use("batch_process", files=list(files)))["results"]
    assert [(each["path"], each["error"]["code"]) for each in results if not each["ok"]] == [("5.txt", -32003)]
    assert os.getpid() not in {each.get("worker") for each in results}


async def test_parse_resume_takes_any_file_as_one_resume_and_parse_people_finds_who_shares_it(root, use):
    book = resume("Ada Lomax", "Ran Airflow.") + "\n" + resume("Ben Tully", "Welded boilers.", title="Welder")
    export = "Name,Skills\nAda Lomax,SQL\nBen Tully,Welding\n"
    write(root, files := {"book.txt": book, "export.csv": export, "stock.json": '{"pens": 4}'})
    whole = (await use("batch_process", files=list(files), operations=["parse_resume"]))["results"]
    assert [each["text"] for each in whole] == list(files.values()) and whole[0]["name"] == "Ada Lomax"
    shared = (await use("batch_process", files=[*files, "ana.txt"], operations=["parse_people"]))["results"]
    assert [len(each.get("people", ())) for each in shared] == [2, 2, 0, 0]
    assert ("text" in shared[0], shared[2]["ok"], shared[3]["name"]) == (False, False, "Ana Ruiz")
