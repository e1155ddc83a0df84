"""What a person is shown to check a job's criteria, and how an edited advert differs from its saved criteria."""

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Literal, NamedTuple

from rolefit.model.job import Job, ReportJob, Requirement


class AdvertChange(NamedTuple):
    kind: Literal["adds", "drops", "changes"]
    """What the new text does with the requirement. It "changes" one by giving it the other priority."""
    requirement: Requirement
    in_criteria: bool
    """Whether a criterion has the same words. It is False where a person has reworded or removed that criterion."""


class AdvertChanges(NamedTuple):
    items: list[AdvertChange]
    earlier_text_known: bool
    """The first release saved criteria without the advert's text, so they are themselves compared with the new one."""

    @property
    def certain(self) -> list[AdvertChange]:
        """The changes that can be made without asking. A criterion that a person may have added is never dropped."""
        return [each for each in self.items if each.kind != "drops" or (each.in_criteria and self.earlier_text_known)]


class CriteriaReview(NamedTuple):
    job: ReportJob
    understood: dict[str, str]
    """A sentence on how each criterion is understood, by its id."""
    passed_over: list[Requirement]
    """The advert's lines that are not among the criteria, each as the requirement that it would be."""
    changes: AdvertChanges | None
    """None unless the advert has been edited since the criteria were saved."""
    near_copies: list[list[Requirement]]
    advert_words: Mapping[str, str] = MappingProxyType({})
    """For criteria that a model drafted: the advert's words that each rests on, by its id."""


def advert_changes(earlier: Sequence[Requirement], advert: Job, criteria: Sequence[Requirement]) -> list[AdvertChange]:
    """Return what the advert adds to, changes in and drops from the requirements that it gave before.

    What a person did to the criteria is no change of the advert's, and neither is what the criteria already follow.
    """
    before, now, own = map(_by_text, (earlier, advert.requirements, criteria))
    found = [AdvertChange("adds", each, False) for key, each in now.items() if key not in before and key not in own]
    found += [
        AdvertChange("changes", each, True)
        for key, each in now.items()
        if key in before and key in own and each.priority not in (before[key].priority, own[key].priority)
    ]
    # An edit elsewhere can make the reader pass over a line that is still there, and the advert has not dropped it.
    still_there = {*now, *map(text_key, advert.passed_over)}
    return found + [AdvertChange("drops", each, key in own) for key, each in before.items() if key not in still_there]


def with_changes(criteria: Sequence[Requirement], changes: Iterable[AdvertChange]) -> list[Requirement]:
    """Return the criteria with these changes made. Their weights and uses stay."""
    updated = _by_text(criteria)
    for kind, requirement, _ in changes:
        key = text_key(requirement.text)
        if kind == "adds":
            updated.setdefault(key, requirement)
        elif kind == "drops":
            updated.pop(key, None)
        elif key in updated:
            updated[key] = updated[key].model_copy(update={"priority": requirement.priority})
    return list(updated.values())


def text_key(text: str) -> str:
    """Two texts with the same key differ only in case, spacing or the punctuation at their end."""
    return " ".join(text.casefold().split()).rstrip(".;,")


def _by_text(requirements: Iterable[Requirement]) -> dict[str, Requirement]:
    return {text_key(each.text): each for each in requirements}
