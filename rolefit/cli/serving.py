"""What every server shares on the command line: its flags, its log, and running it until it is stopped."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

from rolefit.cli.command import gather
from rolefit.environment import setting
from rolefit.errors import RolefitError
from rolefit.files.roots import Roots, choose_roots

if TYPE_CHECKING:
    from rolefit.mcp.server import Server

Announce = Callable[[str, int, str | None], contextlib.AbstractContextManager[object]]
"""Takes the address, the port and the token, and gives a context that is held open while the server listens."""
_Listener = tuple[contextlib.AbstractAsyncContextManager[int], Callable[[int], str]]
"""A context that listens and gives the port, and a function that spells the address for clients."""

_LOG_BYTES = 5 << 20


@dataclass(frozen=True)
class ServeFlags:
    """Where a server listens, what it serves, and where it logs."""

    transport: str
    host: str
    port: int
    allow_host: tuple[str, ...]
    root: tuple[str, ...]
    read_root: tuple[str, ...]
    base: str | None
    read_only: bool
    log_file: str | None

    def roots(self) -> Roots:
        """Return the folders to serve. An empty value names none, and only overrides the environment's."""
        writable, readable = ([path for path in paths if path] for paths in (self.root, self.read_root))
        for path in writable:
            if os.path.exists(path) and not os.path.isdir(path):
                advice = "Name a folder to write in, or serve a file with --read-root."
                raise RolefitError(f"{path} is not a folder. {advice}")
        resumes = setting("RESUME_DIRECTORY")
        return choose_roots(writable, readable, base=self.base, read_only=self.read_only, resume_directory=resumes)

    def claim_stdio(self) -> None:
        """Keep standard output for the protocol. Call this before importing any library that might print."""
        from rolefit.rpc.stdio import claim_stdio

        if self.transport == "stdio":
            claim_stdio()


serve_flags = gather(
    "flags",
    ServeFlags,
    click.option("--transport", type=click.Choice(["stdio", "tcp", "http"]), default="stdio"),
    click.option("--host", default="127.0.0.1", help="the address to listen on; beyond loopback, set ROLEFIT_TOKEN"),
    click.option("--port", type=click.IntRange(0, 65535), default=8765, metavar="N", help="0 takes a free one"),
    click.option(
        "--allow-host", multiple=True, metavar="NAME", help="a name for it in HTTP clients' URLs; may be repeated"
    ),
    click.option(
        "--root",
        multiple=True,
        metavar="DIR",
        help="a folder to serve; may be repeated (default: resumes/, job_descriptions/ and logs/)",
    ),
    click.option("--read-root", multiple=True, metavar="PATH", help="a read-only folder or file; may be repeated"),
    click.option("--base", metavar="DIR", help="where relative paths start (default: the first --root, else here)"),
    click.option("--read-only/--no-read-only", help="refuse to write or delete"),
    click.option("--log-file", metavar="FILE", help="the server's log (default: in logs/, but none on stdio)"),
)


async def serve(server: "Server", flags: ServeFlags, announce: Announce | None = None) -> None:
    """Serve until the input ends or a signal comes, then close the server."""
    import asyncio

    _start_log(server.name, flags)
    serving = asyncio.create_task(
        _on_stdio(server) if flags.transport == "stdio" else _on_port(server, flags, announce)
    )
    with _stopping_on_signals(serving.cancel):
        try:
            await asyncio.wait([serving])
            if not serving.cancelled():
                serving.result()
        finally:
            serving.cancel()
            await asyncio.wait([serving])
            await server.close()


async def _on_stdio(server: "Server") -> None:
    from rolefit.mcp.session import open_session
    from rolefit.rpc.stdio import claim_stdio, stdio_connection

    if os.isatty(claim_stdio()[0]):
        _say("Reading JSON-RPC from this terminal, one message a line. For a port, add --transport http or tcp.")
    async with stdio_connection() as connection:
        await connection.serve(open_session(server))


async def _on_port(server: "Server", flags: ServeFlags, announce: Announce | None) -> None:
    import asyncio

    from rolefit.rpc import tcp
    from rolefit.rpc.channel import log

    token, address = setting("ROLEFIT_TOKEN"), tcp.resolve(flags.host)
    if not token and not tcp.is_loopback(address):
        raise RolefitError(
            f"Other machines could reach {address}. Set ROLEFIT_TOKEN to a long secret, here and for each client, "
            "or leave --host at 127.0.0.1."
        )
    listening, url = (_http if flags.transport == "http" else _tcp)(server, flags, address, token)
    async with listening as port:
        with announce(address, port, token) if announce else contextlib.nullcontext():
            log.info("started on %s:%s", address, port)
            _say(f"listening on {url(port)}")
            if not token:
                _say("Any account on this machine can connect. Set ROLEFIT_TOKEN to ask for a secret.")
            elif not tcp.is_loopback(address):
                _say("Nothing is encrypted: the token and the documents cross the network in the clear.")
            for path in flags.root + flags.read_root:
                if path and not os.path.exists(os.path.expanduser(path)):
                    _say(f"{path} does not exist yet. If it should, check its spelling.")
            await asyncio.Event().wait()


def _tcp(server: "Server", flags: ServeFlags, address: str, token: str | None) -> _Listener:
    from rolefit.mcp.session import open_session
    from rolefit.rpc import tcp

    return tcp.listen(address, flags.port, lambda: open_session(server, token)), lambda port: f"{address}:{port}"


def _http(server: "Server", flags: ServeFlags, address: str, token: str | None) -> _Listener:
    from rolefit.mcp import http_server
    from rolefit.mcp.access import AllowedHosts
    from rolefit.rpc import tcp

    hosts = AllowedHosts([flags.host, *flags.allow_host], any_address=not tcp.is_loopback(address))
    host = f"[{address}]" if ":" in address else address
    listening = http_server.listen(server, address, flags.port, token, hosts)
    return listening, lambda port: f"http://{host}:{port}{http_server.PATH}"


@contextlib.contextmanager
def _stopping_on_signals(stop: Callable[[], object]) -> Iterator[None]:
    """Call `stop` on a signal. The handlers are then removed, so that a signal can end an exit that hangs."""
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


def _start_log(name: str, flags: ServeFlags) -> None:
    """Send warnings and errors to standard error. The log file, if there is one, gets them and every call."""
    import logging

    log, faults = logging.getLogger("rolefit"), logging.StreamHandler(sys.stderr)
    faults.setLevel(logging.WARNING)
    log.addHandler(faults)
    log.propagate = False
    if not flags.log_file and flags.transport == "stdio":
        return
    from logging.handlers import RotatingFileHandler

    path = flags.log_file or os.path.join(flags.base or "", "logs", f"{name}.log")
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
