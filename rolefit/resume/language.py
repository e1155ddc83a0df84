"""Detect a text's language, from its script or its commonest words.

General detectors were measured against this. They name a language for a bare list of skills, which would flag an
English resume as foreign, and most take half a second and 60 MB to load in every worker.
"""

import re
from collections import Counter

from rolefit.resume.lexicon import table

_SAMPLE = 4000
_FEWEST_WORDS = 4  # different known words; a shorter text could be anything
_ENGLISH_LEAD = 1.5  # Names of employers and places put foreign words into English resumes, but never this many.

_WORDS = {
    code: {*words, *(word.upper() for word in words if len(word) > 5)}
    for code, words in table("languages", "words").items()
}
_LANGUAGES_OF = {word: [code for code in _WORDS if word in _WORDS[code]] for word in set().union(*_WORDS.values())}
_SCRIPTS = {code: re.compile(f"[{letters}]") for code, (letters,) in table("languages", "scripts").items()}
_MARKS = {code: re.compile(f"[{letters}]") for code, (letters,) in table("languages", "marks").items()}
_BEYOND_LATIN = re.compile("[\u0370-\u1dff\u3040-\ud7a3]")


def detect_language(text: str) -> str | None:
    """Return an ISO 639-1 code, or None where the text is too short to tell."""
    sample = text[:_SAMPLE]
    tokens = sample.replace(":", " ").split()
    if len(_BEYOND_LATIN.findall(sample)) > len(tokens) and (code := _by_script(sample, len(tokens))):
        return code
    counts = Counter(filter(_LANGUAGES_OF.__contains__, tokens))
    scores = dict.fromkeys(_WORDS, 0.0)
    for word, count in counts.items():
        for code in _LANGUAGES_OF[word]:
            scores[code] += count**0.5  # so that one repeated word, such as "de" in place names, cannot decide
    scores["en"] *= _ENGLISH_LEAD
    best = max(scores, key=scores.__getitem__)
    return best if len(counts.keys() & _WORDS[best]) >= _FEWEST_WORDS else None


def _by_script(sample: str, words: int) -> str | None:
    for code, script in _SCRIPTS.items():
        letters = len(script.findall(sample))
        if letters > max(words, 20) and (code not in _MARKS or len(_MARKS[code].findall(sample)) > letters / 50):
            return code
    return None
