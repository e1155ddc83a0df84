"""The commands that start rolefit's own servers."""

import os
import sys
from collections.abc import Iterable

import rolefit

StrPath = str | os.PathLike[str]


def rolefit_command(*words: str) -> list[str]:
    """Return the command that runs `rolefit WORDS` with this copy of rolefit, from any working folder."""
    home = os.path.dirname(os.path.dirname(os.path.abspath(rolefit.__file__)))
    # A checkout goes before any installed copy. site-packages goes last, so that it shadows nothing.
    place = "0" if os.path.isfile(os.path.join(home, "pyproject.toml")) else "len(sys.path)"
    start = f"import sys; sys.path.insert({place}, {home!a}); from rolefit.cli import main; sys.exit(main())"
    # -P keeps the working folder, where applicants' files may lie, off the import path. For the same reason the
    # interpreter is never taken from .env.
    return [os.environ.get("MCP_PYTHON") or sys.executable, "-P", "-c", start, *words]


def serve_command(
    *words: str, base: StrPath = ".", readable: Iterable[StrPath] = (), writable: Iterable[StrPath] = ()
) -> list[str]:
    """Return the command that runs `rolefit serve WORDS` on stdio, with these folders and no others.

    It gives every flag of `serve`, if only as empty, so that none is filled in from the environment or .env.
    """
    flags = ["--transport=stdio", "--port=0", "--allow-host=", "--log-file=", "--no-read-only"]
    flags.append(f"--base={os.path.abspath(base)}")
    for flag, paths in (("--root", writable), ("--read-root", readable)):
        flags += [f"{flag}={os.path.abspath(path)}" for path in paths] or [f"{flag}="]
    return rolefit_command("serve", *words, *flags)
