"""`rolefit review`: open the reviewer app."""

import argparse
import contextlib
import errno
import getpass
import importlib.util
import signal
import socket
import sys

from rolefit.cli import match, options
from rolefit.errors import RolefitError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_source_arguments(parser)
    parser.add_argument("--out", default="logs", metavar="DIR", help="where reports go (default: logs/)")
    parser.add_argument(
        "--formats",
        type=match.formats,
        default="md,json,html",
        metavar="LIST",
        help="as for match (default: %(default)s)",
    )
    parser.add_argument("--port", type=_port, default=8501, help="on 127.0.0.1; 0 takes a free one (default: 8501)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--reviewer", metavar="NAME", help="who decides (default: your account's name)")
    options.add_ranking_arguments(parser)
    options.add_server_argument(parser)
    options.add_model_arguments(parser)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def run(args: argparse.Namespace) -> int:
    if args.jd == "-":
        raise RolefitError("The app reads no job from standard input. Give --jd a folder, and paste it in Documents.")
    with _listen(args.port) as listener, contextlib.suppress(KeyboardInterrupt):
        if importlib.util.find_spec("streamlit") is None:
            raise RolefitError(
                'The reviewer app needs the ui extra. In a checkout, run `make review` or `pip install -e ".[ui]"`; '
                'elsewhere, `pip install "streamlit>=1.69,<2"`.'
            )
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it closes things as Ctrl-C does
        _serve(args, listener)
    print("Stopped.", file=sys.stderr)
    return 0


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


def _serve(args: argparse.Namespace, listener: socket.socket) -> None:
    from rolefit.agent.state import RunRequest
    from rolefit.cli.console import Notices
    from rolefit.service.backend import Backend
    from rolefit.ui.server import serve

    own = tuple(str(each) for each in (args.data_dir, args.vocabulary) if each)
    typed, say = RunRequest(args.jd, args.resumes, args.out, args.formats, own_files=own), Notices().notice
    with Backend(options.settings_from(args), typed, say) as backend:
        serve(backend, listener, args.reviewer or _account(), say, browser=not args.no_browser)


def _account() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return ""
