"""Serving the app: Streamlit's settings, and the web server round it."""

import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable

import streamlit as st
import uvicorn
from streamlit.web.bootstrap import load_config_options

from rolefit.service.backend import Backend
from rolefit.ui import downloads, frame
from rolefit.ui.guard import Guard

# These win over the user's own Streamlit settings, which were made for other apps.
_OPTIONS = {
    "browser.gatherUsageStats": False,
    "client.allowedOrigins": [],
    "client.disableDataExport": True,  # the table's own CSV would not guard against formulas
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "global.developmentMode": False,
    "logger.level": "warning",
    "runner.fastReruns": False,  # two runs of one page at once could both handle a click
    "runner.postScriptGC": False,  # with a big run in memory, it would slow every click
    "server.allowedHosts": ["127.0.0.1", "localhost"],
    "server.baseUrlPath": "",
    "server.enableAgentApi": False,
    "server.enableCORS": True,
    "server.enableStaticServing": False,
    "server.enableXsrfProtection": True,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": 2048,  # MB. A ZIP or a mailbox may be far larger than any one document
    "server.showEmailPrompt": False,
    "theme.base": "light",
    "theme.baseFontSize": 15,
    "theme.borderColor": "#dde2e9",
    "theme.font": "sans-serif",
    "theme.primaryColor": "#1f4e8c",
    "theme.secondaryBackgroundColor": "#f4f6f9",
    "theme.textColor": "#1c2430",
}


def serve(
    backend: Backend, listener: socket.socket, reviewer: str, say: Callable[[str], None], *, browser: bool
) -> None:
    """Serve until Ctrl-C or SIGTERM, which is raised again once the web server has stopped."""
    host, port = listener.getsockname()
    load_config_options({**_OPTIONS, "server.address": host, "server.port": port})

    def draw() -> None:
        frame.show(backend, reviewer)

    application = Guard(st.App(draw, routes=[downloads.ROUTE]))
    config = uvicorn.Config(application, log_level="error", proxy_headers=False, timeout_graceful_shutdown=3)
    address = f"http://{host}:{port}"
    say(f"The reviewer app is at {address} (Ctrl-C stops it).")  # the socket listens already, so a request waits
    if browser and _has_screen():
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    uvicorn.Server(config).run([listener])


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser over this terminal."""
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
