"""Serve on standard input and output, whether they are pipes, files or a terminal."""

import asyncio
import contextlib
import functools
import os
import socket
import stat
import sys
import threading
from collections.abc import AsyncIterator

from rolefit.rpc.connection import Connection

_BLOCK_BYTES = 1 << 16


@functools.cache
def claim_stdio() -> tuple[int, int]:
    """Keep the real input and output for the protocol. Whatever prints from now on, even C code, goes to stderr."""
    # On Windows they are binary already: Python sets that as it starts (`config_init_stdio`), and a copy keeps it.
    source, sink = os.dup(0), os.dup(1)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return source, sink


def stdio_connection() -> contextlib.AbstractAsyncContextManager[Connection]:
    """Open the connection. It has no stall limit, since its one client may be a suspended parent."""
    source, sink = claim_stdio()
    return _on_the_loop(source, sink) if _are_own_pipes(source, sink) else through_threads(source, sink)


def _are_own_pipes(source: int, sink: int) -> bool:
    """True if both are pipes that the event loop may make non-blocking, which stderr must not become."""
    if sys.platform == "win32" or os.path.sameopenfile(sink, source) or os.path.sameopenfile(sink, 2):
        return False
    import fcntl

    if stat.S_ISFIFO(os.fstat(sink).st_mode) and fcntl.fcntl(sink, fcntl.F_GETFL) & os.O_RDWR:
        return False  # the loop would take our own output on it for the reader's leaving
    return all(stat.S_ISFIFO(mode := os.fstat(fd).st_mode) or stat.S_ISSOCK(mode) for fd in (source, sink))


@contextlib.asynccontextmanager
async def _on_the_loop(source: int, sink: int) -> AsyncIterator[Connection]:
    """Connect the pipes directly to the event loop, which saves two thread switches a call."""
    loop, reader = asyncio.get_running_loop(), asyncio.StreamReader()
    incoming, _ = await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), os.fdopen(source, "rb", 0))
    outgoing, protocol = await loop.connect_write_pipe(
        lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()), os.fdopen(os.dup(sink), "wb", 0)
    )
    incoming.max_size = _BLOCK_BYTES  # type: ignore[attr-defined]  # its 256 KiB would be an mmap for every request
    _widen(sink)
    try:
        yield Connection(reader, asyncio.StreamWriter(outgoing, protocol, None, loop))
    finally:
        incoming.close()
        os.set_blocking(sink, True)  # a shell may hand the same pipe to its next command


def _widen(pipe: int) -> None:
    """Enlarge the pipe's buffer, so that a long reply takes a few writes and not one for each 64 KiB."""
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)


@contextlib.asynccontextmanager
async def through_threads(source: int, sink: int) -> AsyncIterator[Connection]:
    """Connect any kind of stream: two threads copy to and from a socket, which every event loop can watch."""
    ours, theirs = socket.socketpair()
    writing = threading.Thread(target=_copy_out, args=(theirs, sink), daemon=True)
    threading.Thread(target=_copy_in, args=(source, theirs), daemon=True).start()
    writing.start()
    yield Connection(*await asyncio.open_connection(sock=ours))
    while writing.is_alive():  # a join could not be interrupted by a signal
        await asyncio.sleep(0.005)
    theirs.close()


def _copy_in(source: int, bridge: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while block := os.read(source, _BLOCK_BYTES):
            bridge.sendall(block)
    with contextlib.suppress(OSError):
        bridge.shutdown(socket.SHUT_WR)


def _copy_out(bridge: socket.socket, sink: int) -> None:
    with contextlib.suppress(OSError):
        while block := bridge.recv(_BLOCK_BYTES):
            while block:
                block = block[os.write(sink, block) :]
    with contextlib.suppress(OSError):
        bridge.shutdown(socket.SHUT_RDWR)
