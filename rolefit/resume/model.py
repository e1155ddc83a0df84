"""A parsed resume: the file server's `parse_resume` result. Every offset counts characters of `text`."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Literal

from pydantic import BaseModel

from rolefit.resume.lines import Range, merged
from rolefit.resume.profile import Profile

SectionKind = Literal["summary", "experience", "education", "skills", "projects", "certifications", "other"]
DocumentKind = Literal["resume", "cover_letter", "certificate", "other"]


class Span(BaseModel, frozen=True):
    kind: SectionKind | Literal["job", "identity"]  # "job" marks a position: stored resumes have that word
    start: int
    end: int


class PageSpan(BaseModel, frozen=True):
    start: int
    end: int
    ocr: bool = False


class Position(BaseModel, frozen=True):
    """One position that the applicant held. `start` to `heading_end` has its title, employer and dates."""

    start: int
    heading_end: int
    end: int
    title: str = ""
    began: str | None = None
    """YYYY-MM, or YYYY where the resume gives no month. None where it gives no date."""
    ended: str | None = None
    """The same, or "present"."""
    stated_months: int | None = None
    """Its length, where the resume gives that in place of dates: "Duration: 8 years"."""


class Resume(BaseModel):
    sha256: str
    parser_version: int
    text: str
    hidden_text: str = ""
    warnings: list[str] = []
    name: str | None = None
    email: str | None = None
    phones: list[str] = []
    """The applicant's own numbers, not a referee's, in a form that is equal however they were typed."""
    skills: list[str] = []
    kind: DocumentKind = "resume"
    language: str | None = None
    """An ISO 639-1 code, or None where the text is too short to tell."""
    pages: list[PageSpan] = []
    spans: list[Span] = []
    """Ordered by start. The section spans cover the whole text and do not overlap."""
    positions: list[Position] = []
    profile: Profile = Profile()

    @cached_property
    def blind(self) -> str:
        """The text with identity blanked out by spaces, so that its offsets are those of `text`."""
        return blank(self.text, self.identity_ranges)

    @property
    def identity_ranges(self) -> list[Range]:
        return [(span.start, span.end) for span in self.spans if span.kind == "identity"]

    @cached_property
    def section_spans(self) -> list[Span]:
        return [span for span in self.spans if span.kind not in ("job", "identity")]

    def section_at(self, offset: int) -> str:
        return span.kind if (span := self.section_span_at(offset)) else "other"

    def section_span_at(self, offset: int) -> Span | None:
        number = _number_at(self.section_spans, offset)
        return None if number is None else self.section_spans[number]

    def position_at(self, offset: int) -> int | None:
        """The index of the position that the offset lies in."""
        return _number_at(self.positions, offset)

    def page_at(self, offset: int) -> int | None:
        """The page's number from 1, or None in a format without pages."""
        return max((number for number, page in enumerate(self.pages, 1) if page.start <= offset), default=None)


def _number_at(spans: Sequence[Span | Position], offset: int) -> int | None:
    number = bisect_right(spans, offset, key=attrgetter("start")) - 1
    return number if number >= 0 and offset < spans[number].end else None


def blank(text: str, ranges: Iterable[Range], fill: str = " ") -> str:
    """The text with each character in the ranges replaced by `fill`. Line ends stay."""
    parts, done = [], 0
    for start, end in merged(ranges):
        parts += [text[done:start], "\n".join(fill * len(line) for line in text[start:end].split("\n"))]
        done = end
    return "".join(parts) + text[done:]
