"""Lengths of time, as requirements and resumes word them."""

import re

from rolefit.matching.wording import table

_MONTHS_IN = {"m": 1, "y": 12, "d": 120}


def stated_months(phrase: re.Match[str]) -> int:
    written = phrase["count"] or "1"  # "in the last year"
    count = float(table("cues")["numbers"].get(written.lower(), 0) or written)
    return round(count * _MONTHS_IN[phrase["unit"][0].lower()])


def duration(months: int) -> str:
    if months < 12:
        return f"{months} month{'s' * (months != 1)}"
    years = months * 10 // 12 / 10  # rounded down, so that too little never reads as enough
    return f"{years:g} year{'s' * (years != 1)}"
