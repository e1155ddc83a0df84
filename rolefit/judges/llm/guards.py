"""Checks, in code, on what a model claims."""

import re

from rolefit.judges.llm.chat import ChatError
from rolefit.judges.llm.prompts import Reply
from rolefit.matching.model import BlindResume
from rolefit.model import Evidence, Judgement

_MARKS = {"'": "['’‘]", '"': '["“”]', "-": "[-‐‑–—]"}
_FACT = re.compile(r"\d+|(?<![.!?:] )(?<!^)\b[A-Z][\w+#]*")
_PRONOUN = re.compile(r"\b(?:he|she|his|him|her|hers)\b", re.IGNORECASE)


def find_quote(blind: BlindResume, quote: str) -> Evidence | None:
    """The span of the resume that has these whole words in this order. Case and kinds of dash may differ."""
    words = quote.strip().strip('"“”…•-* ').removesuffix(".").split()
    if not any(character.isalnum() for word in words for character in word):
        return None
    pattern = r"\s+".join("".join(_MARKS.get(c, re.escape(c)) for c in word) for word in words)
    for found in re.finditer(rf"(?<!\w){pattern}(?![\w+#])", blind.text, re.IGNORECASE):
        if not any(start < found.end() and found.start() < end for start, end in blind.ignored):
            return Evidence.of(blind.resume, *found.span())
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
