"""A ZIP for the hiring manager: the shortlist alone, with its resumes."""

import io
import re
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from rolefit.errors import RolefitError
from rolefit.model.report import Candidate, Report, SetAside
from rolefit.model.shortlist import place_numbers
from rolefit.privacy.anonymous import Mentions, anonymize, blind_text
from rolefit.privacy.redaction import fold, redact, words
from rolefit.reports.outline import Outline
from rolefit.reports.wording import notices_beyond_criteria
from rolefit.resume.model import Resume
from rolefit.text import plain

__all__ = ["anonymize", "attachments", "build_pack"]

# A file is read by its content, so a resume may be called anything. Only these open as a document when clicked.
_EXTENSIONS = re.compile(r"\.(pdf|docx?|odt|rtf|html?|md|markdown|txt|eml|png|jpe?g|tiff?|bmp|gif|webp)")


def build_pack(
    report: Report, originals: Mapping[str, bytes], anonymous: bool, identities: Mapping[str, Resume]
) -> bytes:
    """Both mappings are keyed by `document_id`. A named pack takes `originals`, and one without names `identities`.

    A named pack also carries those attachments of the shortlisted, such as cover letters, that are in `originals`.
    A resume that is not given is named in a notice, and the pack is made without it.
    """
    from rolefit.reports import page, workbook

    if not any(candidate.shortlisted for candidate in report.candidates):
        raise RolefitError(
            "Nobody is on the shortlist, so there is nothing to pack. Approve a candidate, or raise --top."
        )
    alone = _shortlist_alone(report)
    shown = anonymize(alone, identities) if anonymous else alone
    numbers, members, links, notices = place_numbers(alone), dict[str, bytes](), {}, list(shown.notices)
    attached: dict[str, list[str]] = {}
    for candidate, seen in zip(alone.candidates, shown.candidates, strict=True):
        stem = f"resumes/{numbers[candidate.path]:02}_{_slug(seen.name or PurePosixPath(seen.path).stem)}"
        if anonymous and (resume := identities.get(candidate.document_id)):
            links[seen.path] = _add(
                members, stem, ".txt", plain(blind_text(report, candidate, resume)).encode("utf-8-sig")
            )
        elif not anonymous and candidate.document_id in originals:
            links[seen.path] = _add(members, stem, _extension(candidate.path), originals[candidate.document_id])
        else:
            notices.append(f"The resume of {seen.name or seen.path} was not available, and is not in this pack.")
        for file in () if anonymous else attachments(report, candidate):
            if content := originals.get(file.document_id or ""):
                member = _add(members, f"{stem}_attachment", _extension(file.path or ""), content)
                attached.setdefault(seen.path, []).append(member)
    outline = Outline.of(shown.model_copy(update={"notices": notices}))
    outline = replace(outline, shortlist_only=True, links=links, attachment_links=attached)
    return _zip({"shortlist.html": page.write(outline), "shortlist.xlsx": workbook.write(outline), **members})


def attachments(report: Report, candidate: Candidate) -> list[SetAside]:
    return [file for file in report.set_aside if file.reason == "attachment" and file.belongs_to == candidate.path]


def _shortlist_alone(report: Report) -> Report:
    chosen = [each for each in report.candidates if each.shortlisted]
    theirs = {
        fold(text)
        for each in chosen
        for text in (each.name, each.email, each.path, PurePosixPath(each.path).name)
        if text
    }
    theirs |= words(
        " ".join(
            [*(each.name or "" for each in chosen), report.job.title, *(each.text for each in report.job.requirements)]
        )
    )
    others = Mentions([each for each in report.candidates if not each.shortlisted], report.set_aside, keep=theirs)
    candidates = [_without_others(each, {each.path for each in chosen}, others) for each in chosen]
    notices = [notice for notice in notices_beyond_criteria(report) if not others.in_full(notice)]
    # The recruiter's own folders are nothing to the manager.
    job = report.job.model_copy(update={"path": "", "title": report.job.title or PurePosixPath(report.job.path).stem})
    return report.model_copy(
        update={"job": job, "candidates": candidates, "set_aside": [], "notices": notices, "resumes": ""}
    )


def _without_others(candidate: Candidate, chosen: set[str], others: Mentions) -> Candidate:
    def scrub(text: str) -> str:
        return redact(text, others.in_full(text))

    duplicates, review = [path for path in candidate.possible_duplicates if path in chosen], candidate.review
    return candidate.model_copy(
        update={
            "possible_duplicates": duplicates,
            "flags": [flag for flag in candidate.flags if flag != "possible_duplicate" or duplicates],
            "doubts": [scrub(doubt) for doubt in candidate.doubts],
            "warnings": [scrub(warning) for warning in candidate.warnings],
            "review": review and review.model_copy(update={"note": redact(review.note, others.in_part(review.note))}),
        }
    )


def _slug(name: str) -> str:
    """Letters and digits only, and few enough that no file system refuses the name."""
    return re.sub(r"[^\w-]+", "_", plain(name))[:50].strip("_") or "resume"


def _extension(path: str) -> str:
    suffix = PurePosixPath(path).suffix.lower()
    return suffix if _EXTENSIONS.fullmatch(suffix) else ".txt"


def _add(members: dict[str, bytes], stem: str, extension: str, content: bytes) -> str:
    taken = {name.casefold() for name in members}  # Windows and macOS ignore case
    name, copy = stem + extension, 1
    while name.casefold() in taken:
        copy += 1
        name = f"{stem}_{copy}{extension}"
    members[name] = content
    return name


def _zip(members: Mapping[str, bytes]) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()
