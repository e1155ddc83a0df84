"""The command line in the test's own process, since a new one takes seconds to import what this one already has.

Where a second process is the point, as with locks and signals, or with what a library reads from the environment when
it is imported, use the functions of the same names in `tests.support`.
"""

import contextlib
import functools
import io
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

from rolefit.cli import main
from tests import support


def rolefit(*words, cwd=".", env=(), stdin=""):
    """Run the command line, and leave the environment and the working folder as they were."""
    given, out, err = (io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8") for text in (stdin, "", ""))
    with (
        mock.patch.multiple("sys", stdin=given, stdout=out, stderr=err),
        mock.patch.dict(os.environ, env),
        contextlib.chdir(cwd),
        ThreadPoolExecutor(1) as thread,  # the test's own thread may be running an event loop
    ):
        status = thread.submit(main, list(map(str, words))).result()
    out.seek(0)
    err.seek(0)
    return subprocess.CompletedProcess(words, status, out.read(), err.read())


match = functools.partial(support.match, run=rolefit)
