"""The app as a recruiter uses it, in Chromium."""

import csv
import io
import json
import re
import zipfile

import pytest

from tests.llm.scripted import HANG, says, scripted
from tests.support import JOB, POOL, letter, match, resume, rolefit, write
from tests.ui.app import GERMAN, until

pytestmark = pytest.mark.browser

ON_THE_POOL = ("--jd", "job.txt", "--resumes", "pool", "--embeddings", "off")


def test_a_resume_is_uploaded_ranked_overridden_and_found_in_the_history(review, tmp_path):
    robin = review("--embeddings", "off")
    for tab, advice in (("Queue", "wait here"), ("Score", "score any one"), ("History", "No history yet")):
        robin.tab(tab, advice)
    robin.tab("Documents", "No jobs yet")
    robin.unfold("Paste text")
    robin.type("Text", JOB)
    robin.press("Save the text")
    robin.sees("Saved as Data Engineer.txt")
    robin.switch("Resumes")
    robin.sees("No resumes yet")
    robin.upload({"odile.txt": POOL["pool/odile.txt"], "ravi.txt": POOL["pool/ravi.txt"]})
    robin.sees("Saved as ravi.txt")
    assert robin.page.get_by_role("combobox", name="Job").input_value() == "Data Engineer.txt"

    robin.tab("Shortlist", "Not ranked yet")
    robin.page.get_by_role("spinbutton", name="Shortlist size").fill("1")
    robin.rank("2 files found = 2 candidates + 0 set aside. 1 on the shortlist.")
    robin.open_row(1)
    assert any("Python" in quote for quote in robin.page.locator("mark").all_inner_texts())
    robin.page.locator("blockquote a").first.click()
    assert robin.page.locator("mark:target").inner_text() in robin.page.locator("blockquote").first.inner_text()
    assert robin.download("Original") == (tmp_path / "resumes/ravi.txt").read_bytes()
    robin.type("Note", "Ran Airflow at his last job")
    robin.choose("New verdict", "Strong match")
    robin.press("Override")
    robin.sees("Set to strong match by Robin")
    robin.close_dialog()

    robin.tab("History", "Ran Airflow at his last job")
    row = robin.page.locator(".decisions tbody tr").inner_text()
    assert all(part in row for part in ("Ravi Menon", "Data Engineer", "Set to strong match", "Robin via app"))
    odile, ravi = json.loads(robin.download("JSON"))["candidates"]
    assert (odile["shortlisted"], ravi["shortlisted"], ravi["review"]["verdict"]) == (True, False, "strong_match")
    pack = zipfile.ZipFile(io.BytesIO(robin.download("Manager's pack")))
    assert pack.read("resumes/01_Odile_Vantongeren.txt").decode() == POOL["pool/odile.txt"]


def test_a_click_on_another_tab_loses_no_file_of_an_upload(review, workdir):
    match("--embeddings", "off")
    robin = review(*ON_THE_POOL)
    robin.tab("Documents", "statement")
    robin.upload({f"late{n}.txt": resume(f"Uma Iyer{'a' * n}", f"Ran {n} Airflow jobs.") for n in range(100)})
    until((workdir / "pool/late0.txt").exists)
    robin.tab("Shortlist", "103 files found")


def test_the_table_sorts_and_filters_and_shows_whom_new_criteria_move(review, workdir):
    match("--embeddings", "off", "--top", "1")
    robin = review(*ON_THE_POOL)
    robin.sees("1 on the shortlist")
    robin.sort_by("Candidate", "descending")
    robin.sort_by("Candidate", "ascending")
    robin.open_row(0)
    assert robin.page.locator(".head h2").inner_text() == "Tess Okoro"
    robin.press("Reject")
    robin.looks_at("Ravi Menon")
    robin.close_dialog()
    robin.shows_rows("Tess Okoro", "Ravi Menon", "Odile Vantongeren")
    robin.switch("Not yet reviewed")
    robin.shows_rows("Ravi Menon", "Odile Vantongeren")
    robin.choose("Must meet", "Airflow")
    robin.shows_rows("Odile Vantongeren")
    robin.page.keyboard.press("Escape")

    write(workdir, {"pool/uma.txt": resume("Uma Iyer", "Ran Python and Airflow jobs that load Snowflake.")})
    robin.sees("1 file arrived or changed")
    robin.rank("4 candidates")
    robin.switch("Edit criteria")
    robin.sees("Save and rank")
    assert robin.page.get_by_role("button", name="Rank", exact=True).is_disabled()
    robin.set_first_criterion("Snowflake")
    robin.press("Save and rank")
    robin.sees("With the new criteria")
    moved = robin.page.locator(".movement p").all_inner_texts()
    assert [" ".join(each.split()) for each in moved] == ["Entered Uma Iyer", "Left Odile Vantongeren"]
    assert match("--embeddings", "off")["job"]["requirements"][0]["text"] == "Snowflake"


def test_a_candidate_opens_with_their_cover_letter_and_what_separates_them_from_the_cut(review, workdir):
    written = letter("Odile Vantongeren", "odile@example.com")
    write(workdir, {"pool/letter.txt": written})
    first, second, third = (each["name"] for each in match("--embeddings", "off", "--top", "1")["candidates"])
    robin = review(*ON_THE_POOL)
    robin.sees("1 on the shortlist")
    robin.open_row(0)
    assert robin.download("Attachment").decode() == written
    robin.page.get_by_role("button", name="Compare with the first one out").click()
    robin.sees(f"{first} is above {second} by")
    assert "Airflow" in robin.page.locator(".comparison table").inner_text()
    robin.page.reload()
    robin.sees("1 on the shortlist")
    robin.open_row(2)
    robin.page.get_by_role("button", name="Compare with the last one in").click()
    robin.sees(f"{first} is above {third} by")
    robin.page.goto(robin.page.url.partition("?")[0] + "?hide_names=true")
    robin.sees("1 on the shortlist")
    robin.open_row(0)
    robin.page.get_by_role("button", name="Compare with the first one out").click()
    robin.sees("is above Candidate")
    assert not re.search("odile|vantongeren|ravi|menon", robin.everything(), re.IGNORECASE)


def test_the_queue_moves_on_after_each_decision_and_takes_the_text_of_an_unreadable_file(review, workdir):
    other = GERMAN.replace("Jonas Weber\njonas", "Katrin Vogel\nkatrin")
    write(workdir, {"pool/jonas.txt": GERMAN, "pool/katrin.txt": other, "pool/scan.pdf": b"%PDF-1.4 cut short"})
    report = match("--embeddings", "off", "--top", "1", "--depth", "1")
    waiting = [each for each in report["candidates"] if each["doubts"]]
    assert "screened" in {each["status"] for each in waiting} and len(waiting) >= 2
    robin = review(*ON_THE_POOL)
    robin.tab("Queue", "It is not in English")
    robin.press("Override")
    robin.sees("Choose the new verdict")
    for each in waiting:
        robin.page.locator(".head h2", has_text=each["name"]).wait_for()
        robin.settle()
        robin.press("Approve")
        robin.sees(f"{each['name']}: approved")
    robin.sees("Nobody is waiting")

    robin.switch("Files set aside")
    robin.sees("Save as a resume")
    assert robin.download("Original") == b"%PDF-1.4 cut short"
    robin.page.get_by_role("textbox", name="paste its text").fill(resume("Sam Adler", "Wrote Python."))
    robin.press("Save as a resume")
    robin.sees("Saved as scan (text).txt")
    robin.tab("Shortlist", "6 candidates + 1 set aside. 3 on the shortlist")
    rows = list(csv.reader(io.StringIO(robin.export("CSV").decode("utf-8-sig"))))
    assert any("Sam Adler" in row for row in rows)


def test_search_and_scores_follow_an_edit(review, workdir):
    robin = review("--jd", "job.txt", "--resumes", "pool")
    robin.tab("Score", "Score one resume")
    robin.choose("Resume", "Odile")
    robin.sees("quotes highlighted")
    assert "met" in robin.page.locator(".finding", has_text="Kubernetes").locator(".status").inner_text()

    robin.tab("Documents", "statement")
    robin.press("Edit")
    robin.type("The document's text", POOL["pool/odile.txt"].replace("Ran it on Kubernetes", "Tuned a zither"))
    robin.press("Save")
    robin.sees("Saved as odile (edited).txt")
    robin.tab("Score", "Score afresh")
    robin.choose("Resume", "edited")
    robin.sees("Tuned a zither")
    assert "missing" in robin.page.locator(".finding", has_text="Kubernetes").locator(".status").inner_text()
    robin.tab("History", "Scored alone")
    assert robin.page.locator(".alone .who").all_inner_texts() == ["Odile Vantongeren"] * 2
    robin.tab("Retrieval", "Search every")
    robin.type("Search", "zither", "Enter")
    robin.sees("Fused rank")
    who, passage = robin.page.locator(".hit").first.locator("> div").all_inner_texts()
    assert re.search(r"Fused rank 1 · keyword rank 1 · dense rank \d", who) and "Odile" in who and "zither" in passage
    robin.choose("Type", "Job")
    robin.press("Search")
    robin.sees("Searched 1 file.")
    assert "Odile" not in " ".join(robin.page.locator(".hit").all_inner_texts())


def test_people_are_found_by_a_query_and_a_hit_opens_the_person(review, workdir):
    write(workdir, {f"pool/{n}.txt": resume(f"Sam{n} Lee", f"Wrote Python tool {n}.") for n in range(20)})
    robin = review(*ON_THE_POOL)
    robin.tab("People", "Find people by")
    for query, shows in [
        ("python (airflow", "never closed"),
        ("zither", "Nobody matches"),
        ("python", "1 to 20 of 22"),
    ]:
        robin.type("Find people", query, "Enter")
        robin.sees(shows)
    robin.press("Next")
    robin.sees("21 to 22 of 22")
    robin.type("Find people", "python k8s", "Enter")
    robin.sees("1 of 23 resumes matches")
    assert robin.page.locator(".hit mark").all_inner_texts() == ["Python", "Kubernetes"]
    robin.press("Open")
    robin.page.get_by_role("dialog").get_by_text("odile@example.com").wait_for()
    robin.switch("For this job")
    robin.sees("Strong match")
    robin.close_dialog()
    robin.tab("Retrieval", "Search every")
    robin.type("Search", "sourdough zither", "Enter")
    robin.sees("None of these passages has “zither”")
    robin.press("Open")
    assert "sourdough" in robin.page.get_by_role("dialog").locator("mark").inner_text()
    robin.close_dialog()
    robin.switch("Hide names")
    robin.tab("People", "Find people by")
    robin.type("Find people", "Vantongeren", "Enter")
    robin.sees("Nobody matches")


def tour(robin, query):
    """Visits every view of the first candidate, and stops at each."""
    robin.tab("Shortlist", "on the shortlist")
    robin.open_row(0)
    yield
    robin.close_dialog()
    robin.tab("Queue", "to review")
    robin.switch("Candidates")
    yield
    robin.switch("Files set aside")
    robin.sees("Ask for another copy")
    yield
    robin.tab("Score", "Score afresh")
    robin.choose("Resume", "")
    robin.sees("quotes highlighted")
    yield
    robin.tab("Documents", "statement")
    yield
    robin.tab("Retrieval", "File or folder")
    robin.type("Search", query, "Enter")
    robin.sees("Fused rank")
    yield
    robin.tab("People", "Find people")
    robin.type("Find people", query, "Enter")
    robin.sees("Read as")
    yield
    robin.press("Open")
    robin.page.get_by_role("dialog").locator(".resume mark").first.wait_for()
    yield
    robin.close_dialog()
    robin.tab("History", "via app")
    yield


def test_outside_text_never_becomes_a_picture_or_a_link(review, tmp_path):
    bait = "![x](bait.png) [y](bait) <img src=bait.png> <a href=bait>z</a> www.bait.invalid `"
    files = {
        "job.txt": f"Engineer {bait}\n\nRequirements\n- Python {bait}\n- Airflow\n",
        "pool/![a](bait.png).html": f"<p>Lee Park</p><h2>Experience</h2><p>Wrote Python {bait.replace('<', '&lt;')}</p>"
        f"<p hidden>Unseen {bait.replace('<', '&lt;')}</p>",
        "pool/![x](bait.png) www.bait.invalid.pdf": b"%PDF-1.4 cut short",
    }
    write(tmp_path, files)
    with scripted(lambda _: says(quotes=[], reason=f"Model {bait}", status="missing")) as model:
        robin = review(*ON_THE_POOL, "--llm", "tiny", "--llm-url", model.url)
        robin.sees("Not ranked yet")
        robin.rank("on the shortlist")
    robin.open_row(0)
    assert "Model ![x](bait.png)" in robin.page.locator(".finding").first.inner_text()
    assert "Unseen ![x](bait.png)" in robin.page.locator("aside.hidden").inner_text()
    assert "Unseen" not in robin.page.locator(".resume").inner_text()
    robin.type("Note", bait)
    robin.press("Approve")
    robin.sees(": approved.")
    live = robin.page.locator("img[src*=bait], a[href*=bait]")
    assert "bait.png" in robin.page.locator("th.asked button").first.get_attribute("title") and not live.count()
    robin.page.get_by_role("combobox", name="Must meet").click()
    assert "![x](bait.png)" in robin.page.get_by_role("option", name="R1").inner_text() and not live.count()
    robin.page.keyboard.press("Escape")
    for _ in tour(robin, "Python"):
        assert not live.count()
    assert bait in robin.page.locator(".decisions").inner_text()


def test_names_can_be_hidden_and_an_erased_person_leaves_the_open_page(review, workdir):
    write(workdir, {"pool/ravi_menon.pdf": b"%PDF-1.4 cut short", "pool/jonas.txt": GERMAN})
    match("--embeddings", "off")
    robin = review(*ON_THE_POOL)
    robin.sees("on the shortlist")
    robin.open_row(0)
    robin.type("Note", "Odile is ahead of Ravi")
    robin.press("Approve")
    robin.sees(": approved.")
    robin.close_dialog()
    robin.tab("Score", "Score afresh")
    robin.choose("Resume", "Odile")
    robin.sees("Quillfeather")
    robin.switch("Hide names")
    robin.sees("Score one resume")
    names = re.compile("odile|vantongeren|ravi|menon|okoro|jonas|weber|example.com", re.IGNORECASE)
    assert not names.findall(robin.everything())
    robin.page.reload()
    for _ in tour(robin, "Quillfeather"):
        assert not names.findall(robin.everything())
    assert not names.findall(robin.download("JSON").decode())

    robin.switch("Hide names")
    robin.tab("Score", "Score afresh")
    robin.choose("Resume", "Odile")
    robin.sees("Quillfeather")
    assert rolefit("forget", "pool/odile.txt", "--yes").returncode == 0
    robin.sees("Score one resume")
    assert "Odile" not in robin.everything()
    views = {"Shortlist": "3 candidates + 2 set aside", "Documents": "statement", "History": "No decisions yet"}
    for tab, shows in views.items():
        robin.tab(tab, shows)
        assert not re.search("odile|quillfeather", robin.everything(), re.IGNORECASE)
    robin.tab("Retrieval", "File or folder")
    robin.type("Search", "Quillfeather", "Enter")
    robin.sees("Nothing was found")


def test_a_ranking_shows_its_progress_outlasts_a_reload_and_can_be_stopped(review, workdir):
    write(workdir, {"jobs/baker.txt": "Baker\n\nRequirements\n- Sourdough\n", "jobs/data.txt": JOB})
    with scripted(lambda _: HANG) as model:
        robin = review(
            "--jd", "jobs", "--resumes", "pool", "--embeddings", "off", "--llm", "tiny", "--llm-url", model.url
        )
        robin.sees("Not ranked yet")
        robin.choose("Job", "data.txt")
        robin.sees("Data Engineer")
        robin.press("Rank")
        robin.sees("Asking tiny: 0 of 12")
        robin.page.reload()
        robin.sees("Asking tiny: 0 of 12")
        robin.sees("Data Engineer")
        robin.press("Stop")
        robin.sees("then press Rank")
        assert not robin.page.get_by_role("progressbar").count()
