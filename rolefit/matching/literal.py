"""Finds the words of a requirement in a resume, under any alias, and notes what qualifies them there."""

from collections.abc import Iterator
from typing import NamedTuple

from rolefit.matching.analysis import Analysis
from rolefit.matching.assertion import Scope
from rolefit.matching.items import Group, Item, Term
from rolefit.matching.statements import Mention
from rolefit.matching.terms import BREAK, GENERIC_WEIGHT

WHOLE = 0.99
_IN_THE_TITLE = 0.8
"""What a word is worth to a statement that lacks it, where the title of its position has it."""


class Occurrence(NamedTuple):
    """The words of one item in one statement."""

    item: Item
    statement: int
    start: int
    end: int
    cover: float
    """The share of the item's words, by weight, that are there."""
    scattered: bool
    """They are parted: "managed stock for the team" is not "managed the team"."""
    scope: Scope | None
    """Where set, the statement does not claim them as the applicant's own work."""
    implied: bool = False
    """As in `Mention`, for any of the words."""

    @property
    def whole(self) -> bool:
        return self.cover >= WHOLE and not self.scattered


def occurrences(group: Group, analysis: Analysis) -> list[Occurrence]:
    """The statements with all of an item's words, or else the one with most of them. The fullest come first."""
    found = [each for item in group for each in _of_item(item, analysis)]
    return sorted(
        found,
        key=lambda each: (
            not each.whole,
            -each.cover,
            analysis.statements[each.statement].position is None,
            each.implied,
            analysis.statements[each.statement].heading,
            each.statement,
        ),
    )


def _of_item(item: Item, analysis: Analysis) -> Iterator[Occurrence]:
    for place, (mention, *_) in analysis.mentions(frozenset([item.acronym])).items() if item.acronym else ():
        yield Occurrence(item, place, mention.start, mention.end, 1.0, False, analysis.scope_of(mention))
    names = [analysis.mentions(term.keys) for term in item.terms if term.name]
    if not all(names):
        return
    hits: dict[int, list[tuple[float, list[Mention]]]] = {}
    for term in item.terms:
        for place, weight, mentions in _hits(term, analysis):
            hits.setdefault(place, []).append((weight, mentions))
    # "Building services in Go" asks for Go, so beside a name the commonest words are not needed.
    total = sum(term.weight for term in item.terms if not names or term.weight > GENERIC_WEIGHT)
    covers = {
        place: min(1.0, (weight + _from_title(item, place, analysis)) / total)
        for place, there in hits.items()
        if 2 * (weight := sum([weight for weight, _ in there])) >= total and all(place in each for each in names)
    }
    for place in [place for place in covers if covers[place] >= WHOLE] or sorted(covers, key=covers.__getitem__)[-1:]:
        yield _occurrence(item, place, hits[place], covers[place], analysis)


def _hits(term: Term, analysis: Analysis) -> Iterator[tuple[int, float, list[Mention]]]:
    """A phrase counts in full where it stands whole, and otherwise by those of its words that are there."""
    whole = analysis.mentions(term.keys)
    yield from ((place, term.weight, mentions) for place, mentions in whole.items())
    for part in term.parts:
        share = term.weight * part.weight / sum(each.weight for each in term.parts)
        yield from (
            (place, share, found) for place, found in analysis.mentions(part.keys).items() if place not in whole
        )


def _from_title(item: Item, place: int, analysis: Analysis) -> float:
    if len(item.terms) == 1 or (title := analysis.title_of.get(analysis.statements[place].position)) is None:
        return 0.0
    lent = (term for term in item.terms if title in (found := analysis.mentions(term.keys)) and place not in found)
    return _IN_THE_TITLE * sum(term.weight for term in lent)


def _occurrence(
    item: Item, place: int, there: list[tuple[float, list[Mention]]], cover: float, analysis: Analysis
) -> Occurrence:
    heaviest, anchors = max(there, key=lambda hit: hit[0])
    claimed = [each for each in anchors if not analysis.scope_of(each) and not analysis.is_employer(each)]
    anchor = min(claimed or anchors, key=lambda each: each.implied)
    chosen = [
        min(mentions, key=lambda m: (abs(m.segment - anchor.segment), abs(m.start - anchor.start), m.implied))
        for _, mentions in there
    ]
    spread = max(each.segment for each in chosen) - min(each.segment for each in chosen)
    parted = spread >= BREAK * len(chosen) or (spread > 0 and len(item.terms) <= 2 and not item.named)
    scattered = parted and not item.credential and item.text.lower() not in analysis.text_of(place).lower()
    start, end = min(each.start for each in chosen), max(each.end for each in chosen)
    scopes = [
        (weight, scope) for (weight, _), each in zip(there, chosen, strict=True) if (scope := analysis.scope_of(each))
    ]
    scope = next((scope for weight, scope in scopes if weight == heaviest or scope.assertion == "received"), None)
    if scope and _is_asked_for(scope, item, chosen):
        scope = None
    if not item.about_setting and all(map(analysis.is_employer, chosen)):
        scope = Scope(
            "product" if item.named and any(t.keys & analysis.vocabulary.names for t in item.terms) else "employer",
            start,
            end,
            (start, end),
        )
    return Occurrence(item, place, start, end, cover, scattered, scope, any(each.implied for each in chosen))


def _is_asked_for(scope: Scope, item: Item, mentions: list[Mention]) -> bool:
    """True where the requirement wants just that: "safety training" is received, and recruiting is about others."""
    if scope.assertion == "member":  # a membership counts for anything but a certificate
        return not item.credential
    in_the_cue = any(scope.cue[0] <= each.start < scope.cue[1] for each in mentions)
    if scope.assertion == "received":
        return len(mentions) > 1 and (item.terms[-1].text.endswith("ing") or item.text.lower().startswith("attend"))
    return scope.assertion == "others" and (item.about_others or in_the_cue)
