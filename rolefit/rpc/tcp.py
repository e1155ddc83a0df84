"""Listen on a TCP port, with a handler for each connection."""

import asyncio
import contextlib
import errno
import ipaddress
import re
import socket
from collections.abc import AsyncIterator, Callable

from rolefit.errors import RolefitError
from rolefit.rpc import limits
from rolefit.rpc.connection import Connection, Handler, log, log_fault
from rolefit.rpc.messages import TOO_LARGE, RpcError, error_line

# A web page can post to a local port, and its body would be read as requests. This is how HTTP and TLS begin.
_WEB_REQUEST = re.compile(rb"[A-Za-z-]+ (?:[/*]|\S+ HTTP/)|\x16\x03")


def resolve(host: str) -> str:
    """Resolve the host to one address. With several, port 0 would give each a different port."""
    try:
        found = socket.getaddrinfo(host or None, 0, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    except (OSError, UnicodeError) as error:
        raise RolefitError(f"Cannot find the address {host!r}. Check --host; 127.0.0.1 is this machine.") from error
    return str(min(found, key=lambda each: each[0] != socket.AF_INET)[4][0])


def is_loopback(address: str) -> bool:
    return ipaddress.ip_address(address).is_loopback


@contextlib.asynccontextmanager
async def listen(address: str, port: int, open_handler: Callable[[Connection], Handler]) -> AsyncIterator[int]:
    """Serve while the block runs, and give it the port. Leaving the block closes every connection."""
    clients: set[asyncio.Task[None]] = set()

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(clients) >= limits.MAX_CONNECTIONS:
            reason = f"The server has {len(clients)} connections already. Close one, and try again."
            writer.write(error_line(None, RpcError(TOO_LARGE, reason)))
            writer.close()
            return
        clients.add(client := asyncio.create_task(_serve_client(reader, writer, open_handler)))
        client.add_done_callback(clients.discard)

    try:
        listener = await asyncio.start_server(accept, address, port, backlog=limits.MAX_CONNECTIONS)
    except OSError as error:
        raise RolefitError(_cannot_listen(address, port, error)) from error
    try:
        yield listener.sockets[0].getsockname()[1]
    finally:
        listener.close()
        for client in clients:
            client.cancel()
        await asyncio.gather(*clients, return_exceptions=True)


async def _serve_client(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter, open_handler: Callable[[Connection], Handler]
) -> None:
    connection = Connection(reader, writer, stall_seconds=limits.STALL_SECONDS, is_foreign=_WEB_REQUEST.match)
    handler, peer = open_handler(connection), writer.get_extra_info("peername")
    with contextlib.suppress(OSError):  # so that a machine that vanished gives its place back in the end
        writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)

    def drop_stranger() -> None:
        if not handler.admitted:
            writer.transport.abort()

    timer = asyncio.get_running_loop().call_later(limits.LOGIN_SECONDS, drop_stranger)
    log.info("connection from %s", peer)
    try:
        await connection.serve(handler)
    except Exception as error:
        log_fault(error)
    finally:
        timer.cancel()
        log.info("connection from %s closed", peer)


def _cannot_listen(address: str, port: int, error: OSError) -> str:
    if error.errno == errno.EADDRINUSE:
        return (
            f"Port {port} is in use. Stop the program that has it, or choose another with --port (0 takes a free one)."
        )
    return f"Cannot listen on {address}:{port}: {error.strerror or error}. Check --host and --port."
