"""Downloads, each made when it is asked for, so that it follows the latest decisions and erasures.

Streamlit's own are stored first and fetched afterwards, and any window's next runs sweep them away in between.
"""

import dataclasses
import re
import secrets
import weakref
from collections.abc import Callable

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from rolefit.errors import RolefitError
from rolefit.service.backend import message_of
from rolefit.ui.page import html


@dataclasses.dataclass
class _Download:
    content: Callable[[], bytes]
    token: str = dataclasses.field(default_factory=secrets.token_urlsafe)


_OFFERS = weakref.WeakValueDictionary[str, _Download]()
"""By token. An offer lasts as long as the session that holds it."""


def download_button(label: str, content: Callable[[], bytes], name: str, key: str, hint: str | None = None) -> None:
    offer = st.session_state.setdefault(f"download-{key}", _Download(content))
    offer.content, _OFFERS[offer.token] = content, offer
    html("download", label, f"/download/{offer.token}", re.sub(r"[^\w.() -]+", "_", name), hint, width="content")


def _download(request: Request) -> Response:
    """Send the file so that a browser neither opens it nor caches it, where no erasure could reach it."""
    if (offer := _OFFERS.get(request.path_params["token"])) is None:
        return PlainTextResponse("This page is out of date. Reload it.", 404)
    try:
        return Response(offer.content(), media_type="application/octet-stream", headers={"cache-control": "no-store"})
    except RolefitError as error:
        return PlainTextResponse(message_of(error), 409)


ROUTE = Route("/download/{token}", _download)
