"""What a finished ranking shows about its criteria, as notices for whoever reads it."""

from collections.abc import Sequence

from rolefit.model.job import Requirement
from rolefit.model.knockout import lacks_knockout
from rolefit.model.report import Candidate
from rolefit.text import clip, listing

_TEXT_LIMIT = 70


def criteria_notices(requirements: Sequence[Requirement], candidates: Sequence[Candidate], top: int) -> list[str]:
    """Point out the criteria that separate nobody, and knock-outs that leave a shortlist of `top` places short."""
    if all(each.use == "ask" for each in requirements):
        return ["Every criterion is to be asked at interview, so the order rests on closeness of role alone."]
    return _unmet(requirements, candidates) + _short_of_people(candidates, top)


def near_copy_notices(groups: Sequence[Sequence[Requirement]]) -> list[str]:
    return [
        f"{listing([_named(each) for each in group])} ask for nearly the same thing, so it counts "
        f"{'twice' if len(group) == 2 else f'{len(group)} times'}. Keep one, and raise its weight if it matters more."
        for group in groups
    ]


def _unmet(requirements: Sequence[Requirement], candidates: Sequence[Candidate]) -> list[str]:
    assessed = [each for each in candidates if each.assessments]
    if len(assessed) < 2:  # what one person lacks says nothing about a criterion
        return []
    statuses: dict[str, set[str]] = {each.id: set() for each in requirements}
    for candidate in assessed:
        for assessment in candidate.assessments:
            statuses[assessment.requirement] |= {assessment.status, (assessment.llm or assessment).status}
    unmet = [
        each
        for each in requirements
        if (each.use == "knockout" or (each.use == "score" and each.priority == "must"))
        and "met" not in statuses[each.id]
    ]
    unclear = [each for each in unmet if statuses[each.id] == {"unclear"}]
    notices = []
    for use, noun in ("knockout", "knock-out"), ("score", "must-have"):
        if missed := [each for each in unmet if each.use == use and each not in unclear]:
            notices.append(
                f"None of the {len(assessed):,} assessed fully meets {_any_of(noun, missed)}. "
                "Check the wording, and whether the job needs it."
            )
    if unclear:
        notices.append(
            f"No resume tells whether {_any_of('criterion', unclear)} is met. "
            "What a resume cannot show is better asked at interview."
        )
    return notices


def _short_of_people(candidates: Sequence[Candidate], top: int) -> list[str]:
    screened, lacking = sum(each.status == "screened" for each in candidates), sum(map(lacks_knockout, candidates))
    assessed = len(candidates) - screened
    if not (screened and lacking) or assessed - lacking >= top:
        return []
    return [
        f"The shortlist is not full, because {lacking:,} of the {assessed:,} assessed lack a knock-out. "
        f"The {screened:,} only screened were not checked for it: a ranking of greater depth may find more who have it."
    ]


def _any_of(noun: str, requirements: Sequence[Requirement]) -> str:
    """Name every requirement, by its id alone where there are many."""
    *others, last = [_named(each) if len(requirements) <= 4 else each.id for each in requirements]
    return f"the {noun} {', '.join(others)} or {last}" if others else f"the {noun} {last}"


def _named(requirement: Requirement) -> str:
    return f"{requirement.id} “{clip(requirement.text, _TEXT_LIMIT)}”"
