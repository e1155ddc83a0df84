"""Choose the folders that a server serves."""

import os
from collections.abc import Sequence
from typing import NamedTuple


class Root(NamedTuple):
    path: str
    """Absolute, as the user gave it: it may be a symlink. A folder, or a single file."""
    writable: bool


class Roots(NamedTuple):
    base: str
    """What relative paths resolve against. It is not served unless it is also a root."""
    resumes: str
    """The resume folder: the default for listing, searching and watching."""
    served: tuple[Root, ...]


def choose_roots(
    roots: Sequence[str] = (),
    read_roots: Sequence[str] = (),
    *,
    base: str | None = None,
    read_only: bool = False,
    resume_directory: str | None = None,
) -> Roots:
    """Choose the roots from the flags of `serve`. Without --root or --base, the default folders are served."""
    writable, readable = [_absolute(path) for path in roots], [_absolute(path) for path in read_roots]
    home = _absolute(base or (writable[0] if writable else "."))
    if not writable and not (base and readable):
        names = (os.path.expanduser(resume_directory or "resumes"), "job_descriptions", "logs")
        writable = [os.path.normpath(os.path.join(home, name)) for name in names]
    served = [Root(path, not read_only) for path in writable] + [Root(path, False) for path in readable]
    return Roots(home, served[0].path, tuple(served))


def _absolute(path: str) -> str:
    """Make the path absolute and expand `~`, since a host's configuration passes through no shell."""
    return os.path.abspath(os.path.expanduser(path))
