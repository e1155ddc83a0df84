"""Recognises fields of study and of work, also where they are abbreviated."""

import re
from functools import lru_cache

from rolefit.resume.lexicon import fold, table, terms

QUALIFIERS = terms("subjects", "qualifiers")
JOINTS = terms("subjects", "joints")
TOKEN = re.compile(r"[^\W\d_]+(?:[&'][^\W\d_]+)*")
_WORDS = terms("subjects", "subjects") | QUALIFIERS
_ENDINGS = tuple(terms("subjects", "endings"))
_SPELLED_OUT = {fold(short): field for field, forms in table("subjects", "short_forms").items() for short in forms}


@lru_cache(maxsize=8192)
def is_subject(word: str, *, abbreviated: bool = False) -> bool:
    """True for a folded word that names a field or qualifies one."""
    return word in _WORDS or (len(word) > 6 and word.endswith(_ENDINGS)) or (abbreviated and word in _SPELLED_OUT)


def only_subjects(folded: str) -> bool:
    """True for "global marketing and sales", and false for "orme steel"."""
    words = [word for word in TOKEN.findall(folded) if word not in JOINTS]
    return bool(words) and all(map(is_subject, words))


def spelled_out(field: str) -> str:
    """A field with its short forms and foreign words in English: "Mech. Engg" is "mechanical engineering"."""
    return TOKEN.sub(
        lambda word: _SPELLED_OUT.get(fold(word[0]), word[0]), re.sub(r"(?<=\b\w)\.(?=\w\b)|\.(?= |$)", "", field)
    )
