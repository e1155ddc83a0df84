"""One requirement beside one resume: all that the rules and the features look at."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rolefit.matching.analysis import Selection
from rolefit.matching.closeness import Closeness, EmbeddedResume, prepare
from rolefit.matching.fitted import Numbers, Weights, rarity
from rolefit.matching.literal import occurrences
from rolefit.matching.narrowing import without_exclusions
from rolefit.matching.requirement import SkillClause, parse_requirement
from rolefit.matching.role import JobQuery
from rolefit.matching.similarity import Similarity
from rolefit.matching.terms import weight_of
from rolefit.matching.vocabulary import Vocabulary
from rolefit.model import Evidence
from rolefit.retrieval.keywords import tokenize

_SECOND_QUOTE_WITHIN = 0.7
"""In log odds: a second statement is quoted if it is at least half as likely to be the proof as the first."""


class PreparedRequirement:
    """What is worked out once for a requirement, whatever the resume."""

    def __init__(self, text: str, vocabulary: Vocabulary, similarity: Similarity | None) -> None:
        self.text, self.parsed = text, parse_requirement(text, vocabulary)
        text = without_exclusions(text)
        self.clauses = [clause for alternative in self.parsed.alternatives for clause in alternative]
        self.skills = [clause for clause in self.clauses if isinstance(clause, SkillClause)]
        self.groups = list(dict.fromkeys(group for skill in self.skills for group in skill.groups))
        self.query = prepare(text, vocabulary, similarity)
        self.tokens = {token for token in tokenize(text) if weight_of(token)}
        self.names = [term.keys for group in self.groups for item in group for term in item.terms if term.name]
        self.clause_queries = {
            skill.text: prepare(skill.text, vocabulary, similarity) if len(self.clauses) > 1 else self.query
            for skill in self.skills
        }
        items = list(dict.fromkeys(item.text for group in self.groups for item in group)) or [text]
        self.item_vectors = similarity.queries(items) if similarity else None
        self.plain_vector = similarity.plain.queries([text]) if similarity else None
        words = sorted(self.tokens) or ["-"]
        self.word_vectors = similarity.adapter.words(words) if similarity and similarity.adapter else None
        weights = np.array([weight_of(word) * rarity(word) for word in words])
        self.word_shares = weights / max(weights.sum(), 1e-9)


class Years(NamedTuple):
    own: float
    """The share of those asked for that the skill's own words show."""
    share: float
    """The same with related work."""
    closeness: float
    """That of the farthest position which is needed to make them up, taking the nearest first."""


class Pair:
    def __init__(
        self,
        asked: PreparedRequirement,
        resume: EmbeddedResume,
        retrieved: Sequence[int],
        weights: Weights,
        job: JobQuery | None,
    ) -> None:
        self.asked, self.resume, self.analysis, self.weights = asked, resume, resume.analysis, weights
        self.retrieved = list(retrieved)
        """The indexes of the statements that retrieval found. Only these are quoted for a paraphrase."""
        self.closeness = resume.closeness(asked.query)
        self.plain_meaning = resume.plain_meaning(asked.plain_vector)
        self.job = job
        """The job as it was advertised, or None if it has no title or its advert does not have this requirement."""
        self.occurrences = {group: occurrences(group, self.analysis) for group in asked.groups}
        self.years: list[Years] = []
        """Filled by the rules, for each clause that asks for years."""

    def closeness_to(self, clause: SkillClause) -> Closeness:
        query = self.asked.clause_queries[clause.text]
        return self.closeness if query is self.asked.query else self.resume.closeness(query)

    def quote_features(self, closeness: Closeness, places: list[int]) -> Numbers:
        """A row for each of these statements, from which the weights say how well it would serve as the proof."""
        close = [closeness.meaning, self.plain_meaning, closeness.words, np.sqrt(closeness.words), *self._literal]
        lengths = np.log1p([len(self.analysis.statements[place].tokens) for place in places])
        return np.column_stack([*(each[places] for each in (*close, *self.analysis.kinds.values())), lengths])

    @cached_property
    def _literal(self) -> Numbers:
        """The share of the parts that each statement has: a row for their own words, and one for narrower ones."""
        shares = np.zeros((2, len(self.analysis.statements)))
        for found in self.occurrences.values():
            for implied, place in {(each.implied, each.statement) for each in found if each.whole and not each.scope}:
                shares[int(implied), place] += 1 / len(self.occurrences)
        return shares

    def odds(self, closeness: Closeness, places: list[int]) -> dict[int, float]:
        """The log odds, up to a constant, that each of these statements is the one that a reader would quote."""
        return dict(zip(places, self.quote_features(closeness, places) @ self.weights.quote, strict=True))

    def proof(self, closeness: Closeness, among: Selection) -> list[int]:
        """The one or two retrieved statements that best show a piece of the requirement."""
        usable = [n for n in self.retrieved if among[n] and (closeness.meaning[n] > 0 or closeness.words[n] > 0)]
        odds = self.odds(closeness, usable)
        first = sorted(usable, key=lambda place: -odds[place])[:2]
        return [place for place in first if odds[place] > odds[first[0]] - _SECOND_QUOTE_WITHIN]

    def quotes(self, places: Sequence[int]) -> tuple[Evidence, ...]:
        statements = self.analysis.statements
        return tuple(self.analysis.exact_quote(statements[place].start, statements[place].end) for place in places)
