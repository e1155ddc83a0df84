"""Checks, in code, on what a model claims, whether rolefit calls it or it calls rolefit."""

import re

from pydantic import BaseModel

from rolefit.errors import RolefitError
from rolefit.matching.model import BlindResume
from rolefit.model import Evidence, Judgement, Status
from rolefit.model.judgement import quote_spans
from rolefit.text import clip, line

_FACT = re.compile(r"\d+|(?<![.!?:] )(?<!^)\b[A-Z][\w+#]*")
_PRONOUN = re.compile(r"\b(?:he|she|his|him|her|hers)\b", re.IGNORECASE)


class Claim(BaseModel):
    """A model's verdict on one requirement, before it is checked."""

    quotes: list[str] = []
    reason: str = ""
    status: Status


class GuardError(RolefitError):
    """A claim that cannot be used. The message is a clause that says why."""


def find_quote(blind: BlindResume, quote: str) -> Evidence | None:
    """Find the quote in the resume, outside the passages that earn nothing."""
    for first, last in quote_spans(blind.text, quote):
        if not any(start < last and first < end for start, end in blind.ignored):
            return Evidence.of(blind.resume, first, last)
    return None


def checked_judgement(blind: BlindResume, requirement: str, claim: Claim, *, strict: bool = False) -> Judgement:
    """Return the verdict with its real quotes alone, and refuse a met or partial that is left with none.

    With `strict`, for a model that can mend its answer, any quote that is not in the resume refuses the claim.
    """
    found = {quote: find_quote(blind, quote) for quote in claim.quotes if quote.strip()}
    if strict and (invented := [quote for quote, each in found.items() if each is None]):
        raise GuardError(" and ".join(f"the quote “{clip(line(q), 200)}” is not in the resume" for q in invented))
    evidence = list({(each.start, each.end): each for each in found.values() if each}.values())
    if claim.status in ("met", "partial") and not evidence:
        raise GuardError(f"it said {claim.status} without a quote that is in the resume")
    if claim.status == "missing":
        evidence = []  # the closest line is evidence of nothing
    reason = line(claim.reason)
    if invented_in_reason(blind, requirement, reason):
        reason = "Its reason is left out, as it names what neither the resume nor the job does."
    return Judgement(source="llm", status=claim.status, reason=reason, evidence=evidence)


def invented_in_reason(blind: BlindResume, requirement: str, reason: str) -> list[str]:
    """A reason may use the advert's names, but not its numbers, which count other things than the applicant's years."""
    advert = re.sub(r"\b\d+\b", " ", blind.advert)
    return invented_facts(reason, f"{blind.text} {blind.job_title} {advert} {requirement}")


def invented_facts(prose: str, source: str) -> list[str]:
    """The numbers and proper names in the prose that the source lacks, and any guess at the applicant's sex."""
    known = {word.lower() for word in re.findall(r"[\w+#]+", source) + re.findall(r"\d+", source)}
    return [fact for fact in _FACT.findall(prose) if fact.lower() not in known] + _PRONOUN.findall(prose)
