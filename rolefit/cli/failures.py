"""Saying why a command failed, without a traceback."""

import contextlib
import errno
import os
import sys

from rolefit.environment import working_folder
from rolefit.errors import RolefitError


def fail(error: RolefitError | OSError | MemoryError) -> int:
    """Print the cause and the remedy, and return the exit status."""
    if not isinstance(error, BrokenPipeError):  # as after `| head`, which is no news
        message = "".join(c if c.isprintable() or c == "\n" else "\ufffd" for c in _explained(error))
        with contextlib.suppress(OSError):
            print(f"error: {message}", file=sys.stderr)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python would complain again when it flushes at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return 1


def _explained(error: RolefitError | OSError | MemoryError) -> str:
    try:
        working_folder()  # without it, whatever uses a relative path fails in words of its own
    except RolefitError as cause:
        return str(cause)
    if isinstance(error, MemoryError):
        return "This machine has run out of memory. Close other programs, and run this again. The work so far is kept."
    if isinstance(error, RolefitError):
        return str(error)
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"Cannot write {error.filename or 'the output'} ({error.strerror}). Make room, and run this again."
    return f"The system refused an operation ({error}). Mend that, and run this again; `rolefit doctor` may help."
