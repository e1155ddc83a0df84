"""A report without the applicants' names, e-mail addresses, phone numbers and file names."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import TypeVar

from pydantic import BaseModel

from rolefit.model.judgement import Assessment, Evidence
from rolefit.model.report import Candidate, Report, SetAside
from rolefit.privacy.redaction import MARK, find_contacts, find_phrases, fold, redact, words
from rolefit.resume.lines import Range
from rolefit.resume.model import Resume

_USER_NAME = re.compile(r"[._]\w|[\d@]")
Model = TypeVar("Model", bound=BaseModel)


class Mentions:
    """Finds any of many people in what a reviewer or the run wrote, which may speak of anybody in the pool."""

    def __init__(self, candidates: Sequence[Candidate], files: Sequence[SetAside], keep: Iterable[str] = ()) -> None:
        paths = [each.path for each in candidates] + [each.path for each in files if each.path]
        names = [each.name for each in candidates if each.name]
        phrases = [
            *paths,
            *(path.rpartition("/")[2] for path in paths),
            *names,
            *(each.email or "" for each in candidates),
        ]
        self._phrases = {fold(phrase) for phrase in phrases} - set(keep)
        self._words = words(" ".join(names)) - set(keep)

    def in_full(self, text: str) -> list[Range]:
        """Whole names, e-mail addresses and file names: the only ways in which the program speaks of somebody."""
        return find_phrases(text, self._phrases) if text else []

    def in_part(self, text: str) -> list[Range]:
        """Those, and a first or last name alone, as a reviewer writes it."""
        return _used_as_names(text, self._words & words(text)) + self.in_full(text)


class Identity:
    """Finds one applicant in their own resume and in what was written about it."""

    def __init__(self, candidate: Candidate, resume: Resume | None, job_words: set[str]) -> None:
        self.resume = resume
        self._spans = [(span.start, span.end) for span in resume.spans if span.kind == "identity"] if resume else []
        self._phones = resume.phones if resume else []
        names = {name for name in (candidate.name, resume and resume.name) if name}
        # Where no name was found, or the wrong one, the file's name or the e-mail address may well hold the real one.
        mailbox = {word for word in words((candidate.email or "").partition("@")[0]) if len(word) > 2}
        self._words = words(" ".join(names) or PurePosixPath(candidate.path).stem) | mailbox
        # Ruby and Julia are skills too. Hiding the skill would spoil the evidence, and give the name away.
        self._name_words = self._words - job_words - words(" ".join(resume.skills if resume else []))
        phrases = [
            *names,
            candidate.email or "",
            *file_names(candidate.path, *candidate.possible_duplicates),
            candidate.source,
        ]
        phrases += [joint.join(name.split()) for name in names for joint in ("", ".", "-", "_")]
        self._phrases = {fold(unicodedata.normalize("NFC", phrase)) for phrase in phrases if phrase}
        # Few texts hold anything to hide, and a look for these few words tells which.
        self._clues = [*self._words, *(each for each in self._phrases if not any(word in each for word in self._words))]

    def judged(self, text: str, known: Iterable[Range] = ()) -> str:
        """Text of the resume, or by a judge, who saw only the blind text."""
        found = [*known, *find_contacts(text, self._phones)]
        folded = fold(text)
        if any(clue in folded for clue in self._clues):
            found += _used_as_names(text, self._name_words) + find_phrases(text, self._phrases)
        return redact(text, found) if found else text

    def free(self, text: str, known: Iterable[Range] = ()) -> str:
        """Text that was never blind, such as a note or hidden text: any part of the name goes, in any case."""
        spans = {fold(self.resume.text[start:end].strip()) for start, end in self._spans} if self.resume else set()
        phrases = self._words | self._phrases | {span for span in spans if len(span) > 4}  # not "he" or "Ms."
        return redact(text, [*known, *find_phrases(text, phrases), *find_contacts(text, self._phones)])

    def excerpt(self, text: str, start: int) -> str:
        """The span of the resume that begins at `start`."""
        end = start + len(text)
        return self.judged(
            text, [(max(a, start) - start, min(b, end) - start) for a, b in self._spans if a < end and b > start]
        )


def _used_as_names(text: str, names: set[str]) -> list[Range]:
    """Many plain words are somebody's name (will, young, park), so one counts with a capital, or inside a user name."""
    return [
        (start, end)
        for start, end in find_phrases(text, names)
        if not text[start].islower() or text[start - 1 : start] in ("@", "_") or _USER_NAME.match(text, end)
    ]


def file_names(*paths: str) -> list[str]:
    return [*paths, *(PurePosixPath(path).name for path in paths)]


def anonymize(report: Report, resumes: Mapping[str, Resume]) -> Report:
    """Each candidate's name and paths become "Candidate" and a reference that is the same in every run.

    `resumes` is keyed by `document_id`. Without a candidate's resume, the name and e-mail address that the report knows
    are still hidden, and whatever looks like a phone number. Ids, scores and the offsets of quotes stay.
    """
    labels, job_words = _labels(report.candidates), _job_words(report)
    pool = Mentions(report.candidates, report.set_aside, keep=job_words)
    candidates = [
        _candidate(each, resumes.get(each.document_id), job_words, labels, pool) for each in report.candidates
    ]
    set_aside = [_set_aside(each, number, labels) for number, each in enumerate(report.set_aside, 1)]
    notices = [redact(notice, pool.in_full(notice)) for notice in report.notices]
    return report.model_copy(
        update={"candidates": candidates, "set_aside": set_aside, "notices": notices, "resumes": ""}
    )


def blind_text(report: Report, candidate: Candidate, resume: Resume) -> str:
    """The whole resume, with a mark wherever the applicant's identity stood."""
    return Identity(candidate, resume, _job_words(report)).excerpt(resume.text, 0)


def _job_words(report: Report) -> set[str]:
    return words(" ".join([report.job.title, *(each.text for each in report.job.requirements)]))


def _labels(candidates: Sequence[Candidate]) -> dict[str, str]:
    taken: dict[str, str] = {}
    for candidate in candidates:
        label = f"Candidate {reference(candidate.document_id)}"
        taken[f"{label} ({candidate.rank})" if label in taken else label] = candidate.path
    return {path: label for label, path in taken.items()}


def _candidate(
    candidate: Candidate, resume: Resume | None, job_words: set[str], labels: dict[str, str], pool: Mentions
) -> Candidate:
    identity, label, review = Identity(candidate, resume, job_words), labels[candidate.path], candidate.review
    return candidate.model_copy(
        update={
            "name": label,
            "path": label,
            "source": label,
            "email": None,
            "possible_duplicates": [labels.get(path, MARK) for path in candidate.possible_duplicates],
            "summary": candidate.summary and identity.judged(candidate.summary),
            "doubts": [identity.judged(doubt) for doubt in candidate.doubts],
            "warnings": [identity.free(warning) for warning in candidate.warnings],
            "hidden_text": candidate.hidden_text and identity.free(candidate.hidden_text),
            "review": review
            and review.model_copy(update={"note": identity.free(review.note, pool.in_part(review.note))}),
            "assessments": [_assessment(each, identity) for each in candidate.assessments],
        }
    )


def _assessment(assessment: Assessment, identity: Identity) -> Assessment:
    llm, error = assessment.llm, assessment.llm_error
    return _changed(
        assessment,
        reason=identity.judged(assessment.reason),
        evidence=_quotes(assessment.evidence, identity),
        llm=llm and _changed(llm, reason=identity.judged(llm.reason), evidence=_quotes(llm.evidence, identity)),
        llm_error=error and identity.judged(error),
    )


def _quotes(evidence: list[Evidence], identity: Identity) -> list[Evidence]:
    return [_changed(each, quote=identity.excerpt(each.quote, each.start)) for each in evidence]


def _changed(model: Model, **fields: object) -> Model:
    """A copy only where a field differs: copying every assessment of a big pool would be most of the work."""
    return model if fields.items() <= vars(model).items() else model.model_copy(update=fields)


def _set_aside(file: SetAside, number: int, labels: dict[str, str]) -> SetAside:
    paths = file_names(*(path for path in (file.path, file.source, file.belongs_to) if path))
    detail = redact(file.detail, find_phrases(file.detail, map(fold, paths)) + find_contacts(file.detail))
    # The detail of a file that belongs to somebody is about that person, and the reason already says the rest.
    return file.model_copy(
        update={
            "path": file.path and f"File {number}",
            "source": None,
            "belongs_to": file.belongs_to and labels.get(file.belongs_to, MARK),
            "detail": "" if file.belongs_to else detail,
        }
    )


def reference(document_id: str) -> str:
    """A code that stands for a resume where names are hidden. Unlike a rank, it is the same in every run."""
    letters = "BCDFGHJKLMNPQRSTVWXZ"  # no vowels, so no words
    number = int.from_bytes(hashlib.sha256(document_id.encode()).digest()[:8])
    return "".join(letters[number // 20**place % 20] for place in range(3)) + f"-{number // 20**3 % 10_000:04}"
