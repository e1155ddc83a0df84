"""`rolefit review`."""

import contextlib
import errno
import importlib.util
import signal
import socket
from typing import Any

import click

from rolefit.cli import options
from rolefit.cli.command import command
from rolefit.cli.output import notify
from rolefit.errors import RolefitError
from rolefit.settings import Settings


@command
@options.jd()
@options.resumes
@options.out
@options.formats
@click.option("--port", type=click.IntRange(0, 65535), default=8501, metavar="N", help="on 127.0.0.1; 0 takes any")
@click.option("--no-browser", is_flag=True, help="only print the address")
@options.reviewer
@options.settings(*options.RANKING, options.server, *options.LLM, *options.MODELS)
def run(settings: Settings, jd: str, port: int, no_browser: bool, reviewer: str, **request: Any) -> None:
    """Open the reviewer app, in which to edit criteria, read each resume beside its quotes, and record decisions."""
    if jd == "-":
        raise RolefitError("The app reads no job from standard input. Give --jd a folder, and paste it in Documents.")
    with _listen(port) as listener, contextlib.suppress(KeyboardInterrupt):
        if importlib.util.find_spec("streamlit") is None:
            raise RolefitError(
                'The reviewer app needs the ui extra. Run `python -m rolefit.start` or `pip install -e ".[ui]"`; '
                'elsewhere, `pip install "streamlit>=1.69,<2"`.'
            )
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it closes things as Ctrl-C does
        from rolefit.agent.state import RunRequest
        from rolefit.service.backend import Backend
        from rolefit.ui.server import serve

        with Backend(settings, RunRequest(jd, **request), notify) as backend:
            serve(backend, listener, reviewer, notify, browser=not no_browser)
    notify("Stopped.")


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise RolefitError(
                f"Port {port} is in use. If the app is open already, go to http://127.0.0.1:{port}. "
                "Otherwise choose another with --port."
            ) from error
        raise RolefitError(f"Cannot listen on port {port} ({error.strerror}). Choose another with --port.") from error
