"""Read settings from the environment and from `.env` in the working folder."""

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
            text = decode(file.read())
    except (OSError, NotTextError) as error:
        raise RolefitError(f"Cannot read .env ({error}). Save it as UTF-8, or remove it.") from error
    return dotenv_values(stream=io.StringIO(text, newline=None))


def setting(name: str) -> str | None:
    """Return the variable's value in the environment, else in `.env`. An empty one counts as unset."""
    return os.environ.get(name) or _dotenv(os.path.abspath(".env")).get(name) or None
