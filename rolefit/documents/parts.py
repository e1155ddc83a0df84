"""One person's part of a shared file: some pages of a PDF, some lines of another document, or a record of an export.

A part's name says where it lies, as in `book.pdf/pages 3-4.pdf`, so it can be cut out without asking who is in the rest
of the file, and it never holds a person's name. Its bytes hold that part alone.
"""

import functools
import re
from collections.abc import Callable

from rolefit.documents.extract import EXTENSIONS, extract
from rolefit.documents.formats import format_of
from rolefit.documents.model import Document, DocumentError, Part
from rolefit.errors import RolefitError

RECORD_EXTENSIONS = frozenset({".json", ".csv", ".tsv", ".xlsx", ".xls", ".ods"})
RESUME_EXTENSIONS = EXTENSIONS | RECORD_EXTENSIONS

_NAME = re.compile(
    r"(?:page|pages|lines) (?P<first>[1-9]\d{0,6})(?:-(?P<last>[1-9]\d{0,6}))?\.(?P<type>pdf|txt)"
    r"|(?:(?:sheet \d+ )?row|record) \d+\.txt"
)
_SHARED_HIDDEN_TEXT = "The file that this was cut from holds hidden text, which was not scored. It may be anyone's."


def pages_name(first: int, last: int) -> str:
    return f"page {first}.pdf" if first == last else f"pages {first}-{last}.pdf"


def lines_name(first: int, last: int) -> str:
    return f"lines {first}-{last}.txt"


def shared_file(path: str) -> str | None:
    """Return the path of the file that this path names a part of, or None if it names no part."""
    outer, _, name = path.rpartition("/")
    return outer if _NAME.fullmatch(name) and _extension(outer) in RESUME_EXTENSIONS else None


def holds_records(path: str) -> bool:
    return _extension(path) in RECORD_EXTENSIONS


def _extension(path: str) -> str:
    return "." + path.rpartition(".")[2].lower()


def read_records(data: bytes, path: str) -> dict[str, Part | DocumentError]:
    """Return the people in a JSON file, a CSV file or a workbook, by their parts' names. Raises DocumentError."""
    from rolefit.documents import exports, json_resume

    try:
        if _extension(path) != ".json":
            return exports.read_people(data)
        return {
            f"record {number}.txt": Part(json_resume.to_text(resume).encode(errors="replace"))
            for number, resume in enumerate(json_resume.find_resumes(data), 1)
        }
    except RolefitError as error:
        raise DocumentError(str(error)) from None
    except (RecursionError, ValueError):  # Python's limits on nesting and on the digits of a number
        raise DocumentError("The file is damaged, or is nested too deeply to read. Export it again.") from None


def part_document(part: Part) -> Document:
    document = extract(part.data)
    return document._replace(
        warnings=(*document.warnings, *part.warnings), hidden_text=document.hidden_text or part.hidden_text
    )


def cutter(data: bytes, path: str) -> Callable[[str], Part]:
    """Return a function from a part's name to the part. It raises FileNotFoundError or DocumentError."""
    records = read_records(data, path) if holds_records(path) else {}
    whole = functools.cache(lambda: extract(data, path))

    def cut(name: str) -> Part:
        found, span = records.get(name), _NAME.fullmatch(name)
        if span and span["first"] and not records:
            first, last = int(span["first"]), int(span["last"] or span["first"])
            if name == lines_name(first, last):
                found = _lines(whole(), first, last)
            elif name == pages_name(first, last) and format_of(data) == "pdf":
                from rolefit.documents.pdf.cutting import cut_pages

                found = cut_pages(data, first, last)
        if found is None:
            raise FileNotFoundError(2, "No such part", name)
        if isinstance(found, DocumentError):
            raise DocumentError(found.message, found.kind)
        return found

    return cut


def _lines(document: Document, first: int, last: int) -> Part | None:
    lines = document.text.split("\n")
    if not first <= last <= len(lines):
        return None
    text = "\n".join(lines[first - 1 : last]).strip("\n") + "\n"
    return Part(text.encode(), (*document.warnings, *[_SHARED_HIDDEN_TEXT] * bool(document.hidden_text)))
