"""`rolefit review` in a process of its own, and the moves that a reviewer makes in a browser."""

import contextlib
import re
import subprocess
import time

from tests.support import command

PATIENCE_MS = 90_000
GERMAN = (
    "Jonas Weber\njonas@example.com\n\nBerufserfahrung\nEntwickler, Hafen GmbH, 2018 - heute\n"
    "- Ich habe mit Python und Airflow die Daten für das Unternehmen und für die Kunden verarbeitet.\n"
    "- Ich bin für die Planung, den Betrieb und die Pflege der Systeme mit einem Team von fünf Personen zuständig.\n"
)
"""A resume that is sure to wait in the queue."""


@contextlib.contextmanager
def running_app(folder, *flags):
    """Gives the process and its address."""
    words = command("review", "--port", 0, "--no-browser", "--reviewer", "Robin", *flags)
    with subprocess.Popen(words, cwd=folder, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            said = ""
            while not (address := re.search(r"http://127\.0\.0\.1:\d+(?= \(Ctrl-C)", said)):
                line = process.stderr.readline()
                assert line, f"The app did not start: {said}"
                said += line
            yield process, address[0]
        finally:
            process.terminate()
            said = process.communicate(timeout=60)[1]
    assert "Traceback" not in said, said


def until(condition):
    """A page learns of a change by asking, too."""
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Reviewer:
    def __init__(self, page):
        self.page = page

    def settle(self):
        self.page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for()

    def sees(self, text):
        found = self.page.get_by_text(text).filter(visible=True).first
        found.wait_for()
        self.settle()
        return found

    def tab(self, name, shows):
        self.page.get_by_role("tab", name=name).click()
        self.sees(shows)

    def press(self, name):
        self.page.get_by_role("button", name=re.compile(f"(^| ){re.escape(name)}$")).filter(visible=True).last.click()

    def switch(self, label):
        self.page.get_by_text(label, exact=True).filter(visible=True).first.click()

    def unfold(self, label):
        """While it slides open, its buttons look still but can move between the press and the release."""
        self.switch(label)
        self.page.wait_for_function("() => document.querySelector('details[open]')?.getAnimations().length === 0")

    def type(self, label, text, then=None):
        box = self.page.get_by_role("textbox", name=label, exact=True)
        box.fill(text)
        box.press(then or "Tab")

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option", name=option).first.click()

    def upload(self, files):
        given = [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()]
        self.page.locator('input[type="file"]').set_input_files(given)

    def rank(self, shows):
        self.press("Rank")
        self.sees(shows)
        self.page.get_by_role("button", name="Stop").wait_for(state="detached")
        self.settle()

    def table(self):
        """Tables are drawn on a canvas, with a copy inside it for screen readers."""
        table = self.page.get_by_test_id("stDataFrame").filter(visible=True).first
        table.locator("canvas td").first.wait_for(state="attached")
        return table

    def click_at(self, x, y):
        self.table().hover(position={"x": x, "y": y})
        self.table().click(position={"x": x, "y": y}, delay=100)

    def open_row(self, row):
        self.page.locator(".grid .name button").nth(row).click()
        self.page.get_by_role("dialog").locator(".resume").wait_for()
        self.settle()

    def looks_at(self, name):
        self.page.locator(".head h2", has_text=name).wait_for()
        self.settle()

    def sort_by(self, column, order):
        heading = self.page.locator(".grid th", has_text=column)
        heading.get_by_role("button").click()
        heading.and_(self.page.locator(f"[aria-sort={order}]")).wait_for()

    def shows_rows(self, *names):
        from playwright.sync_api import expect

        expect(self.page.locator(".grid .name button")).to_have_text(list(names), timeout=PATIENCE_MS)

    def select(self, words):
        """Selects words of the open resume, as a drag of the mouse would."""
        self.page.locator(".resume").evaluate(
            """(resume, words) => {
                const texts = document.createTreeWalker(resume, NodeFilter.SHOW_TEXT);
                while (texts.nextNode() && !texts.currentNode.data.includes(words));
                const [node, at] = [texts.currentNode, texts.currentNode.data.indexOf(words)];
                getSelection().setBaseAndExtent(node, at, node, at + words.length);
            }""",
            words,
        )

    def correct(self, requirement, button):
        finding = self.page.locator(".correctable").filter(has=self.page.locator(".finding b", has_text=requirement))
        finding.get_by_role("button", name=button).click()

    def colleague(self, name):
        """Another reviewer, in a second window on the same app."""
        page = self.page.context.new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.goto(self.page.url)
        other = Reviewer(page)
        other.type("Reviewer", name, "Enter")
        page.wait_for_url(f"**reviewer={name}*")
        other.settle()
        return other

    def set_first_criterion(self, text):
        self.click_at(200, 50)
        self.page.keyboard.press("Enter")
        self.page.locator("textarea.gdg-input").fill(text)
        self.page.keyboard.press("Enter")
        self.table().locator("canvas td", has_text=text).wait_for(state="attached")

    def set_use(self, row, use):
        """The use is the last column of the criteria."""
        self.click_at(self.table().bounding_box()["width"] - 60, 52 + 35 * row)
        self.page.keyboard.press("Enter")
        self.page.get_by_role("option", name=use).click()
        self.page.locator(".criterion", has_text=use).first.wait_for()
        self.settle()

    def press_beside(self, text, name):
        row = self.page.get_by_test_id("stHorizontalBlock").filter(has_text=text).last
        row.get_by_role("button", name=name).click()

    def has_criteria(self, *texts):
        from playwright.sync_api import expect

        expect(self.page.locator(".criterion")).to_have_count(len(texts), timeout=PATIENCE_MS)
        expect(self.page.locator(".criterion")).to_contain_text(list(texts), timeout=PATIENCE_MS)
        self.settle()

    def close_dialog(self):
        self.page.get_by_role("dialog").get_by_role("button", name="Close").click()
        self.page.get_by_role("dialog").wait_for(state="detached")
        self.settle()

    def download(self, name):
        with self.page.expect_download() as started:
            self.press(name)
        return started.value.path().read_bytes()

    def export(self, name):
        self.page.get_by_role("button", name="Export").click()
        return self.download(name)

    def everything(self):
        """All the text in the page and its boxes, with what its tables tell a screen reader."""
        self.settle()
        typed = self.page.locator("input, textarea").evaluate_all("boxes => boxes.map(box => box.value)")
        return " ".join([self.page.locator("body").text_content(), *typed])
