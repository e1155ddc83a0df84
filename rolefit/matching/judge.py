"""Decides one requirement: the rules bound its status, and the fitted model chooses within the bounds."""

from rolefit.matching.degrees import DegreeClause, judge_degree
from rolefit.matching.features import features
from rolefit.matching.findings import ORDER, Bounds, Finding, best, together
from rolefit.matching.languages import LanguageClause, judge_language
from rolefit.matching.pair import Pair
from rolefit.matching.requirement import Clause, ParsedRequirement
from rolefit.matching.skills import judge_skill
from rolefit.matching.years import judge_career
from rolefit.model import Assessment, Requirement, Status
from rolefit.model.score import DOUBTFUL

_UNPROVABLE = "A resume seldom shows this. Ask at interview."
_RIGHT_TO_WORK = "Citizenship and the right to work are not judged from a resume. Ask the applicant."
"""Nationality is blanked, so to credit "has a work permit" would put everyone who only wrote "citizen" behind."""
_MONTHS_FOR_A_LEVEL = 24
"""Where experience may stand in for a degree: four years for a bachelor's, and six for a master's."""
_UNCLEAR_CONFIDENCE = 0.5
_MET_ABOVE = 0.55
"""The chance above which four in five claims of met are right. `python -m training` prints it."""
_UNBELIEVED = 0.2
"""Below this chance even a firm met is doubted, since the rules may have misread the requirement."""


def judge(pair: Pair, requirement_id: str) -> Assessment:
    """Its confidence is the probability that a careful reader would give the same status."""
    parsed, probabilities = pair.asked.parsed, dict[Status, float]()
    found = Finding("unclear", "The requirement names nothing that a resume could show.")
    if parsed.alternatives:
        bounds = bounds_of(pair)
        probabilities = pair.weights.probabilities(list(features(pair, bounds).values()))
        found = choose(bounds, probabilities)
        if found.status == "met" and bounds.least.status != "met" and probabilities["met"] < DOUBTFUL:
            found = found._replace(reason=f"{found.reason} This is a close call.")
    if parsed.proviso and found.status == "met":
        found = found._replace(reason=f"{found.reason} Check that this holds {parsed.proviso}.")
    if parsed.personal and found.status == "missing" and not found.evidence and not parsed.right_to_work:
        found = Finding("unclear", _UNPROVABLE)
    elif parsed.right_to_work and found.status in ("met", "unclear"):
        found = Finding("unclear", f"{found.reason if found.evidence else ''} {_RIGHT_TO_WORK}".strip(), found.evidence)
    return Assessment(
        requirement=requirement_id,
        status=found.status,
        reason=found.reason,
        evidence=list(found.evidence),
        confidence=round(min(probabilities.get(found.status, _UNCLEAR_CONFIDENCE), 0.99), 2),
        credit=round(probabilities["met"] + probabilities["partial"] / 2, 3) if probabilities else None,
    )


def to_ask(requirement: Requirement, parsed: ParsedRequirement) -> Assessment:
    """The assessment of a requirement that is left to the interview."""
    reason = _RIGHT_TO_WORK if parsed.right_to_work else _UNPROVABLE
    return Assessment(requirement=requirement.id, status="unclear", reason=reason, confidence=1)


def bounds_of(pair: Pair) -> Bounds:
    judged = [[_judge_clause(clause, pair) for clause in clauses] for clauses in pair.asked.parsed.alternatives]
    least = best([together([each.least for each in clauses]) for clauses in judged])
    return Bounds(least, best([together([each.most for each in clauses]) for clauses in judged]))


def _judge_clause(clause: Clause, pair: Pair) -> Bounds:
    if isinstance(clause, LanguageClause):
        return Bounds.exactly(judge_language(clause, pair.analysis))
    if not isinstance(clause, DegreeClause):
        return judge_skill(clause, pair)
    degree = judge_degree(clause, pair.analysis)
    if clause.or_experience and degree.least.status != "met":
        career = judge_career(_MONTHS_FOR_A_LEVEL * max(clause.level, 1), pair).most
        if career.status == "met":
            instead = career._replace(reason="Has the years of work that may stand in for the degree.", firm=False)
            return Bounds(degree.least if clause.fields else instead, instead)
    return degree


def choose(bounds: Bounds, probabilities: dict[Status, float], met_above: float = _MET_ABOVE) -> Finding:
    """Take the likeliest status within the bounds, but claim met only where that is clearly more likely than not.

    What lies beyond a bound counts towards that bound.
    """
    least, most = bounds
    # The model may claim less than the rules, which can misread a long line, and never more.
    if least.status == "partial" and not least.firm and probabilities["missing"] > 0.5:
        return least._replace(status="missing", reason=f"{least.reason} That is too little to count.")
    if least.status == "met" and probabilities["met"] <= (_UNBELIEVED if least.firm else met_above):
        return least._replace(status="partial", reason=f"{least.reason} That may not be all that is asked.")
    shares = dict.fromkeys(ORDER.values(), 0.0)
    for each, probability in probabilities.items():
        shares[min(max(ORDER[each], ORDER[least.status]), ORDER[most.status])] += probability
    status = next(each for each in ORDER if ORDER[each] == max(shares, key=shares.__getitem__))
    if status == "met" and shares[ORDER["met"]] <= met_above:
        status = "partial"
    if ORDER[status] <= ORDER[least.status] or least.status == most.status:
        return least
    if ORDER[status] >= ORDER[most.status] or most.status == "unclear":
        return most
    return most._replace(status="partial", reason="Shows some of this, or something close to it.")
