"""The vocabulary's other names for a term.

The judge's vocabulary also pairs everyday words that are merely alike, such as target and goal, which an exact search
must keep apart. So of a built-in line in lower case, only the abbreviations and the other spellings count.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from rolefit.decoding import decode_text
from rolefit.index.people.words import tokens_of
from rolefit.matching.vocabulary import load_vocabulary
from rolefit.matching.wording import DATA


class Aliases:
    def __init__(self, own_file: Path | None) -> None:
        groups = [
            [term, *(alias for alias in aliases if _is_another_name(term, alias))]
            for file in sorted((DATA / "vocabulary").iterdir(), key=lambda file: file.name)
            for term, *aliases in _entries(file.read_text(encoding="utf-8"))
        ]
        if own_file:
            load_vocabulary(own_file)  # which says what is wrong with the file, if anything is
            groups += _entries(decode_text(own_file.read_bytes(), str(own_file)))
        self._names: dict[tuple[str, ...], dict[tuple[str, ...], str]] = defaultdict(dict)
        for group in groups:
            names = {tokens: name for name in reversed(group) if (tokens := tokens_of(name))}
            for tokens in names:
                self._names[tokens].update(reversed(names.items()))

    def of(self, term: str) -> list[str]:
        own = tokens_of(term)
        return [name for tokens, name in self._names.get(own, {}).items() if tokens != own]


def _entries(vocabulary: str) -> Iterator[list[str]]:
    """Each line's term, followed by its aliases."""
    for entry in vocabulary.replace("[", "").replace("]", "").splitlines():
        term, _, aliases = entry.partition("<")[0].partition("=")
        if aliases and not term.lstrip().startswith("#"):
            yield [name.strip() for name in (term, *aliases.split(","))]


def _is_another_name(term: str, alias: str) -> bool:
    return not (term + alias).islower() or "".join(tokens_of(term)) == "".join(tokens_of(alias))
