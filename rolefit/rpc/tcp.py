"""Listen on a TCP port, and serve each connection by itself."""

import asyncio
import contextlib
import errno
import functools
import ipaddress
import re
import socket
from collections.abc import AsyncIterator, Awaitable, Callable

from rolefit.errors import RolefitError
from rolefit.rpc import limits
from rolefit.rpc.calls import Calls, log_fault
from rolefit.rpc.channel import log
from rolefit.rpc.connection import Connection
from rolefit.rpc.messages import TOO_LARGE, RpcError, error_line

_ServeClient = Callable[[asyncio.StreamReader, asyncio.StreamWriter], Awaitable[None]]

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


def listen(address: str, port: int, open_calls: Callable[[], Calls]) -> contextlib.AbstractAsyncContextManager[int]:
    """Serve one message a line while the block runs, and give it the port."""

    async def serve_client(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connection = Connection(reader, writer, stall_seconds=limits.STALL_SECONDS, is_foreign=_WEB_REQUEST.match)
        calls = open_calls()

        def drop_stranger() -> None:
            if not calls.handler.admitted:
                writer.transport.abort()

        timer = asyncio.get_running_loop().call_later(limits.LOGIN_SECONDS, drop_stranger)
        try:
            await connection.serve(calls)
        finally:
            timer.cancel()

    return accept_clients(address, port, serve_client, functools.partial(error_line, None))


@contextlib.asynccontextmanager
async def accept_clients(
    address: str, port: int, serve_client: _ServeClient, turn_away: Callable[[RpcError], bytes]
) -> AsyncIterator[int]:
    """Serve while the block runs, and give it the port. Leaving the block closes every connection."""
    clients: set[asyncio.Task[None]] = set()

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(clients) >= limits.MAX_CONNECTIONS:
            reason = f"The server has {len(clients)} connections already. Close one, and try again."
            writer.write(turn_away(RpcError(TOO_LARGE, reason)))
            writer.close()
            return
        clients.add(client := asyncio.create_task(_attend(serve_client, reader, writer)))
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


async def _attend(serve_client: _ServeClient, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.suppress(OSError):  # so that a machine that vanished gives its place back in the end
        writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    log.info("connection from %s", peer := writer.get_extra_info("peername"))
    try:
        await serve_client(reader, writer)
    except Exception as error:
        log_fault(error)
    finally:
        log.info("connection from %s closed", peer)


def _cannot_listen(address: str, port: int, error: OSError) -> str:
    if error.errno == errno.EADDRINUSE:
        return (
            f"Port {port} is in use. Stop the program that has it, or choose another with --port (0 takes a free one)."
        )
    return f"Cannot listen on {address}:{port}: {error.strerror or error}. Check --host and --port."
