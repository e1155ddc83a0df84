"""The built-in judge: one requirement against one resume."""

from rolefit.matching.degrees import DegreeClause, judge_degree
from rolefit.matching.findings import Finding, best, together
from rolefit.matching.languages import LanguageClause, judge_language
from rolefit.matching.profile import Profile
from rolefit.matching.requirement import Clause, ParsedRequirement
from rolefit.matching.similarity import Similarities
from rolefit.matching.skills import judge_skill

_UNPROVABLE = "A resume seldom shows this. Ask at interview."
_RIGHT_TO_WORK = "Citizenship and the right to work are not judged from a resume. Ask the applicant."
"""Nationality is blanked, so to credit "has a work permit" would put everyone who only wrote "citizen" behind."""


def judge(need: ParsedRequirement, profile: Profile, similarity: Similarities) -> Finding:
    def decide(clause: Clause) -> Finding:
        if isinstance(clause, DegreeClause):
            return judge_degree(clause, profile)
        if isinstance(clause, LanguageClause):
            return judge_language(clause, profile)
        return judge_skill(clause, profile, similarity)

    if not need.alternatives and need.right_to_work:
        return Finding("unclear", 0.95, _RIGHT_TO_WORK)
    if not need.alternatives:
        return Finding("unclear", 0.85, "The requirement names nothing that a resume could show.")
    found = best([together([decide(clause) for clause in alternative]) for alternative in need.alternatives])
    if need.right_to_work and found.status == "met":
        return Finding("unclear", 0.9, f"{found.reason} {_RIGHT_TO_WORK}", found.evidence)
    if need.personal and ((found.status == "missing" and not found.evidence) or found.status == "partial"):
        return Finding("unclear", 0.85, _UNPROVABLE)
    return found
