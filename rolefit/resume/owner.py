"""Tells the applicant's own e-mail address and phones from a referee's or an employer's.

They link duplicates and cover letters, so one that is in doubt is left out.
"""

import re
from bisect import bisect_right
from typing import NamedTuple

from rolefit.resume.contact import clean_email, phone_key
from rolefit.resume.lexicon import WORD, fold, phrases, terms
from rolefit.resume.lines import Line, Range
from rolefit.resume.sections import UNTITLED, Section

_OTHER_PERSON = re.compile(rf"{phrases('identity', 'other_people').pattern}(?! (?:available|on request|upon request))")
_SHARED_MAILBOXES = terms("identity", "shared_mailboxes")
_NOT_A_LINE = re.compile(
    r"\b(?:fax|f|id|no|nr|number|licen[cs]e|npi|isbn|issn|doi|orcid|ssn|dni|passport|reg|pin|nmc|iban|\w*nummer)\b\W{0,4}$"
)
_PHONE_LABEL = re.compile(r"(?:phone|tel|mob|cell|contact|whatsapp|handy)[\w. ]{0,12}\W{0,4}$")
_INVITATION = re.compile(
    r"\b(?:(?:reach|call|contact|phone|text|e-?mail) me|i can be (?:reached|contacted)|erreichen sie mich)\b"
)
_FILLER_NUMBER = re.compile(r"(\d)\1+|0?1234567(?:890?)?|9876543210|\d{0,3}5555555|1234567891")
_ELSEWHERE = ("experience", "education", "projects", "certifications")
_NEAR = 3  # lines


class Sighting(NamedTuple):
    """An address or a number that nothing marks as someone else's."""

    written: str
    row: int
    topic: str
    before: str
    """The folded line, up to it."""


def sightings(ranges: list[Range], text: str, lines: list[Line], sections: list[Section]) -> list[Sighting]:
    found = []
    for start, end in ranges[:50]:
        row = bisect_right(lines, start, key=lambda line: line.start) - 1
        section = sections[bisect_right(sections, start, key=lambda section: section.start) - 1]
        before = lines[row].folded[max(0, start - lines[row].start - 200) : start - lines[row].start]
        above = [line.folded[:200] for line in lines[_paragraph_start(lines, row) : row] if line.start >= section.start]
        foreign = section.topic == "references" or any(map(_OTHER_PERSON.search, [*above, before]))
        found.append(
            Sighting(
                text[start:end], row, "foreign" if foreign and not _INVITATION.search(before) else section.topic, before
            )
        )
    return found


def _paragraph_start(lines: list[Line], row: int) -> int:
    first = row
    while first > max(0, row - _NEAR - 1) and not lines[first].after_gap:
        first -= 1
    return first


def own_email(emails: list[Sighting], name: str | None) -> Sighting | None:
    """Before the name is known, the likeliest address; after, one that bears the name comes first."""
    words = [word for word in WORD.findall(fold(name or "")) if len(word) > 2]

    def score(email: Sighting) -> int:
        address = fold(clean_email(email.written))
        mailbox = address.partition("@")[0]
        shared = mailbox in _SHARED_MAILBOXES
        named = sum(word in (address if shared else mailbox) for word in words)
        if email.topic == "foreign":  # A footer may follow the references, but a relative shares a surname.
            return int(named >= 2)
        if shared and not named:
            return int(email.row <= _NEAR and mailbox in ("hello", "contact", "info"))
        if email.topic in (UNTITLED, "contact") or _INVITATION.search(email.before):
            return 3 + 2 * bool(named)
        return 4 if named else int(email.topic not in _ELSEWHERE or (name is None and not WORD.search(email.before)))

    best = max(emails, key=score, default=None)
    return best if best and score(best) else None


def own_phones(phones: list[Sighting], lines: list[Line], rows: list[int], is_resume: bool) -> list[str]:
    """`rows` are the lines with the applicant's name or e-mail address. A letter's head has its recipient's number too."""
    keys = []
    for phone in phones:
        if phone.topic == "foreign" or (_NOT_A_LINE.search(phone.before) and not _PHONE_LABEL.search(phone.before)):
            continue
        beside = any(
            abs(row - phone.row) <= _NEAR + 1
            and not any(line.after_gap for line in lines[min(row, phone.row) + 1 : max(row, phone.row) + 1])
            for row in rows
        )
        at_top = is_resume and (phone.topic == "contact" or (phone.topic == UNTITLED and phone.row < 12))
        if beside or at_top or _INVITATION.search(phone.before):
            keys.append(phone_key(phone.written))
    return [key for key in dict.fromkeys(keys) if len(key) >= 7 and not _FILLER_NUMBER.fullmatch(key)]
