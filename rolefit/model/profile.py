"""Who a candidate is, in a line: the part of a resume's `Profile` that reports show."""

import datetime
from typing import NamedTuple, Self

from pydantic import BaseModel

from rolefit.resume.lines import Range
from rolefit.resume.profile import DEGREE_LEVELS, Degree, Employment, Profile
from rolefit.resume.tenure import Dates, total_months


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
    offsets: dict[str, list[Range]] = {}
    """For each field that is known, where in the resume's text it was read."""


class _Field(NamedTuple):
    text: str
    offsets: list[Range]


class Career(BaseModel):
    """A profile cut down to what its summary needs on any day, so that a large pool loads quickly."""

    fields: dict[str, _Field] = {}
    dates: list[tuple[Dates, Range]] = []
    degrees: list[tuple[str, _Field]] = []
    """Highest first, each with the date on which it ends."""

    @classmethod
    def of(cls, profile: Profile) -> Self:
        latest = _latest(profile.positions)
        facts = {"title": latest.title, "employer": latest.employer, "location": profile.location}
        degrees = sorted((each for each in profile.degrees if not each.unfinished), key=_height, reverse=True)
        return cls(
            fields={key: _Field(fact.text, [fact.span]) for key, fact in facts.items() if fact},
            dates=[
                (Dates(each.began, each.ended, each.stated_months), each.dates.span)
                for each in profile.positions
                if each.dates
            ],
            degrees=[(each.ended or "", _Field(each.text, [fact.span for fact in each.named_by])) for each in degrees],
        )

    def on(self, as_of: datetime.date) -> ProfileSummary:
        degree = next((field for ended, field in self.degrees if ended <= f"{as_of:%Y-%m}"), None)
        fields = self.fields | ({"degree": degree} if degree else {})
        offsets = {key: field.offsets for key, field in fields.items()}
        if months := total_months([dates for dates, _ in self.dates], as_of):
            offsets["years"] = [span for _, span in self.dates]
        texts = {key: field.text for key, field in fields.items()}
        return ProfileSummary(**texts, years=round(months / 12, 1) if months else None, offsets=offsets)


def summarize_profile(profile: Profile, as_of: datetime.date) -> ProfileSummary:
    return Career.of(profile).on(as_of)


def _latest(positions: list[Employment]) -> Employment:
    """The position that ended last, and of several the first listed. One without dates counts if it stands first."""
    if positions and not positions[0].began:
        return positions[0]
    return max(positions, key=lambda each: each.ended or each.began or "", default=Employment())


def _height(degree: Degree) -> float:
    """A key that orders degrees by level. A diploma of no known level comes just above school."""
    return DEGREE_LEVELS.index(degree.level) if degree.level else 0.5
