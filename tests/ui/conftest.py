import contextlib
import shutil

import pytest

from tests.ui.app import PATIENCE_MS, Reviewer, running_app


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "The browser tests need Chromium on the PATH: apt-get install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def review(browser, tmp_path):
    """Opens the app on the test's folder. It must ask no other host for anything, nor try to."""
    strays = []
    with contextlib.ExitStack() as stack:

        def start(*flags):
            _, address = stack.enter_context(running_app(tmp_path, *flags))
            page = stack.enter_context(browser.new_context(viewport={"width": 1440, "height": 1000})).new_page()
            page.set_default_timeout(PATIENCE_MS)
            page.on("request", lambda sent: sent.url.startswith((address, "data:", "blob:")) or strays.append(sent.url))
            page.on("console", lambda said: "Content Security Policy" in said.text and strays.append(said.text))
            page.goto(address)
            return Reviewer(page)

        yield start
    assert not strays
