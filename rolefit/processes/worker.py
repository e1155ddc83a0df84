"""The loop inside a worker process: read a call from the pipe, run it within the limits, and send back its outcome."""

import contextlib
import faulthandler
import gc
import os
import pickle
import queue
import signal
import sys
import threading
import traceback
from typing import BinaryIO, Literal

HEADER_BYTES = 8
_GRACE_SECONDS = 5


class WorkerError(Exception):
    """A call failed in a worker process. `detail` is the time limit, the missing module or the traceback."""

    def __init__(self, cause: Literal["timeout", "crash", "memory", "import", "exception"], detail: str = "") -> None:
        super().__init__(cause, detail)
        self.cause, self.detail = cause, detail


def frame(value: object) -> bytes:
    body = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return len(body).to_bytes(HEADER_BYTES) + body


def kill_tree(pid: int) -> None:
    """Kill a process that leads its own process group, and every process that it has started."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            import subprocess

            taskkill = os.path.join(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
            with contextlib.suppress(OSError):
                subprocess.run([taskkill, "/F", "/T", "/PID", str(pid)], stdin=subprocess.DEVNULL, capture_output=True)
            os.kill(pid, signal.SIGTERM)  # an employer's policy may bar taskkill, and wine's has no /T
        else:
            os.killpg(pid, signal.SIGKILL)


def main() -> None:
    seconds, memory_bytes = float(sys.argv[2]), int(sys.argv[3])
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _limit_memory(memory_bytes)
    gc.set_threshold(50_000)  # at Python's default, a fifth of a run goes on looking for reference cycles
    requests, replies = _take_pipes()
    calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, calls), daemon=True).start()
    reply = frame("ready")
    while True:
        replies.write(reply)
        replies.flush()
        call = calls.get()
        # The parent keeps the time. This ends an orphan whose parser never lets the listening thread run.
        faulthandler.dump_traceback_later(seconds + _GRACE_SECONDS, exit=True)
        reply = _answer(call)
        faulthandler.cancel_dump_traceback_later()


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the pipes off the standard streams, so that a library that prints or prompts cannot touch them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    return pipes


def _limit_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        # A core file would be a copy of the resume, left in the working folder.
        for limit, value in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, size)):
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(limit, (value, value))


def _listen(requests: BinaryIO, calls: "queue.SimpleQueue[bytes]") -> None:
    """Queue the calls from the pipe. It closes however the parent dies, and then this process kills itself."""
    try:
        while header := requests.read(HEADER_BYTES):
            calls.put(requests.read(int.from_bytes(header)))
    finally:
        kill_tree(os.getpid())
        os._exit(1)


def _answer(call: bytes) -> bytes:
    """Make the call, and return its result and its error as a reply. One of the two is None."""
    expected: tuple[type[Exception], ...] = ()
    try:
        function, args, expected = pickle.loads(call)
        return frame((function(*args), None))
    except expected as error:
        return frame((None, error))
    except ImportError as error:
        return frame((None, WorkerError("import", str(error.name))))
    except MemoryError:
        return frame((None, WorkerError("memory")))
    except Exception as error:
        # The error's message is left out, because it may quote a resume.
        trace = "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__
        return frame((None, WorkerError("exception", trace)))
