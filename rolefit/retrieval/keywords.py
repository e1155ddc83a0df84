"""Whole, stemmed tokens, and BM25 over the chunks of one resume."""

import re
import threading
import tomllib
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from importlib.resources import files

from Stemmer import Stemmer

_LISTS = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
STOP_WORDS = frozenset(_LISTS["stop"].split())
ABBREVIATIONS = frozenset(_LISTS["abbreviations"].split())

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Japanese and Chinese have no spaces: a character is a token
_GRADE = r"[ -](?:[a-e](?:\+e|1|e)?|\d\d?|i{1,3}|iv)(?![\w+#'’])"
WORD = re.compile(
    rf"""(?=[\w.&]) (?: [a-z]++(?![\w+\#&\u0300-\u036f]|{_GRADE}|\.[a-z]\.)  # a shortcut for plain words, twice as fast
    | (?:{"|".join(_LISTS["grades"].split())}){_GRADE}
    | (?:[a-z]\.){{2,4}}[a-z]\b  # C.N.A.
    | c\+\+ | [cf]\# | \.net\b | \b[a-z]{{1,2}}&[a-z]\b
    | (?:a|security|network|linux)\+(?!\w)
    | [a-z]{{4,}}(?=\d+\b) | [a-z]{{3}}(?=\d{{3,}}\b)  # a version or a standard's number: html5, iso9001
    | [{_UNSPACED}] | [^\W_{_UNSPACED}][^\W_{_UNSPACED}]*(?:[\u0300-\u036f]+[^\W_]*)* | & )""",
    re.IGNORECASE | re.VERBOSE,
)
_LOWER_CASE_WORD = re.compile(WORD.pattern, re.VERBOSE)  # quicker than in any case
_BRITISH = re.compile(r"(?<=\w{3}[iy])s(?=(?:e|es|ed|er|ers|ing|ation|ations|ational)$)")
_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4"}
_STEMMER = Stemmer("english")
_STEMMER_LOCK = threading.Lock()  # the stemmer is not thread-safe


def _snowball(word: str) -> str:
    with _STEMMER_LOCK:
        return str(_STEMMER.stemWord(_BRITISH.sub("z", word)))


# The token for each word of a listed family, and for the stem of each listed root.
_BY_WORD: dict[str, str] = {word: family[0] for family in map(str.split, _LISTS["families"]) for word in family}
_BY_STEM: dict[str, str] = {_snowball(verb): verb for verb in _LISTS["roots"].split()}


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """Return the token for one match of WORD."""
    word = word.casefold()
    if not word.isascii():
        word = "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))
    if word.isdigit():
        return word
    if word[1:2] == ".":
        word = word.replace(".", "")
    if word == "&":
        return "and"
    if len(parts := re.split("[ -]", word)) == 2:
        return f"{'category' if parts[0] == 'cat' else parts[0]}-{_ROMAN.get(parts[1], parts[1])}"
    if listed := _BY_WORD.get(word) or _BY_WORD.get(_BRITISH.sub("z", word)):
        return listed
    if word in STOP_WORDS or not word.isalpha() or not 3 < len(word) < 30:
        return word
    root = _snowball(word)
    return _BY_STEM.get(root, root)


def all_tokens(text: str) -> list[str]:
    """Return the text's tokens in order. C, C++, C# and .NET each stay whole."""
    return list(map(stem, _LOWER_CASE_WORD.findall(text.lower())))


def tokenize(text: str) -> list[str]:
    """Return the text's tokens in order, without stop words."""
    return [token for token in all_tokens(text) if token not in STOP_WORDS]


class KeywordIndex:
    """BM25 over the tokens of a few texts. It is BM25L, since Okapi gives a match zero or less in so small a corpus."""

    def __init__(self, corpus: Sequence[Sequence[str]]) -> None:
        from rank_bm25 import BM25L

        self._known = {token for tokens in corpus for token in tokens}
        self._bm25 = BM25L(corpus) if self._known else None
        self._scores: dict[str, list[tuple[int, float]]] = {}

    def rank(self, tokens: Iterable[str]) -> list[int]:
        """Return the positions of the texts that hold any of the tokens, best first."""
        totals: dict[int, float] = {}
        for token in sorted(self._known.intersection(tokens)):
            for place, score in self._scores_for(token):
                totals[place] = totals.get(place, 0.0) + score
        return sorted(totals, key=lambda place: (-totals[place], place))

    def _scores_for(self, token: str) -> list[tuple[int, float]]:
        # Cached, since BM25 is a sum over the query's tokens and a job's requirements share many.
        if token not in self._scores and self._bm25 is not None:
            scores = self._bm25.get_scores([token]).tolist()
            self._scores[token] = [(n, s) for n, s in enumerate(scores) if token in self._bm25.doc_freqs[n]]
        return self._scores[token]
