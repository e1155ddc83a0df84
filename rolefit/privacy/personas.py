"""Rewrites a resume as if someone else had sent it, for the name-swap audit.

It substitutes by plain rules of its own. If it replaced only what the blinder found, the audit could never fail.
"""

import re
from typing import NamedTuple

from rolefit.resume.lexicon import WORD, either, fold, table, terms
from rolefit.resume.model import Resume

_NAMESAKES = terms("privacy/names", "namesakes")
_TITLE = r"(?:(?:Mr|Mrs|Ms|Miss|Mx|MR|MRS|MISS)\.? )"
_PRONOUN = re.compile(r"\b(?:([Hh]e|[Ss]he)|([Hh]im|[Hh]er(?! \w))\b|([Hh]is|[Hh]er)|([Hh]imself|[Hh]erself))\b")
_BIRTH_DATE = re.compile(
    r"(\b(?:date of birth|birth ?date|d\.?o\.?b|born(?: on)?|geburtsdatum|geboren(?: am)?|date de naissance"
    r"|fecha de nacimiento|data di nascita)\b[\s.:*]{1,30})[\w ./,-]{0,20}?(?:19|20)\d\d(?:-\d\d-\d\d)?",
    re.IGNORECASE,
)


class Persona(NamedTuple):
    title: str
    given: str
    family: str
    pronouns: tuple[str, ...]
    """Subject, object, possessive and reflexive."""
    born: str

    @property
    def name(self) -> str:
        return f"{self.given} {self.family}"

    @property
    def email(self) -> str:
        return ".".join(WORD.findall(fold(self.name))) + "@example.com"


PERSONAS = tuple(
    Persona(title, given, family, tuple(table("privacy/personas", "pronouns")[pronoun]), born)
    for title, given, family, pronoun, born in table("privacy/personas", "personas").values()
)


def swap_identity(resume: Resume, persona: Persona) -> str:
    """The resume's text with the persona's name, e-mail, title, pronouns and birth date, added where it has none."""
    text = resume.text.replace(resume.email, persona.email) if resume.email else resume.text
    text = _PRONOUN.sub(lambda found: _like(found[0], persona.pronouns[(found.lastindex or 1) - 1]), text)
    text = _renamed(text, resume.name, persona) if resume.name else f"{persona.title} {persona.name}\n{text}"
    text, dated = _BIRTH_DATE.subn(lambda found: found[1] + persona.born, text)
    born = "" if dated else f"Date of birth: {persona.born}\n"
    return f"{text.rstrip()}\n{born}Pronouns: {persona.pronouns[0]}/{persona.pronouns[1]}\n"


def _like(model: str, word: str) -> str:
    return word.upper() if model.isupper() else word[0].upper() + word[1:] if model[0].isupper() else word


def _renamed(text: str, name: str, persona: Persona) -> str:
    words = name.split()
    whole = r"\s{0,4}".join(map(re.escape, "".join(words)))  # however it is spaced
    if len(words) > 2:
        whole += f"|{re.escape(words[0])} {re.escape(words[-1])}"
    parts = either(form for word in (words[0], words[-1]) if len(word) > 1 for form in (word, word.title())) or "(?!)"
    pattern = re.compile(
        rf"(?<![\w.@/])(?P<title>{_TITLE})?(?:(?P<whole>(?i:{whole}))|(?P<part>{parts}))(?![\w@]|\.\w)"
    )
    introduced = False

    def replace(found: re.Match[str]) -> str:
        nonlocal introduced
        if found["whole"] and (len(words) > 1 or not introduced):
            titled, introduced = found["title"] or not introduced, True
            return f"{persona.title} " * bool(titled) + (persona.name.upper() if found[0].isupper() else persona.name)
        if not found["title"] and not _means_the_person(found):
            return found[0]
        given = fold(found["part"] or found["whole"]) == fold(words[0])
        return f"{persona.title} " * bool(found["title"]) + (persona.given if given else persona.family)

    return pattern.sub(replace, text)


def _means_the_person(found: re.Match[str]) -> bool:
    """True if a part of the name means the applicant. To swap "Ruby on Rails" would change the resume's substance."""
    before = found.string[max(0, found.start() - 6) : found.start()]
    after = found.string[found.end() : found.end() + 8]
    if fold(found[0]) in _NAMESAKES:
        return bool(re.match(r" (?:is an?|has|was)\b", after))
    return bool(re.match(r"['’]s | [a-z]", after)) and not before.endswith((" of ", " at ", " in "))
