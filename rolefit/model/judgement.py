"""What the judges say of one requirement, and whose word counts."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, Self

from pydantic import BaseModel, field_validator

from rolefit.resume.model import Resume

Status = Literal["met", "partial", "missing", "unclear"]
Source = Literal["built-in", "llm", "reviewer"]
_MARKS = {"'": "['’‘]", '"': '["“”]', "-": "[-‐‑–—]"}


def quote_spans(text: str, quote: str) -> Iterator[tuple[int, int]]:
    """Find each span of the text that has these whole words in this order. Case and kinds of dash may differ."""
    words = quote.strip().strip('"“”…•-* ').removesuffix(".").split()
    if any(character.isalnum() for word in words for character in word):
        pattern = r"\s+".join("".join(_MARKS.get(c, re.escape(c)) for c in word) for word in words)
        yield from (found.span() for found in re.finditer(rf"(?<!\w){pattern}(?![\w+#])", text, re.IGNORECASE))


class Evidence(BaseModel):
    quote: str
    section: str
    page: int | None
    start: int
    end: int

    @classmethod
    def of(cls, resume: Resume, start: int, end: int) -> Self:
        """The one way to make a quote, so that each is a span of the resume."""
        quote = resume.text[start:end]
        return cls(quote=quote, section=resume.section_at(start), page=resume.page_at(start), start=start, end=end)

    @classmethod
    def find(cls, resume: Resume, quote: str) -> Self | None:
        """Find where the resume first has these words."""
        return next((cls.of(resume, *span) for span in quote_spans(resume.text, quote)), None)


class Judgement(BaseModel):
    source: Source = "built-in"
    status: Status
    reason: str
    evidence: list[Evidence] = []


def counting(judgements: Iterable[Judgement], *, with_llm: bool = False) -> Judgement:
    """Choose the judgement that counts. A reviewer's always does, and a model's only towards the LLM score."""
    order = ("reviewer", "llm", "built-in") if with_llm else ("reviewer", "built-in", "llm")
    return min(judgements, key=lambda each: order.index(each.source))


class Assessment(Judgement):
    """Every judgement on one requirement. Its own status, reason and evidence are those of the one that counts."""

    requirement: str
    confidence: float
    """How likely the status is to be right, from 0 to 1."""
    credit: float | None = None
    """The built-in judge's estimate of how much of the requirement is shown, from 0 to 1, while its status stands."""
    built_in: Judgement | None = None
    """The built-in judgement, where another counts in its place."""
    llm: Judgement | None = None
    llm_error: str | None = None
    """Why the model gave no judgement that could be used."""

    @field_validator("llm", mode="before")
    @classmethod
    def _name_the_source(cls, stored: object) -> object:
        """Evaluations that were stored before judgements had a source do not name one."""
        return {"source": "llm", **stored} if isinstance(stored, dict) else stored

    @property
    def others(self) -> list[Judgement]:
        """The judgements that stand beside the one that counts."""
        return [each for each in (self.built_in, self.llm) if each and each.source != self.source]

    def with_judgement(self, new: Judgement, *, with_llm: bool = False) -> Self:
        """Add a judgement, in place of any earlier one from the same source."""
        own = Judgement(source=self.source, status=self.status, reason=self.reason, evidence=self.evidence)
        by_source = {each.source: each for each in (own, *self.others, new)}
        first = counting(by_source.values(), with_llm=with_llm)
        return self.model_copy(
            update={
                **dict(first),
                "confidence": 1.0 if first.source == "reviewer" else self.confidence,
                "credit": self.credit if first.source != "reviewer" and first.status == self.status else None,
                "built_in": None if first.source == "built-in" else by_source["built-in"],
                "llm": by_source.get("llm"),
            }
        )

    def for_llm_score(self) -> Self:
        return self.with_judgement(self.llm, with_llm=True) if self.llm else self
