"""Read settings from the environment and from `.env` in the working folder."""

import contextlib
import functools
import io
import os

from rolefit.decoding import NotTextError, decode
from rolefit.errors import RolefitError


@functools.cache
def _dotenv(path: str) -> dict[str, str | None]:
    if not os.path.isfile(path):
        return {}
    from dotenv import dotenv_values

    try:
        with open(path, "rb") as file:
            text = _text(file.read())
    except (OSError, NotTextError) as error:
        raise RolefitError(f"Cannot read .env ({error}). Save it as UTF-8, or remove it.") from error
    return dotenv_values(stream=io.StringIO(text, newline=None))


def _text(data: bytes) -> str:
    """Try UTF-8 first, since guessing an encoding would double the time that the file server takes to start."""
    if b"\0" not in data:  # UTF-16 without a byte order mark can be valid UTF-8 too
        with contextlib.suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    return decode(data)


def working_folder() -> str:
    try:
        return os.getcwd()
    except OSError as error:
        raise RolefitError(
            "The working folder has been deleted, or cannot be opened. Go to one that exists, and run this again."
        ) from error


def setting(name: str) -> str | None:
    """Return the variable's value in the environment, else in `.env`. An empty one counts as unset."""
    return os.environ.get(name) or _dotenv(os.path.join(working_folder(), ".env")).get(name) or None
