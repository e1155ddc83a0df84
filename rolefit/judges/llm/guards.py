"""Checks, in code, on what a model claims."""

import re

from rolefit.judges.llm.chat import ChatError
from rolefit.judges.llm.prompts import Reply
from rolefit.matching.model import BlindResume
from rolefit.model import Evidence, Judgement
from rolefit.model.judgement import quote_spans

_FACT = re.compile(r"\d+|(?<![.!?:] )(?<!^)\b[A-Z][\w+#]*")
_PRONOUN = re.compile(r"\b(?:he|she|his|him|her|hers)\b", re.IGNORECASE)


def find_quote(blind: BlindResume, quote: str) -> Evidence | None:
    """Find the quote in the resume, outside the passages that earn nothing."""
    for first, last in quote_spans(blind.text, quote):
        if not any(start < last and first < end for start, end in blind.ignored):
            return Evidence.of(blind.resume, first, last)
    return None


def checked_judgement(blind: BlindResume, requirement: str, reply: Reply) -> Judgement:
    """The verdict with its real quotes alone. A claim that is left with none is refused."""
    found = (find_quote(blind, quote) for quote in reply.quotes)
    evidence = list({(each.start, each.end): each for each in found if each}.values())
    if reply.status in ("met", "partial") and not evidence:
        raise ChatError(f"it said {reply.status} without a quote that is in the resume")
    if reply.status == "missing":
        evidence = []  # the closest line, which it was asked for, is evidence of nothing
    reason = " ".join(reply.reason.split())
    if invented_facts(reason, f"{blind.text} {requirement}"):
        reason = "Its reason is left out, as it names what neither the resume nor the requirement does."
    return Judgement(source="llm", status=reply.status, reason=reason, evidence=evidence)


def invented_facts(prose: str, source: str) -> list[str]:
    """The numbers and proper names in the prose that the source lacks, and any guess at the applicant's sex."""
    known = {word.lower() for word in re.findall(r"[\w+#]+", source) + re.findall(r"\d+", source)}
    return [fact for fact in _FACT.findall(prose) if fact.lower() not in known] + _PRONOUN.findall(prose)
