"""Write out a resume in the JSON Resume schema (jsonresume.org) as the text that its owner would have typed.

Files in the wild bend the schema, so any field may be missing, or be text where a list is due.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from rolefit.decoding import decode_text
from rolefit.documents.model import DocumentError

Entry = dict[str, Any]

_ISO_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])(?:-\d\d(?:[T ][\d:.+Z-]+)?)?")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def find_resumes(data: bytes) -> list[Entry]:
    """Return the file's one resume, or those in its list. Raises DocumentError if it has none."""
    try:
        found = json.loads(decode_text(data, "The file"), strict=False)
    except json.JSONDecodeError as error:
        raise DocumentError(f"The JSON is damaged at line {error.lineno} ({error.msg}). Export it again.") from None
    if isinstance(found, dict) and not _is_resume(found):  # an export may wrap them, as in {"resumes": [...]}
        found = [each for value in found.values() for each in _entries(value)]
    if resumes := [each for each in _entries(found) if _is_resume(each)]:
        return resumes
    raise DocumentError("It holds no resume. Of JSON files, rolefit reads the JSON Resume schema.", "unsupported")


def _is_resume(entry: Entry) -> bool:
    return isinstance(entry.get("basics"), dict) or any("position" in each for each in _entries(entry.get("work")))


def to_text(resume: Entry, body: str = "") -> str:
    """`body` is a resume's own text, which stands between the contact details and the sections."""
    basics = next(iter(_entries(resume.get("basics"))), {})
    place = next(iter(_entries(basics.get("location"))), {})
    name, location = _text(basics.get("name")), _joined(place, "city", "region", "countryCode", "name")
    head = [name and f"Name: {name}", *(_text(basics.get(key)) for key in ("label", "email", "phone"))]
    blocks = ["\n".join(filter(None, [*head, location and f"Location: {location}"])), body]
    if summary := _text(basics.get("summary")):
        blocks.append(f"SUMMARY\n{summary}")
    for key, (heading, write) in _SECTIONS.items():
        entries = ["\n".join(filter(None, write(entry))) for entry in _entries(resume.get(key))]
        if any(entries):
            gap = "\n\n" if any("\n" in entry for entry in entries) else "\n"
            blocks.append(f"{heading}\n{gap.join(filter(None, entries))}")
    return "\n\n".join(filter(None, blocks)) + "\n"


def _entries(value: object) -> list[Entry]:
    items = value if isinstance(value, list) else [value]
    return [item if isinstance(item, dict) else {"name": item} for item in items if item]


def _text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(filter(None, map(_text, value)))
    return "" if isinstance(value, dict | bool | None) else str(value).strip()


def _joined(entry: Entry, *keys: str) -> str:
    return _text([entry.get(key) for key in keys])


def _date(value: object) -> str:
    found = _ISO_DATE.fullmatch(text := _text(value))
    return f"{_MONTHS[int(found[2]) - 1]} {found[1]}" if found else text


def _period(entry: Entry) -> str:
    """The schema leaves out the end of what still goes on."""
    start, end = _date(entry.get("startDate")), _date(entry.get("endDate"))
    return f"{start} - {end or 'Present'}" if start else end or _date(entry.get("date") or entry.get("releaseDate"))


def _dated(*keys: str) -> Callable[[Entry], Iterator[str]]:
    def write(entry: Entry) -> Iterator[str]:
        yield _text([_joined(entry, *keys), _period(entry)])
        yield _text(entry.get("summary"))
        yield from (f"• {_text(each.get('name'))}" for each in _entries(entry.get("highlights")))
        yield _joined(entry, "keywords")

    return write


def _project(entry: Entry) -> Iterator[str]:
    return _dated("name", "roles", "entity")(entry | {"summary": _joined(entry, "description", "summary")})


def _study(entry: Entry) -> Iterator[str]:
    degree = " in ".join(filter(None, [_text(entry.get("studyType")), _text(entry.get("area"))]))
    yield _text([degree, _joined(entry, "institution", "name"), _period(entry)])
    if courses := _text(entry.get("courses")):
        yield f"• Took {courses}"


def _listed(entry: Entry) -> Iterator[str]:
    name, level = _joined(entry, "name", "language"), _joined(entry, "level", "fluency")
    yield ": ".join(filter(None, [f"{name} ({level})" if level else name, _joined(entry, "keywords")]))


# A position's `description` is of the employer, and references are other people's words, so neither is written.
_SECTIONS: dict[str, tuple[str, Callable[[Entry], Iterator[str]]]] = {
    "work": ("EXPERIENCE", _dated("position", "title", "name", "company")),
    "volunteer": ("VOLUNTEERING", _dated("position", "organization", "name")),
    "education": ("EDUCATION", _study),
    "certificates": ("CERTIFICATIONS", _dated("name", "issuer")),
    "skills": ("SKILLS", _listed),
    "languages": ("LANGUAGES", _listed),
    "projects": ("PROJECTS", _project),
    "publications": ("PUBLICATIONS", _dated("name", "publisher")),
    "awards": ("AWARDS", _dated("title", "name", "awarder")),
    "interests": ("INTERESTS", _listed),
}
