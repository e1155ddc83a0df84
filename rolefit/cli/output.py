"""Printing results on standard output and notices on standard error. It imports no library."""

import sys

from rolefit.text import plain


def show(text: str = "") -> None:
    """Print a result, without the control characters that an applicant's text may hold."""
    print(plain(text), flush=True)


def show_json(text: str) -> None:
    """Print JSON in UTF-8, whatever the terminal's code page."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode() + b"\n")
    sys.stdout.flush()


def notify(text: str) -> None:
    """Print a notice on standard error."""
    print(plain(text), file=sys.stderr, flush=True)
