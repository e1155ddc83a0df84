"""Editing, removing, erasing and hiding, in Chromium."""

import io
import re
import zipfile

import pytest

from tests.llm.scripted import says, scripted
from tests.support import POOL, letter, match, resume, rolefit, write

pytestmark = pytest.mark.browser

ON_THE_POOL = ("--jd", "job.txt", "--resumes", "pool", "--embeddings", "off")


def find(robin, name):
    robin.type("Find a file", name, "Enter")
    robin.page.locator(".heading h2", has_text=name).wait_for()
    robin.settle()


def test_an_edit_outlasts_a_change_of_tab_and_file_and_replaces_the_candidate(review, workdir):
    match("--embeddings", "off")
    assert rolefit("decide", "--jd", "job.txt", "pool/odile.txt", "reject").returncode == 0
    robin = review(*ON_THE_POOL)
    robin.tab("Documents", "statement")
    robin.press("Edit")
    robin.type("The document's text", POOL["pool/odile.txt"] + "- Tuned a zither.")
    robin.tab("History", "Rejected")
    robin.tab("Documents", "The original is kept")
    find(robin, "ravi")
    find(robin, "odile")
    robin.press("Save")
    robin.sees("Saved as odile (edited).txt")
    robin.switch("Jobs")
    robin.type("Find a file", "", "Enter")
    robin.sees("criteria are in Shortlist")
    robin.press("Edit")
    robin.type("The document's text", POOL["job.txt"].replace("Kubernetes", "Zither"))
    robin.press("Save")
    robin.sees("Edited here")
    report = match("--embeddings", "off")
    [odile] = [each for each in report["candidates"] if each["name"] == "Odile Vantongeren"]
    assert (odile["flags"], odile["review"]["decision"]) == (["edited"], "reject")
    assert "zither" in odile["assessments"][-1]["evidence"][0]["quote"]
    assert all((workdir / path).read_text() == text for path, text in POOL.items())


def test_a_file_is_removed_a_person_is_erased_and_the_queue_is_emptied(review, workdir):
    write(workdir, {"pool/scan.pdf": b"%PDF-1.4 cut short", "pool/note.txt": letter("Tess Okoro", "tess@example.com")})
    match("--embeddings", "off")
    for name in ("ravi", "odile"):
        assert rolefit("decide", "--jd", "job.txt", f"pool/{name}.txt", "approve").returncode == 0
    robin = review(*ON_THE_POOL)
    robin.tab("Documents", "statement")
    find(robin, "ravi")
    robin.switch("Remove")
    robin.press("Delete the file")
    robin.sees("ravi.txt was removed")
    find(robin, "odile")
    robin.switch("Erase")
    robin.sees("Odile Vantongeren, odile@example.com")
    robin.press("Erase this person")
    robin.sees("Erased. Documents: 1.")
    robin.press("Close")
    robin.tab("History", "Ravi Menon")
    assert "Odile" not in robin.everything()
    assert {path.name for path in (workdir / "pool").iterdir()} == {"note.txt", "odile.txt", "scan.pdf", "tess.txt"}

    robin.tab("Queue", "set aside")
    robin.switch("Files set aside")
    for shows in ("Save as a resume", "Rank it as a resume"):
        robin.sees(shows)
        robin.press("Mark as handled")
    robin.sees("No file is waiting")


def text_in(content):
    if not content.startswith(b"PK"):
        return content.decode()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return " ".join(f"{name} {text_in(archive.read(name))}" for name in archive.namelist())


def test_hide_names_holds_in_every_tab_and_export_whatever_a_model_or_a_note_says(review, workdir):
    files = {
        "pool/uma.txt": resume("Uma Iyer", "Ran Python for Odile Vantongeren, and kept iyerdata.dev."),
        "pool/ravi_menon.pdf": b"%PDF-1.4 cut short",
        "pool/7.txt": "Experience\nDriver, Harbour Systems, 2018 - Present\n- Drove a bus.\n",
    }
    write(workdir, files)
    with scripted(lambda _: says(quotes=[], reason="Weaker than ravi menon. Okoro is too.", status="missing")) as model:
        match("--embeddings", "off", "--llm", "tiny", "--llm-url", model.url)
    note = "Ahead of tess, on 96 01 42"
    assert rolefit("decide", "--jd", "job.txt", "pool/uma.txt", "approve", "--note", note).returncode == 0
    names = re.compile(r"odile|vantongeren|ravi|menon|\btess\b|okoro|\buma\b|iyer|@example|96 01 42", re.IGNORECASE)
    robin = review(*ON_THE_POOL)
    robin.sees("on the shortlist")
    robin.page.goto(robin.page.url.partition("?")[0] + "?hide_names=true")

    def look(shows):
        robin.sees(shows)
        assert not names.findall(robin.everything())

    look("on the shortlist")
    robin.open_row(0)
    look("Weaker than [hidden]")
    robin.close_dialog()
    robin.tab("Queue", "set aside")
    look("set aside")
    robin.switch("Files set aside")
    look("Ask for another copy")
    robin.tab("Score", "Score afresh")
    robin.choose("Resume", "Candidate")
    look("quotes highlighted")
    robin.tab("Documents", "statement")
    look("statement")
    for tab, box in (("People", "Find people"), ("Retrieval", "Search")):
        robin.tab(tab, box)
        robin.type(box, "kept", "Enter")
        look("Ran Python for [hidden]")
    robin.tab("History", "Ahead of [hidden]")
    look("Ahead of [hidden]")
    assert "Ahead of" not in text_in(robin.download("Pack without names"))
    for export in ("Report", "Excel", "CSV", "Markdown", "JSON", "Pack without names, with notes"):
        text = text_in(robin.download(export)).replace("\\", "")  # Markdown escapes brackets
        assert not names.findall(text) and "Ahead of [hidden]" in text and "No name was found" in text, export
