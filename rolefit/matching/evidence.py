"""Where a resume seems to show one item of a requirement, and how far that can be believed."""

import math
import re
from typing import NamedTuple

from rolefit.matching.assertion import Scope
from rolefit.matching.items import Item, Term
from rolefit.matching.profile import Mention, Profile, Statement
from rolefit.matching.similarity import Similarities
from rolefit.matching.terms import BREAK, GENERIC_WEIGHT, PLAIN_WEIGHT, weight_of
from rolefit.matching.wording import pattern, stems
from rolefit.retrieval.keywords import stem

_IN_HEADING = 0.8
_IN_SAME_JOB = 0.4
"""What a word is worth to a statement that lacks it, when it is elsewhere in the same job."""
_SCATTERED = 0.7
"""What is left of a phrase when its words are parted: "managed stock for the team" is not "managed the team"."""
_FULL_WEIGHT = 3.0
"""Nobody repeats a long requirement word for word, so weight past this counts half."""
_WHOLE = 0.99
_WORTH_A_LOOK = 0.5
"""Outside the retrieved passages, a statement needs this share of the item's words."""
_FAINT = 0.12
_UNPROVEN_LICENCE = 0.4
"""A licence that is nearly the one asked for is another licence."""
_BY_INITIALS = 0.75
_BY_EMPLOYER = 0.4
_NEAR_MISS = 0.45
"""The most that is believed of a statement with a plain sign of being about something else."""
_STANDS_IN, _STANDS_IN_ERRAND = 0.65, 0.9
"""The likeness to a lacking word at which a statement may be saying it another way."""
_SHORT_ITEM = 3
"""Of so few terms, each one matters."""
_NEXT_WORD = re.compile(r" ([a-z]+)(?<!ed)(?<!ly)\b")


class _Signs(NamedTuple):
    cover: float
    similarity: float
    similarity_of_lacking: float
    similarity_of_title: float
    scattered: float


# A logistic model of whether a statement shows an item, fitted to the development cases and rounded.
_ODDS = _Signs(cover=2.0, similarity=2.0, similarity_of_lacking=2.0, similarity_of_title=2.0, scattered=-2.5)
_BIAS = -4.4
_IF_NAMED = 1.0
_IF_ONE_WORD = -1.0
"""One word is as near to its neighbours (payroll, invoicing) as to its paraphrases."""
_IF_OTHER_KIND = -1.5
"""The vocabulary knows the ways to say "pediatric", so nursing without any of them is other nursing."""
_PER_TERM = -0.3
"""Past two terms. Long texts are more alike than short ones, whatever they say."""
_UNKNOWN = 0.4
"""The likeness assumed for a chunk that was not retrieved, or a statement outside any job."""
_WORDS_ONLY_BIAS, _WORDS_ONLY_PER_COVER = -5.5, 7.0


class Support(NamedTuple):
    probability: float
    place: int
    start: int
    end: int
    cover: float
    """The share of the item's words, by weight, that are there."""
    scope: Scope | None

    @property
    def literal(self) -> bool:
        return self.cover >= _WHOLE


class _Hit(NamedTuple):
    credit: float
    mentions: list[Mention]
    lacking: tuple[Term, ...] = ()


_Hits = dict[int, _Hit]
"""One term's hits, by the statement's place."""


def find_support(item: Item, profile: Profile, similarity: Similarities) -> list[Support]:
    """Best first."""
    seen = _by_words(item, profile, similarity)
    for place, (mention, *_) in profile.mentions.get(item.acronym, {}).items():
        seen.append(
            Support(_BY_INITIALS, place, mention.start, mention.end, _WORTH_A_LOOK, profile.scope_of(place, mention))
        )
    return sorted(
        (_doubting_the_employer(item, each, profile) for each in seen),
        key=lambda s: (
            -s.probability,
            profile.statements[s.place].job is None,
            profile.statements[s.place].heading,
            s.place,
        ),
    )


def _doubting_the_employer(item: Item, seen: Support, profile: Profile) -> Support:
    """A cleaner at a payroll firm has not run a payroll, though a porter at a hospital has worked in one."""
    ends = (Mention(at, at + 1, 0) for at in (seen.start, seen.end - 1))
    if item.about_setting or not seen.cover or not all(profile.is_employer(seen.place, end) for end in ends):
        return seen
    return seen._replace(probability=min(seen.probability, _BY_EMPLOYER))


def _by_words(item: Item, profile: Profile, similarity: Similarities) -> list[Support]:
    hits = [_hits(term, profile) for term in item.terms]
    if any(term.name and not found for term, found in zip(item.terms, hits, strict=True)):
        return []
    total = sum(term.weight for term in item.terms)
    needed = min(total, (total + _FULL_WEIGHT) / 2)
    shares: dict[int, float] = {}
    for term, found in zip(item.terms, hits, strict=True):
        for place, hit in found.items():
            shares[place] = shares.get(place, 0.0) + hit.credit * term.weight / needed
    seen = []
    for place, share in shares.items():
        chunk = profile.statements[place].chunk
        if (share >= _WORTH_A_LOOK or chunk in similarity.chunks) and (
            cover := _cover(item, hits, place, needed, profile)
        ):
            lacking = _lacking(item, hits, place)
            probability = _probability(item, cover, lacking, profile.statements[place], similarity)
            if probability > _NEAR_MISS and (
                _is_near_miss(item, hits, place, lacking, profile, similarity)
                if cover < _WHOLE
                else _is_only_handled(item, hits, place, profile)
            ):
                probability = _NEAR_MISS
            seen += [_support(item, hits, place, probability, cover, profile)] if probability > _FAINT else []
    if similarity.by_meaning and not item.named:
        seen += _paraphrases(item, similarity, {profile.statements[place].chunk for place in shares}, profile)
    return seen


def _probability(
    item: Item, cover: float, lacking: list[Term], statement: Statement, similarity: Similarities
) -> float:
    """Shared words make any two texts alike, so the model also asks about the words that are lacking, and the job."""
    if cover >= _WHOLE:
        return 0.97 if len(item.terms) == 1 or item.named else 0.92
    if statement.heading and cover < _SCATTERED:
        return 0.0  # a heading says too little to paraphrase anything
    if similarity.by_meaning:
        signs = _signs(item, cover, lacking, statement, similarity)
        odds = _BIAS + sum(weight * sign for weight, sign in zip(_ODDS, signs, strict=True))
    else:
        odds = _WORDS_ONLY_BIAS + _WORDS_ONLY_PER_COVER * cover
    probability = 1 / (1 + math.exp(-odds - _leaning(item, cover, lacking)))
    specific = any(term.weight > PLAIN_WEIGHT for term in item.terms)
    if specific and lacking and all(term.weight <= GENERIC_WEIGHT for term in lacking) and cover > _SCATTERED:
        probability = max(probability, 0.8)  # "building services in Go" asks for Go
    return min(probability, _UNPROVEN_LICENCE if item.credential and lacking else 0.9)


def _is_near_miss(
    item: Item, hits: list[_Hits], place: int, lacking: list[Term], profile: Profile, similarity: Similarities
) -> bool:
    """Shared words make a near miss as alike as a paraphrase, so it has to be told by how it is built."""
    statement = profile.statements[place]
    if not lacking:
        return len(item.terms) <= 2 and _describes_another_noun(hits, place, profile)
    absent = _absent(lacking, statement, profile)
    if _only_sounds_alike(absent, statement, profile):
        return True
    if len(item.terms) > _SHORT_ITEM:
        return False
    if item.text.startswith(lacking[0].text) and lacking[0].text.endswith("ing") and statement.heading:
        return True  # a "Street Vendor" does not manage vendors
    if statement.heading and not item.named and any(pattern("cues", "role").fullmatch(term.text) for term in lacking):
        return True  # nor is a "Dental Receptionist" a dental nurse
    errand = pattern("cues", "resume.errand").match(profile.text_of(place))
    if not similarity.by_meaning or statement.chunk not in similarity.chunks:
        return bool(errand and absent)
    # To file contracts is not to negotiate them, so after such a verb every word has to be clearly there.
    telling = absent if errand else [term for term in absent if term.weight >= PLAIN_WEIGHT and not item.named]
    enough = _STANDS_IN_ERRAND if errand else _STANDS_IN
    return bool(telling) and all(similarity.of(term.text, statement.chunk) < enough for term in telling)


def _is_only_handled(item: Item, hits: list[_Hits], place: int, profile: Profile) -> bool:
    """Whether a deed's words are all in the object of an errand, as in "collected prescribed medication"."""
    if len(item.terms) < 2 or item.named or not any(term.text.endswith("ing") for term in item.terms):
        return False
    errand = pattern("cues", "resume.errand").match(profile.text, profile.statements[place].start)
    first = min(mention.start for found in hits if place in found for mention in found[place].mentions)
    return bool(errand and first > errand.end() and profile.text[errand.end() : first].strip() in ("", "the"))


def _absent(lacking: list[Term], statement: Statement, profile: Profile) -> list[Term]:
    """The terms that the rest of the statement's job lacks too."""

    def jobs_with(term: Term) -> set[int | None]:
        return {profile.statements[place].job for key in term.keys for place in profile.mentions.get(key, ())}

    return [term for term in lacking if statement.job is None or statement.job not in jobs_with(term)]


def _only_sounds_alike(absent: list[Term], statement: Statement, profile: Profile) -> bool:
    """An embedder is fooled by another kind of the same trade, and by a word in an idiom."""
    borrowed = profile.borrowed.get(statement.chunk, ())
    return any(not term.keys.isdisjoint(stems("kinds")) or not term.keys.isdisjoint(borrowed) for term in absent)


def _describes_another_noun(hits: list[_Hits], place: int, profile: Profile) -> bool:
    """Whether one of two parted words belongs to its neighbour, as in "delivered parcels to a training centre"."""
    for found in hits:
        mentions = found[place].mentions if place in found else []
        following = [_NEXT_WORD.match(profile.text, mention.end) for mention in mentions]
        is_verb = any(
            m.start == profile.statements[place].start or profile.text[m.end - 2 : m.end] == "ed" for m in mentions
        )
        if mentions and not is_verb and all(word and weight_of(stem(word[1])) >= PLAIN_WEIGHT for word in following):
            return True
    return False


def _leaning(item: Item, cover: float, lacking: list[Term]) -> float:
    """What the kind of item adds to the log odds."""
    odds = (_IF_NAMED if item.named else 0) + _PER_TERM * min(max(len(item.terms) - 2, 0), 4)
    if not cover:
        return odds + (_IF_ONE_WORD if len(lacking) == 1 else 0)
    phrases = [term for term in item.terms if term.parts] if len(item.terms) > 1 else []
    broken = [term for term in phrases if not set(term.parts).isdisjoint(lacking)]
    return odds + (_IF_OTHER_KIND if any(term.concept for term in (*lacking, *broken)) else 0)


def _signs(item: Item, cover: float, lacking: list[Term], statement: Statement, similarity: Similarities) -> _Signs:
    alike = gap = _UNKNOWN
    if statement.chunk in similarity.chunks:
        alike = gap = similarity.of(item.text, statement.chunk)
        if lacking:
            gap = sum(t.weight * similarity.of(t.text, statement.chunk) for t in lacking) / sum(
                t.weight for t in lacking
            )
    title = None if statement.heading else similarity.of_title(item.text, statement.job)
    return _Signs(cover, alike, gap, _UNKNOWN if title is None else min(title, alike + _UNKNOWN), scattered=not lacking)


def _hits(term: Term, profile: Profile) -> _Hits:
    found: _Hits = {}
    for key in sorted(term.keys):
        for place, mentions in profile.mentions.get(key, {}).items():
            is_product = key in profile.vocabulary.names  # working at Oracle is not working with it
            own = [m for m in mentions if not profile.is_employer(place, m)] if is_product else mentions
            if own:
                found[place] = _Hit(1.0, found[place].mentions + own if place in found else own)
    parts = [(part, _hits(part, profile)) for part in term.parts]
    total = sum(part.weight for part in term.parts)
    for place in {place for _, hits in parts for place in hits} - found.keys():
        there = [hits[place].mentions for _, hits in parts if place in hits]
        lacking = tuple(part for part, hits in parts if place not in hits)
        chosen = _closest(there)
        credit = (1 - sum(part.weight for part in lacking) / total) * (_SCATTERED if lacking or _spread(chosen) else 1)
        span = Mention(min(m.start for m in chosen), max(m.end for m in chosen), chosen[0].segment)
        found[place] = _Hit(credit, [span], lacking)
    return found


def _lacking(item: Item, hits: list[_Hits], place: int) -> list[Term]:
    return [
        part
        for term, found in zip(item.terms, hits, strict=True)
        for part in (found[place].lacking if place in found else term.parts or (term,))
    ]


def _lent(term: Term, found: _Hits, job: int | None, profile: Profile) -> float:
    if job is None or term.weight <= GENERIC_WEIGHT:
        return 0.0
    same_job = (
        (profile.statements[place], hit) for place, hit in found.items() if profile.statements[place].job == job
    )
    return max((hit.credit * (_IN_HEADING if s.heading else _IN_SAME_JOB) for s, hit in same_job), default=0.0)


def _cover(item: Item, hits: list[_Hits], place: int, needed: float, profile: Profile) -> float:
    got = 0.0
    for term, found in zip(item.terms, hits, strict=True):
        credit = found[place].credit if place in found else _lent(term, found, profile.statements[place].job, profile)
        if term.name and place not in found and (item.credential or not credit):
            return 0.0
        got += term.weight * credit
    cover = min(1.0, got / needed)
    there = [found[place].mentions for found in hits if place in found]
    if len(there) < 2 or item.credential:
        return cover
    spread = _spread(_closest(there))
    if spread and item.text.lower() in profile.text_of(place).lower():
        return cover  # "working at height" is parted in the requirement too
    if spread and len(item.terms) == 2 and not item.named:
        return cover * _SCATTERED
    return cover * (1 + _SCATTERED) / 2 if spread >= BREAK * len(there) else cover


def _nearest(options: list[list[Mention]], anchor: Mention) -> list[Mention]:
    return [
        min(mentions, key=lambda m: (abs(m.segment - anchor.segment), abs(m.start - anchor.start)))
        for mentions in options
    ]


def _closest(options: list[list[Mention]]) -> list[Mention]:
    """One mention from each list, as near to each other as they come."""
    if all(len(mentions) == 1 for mentions in options):
        return [mentions[0] for mentions in options]
    return min((_nearest(options, anchor) for anchor in options[0]), key=_spread)


def _spread(mentions: list[Mention]) -> int:
    return max(m.segment for m in mentions) - min(m.segment for m in mentions)


def _support(item: Item, hits: list[_Hits], place: int, probability: float, cover: float, profile: Profile) -> Support:
    there = [
        (term.weight, found[place].mentions) for term, found in zip(item.terms, hits, strict=True) if place in found
    ]
    weight, anchors = max(there, key=lambda pair: pair[0])
    anchor = next((m for m in anchors if not profile.scope_of(place, m)), anchors[0])
    chosen = _nearest([mentions for _, mentions in there], anchor)
    scopes = (profile.scope_of(place, m) for (own, _), m in zip(there, chosen, strict=True) if own == weight)
    passive = (scope for m in chosen if (scope := profile.scope_of(place, m)) and scope.assertion == "received")
    scope = next(filter(None, scopes), None) or next(passive, None)
    if scope and scope.assertion == "received" and item.terms[-1].text.endswith("ing") and len(there) > 1:
        scope = None  # "safety training" asks to have received it
    if scope and scope.assertion == "others":
        names_the_work = any(scope.cue[0] <= m.start < scope.cue[1] for m in chosen)
        scope = None if item.about_others or names_the_work else scope
    return Support(probability, place, min(m.start for m in chosen), max(m.end for m in chosen), cover, scope)


def _paraphrases(item: Item, similarity: Similarities, done: set[int], profile: Profile) -> list[Support]:
    """Retrieved chunks that share no word with the item. The whole chunk is the evidence."""
    lacking = [part for term in item.terms for part in term.parts or (term,)]
    seen = []
    for number in similarity.chunks:
        chunk, places = profile.chunks[number], profile.by_chunk[number]
        if (
            number not in done
            and (probability := _probability(item, 0.0, lacking, profile.statements[places[0]], similarity)) > _FAINT
        ):
            scope = next((scope for place in places for scope in profile.scopes_in(place)), None)
            first = profile.statements[places[0]]
            if probability > _NEAR_MISS and _only_sounds_alike(_absent(lacking, first, profile), first, profile):
                probability = _NEAR_MISS
            seen.append(Support(probability, places[0], chunk.start, chunk.end, 0.0, scope))
    return seen
