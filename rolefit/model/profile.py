"""Who a candidate is, in a line: the part of a resume's `Profile` that reports show."""

import datetime
from typing import Self

from pydantic import BaseModel

from rolefit.resume.dates import Dates, total_months
from rolefit.resume.profile import DEGREE_LEVELS, Degree, Employment, Fact, Profile


class ProfileSummary(BaseModel):
    """A field is None where the resume does not say."""

    title: str | None = None
    employer: str | None = None
    """Of the latest position, as is the title."""
    years: float | None = None
    """Of all positions together. Those held at the same time count once."""
    location: str | None = None
    degree: str | None = None
    """The highest that is finished, with its field."""
    offsets: dict[str, list[tuple[int, int]]] = {}
    """For each field that is known, where in the resume's text it was read."""


class Career(BaseModel):
    """A profile cut down to what its summary needs on any day, so that a large pool loads quickly."""

    summary: ProfileSummary = ProfileSummary()
    dates: list[Dates] = []

    @classmethod
    def of(cls, profile: Profile) -> Self:
        latest, degree = _latest(profile.positions), _highest(profile.degrees)
        dated = [each for each in profile.positions if each.dates]
        read: dict[str, list[Fact | None]] = {
            "title": [latest and latest.title],
            "employer": [latest and latest.employer],
            "location": [profile.location],
            "degree": [degree.name, degree.field] if degree else [],
            "years": [each.dates for each in dated],
        }
        facts = {key: known for key, found in read.items() if (known := [fact for fact in found if fact])}
        summary = ProfileSummary.model_validate(
            {key: ", ".join(fact.text for fact in known) for key, known in facts.items() if key != "years"}
            | {"offsets": {key: [(fact.start, fact.end) for fact in known] for key, known in facts.items()}}
        )
        return cls(summary=summary, dates=[Dates(each.began, each.ended, each.stated_months) for each in dated])

    def on(self, as_of: datetime.date) -> ProfileSummary:
        months = total_months(self.dates, as_of)
        return self.summary.model_copy(update={"years": round(months / 12, 1) if months else None})


def summarize_profile(profile: Profile, as_of: datetime.date) -> ProfileSummary:
    return Career.of(profile).on(as_of)


def _latest(positions: list[Employment]) -> Employment | None:
    """The position that ended last, and of several the first that is listed. An undated one leads if it stands first."""
    if positions and not positions[0].began:
        return positions[0]
    return max(positions, key=lambda each: each.ended or each.began or "", default=None)


def _highest(degrees: list[Degree]) -> Degree | None:
    finished = [each for each in degrees if not each.unfinished]
    return max(finished, key=lambda each: DEGREE_LEVELS.index(each.level) if each.level else 0.5, default=None)
