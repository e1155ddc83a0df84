"""Saying when a search by meaning found nothing that really matches.

It goes by the words, because similarity cannot tell: "zookeeper" is nearer to "Bookkeeper" than "container
orchestration" is to a line on Kubernetes.
"""

from collections.abc import Sequence

from rolefit.retrieval.keywords import STOP_WORDS, WORD, stem, tokenize
from rolefit.text import clip, listing

_WORD_LIMIT = 40


def missing_words(query: str, passages: Sequence[str]) -> list[str]:
    """A notice, if the passages that were found lack any word of the query."""
    asked = {stem(word): f"“{clip(word, _WORD_LIMIT)}”" for word in WORD.findall(query) if stem(word) not in STOP_WORDS}
    found = {token for passage in passages for token in tokenize(passage)}
    missing = [word for token, word in asked.items() if token not in found]
    if not passages or not missing:
        return []
    words = listing(missing, "or")
    if len(missing) == len(asked):
        return [f"Nothing really matched: no passage has {words}. The nearest in meaning may be unrelated."]
    return [f"None of these passages has {words}, so they match only in part."]
