"""Clicks on the app's own HTML.

An element with `data-do` sends its data attributes when it is clicked (templates/app.js). A click therefore names
the person and the job that were on the screen, whatever has changed since. Streamlit's own buttons report a click to
one run of the page, which the next may cut short. These are state instead, and are sent again until they are handled.
"""

import dataclasses
import uuid
from collections.abc import Callable, Mapping
from importlib.resources import files

import streamlit as st

from rolefit.errors import RolefitError
from rolefit.service.backend import message_of
from rolefit.ui.page import AppPage

Click = dict[str, str]
Handler = Callable[[AppPage, Click], None]

_SCRIPT = files("rolefit.ui").joinpath("templates/app.js").read_text(encoding="utf-8")


@dataclasses.dataclass
class _Inbox:
    key: str = dataclasses.field(default_factory=lambda: f"clicks-{uuid.uuid4().hex}")
    """New in each session, so that a page which outlives the server replays nothing."""
    handled: set[str] = dataclasses.field(default_factory=set)


def handle_clicks(page: AppPage, handlers: Mapping[str, Handler]) -> None:
    """Handle each new click once, in order.

    Streamlit may end a run at any use of the session's state, so a handler reads it before it stores anything.
    """
    inbox = st.session_state.setdefault("clicks", _Inbox())
    listener = st.components.v2.component("rolefit_clicks", js=_SCRIPT)
    # The browser sends a click together with a note that was typed just before it, and asks only for the note's
    # dialog to be run. The callback runs the whole page instead.
    for click in listener(key=inbox.key, default={"clicks": []}, on_clicks_change=st.rerun)["clicks"]:
        if click["id"] not in inbox.handled:
            try:
                {"choose": _choose, "fail": _fail, **handlers}[click["do"]](page, click)
            except RolefitError as error:
                page.window.say("error", page.mask.text(message_of(error)))
            inbox.handled.add(click["id"])


def _choose(page: AppPage, click: Click) -> None:
    page.window.chosen[click["name"]] = click["value"]
    page.window.said = None


def _fail(page: AppPage, click: Click) -> None:
    raise RolefitError(f"The download failed. {click['message']}")
