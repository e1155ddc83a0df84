"""Builds a ZIP for the hiring manager: the shortlist alone, with its resumes."""

import io
import re
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from rolefit.documents.extract import EXTENSIONS
from rolefit.errors import RolefitError
from rolefit.model import Candidate, Report, SetAside
from rolefit.model.shortlist import place_numbers
from rolefit.privacy.anonymous import anonymize, anonymous_text, names_in
from rolefit.privacy.known import KnownNames
from rolefit.privacy.others import shortlist_alone
from rolefit.privacy.redaction import NOBODY
from rolefit.reports.outline import Outline
from rolefit.resume.model import Resume
from rolefit.text import plain

# A file is read by its content, so a resume may be called anything. Only these open as a document when clicked.
_DOCUMENTS = EXTENSIONS | {".eml"}


def build_pack(
    report: Report,
    originals: Mapping[str, bytes],
    anonymous: bool,
    identities: Mapping[str, Resume],
    *,
    notes: bool = False,
    elsewhere: KnownNames = NOBODY,
    unedited: Mapping[str, tuple[str, bytes]] | None = None,
) -> bytes:
    """Both mappings are keyed by `document_id`. A named pack takes `originals`, and one without names `identities`.

    A named pack also carries those attachments of the shortlisted, such as cover letters, that are in `originals`.
    A resume that is not given is named in a notice, and the pack is made without it. `unedited` has the path and
    the bytes of the applicant's own file for a resume that was edited. `elsewhere` names the applicants to other jobs.
    """
    from rolefit.reports import page, workbook

    if not any(candidate.shortlisted for candidate in report.candidates):
        raise RolefitError(
            "Nobody is on the shortlist, so there is nothing to pack. Approve a candidate, or raise --top."
        )
    alone, everyone = shortlist_alone(report, elsewhere, notes=notes), names_in(report) | elsewhere
    shown = anonymize(alone, identities, everyone) if anonymous else alone
    numbers, members, links, notices = place_numbers(alone), dict[str, bytes](), {}, list(shown.notices)
    attached: dict[str, list[str]] = {}
    for candidate, seen in zip(alone.candidates, shown.candidates, strict=True):
        stem = f"resumes/{numbers[candidate.path]:02}_{_slug(seen.name or PurePosixPath(seen.path).stem)}"
        if anonymous and (resume := identities.get(candidate.document_id)):
            text = plain(anonymous_text(report, candidate, resume, everyone))
            links[seen.path] = _add(members, stem, ".txt", text.encode("utf-8-sig"))
        elif not anonymous and candidate.document_id in originals:
            links[seen.path] = _add(members, stem, _extension(candidate.path), originals[candidate.document_id])
        else:
            notices.append(f"The resume of {seen.name or seen.path} was not available, and is not in this pack.")
        if not anonymous and (own := (unedited or {}).get(candidate.document_id)):
            attached[seen.path] = [_add(members, f"{stem}_original", _extension(own[0]), own[1])]
        for file in () if anonymous else attachments(report, candidate):
            if content := originals.get(file.document_id or ""):
                member = _add(members, f"{stem}_attachment", _extension(file.path or ""), content)
                attached.setdefault(seen.path, []).append(member)
    outline = Outline.of(shown.model_copy(update={"notices": notices}))
    outline = replace(outline, shortlist_only=True, links=links, attachment_links=attached)
    return zipped({"shortlist.html": page.write(outline), "shortlist.xlsx": workbook.write(outline), **members})


def attachments(report: Report, candidate: Candidate) -> list[SetAside]:
    return [file for file in report.set_aside if file.reason == "attachment" and file.belongs_to == candidate.path]


def _slug(name: str) -> str:
    """Makes a file name of letters and digits, short enough for any file system."""
    return re.sub(r"[^\w-]+", "_", plain(name))[:50].strip("_") or "resume"


def _extension(path: str) -> str:
    suffix = PurePosixPath(path).suffix.lower()
    return suffix if suffix in _DOCUMENTS else ".txt"


def _add(members: dict[str, bytes], stem: str, extension: str, content: bytes) -> str:
    taken = {name.casefold() for name in members}  # Windows and macOS ignore case
    name, copy = stem + extension, 1
    while name.casefold() in taken:
        copy += 1
        name = f"{stem}_{copy}{extension}"
    members[name] = content
    return name


def zipped(members: Mapping[str, bytes]) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()
