"""Settings from the environment and from `.env` in the working folder."""

import functools
import io
import os

from rolefit.errors import RolefitError


@functools.cache
def _dotenv(path: str) -> dict[str, str | None]:
    if not os.path.isfile(path):
        return {}
    from dotenv import dotenv_values

    try:
        with open(path, "rb") as file:
            data = file.read()
        # Windows PowerShell's `>` writes UTF-16, and Notepad may put a mark before UTF-8.
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise RolefitError(f"Cannot read .env ({error}). Save it as UTF-8, or remove it.") from error
    return dotenv_values(stream=io.StringIO(text, newline=None))


def setting(name: str) -> str | None:
    """The variable's value in the environment, else in `.env`. An empty one counts as unset."""
    return os.environ.get(name) or _dotenv(os.path.abspath(".env")).get(name) or None
