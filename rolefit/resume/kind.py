"""Tells a resume from a cover letter, a certificate or something else. In doubt, it is a resume."""

from rolefit.resume.lexicon import phrases
from rolefit.resume.lines import TextLine
from rolefit.resume.model import DocumentKind, Position
from rolefit.resume.sections import Section
from rolefit.resume.work import has_degree, has_occupation

_SALUTATION = phrases("kinds", "salutations")
_CLOSING = phrases("kinds", "closings")
_APPLYING = phrases("kinds", "applying")
_CERTIFYING = phrases("kinds", "certifying")
_CERTIFICATE_TITLE = phrases("kinds", "certificate_titles")
_RECOMMENDING = phrases("kinds", "recommending")
_OTHER = phrases("kinds", "other_documents")
_SAMPLE = 8000
_LONG_WORDS = 40  # A shorter text has too little in it to be called anything else.


def detect_kind(
    lines: list[TextLine], sections: list[Section], positions: list[Position], has_owner: bool
) -> DocumentKind:
    """Returns the kind of document. `has_owner` says that the text gives its writer's name or contact details."""
    core = {section.topic for section in sections} & {"experience", "education", "skills"}
    dated = [position for position in positions if position.began]
    if len(core) + min(len(dated), 2) >= 3 or ("experience" in core and dated):
        return "resume"
    text = " ".join(line.folded for line in lines[:200])[:_SAMPLE]
    if len(set(_OTHER.findall(text))) >= 2 and not dated and not _APPLYING.search(text) and not (core and has_owner):
        return "other"
    if len(core) >= 2 or len(dated) >= 2:
        return "resume"
    if not core and _is_certificate(lines, text):
        return "certificate"
    if (closed := _letter_end(lines, text)) is not None:
        if any(section.topic in core and section.start > closed for section in sections) or any(
            position.start > closed for position in dated
        ):
            return "resume"
        return "other" if _RECOMMENDING.search(text) else "cover_letter"
    if has_owner or dated or len(sections) > 1 or core or len(text.split()) < _LONG_WORDS:
        return "resume"
    return "resume" if has_occupation(text) or has_degree(text) or not text.isascii() else "other"


def _is_certificate(lines: list[TextLine], text: str) -> bool:
    cues = {
        found[0]
        for found in _CERTIFYING.finditer(text, 0, 1000)
        if " i " not in text[max(0, found.start() - 12) : found.start()]
    }
    titled = any(_CERTIFICATE_TITLE.match(line.folded) for line in lines[:3])
    # A profile written by an agency may say "has completed" too.
    return bool(cues) and (titled or any(not cue.startswith("has ") for cue in cues) or len(text) < 400)


def is_closing(line: TextLine) -> bool:
    """True for "Yours sincerely," and the like, under which a letter is signed."""
    found = _CLOSING.match(line.folded)
    return found is not None and len(line.folded) - found.end() < 3


def _letter_end(lines: list[TextLine], text: str) -> int | None:
    """Where the letter closes, if it is one. That takes two of: a salutation, a closing, an application's words."""
    greeted = any(map(_is_salutation, lines[:30]))
    closing = next((line for line in lines[1:200] if _CLOSING.match(line.folded)), None)
    applying = len(set(_APPLYING.findall(text)))
    if greeted + (closing is not None) + (applying > 0) + (applying > 2) < 2:
        return None
    return closing.start if closing else 0


def _is_salutation(line: TextLine) -> bool:
    return bool(_SALUTATION.match(line.folded)) and (len(line.text.split()) <= 6 or line.folded.startswith("dear "))
