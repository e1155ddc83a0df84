"""The checks that every list of criteria passes, whether it was read from an advert or typed by a person."""

import math
from collections.abc import Iterable

from rolefit.advert.lines import MAX_LINE_LENGTH
from rolefit.advert.wording import pattern, table
from rolefit.model.job import Requirement
from rolefit.text import clip

MAX_WEIGHT = 100.0
MAX_REQUIREMENTS = 200
"""Far more than a job has. Past it, the text is some other document, and judging it all would take hours."""
TOO_LONG = f"a requirement has at most {MAX_LINE_LENGTH:,} characters. Shorten it, or make several of it"

_CEILING = "a ceiling on years of experience can stand in for age"


def check_criteria(requirements: Iterable[Requirement]) -> tuple[list[Requirement], list[str]]:
    """Returns the requirements that may be used, numbered from R1, and a warning for each that may not."""
    kept: dict[str, Requirement] = {}
    warnings = []
    for requirement in requirements:
        written = " ".join(requirement.text.split())
        if is_too_long(written):
            warnings.append(f'Left out "{clip(written, 60)}": {TOO_LONG}.')
            continue
        text = pattern("years.floor_and_ceiling").sub(r"\g<floor> \g<unit>", written)
        if trait := protected_trait(text):
            warnings.append(f'Left out "{written}": it selects by {trait}, a protected trait.')
        elif _has_ceiling(text):
            warnings.append(f'Left out "{written}": {_CEILING}. Ask for the least that the job needs instead.')
        elif not (math.isfinite(requirement.weight) and 0 < requirement.weight <= MAX_WEIGHT):
            warnings.append(f'Left out "{written}": its weight must be above 0 and at most {MAX_WEIGHT:g}.')
        elif text.casefold() in kept:
            warnings.append(f'Left out a repeat of "{written}".')
        elif len(kept) == MAX_REQUIREMENTS:
            warnings.append(f"Only the first {MAX_REQUIREMENTS} requirements are used.")
            break
        elif text:
            kept[text.casefold()] = requirement.model_copy(update={"id": f"R{len(kept) + 1}", "text": text})
            if text != written:
                warnings.append(f'Read "{written}" as "{text}": {_CEILING}.')
    return list(kept.values()), warnings


def is_too_long(text: str) -> bool:
    return len(" ".join(text.split())) > MAX_LINE_LENGTH


def protected_trait(text: str) -> str | None:
    """Returns the name of the protected trait that the text selects by, if there is one."""
    text = pattern("years.age_served").sub("", text)
    return next((trait for trait in table("protected") if pattern(f"protected.{trait}").search(text)), None)


def _has_ceiling(text: str) -> bool:
    return bool(pattern("years.ceiling").search(pattern("years.no_ceiling").sub("", text)))
