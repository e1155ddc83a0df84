"""Saying when a search by meaning found nothing that really matches.

It goes by the words, because similarity cannot tell: "zookeeper" is nearer to "Bookkeeper" than "container
orchestration" is to a line on Kubernetes.
"""

from rolefit.retrieval.keywords import STOP_WORDS, WORD, stem, tokenize
from rolefit.service.library import Results
from rolefit.text import clip, listing

_WORD_LIMIT = 40


class CheckedResults(Results):
    notices: list[str]
    """Says so if the hits lack words of the query, and may be unrelated."""


def checked(results: Results, query: str) -> CheckedResults:
    asked = {stem(word): f"“{clip(word, _WORD_LIMIT)}”" for word in WORD.findall(query) if stem(word) not in STOP_WORDS}
    found = {token for hit in results.hits for token in tokenize(hit.text)}
    missing = [word for token, word in asked.items() if token not in found]
    notices = []
    if results.hits and len(missing) == len(asked):
        words = listing(missing, "or") or "these words"
        notices.append(f"Nothing really matched: no passage has {words}. The nearest in meaning may be unrelated.")
    elif results.hits and missing:
        notices.append(f"None of these passages has {listing(missing, 'or')}, so they match only in part.")
    return CheckedResults(**dict(results), notices=notices)
