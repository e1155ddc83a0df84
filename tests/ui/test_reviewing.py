"""Deciding and correcting in Chromium, alone and beside another reviewer."""

import csv
import io
import json
import zipfile

import pytest

from tests.support import match, resume, write
from tests.ui.app import GERMAN

pytestmark = pytest.mark.browser

PLAIN = ("--embeddings", "off")
ON_THE_POOL = ("--jd", "job.txt", "--resumes", "pool", *PLAIN)


def logged(reviewer):
    """History's rows, oldest first: the person, the decision, the reviewer and the note."""
    reviewer.tab("History", "via app")
    rows = [row.split("\t") for row in reviewer.page.locator(".decisions tbody tr").all_inner_texts()]
    return [(who, what.split()[0], by.split()[0], note) for _, who, _, what, by, note in reversed(rows)]


def assert_in_view(*locators):
    """Waits for each, since the page may still be laid out after its script has ended."""
    from playwright.sync_api import expect

    for locator in locators:
        expect(locator).to_be_in_viewport(ratio=0.99)


def test_two_reviewers_lose_no_click_note_or_download_and_are_told_of_each_other(review, workdir):
    other = GERMAN.replace("Jonas Weber\njonas", "Katrin Vogel\nkatrin")
    write(workdir, {"pool/jonas.txt": GERMAN, "pool/katrin.txt": other})
    match(*PLAIN)
    robin = review(*ON_THE_POOL)
    robin.tab("Queue", "to review")
    kim = robin.colleague("Kim")
    kim.page.reload()
    first = robin.page.locator(".head h2").inner_text()
    kim.looks_at(first)
    kim.page.get_by_role("textbox", name="Note", exact=True).fill("Not a")
    robin.press("Approve")
    kim.sees(f"{first}: approved by Robin")
    kim.page.keyboard.type("n English resume")
    kim.press("Reject")
    kim.sees("You, after that: rejected.")
    assert "rejected by Kim" in robin.sees("You, before that: approved.").inner_text()

    second = robin.page.locator(".head h2").inner_text()
    kim.looks_at(second)
    robin.page.keyboard.press("x")
    kim.page.keyboard.press("a")
    robin.sees(f"{second}: approved by Kim")
    kim.sees(f"{second}: rejected by Robin")
    log = logged(robin)
    assert log[:2] == [(first, "Approved", "Robin", ""), (first, "Rejected", "Kim", "Not an English resume")]
    assert sorted(log[2:]) == [(second, "Approved", "Kim", ""), (second, "Rejected", "Robin", "")]

    kim.tab("History", "via app")
    for reviewer in (robin, kim) * 6:
        assert len(json.loads(reviewer.download("JSON"))["candidates"]) == 5
    kim.page.route("**/download/*", lambda route: route.fulfill(status=409, body="That run is no longer stored."))
    kim.press("JSON")
    kim.sees("The download failed. That run is no longer stored.")


def test_a_correction_takes_a_passage_or_a_note_moves_the_score_and_is_offered_for_others(review, workdir):
    deed = "Scheduled the nightly loads with Nightjar."
    write(workdir, {f"pool/{name[:3]}.txt": resume(name, deed) for name in ("Uma Iyer", "Sam Adler")})
    before = {each["name"]: each for each in match(*PLAIN)["candidates"]}
    robin = review(*ON_THE_POOL)
    robin.sees("on the shortlist")
    robin.open_row(list(before).index("Uma Iyer"))
    robin.correct("Airflow", "Correct to met")
    robin.sees("Select the passage")
    robin.select("cheduled the nightly loads with Nightj")
    robin.correct("Airflow", "Correct to met")
    robin.sees(f"corrected from {before['Uma Iyer']['score']:.2f}")
    assert "Sam Adler" in robin.page.locator(".offer").inner_text()
    robin.press("Accept")
    robin.sees("Sam Adler: corrected")
    robin.type("How it is known", "Said so by phone")
    robin.correct("Kubernetes", "Correct to partial")
    robin.sees("Note: “Said so by phone”")
    robin.correct("Airflow", "Undo the correction")
    robin.sees("Uma Iyer: took back")
    robin.close_dialog()
    after = {each["name"]: each for each in json.loads(robin.export("JSON"))["candidates"]}
    [quoted], [noted] = after["Sam Adler"]["corrections"], after["Uma Iyer"]["corrections"]
    assert quoted["evidence"][0]["quote"].rstrip(".") == deed.rstrip(".")
    assert (noted["requirement"], noted["status"], noted["note"]) == ("Kubernetes", "partial", "Said so by phone")
    assert after["Sam Adler"]["score"] > before["Sam Adler"]["score"]
    assert "Airflow" in zipfile.ZipFile(io.BytesIO(robin.download("Corrections"))).read("verdicts.csv").decode()


def test_keys_walk_a_shortlist_of_15_that_fits_a_laptop_and_a_phone(review, workdir):
    write(workdir, {f"pool/{n}.txt": resume(f"Sam{n} Lee", f"Wrote Python tool {n}.") for n in "abcdefghijklmnopq"})
    names = [each["name"] for each in match(*PLAIN, "--top", "14")["candidates"]]
    robin = review(*ON_THE_POOL)
    page = robin.page
    page.set_viewport_size({"width": 1366, "height": 768})
    page.get_by_role("spinbutton", name="Shortlist size").fill("15")
    page.keyboard.press("Enter")
    robin.sees("15 on the shortlist")
    assert_in_view(robin.sees("End of the shortlist"))
    assert page.locator("th.asked").all_inner_texts() == ["5+ years of Python", "Airflow", "Kubernetes"]
    for name in names[:3]:
        page.get_by_role("checkbox", name=f"Compare {name}").click()
    robin.press("Compare 3")
    assert all(name in page.locator("table.finalists thead").inner_text() for name in names[:3])
    robin.close_dialog()

    robin.open_row(0)
    robin.type("Note", "A draft", "Enter")
    page.keyboard.press("n")
    robin.looks_at(names[1])
    robin.choose("Reject for", "Airflow")
    page.locator(".head h2").click()
    page.keyboard.press("x")
    robin.looks_at(names[2])
    robin.close_dialog()
    assert logged(robin) == [(names[1], "Rejected", "Robin", "")]
    robin.type("Find a decision", "approved", "Enter")
    robin.sees("No decision fits")
    robin.type("Find a decision", "rejected", "Enter")
    robin.sees("via app")
    page.locator(".runs tbody tr").last.get_by_text("Data Engineer").click()
    page.locator(".runs tbody tr:last-child[aria-selected=true]").wait_for()
    robin.settle()
    assert json.loads(robin.download("JSON"))["settings"]["top"] == 14
    rows = csv.reader(io.StringIO(robin.download("CSV").decode("utf-8-sig")))
    assert any("did not show" in cell and "Airflow" in cell for row in rows if names[1] in row for cell in row)

    page.set_viewport_size({"width": 390, "height": 844})
    robin.tab("Shortlist", "End of the shortlist")
    assert_in_view(page.locator("td.score").first, page.locator("td.decision").first)
    robin.open_row(0)
    assert_in_view(page.locator(".result strong"), page.get_by_role("button", name="Approve"))
    robin.press("Approve")
    robin.looks_at(names[2])
    robin.close_dialog()
    assert logged(robin)[-1] == (names[0], "Approved", "Robin", "A draft")
    robin.tab("Shortlist", "End of the shortlist")
    robin.open_row(0)
    page.keyboard.press("u")
    robin.sees(f"{names[0]}: undone.")


def test_a_key_pressed_in_the_same_instant_as_a_note_is_not_lost(review, workdir):
    names = [each["name"] for each in match(*PLAIN)["candidates"]]
    robin = review(*ON_THE_POOL)
    robin.open_row(0)
    note = robin.page.get_by_role("textbox", name="Note", exact=True)
    note.fill("A draft")
    note.evaluate(
        """async (box) => {
            box.blur();
            await null;
            document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "n", bubbles: true }));
        }"""
    )
    robin.looks_at(names[1])
