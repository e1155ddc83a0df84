"""The named features from which the fitted model gives a status and its probability.

Each takes the best few statements, or the words that the resume has at all. None counts statements or averages over
them, so a longer resume gains nothing unless the new text is new evidence.
"""

import math
from functools import lru_cache

from rolefit.advert.classifier import load_classifier
from rolefit.matching.closeness import EmbeddedResume, highest
from rolefit.matching.degrees import DegreeClause
from rolefit.matching.findings import Bounds
from rolefit.matching.fitted import rarity
from rolefit.matching.items import is_named
from rolefit.matching.languages import LanguageClause
from rolefit.matching.pair import Pair, PreparedRequirement
from rolefit.matching.role import ORDINARY_LEVEL, ROLE_FEATURES, JobQuery, levels_held, role_features
from rolefit.matching.terms import read_words, weight_of


def features(pair: Pair, bounds: Bounds) -> dict[str, float]:
    return (
        _of_requirement(pair.asked)
        | _by_meaning(pair)
        | _word_by_word(pair)
        | _by_words(pair)
        | _by_rules(pair, bounds)
        | _of_role(pair.resume, pair.job)
    )


@lru_cache(maxsize=1024)
def _of_requirement(asked: PreparedRequirement) -> dict[str, float]:
    """Some requirements are met by nearly everyone, and some by nobody."""
    rarities = [rarity(word.token) for word in read_words(asked.text) if weight_of(word.token)] or [0.0]
    groups, skills = asked.groups, asked.skills
    return {
        "length": math.log1p(len(rarities)),
        "mean rarity": sum(rarities) / len(rarities),
        "greatest rarity": max(rarities),
        "parts": math.log1p(len(groups)),
        "has alternatives": any(len(group) > 1 for group in groups) or len(asked.parsed.alternatives) > 1,
        "share of names": sum(map(is_named, groups)) / max(len(groups), 1),
        "asks for a licence": any(item.credential for group in groups for item in group),
        "asks for a degree": any(isinstance(each, DegreeClause) for each in asked.clauses),
        "allows a related field": any(isinstance(each, DegreeClause) and each.related for each in asked.clauses),
        "asks for a language": any(isinstance(each, LanguageClause) for each in asked.clauses),
        "asks for years": math.log1p(max((each.months for each in skills), default=0) / 12),
        "asks for mastery": any(each.mastery for each in skills),
        "asks for familiarity": any(each.at_ease for each in skills),
        "asks for use at work": any(each.in_practice for each in skills),
        "turns on names": any(each.turns_on_names for each in skills),
        "gives examples": any(each.has_examples for each in skills),
        "asks for relevant years": any(each.relevant and not each.groups for each in skills),
        "is a personal quality": asked.parsed.personal,
        "reads as a question for an interview": load_classifier().by_wording(asked.text).ask,
    }


def _by_meaning(pair: Pair) -> dict[str, float]:
    meaning, analysis = pair.closeness.meaning, pair.analysis
    best = highest(meaning[analysis.distinct], 10)
    plain = highest(pair.plain_meaning[analysis.distinct], 5)
    items = pair.resume.meaning(pair.asked.item_vectors).max(axis=1, initial=0)
    return {
        "closest statement": best[0],
        "second closest": best[1],
        "closest three": sum(best[:3]) / 3,
        "closest five": sum(best[:5]) / 5,
        "closest ten": sum(best) / 10,
        **{f"closest {kind}": meaning.max(where=chosen, initial=0) for kind, chosen in analysis.kinds.items()},
        "plain closest statement": plain[0],
        "plain closest five": sum(plain) / 5,
        "latest title": meaning[analysis.titles[0]] if analysis.titles else 0,
        "best shown item": items.max(),
        "worst shown item": items.min(),
        "mean item": items.mean(),
    }


def _word_by_word(pair: Pair) -> dict[str, float]:
    """Evidence adds up across a resume: each word of the requirement may be shown by another statement."""
    nearest, shares = pair.resume.nearest_words(pair.asked.word_vectors), pair.asked.word_shares
    return {"mean word": (nearest * shares).sum(), "worst shown word": nearest.min()}


@lru_cache(maxsize=4)
def _of_role(resume: EmbeddedResume, job: JobQuery | None) -> dict[str, float]:
    """Someone who has held this very job has done its ordinary duties."""
    found = role_features(job, resume) if job else {}
    studied = resume.closeness(job.whole).meaning.max(where=resume.analysis.kinds["schooling"], initial=0) if job else 0
    levels = levels_held(resume.analysis) or [ORDINARY_LEVEL]
    return {
        "the advert asks for it": job is not None,
        "length of the job": math.log1p(len(job.whole.words)) if job else 0,
        "schooling for the job": studied,
        "latest level": levels[0],
        "highest level": max(levels),
    } | {name: found.get(name, 0) for name in ROLE_FEATURES}


def _by_words(pair: Pair) -> dict[str, float]:
    closeness, analysis = pair.closeness, pair.analysis
    best, kinds = highest(closeness.words[analysis.distinct], 3), analysis.kinds
    claimed = [next((each for each in found if not each.scope), None) for found in pair.occurrences.values()]
    covers = [each.cover if each else 0.0 for each in claimed] or [0.0]
    return {
        "words anywhere": closeness.cover(analysis.owned),
        "words in one statement": best[0],
        "words in three statements": sum(best) / 3,
        **{f"words in {kind}": closeness.cover(kinds[kind]) for kind in ("title", "work", "skills", "schooling")},
        "best covered part": max(covers),
        "worst covered part": min(covers),
        "mean cover": sum(covers) / len(covers),
        "parts word for word": sum(bool(each and each.whole) for each in claimed) / len(covers),
        "implied parts": sum(bool(each and each.whole and each.implied) for each in claimed) / len(covers),
        "sense of those words": min((closeness.meaning[each.statement] for each in claimed if each), default=0),
        "scattered parts": sum(bool(each and each.scattered) for each in claimed) / len(covers),
        "disowned parts": sum(bool(found and found[0].scope) for found in pair.occurrences.values()) / len(covers),
        "names lacking": sum(is_named(group) and not found for group, found in pair.occurrences.items()) / len(covers),
    }


def _by_rules(pair: Pair, bounds: Bounds) -> dict[str, float]:
    return {
        **{f"at least {status}": bounds.least.status == status for status in ("partial", "met")},
        **{f"at most {status}": bounds.most.status == status for status in ("missing", "partial", "unclear")},
        "share of the years": min((min(each.share, 2) for each in pair.years), default=0),
        "years in its own words": min((min(each.own, 1) for each in pair.years), default=0),
        "years made up by related work": any(0 < each.own < 1 <= each.share for each in pair.years),
        "closeness of those years": min((each.closeness for each in pair.years), default=0),
    }
