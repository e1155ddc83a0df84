"""What every server shares on the command line: its flags, its log, and running it until it is stopped."""

import argparse
import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from rolefit.environment import setting
from rolefit.errors import RolefitError
from rolefit.files.roots import Roots, choose_roots

if TYPE_CHECKING:
    from rolefit.mcp.server import Server

Announce = Callable[[str, int, str | None], contextlib.AbstractContextManager[object]]
"""Given the address, the port and the token, and held open while the server listens."""

_LOG_BYTES = 5 << 20


def add_serve_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--transport", choices=("stdio", "tcp"), default="stdio", help="default: stdio")
    add("--host", default="127.0.0.1", help="the address to listen on; beyond loopback, ROLEFIT_TOKEN is required")
    add("--port", type=port_number, default=8765, help="default: 8765; 0 takes a free one")
    add(
        "--root",
        action="append",
        metavar="DIR",
        help="a folder to serve; may be repeated (default: resumes/, job_descriptions/ and logs/)",
    )
    add("--read-root", action="append", metavar="PATH", help="a folder or a file to serve read-only; may be repeated")
    add("--base", metavar="DIR", help="what relative paths resolve against (default: the first --root, else here)")
    add("--read-only", action=argparse.BooleanOptionalAction, default=False, help="refuse to write or delete")
    add("--log-file", metavar="FILE", help="the server's log (default: in logs/ on TCP, and none on stdio)")


def port_number(word: str) -> int:
    if not (word.isdecimal() and int(word) < 65536):
        raise argparse.ArgumentTypeError(f"{word!r} is not a port: give a number from 0 to 65535")
    return int(word)


def roots_from(args: argparse.Namespace) -> Roots:
    """An empty value counts as none: it keeps the flag from being filled in from the environment."""
    writable, readable = ([path for path in paths or () if path] for paths in (args.root, args.read_root))
    for path in writable:
        if os.path.exists(path) and not os.path.isdir(path):
            raise RolefitError(f"{path} is not a folder. Name a folder to write in, or serve a file with --read-root.")
    return choose_roots(
        writable, readable, base=args.base, read_only=args.read_only, resume_directory=setting("RESUME_DIRECTORY")
    )


async def serve(server: "Server", args: argparse.Namespace, announce: Announce | None = None) -> int:
    """Serve until the input ends or a signal comes, then close the server. Gives the exit status."""
    import asyncio

    _start_log(server.name, args)
    serving = asyncio.create_task(_on_tcp(server, args, announce) if args.transport == "tcp" else _on_stdio(server))
    with _stopping_on_signals(serving.cancel):
        try:
            await asyncio.wait([serving])
            if not serving.cancelled():
                serving.result()
        finally:
            serving.cancel()
            await asyncio.wait([serving])
            await server.close()
    return 0


async def _on_stdio(server: "Server") -> None:
    from rolefit.mcp.session import Session
    from rolefit.rpc.stdio import claim_stdio, stdio_connection

    if os.isatty(claim_stdio()[0]):
        _say("Reading JSON-RPC from this terminal, one message a line. For a port, add --transport tcp.")
    async with stdio_connection() as connection:
        await connection.serve(Session(server, connection))


async def _on_tcp(server: "Server", args: argparse.Namespace, announce: Announce | None) -> None:
    import asyncio

    from rolefit.mcp.session import Session
    from rolefit.rpc import tcp
    from rolefit.rpc.connection import log

    token, address = setting("ROLEFIT_TOKEN"), tcp.resolve(args.host)
    if not token and not tcp.is_loopback(address):
        raise RolefitError(
            f"Other machines could reach {address}. Set ROLEFIT_TOKEN to a long secret, here and for each client, "
            "or leave --host at 127.0.0.1."
        )
    async with tcp.listen(address, args.port, lambda connection: Session(server, connection, token)) as port:
        with announce(address, port, token) if announce else contextlib.nullcontext():
            log.info("started on %s:%s", address, port)
            _say(f"listening on {address}:{port}")
            if not token:
                _say("Any account on this machine can connect. Set ROLEFIT_TOKEN to ask for a secret.")
            elif not tcp.is_loopback(address):
                _say("TCP is not encrypted: the token and the documents cross the network in the clear.")
            for path in [*(args.root or ()), *(args.read_root or ())]:
                if path and not os.path.exists(os.path.expanduser(path)):
                    _say(f"{path} does not exist yet. If it should, check its spelling.")
            await asyncio.Event().wait()


@contextlib.contextmanager
def _stopping_on_signals(stop: Callable[[], object]) -> Iterator[None]:
    """Afterwards a signal has its usual force again, in case a thread holds up the exit."""
    import asyncio
    import signal

    loop = asyncio.get_running_loop()
    with contextlib.ExitStack() as handlers:
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            # On Windows, Ctrl-C cancels the task instead. Under nohup, SIGHUP stays ignored.
            with contextlib.suppress(AttributeError, NotImplementedError, RuntimeError):
                if signal.getsignal(number := getattr(signal, name)) != signal.SIG_IGN or name == "SIGINT":
                    loop.add_signal_handler(number, stop)
                    handlers.callback(loop.remove_signal_handler, number)
        yield


def _start_log(name: str, args: argparse.Namespace) -> None:
    """Faults go to standard error, and with every call to the log file, if there is one."""
    import logging

    log, faults = logging.getLogger("rolefit"), logging.StreamHandler(sys.stderr)
    faults.setLevel(logging.WARNING)
    log.addHandler(faults)
    log.propagate = False
    if not args.log_file and args.transport != "tcp":
        return
    from logging.handlers import RotatingFileHandler

    path = args.log_file or os.path.join(args.base or "", "logs", f"{name}.log")
    try:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        file = RotatingFileHandler(path, maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8")
    except OSError as error:
        _say(f"No log is kept: cannot write {path} ({error.strerror}). Choose another place with --log-file.")
        return
    file.setFormatter(logging.Formatter("%(asctime)s %(process)d %(levelname)s %(message)s"))
    log.addHandler(file)
    logging.getLogger("rolefit.server").setLevel(logging.INFO)


def _say(notice: str) -> None:
    print(notice, file=sys.stderr, flush=True)
