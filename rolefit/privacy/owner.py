"""Tells the applicant's own e-mail address and phones from a referee's or an employer's.

They link duplicates and cover letters, so one that is in doubt is left out.
"""

import re
from bisect import bisect_right
from typing import NamedTuple

from rolefit.privacy.contact import clean_email, phone_key
from rolefit.resume.lexicon import WORD, fold, phrases, terms
from rolefit.resume.lines import Range, TextLine, row_at
from rolefit.resume.sections import UNTITLED, Section

_OTHER_PERSON = re.compile(
    rf"{phrases('privacy/identity', 'other_people').pattern}(?! (?:available|on request|upon request))"
)
_SHARED_MAILBOXES = terms("privacy/identity", "shared_mailboxes")
_PERSONAL_SITE_MAILBOXES = ("hello", "contact", "info")
_PROFILE = re.compile(r"linkedin|github")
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
_TOP_ROWS = 12
_FOREIGN = "foreign"


class Contact(NamedTuple):
    """An address or a number, and where it stands."""

    written: str
    row: int
    topic: str
    """Its section's topic, or _FOREIGN where the words around it give it to someone else."""
    before: str
    """The folded line, up to it."""


def contacts_at(ranges: list[Range], text: str, lines: list[TextLine], sections: list[Section]) -> list[Contact]:
    found = []
    for start, end in ranges[:50]:
        row = row_at(lines, start)
        section = sections[bisect_right(sections, start, key=lambda section: section.start) - 1]
        before = lines[row].folded[max(0, start - lines[row].start - 200) : start - lines[row].start]
        above = [line.folded[:200] for line in lines[_paragraph_start(lines, row) : row] if line.start >= section.start]
        foreign = section.topic == "references" or any(map(_OTHER_PERSON.search, [*above, before]))
        topic = _FOREIGN if foreign and not _INVITATION.search(before) else section.topic
        nearby = lines[max(0, row - 2) : row + 3]
        if topic in _ELSEWHERE and any(_PROFILE.search(line.folded, 0, 200) for line in nearby):
            topic = "other"  # a sidebar or a footer with no heading of its own
        found.append(Contact(text[start:end], row, topic, before))
    return found


def _paragraph_start(lines: list[TextLine], row: int) -> int:
    first = row
    while first > max(0, row - _NEAR - 1) and not lines[first].after_gap:
        first -= 1
    return first


def own_email(emails: list[Contact], name: str | None) -> Contact | None:
    """Picks the address likeliest to be the applicant's. Once `name` is known, one that contains it is preferred."""
    words = [word for word in WORD.findall(fold(name or "")) if len(word) > 2]

    def score(email: Contact) -> int:
        address = fold(clean_email(email.written))
        mailbox = address.partition("@")[0]
        shared = mailbox in _SHARED_MAILBOXES
        named = sum(word in (address if shared else mailbox) for word in words)
        if email.topic == _FOREIGN:  # A footer may follow the references, but a relative shares a surname.
            return int(named >= 2)
        if shared and not named:
            return int(email.topic in (UNTITLED, "contact") and mailbox in _PERSONAL_SITE_MAILBOXES)
        if email.topic in (UNTITLED, "contact") or _INVITATION.search(email.before):
            return 3 + 2 * bool(named)
        return 4 if named else int(email.topic not in _ELSEWHERE or (name is None and not WORD.search(email.before)))

    best = max(emails, key=score, default=None)
    return best if best and score(best) else None


def own_contacts(
    emails: list[Contact], phones: list[Contact], lines: list[TextLine], name: str, is_resume: bool
) -> tuple[str | None, list[str]]:
    """The applicant's address, and their numbers as keys. `name` is empty where none was found."""
    if not is_resume:
        emails, phones = _in_letter(emails, lines, name), _in_letter(phones, lines, name)
    email = own_email(emails, name)
    rows = _name_rows(lines, name) + ([email.row] if email else []) if phones else []
    return clean_email(email.written) if email else None, _own_phones(phones, lines, rows)


def _in_letter(found: list[Contact], lines: list[TextLine], name: str) -> list[Contact]:
    """Keeps the contacts tied to the name, since a letter or certificate also has its recipient's or issuer's."""
    rows = _name_rows(lines, name)
    words = [word for word in WORD.findall(fold(name)) if len(word) > 2]

    def is_tied(seen: Contact) -> bool:
        letterhead = seen.row == 1 and 0 in rows
        bears_name = any(word in fold(seen.written).partition("@")[0] for word in words)
        return letterhead or bears_name or _is_beside(seen.row, rows, lines) or bool(_INVITATION.search(seen.before))

    return [seen._replace(topic="contact") for seen in found if seen.topic != _FOREIGN and is_tied(seen)]


def _name_rows(lines: list[TextLine], name: str) -> list[int]:
    wanted = fold(name)
    return [row for row, line in enumerate(lines) if name and wanted in line.folded and len(line.text) < 150][:10]


def _own_phones(phones: list[Contact], lines: list[TextLine], rows: list[int]) -> list[str]:
    """Returns the keys of the applicant's numbers. `rows` are the lines with their name or e-mail address."""
    keys = []
    for phone in phones:
        if phone.topic == _FOREIGN or (_NOT_A_LINE.search(phone.before) and not _PHONE_LABEL.search(phone.before)):
            continue
        at_top = phone.topic == "contact" or (phone.topic == UNTITLED and phone.row < _TOP_ROWS)
        if at_top or _is_beside(phone.row, rows, lines, phone.topic in _ELSEWHERE) or _INVITATION.search(phone.before):
            keys.append(phone_key(phone.written))
    return [key for key in dict.fromkeys(keys) if len(key) >= 7 and not _FILLER_NUMBER.fullmatch(key)]


def _is_beside(row: int, others: list[int], lines: list[TextLine], closely: bool = False) -> bool:
    """True if the row is near one of the other rows, and in the same paragraph."""
    pairs = (sorted((row, other)) for other in others if abs(row - other) <= (1 if closely else _NEAR + 1))
    return any(not any(line.after_gap for line in lines[first + 1 : last + 1]) for first, last in pairs)
