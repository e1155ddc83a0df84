"""Where a resume seems to show one item of a requirement, and how far that can be believed."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from rolefit.matching.context import Scope
from rolefit.matching.items import Item, Term
from rolefit.matching.profile import Mention, Profile
from rolefit.matching.terms import BREAK, GENERIC_WEIGHT

Likeness = Mapping[int, float]
"""How alike the item and each retrieved chunk are, from 0 (unrelated) to about 1 (a paraphrase), by the chunk's start."""

_IN_HEADING = 0.8
_IN_SAME_JOB = 0.4
_SCATTERED = 0.7
"""What is left of a phrase when its words are parted: "managed stock for the team" is not "managed the team"."""
_FULL_WEIGHT = 3.0
"""Nobody repeats a long requirement word for word, so weight past this counts for less."""
_UNRETRIEVED = 0.3
_NO_EMBEDDER = 0.6


class Sighting(NamedTuple):
    belief: float
    place: int
    start: int
    end: int
    cover: float
    """The share of the item's words, by weight, that are there."""
    scope: Scope | None


class _Hit(NamedTuple):
    credit: float
    mentions: list[Mention]


def sightings(item: Item, profile: Profile, likeness: Likeness | None) -> list[Sighting]:
    """Best first. `likeness` is None where there is no embedder."""
    hits = [_hits(term, profile) for term in item.terms]
    if any(term.name and not found for term, found in zip(item.terms, hits, strict=True)):
        return []
    jobs = [_by_job(found, profile) for found in hits] if len(hits) > 1 else [{}]
    places = {place for found in hits for place in found}
    seen = []
    for place in places:
        cover = _cover(item, hits, jobs, place, profile)
        chunk = profile.chunks[profile.statements[place].chunk].start
        belief = _belief(cover, _NO_EMBEDDER if likeness is None else likeness.get(chunk, _UNRETRIEVED))
        if belief > 0.05 and cover and (sighting := _sighting(item, hits, place, belief, cover, profile)):
            seen.append(sighting)
    if likeness and not item.named:
        seen += _paraphrases(likeness, {profile.statements[s.place].chunk for s in seen}, profile)
    return sorted(seen, key=lambda s: (-s.belief, profile.statements[s.place].job is None, s.place))


def _belief(cover: float, likeness: float) -> float:
    if cover >= 0.99:
        return 0.97
    return min(0.93, 1 / (1 + math.exp(-(6.0 * cover + 5.5 * likeness - 7.0))))


def _hits(term: Term, profile: Profile) -> dict[int, _Hit]:
    found: dict[int, _Hit] = {}
    for key in sorted(term.keys):
        for place, mentions in profile.mentions.get(key, {}).items():
            own = [m for m in mentions if not profile.is_employer(place, m)] if term.name else mentions
            if own:
                found[place] = _Hit(1.0, found[place].mentions + own if place in found else own)
    if term.parts:
        parts = [_hits(part, profile) for part in term.parts]
        total = sum(part.weight for part in term.parts)
        for place in {place for part in parts for place in part} - found.keys():
            there = [
                (part.weight, hit[place].mentions) for part, hit in zip(term.parts, parts, strict=True) if place in hit
            ]
            chosen = _nearest([mentions for _, mentions in there], there[0][1][0])
            whole = len(there) == len(parts) and _spread(chosen) == 0
            span = Mention(min(m.start for m in chosen), max(m.end for m in chosen), chosen[0].segment)
            found[place] = _Hit(1.0 if whole else _SCATTERED * sum(weight for weight, _ in there) / total, [span])
    return found


def _by_job(hits: dict[int, _Hit], profile: Profile) -> dict[int | None, float]:
    """What a term lends to the other statements of each job that mentions it."""
    lent: dict[int | None, float] = {}
    for place, hit in hits.items():
        if (statement := profile.statements[place]).job is not None:
            credit = hit.credit * (_IN_HEADING if statement.heading else _IN_SAME_JOB)
            lent[statement.job] = max(credit, lent.get(statement.job, 0.0))
    return lent


def _cover(
    item: Item, hits: list[dict[int, _Hit]], jobs: list[dict[int | None, float]], place: int, profile: Profile
) -> float:
    job = profile.statements[place].job
    total = got = 0.0
    for term, found, lent in zip(item.terms, hits, jobs, strict=True):
        credit = found[place].credit if place in found else 0.0
        if term.name and not credit and (item.credential or job not in lent):
            return 0.0
        total += term.weight
        got += term.weight * max(credit, 0.0 if term.weight <= GENERIC_WEIGHT else lent.get(job, 0.0))
    cover = (
        min(1.0, got / min(total, _FULL_WEIGHT + 0.5 * (total - _FULL_WEIGHT))) if total > _FULL_WEIGHT else got / total
    )
    there = [found[place].mentions for found in hits if place in found]
    if len(there) > 1 and cover > 0.4 and not item.credential:
        spread = min(_spread(_nearest(there, anchor)) for anchor in there[0])
        if spread and all(term.weight <= GENERIC_WEIGHT for term in item.terms):
            return cover * _SCATTERED
        if spread >= BREAK * len(there):
            return cover * (1 + _SCATTERED) / 2
    return cover


def _nearest(options: list[list[Mention]], anchor: Mention) -> list[Mention]:
    return [
        min(mentions, key=lambda m: (abs(m.segment - anchor.segment), abs(m.start - anchor.start)))
        for mentions in options
    ]


def _spread(mentions: list[Mention]) -> int:
    return max(m.segment for m in mentions) - min(m.segment for m in mentions)


def _sighting(
    item: Item, hits: list[dict[int, _Hit]], place: int, belief: float, cover: float, profile: Profile
) -> Sighting | None:
    there = [
        (term.weight, found[place].mentions) for term, found in zip(item.terms, hits, strict=True) if place in found
    ]
    _, anchors = max(there, key=lambda pair: pair[0])
    anchor = next((m for m in anchors if not profile.scope_at(place, m.start)), anchors[0])
    chosen = _nearest([mentions for _, mentions in there], anchor)
    scope = profile.scope_at(place, anchor.start)
    if scope and scope.mood == "others":
        names_the_work = any(scope.cue[0] <= m.start < scope.cue[1] for m in chosen)
        scope = None if item.about_others or names_the_work else scope
    return Sighting(belief, place, min(m.start for m in chosen), max(m.end for m in chosen), cover, scope)


def _paraphrases(likeness: Likeness, done: set[int], profile: Profile) -> list[Sighting]:
    """Retrieved chunks that share no word with the item. The whole chunk is the evidence."""
    seen = []
    for start, alike in likeness.items():
        place = profile.by_chunk[start][0]
        number = profile.statements[place].chunk
        if number not in done and (belief := _belief(0.0, alike)) > 0.05:
            scope = next((s for other in profile.by_chunk[start] for s in profile.scopes_in(other)), None)
            seen.append(Sighting(belief, place, start, profile.chunks[number].end, 0.0, scope))
    return seen
