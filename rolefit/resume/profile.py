"""What a resume says of a person. Each part is a `Fact` cut from the text, and a part that is not known is None."""

import datetime
from typing import Literal, Self, get_args

from pydantic import BaseModel

DegreeLevel = Literal["school", "associate", "bachelor", "master", "doctorate"]
DEGREE_LEVELS: tuple[DegreeLevel, ...] = get_args(DegreeLevel)
"""Lowest first."""


class Fact(BaseModel, frozen=True):
    """The resume's own words from `start` to `end`, on one line."""

    text: str
    start: int
    end: int

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end

    @classmethod
    def of(cls, text: str, start: int, end: int) -> Self:
        return cls(text=" ".join(text[start:end].split()), start=start, end=end)


class Employment(BaseModel, frozen=True):
    """One position. `began`, `ended` and `stated_months` are read from `dates`, as in `Position`."""

    title: Fact | None = None
    employer: Fact | None = None
    dates: Fact | None = None
    began: str | None = None
    ended: str | None = None
    stated_months: int | None = None


class Degree(BaseModel, frozen=True):
    name: Fact
    """As written, such as "B.Sc." or "Master of Arts"."""
    level: DegreeLevel | None = None
    field: Fact | None = None
    school: Fact | None = None
    dates: Fact | None = None
    ended: str | None = None
    unfinished: bool = False
    """The resume says that it is under way, or was given up."""

    @property
    def named_by(self) -> list[Fact]:
        """Its name, and its field unless the name holds that, as "Master of Public Health" does."""
        apart = self.field and not self.name.start <= self.field.start < self.name.end
        return [self.name, self.field] if self.field and apart else [self.name]

    @property
    def text(self) -> str:
        return ", ".join(fact.text for fact in self.named_by)

    def is_finished(self, as_of: datetime.date) -> bool:
        return not self.unfinished and (self.ended or "") <= f"{as_of:%Y-%m}"


class SpokenLanguage(BaseModel, frozen=True):
    name: Fact
    level: Fact | None = None


class Profile(BaseModel, frozen=True):
    """Each list is in the resume's order."""

    positions: list[Employment] = []
    degrees: list[Degree] = []
    certificates: list[Fact] = []
    languages: list[SpokenLanguage] = []
    location: Fact | None = None
    """The town and region where the person lives, without the street."""
