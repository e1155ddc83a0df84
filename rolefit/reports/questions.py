"""A gap, put as a question for the interview."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from rolefit.model import ReportJob, Requirement, Status
from rolefit.text import line

_DEGREE = (
    "(?:(?:an?|strong|solid|deep|good|proven|hands-on|practical|working|production|professional|prior|previous|some"
    "|excellent|thorough|in-depth|advanced|basic|demonstrated|extensive|sound) )*"
)
_OPENING = re.compile(
    rf"^{_DEGREE}(?:(?:experience|knowledge|familiar(?:ity)?|proficien(?:cy|t)|expertise|understanding|competence) "
    r"(?:with|in|of|using) |(?:ability|able) to |experience (?=(?!during)[a-z]+ing ))",
    re.IGNORECASE,
)


def question(requirement: Requirement, status: Status) -> str:
    """What to ask about a requirement with this status; nothing where it is met."""
    text = line(requirement.text).rstrip(".;,")
    for pattern, kind in _kinds():
        if status in kind and (found := pattern.search(text)):
            return kind[status].format(text=text, **found.groupdict())
    return ""


def questions_for_everyone(job: ReportJob) -> list[tuple[str, str]]:
    """Return the id and the question of each requirement that is left to the interview."""
    return [(each.id, question(each, "unclear")) for each in job.to_ask]


def topic(requirement: Requirement) -> str:
    """The requirement without an opening such as "Experience with", for a heading that has little room."""
    text = line(requirement.text).rstrip(".;,")
    return _OPENING.sub("", text) or text


@cache
def _kinds() -> list[tuple[re.Pattern[str], dict[str, str]]]:
    kinds = tomllib.loads(files("rolefit.reports").joinpath("questions.toml").read_text(encoding="utf-8"))["kind"]
    return [(re.compile(kind["pattern"], re.IGNORECASE), kind) for kind in kinds]
