"""The types that readers return. They are plain tuples, so that the file server can read text without pydantic."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from rolefit.documents.limits import FILE_BYTES, MIB


class Page(NamedTuple):
    """Where a page lies in the document's text."""

    start: int
    end: int
    ocr: bool = False


class Document(NamedTuple):
    format: str
    text: str
    """What a person sees on the page, in reading order, with `\\n` line ends."""
    hidden_text: str = ""
    warnings: tuple[str, ...] = ()
    pages: tuple[Page, ...] = ()
    """Empty for a format that has no fixed pages."""
    headline: str = ""
    """The text in the largest type on the first page, where the format says: often the applicant's name."""


_MISSED = " Part of the text may be missing."


def part_missed(cause: str) -> str:
    """Make the warning that some visible text could not be read."""
    return cause + _MISSED


def is_partly_read(warnings: list[str]) -> bool:
    return any(warning.endswith(_MISSED) for warning in warnings)


MAY_HOLD_SEVERAL = "This may be more than one person's resume, and so may show skills that are another's."
MAY_BE_CUT_WRONGLY = "This was cut from a file of several resumes, and no contact details confirm where it starts."


def is_unsure_split(warnings: list[str]) -> bool:
    return MAY_HOLD_SEVERAL in warnings or MAY_BE_CUT_WRONGLY in warnings


class DocumentError(Exception):
    """A file that cannot be read. The message is for a recruiter: the cause, then the remedy."""

    def __init__(self, message: str, kind: Literal["unreadable", "unsupported", "too_large"] = "unreadable") -> None:
        super().__init__(message)
        self.message, self.kind = message, kind


def file_too_large() -> DocumentError:
    return DocumentError(f"The file is over {FILE_BYTES // MIB} MB. Ask for a smaller copy.", "too_large")


def require_text(document: Document) -> Document:
    """Return the document, or raise DocumentError if it shows no text."""
    if document.text.strip():
        return document
    if document.hidden_text:
        raise DocumentError("All the text in the file is hidden from view. Open it to check, or ask for another copy.")
    raise DocumentError("The file has no text in it. Ask for another copy.")


class Part(NamedTuple):
    """One person's part of a shared file, as a file of its own, and what was noticed in cutting it out."""

    data: bytes
    warnings: tuple[str, ...] = ()
    hidden_text: str = ""


class PackedFile(NamedTuple):
    """One file in a container, with the name that its sender gave it and a function that unpacks it."""

    name: str
    size_bytes: int
    load: Callable[[], bytes]
    error: DocumentError | None = None
    is_message: bool = False
