"""The two parts of the score that look at the resume as a whole: closeness of role, and overall relevance."""

from rolefit.matching.model import Job
from rolefit.matching.profile import Profile
from rolefit.retrieval.keywords import tokenize


def word_cover(text: str, profile: Profile) -> float:
    tokens = set(tokenize(text))
    return sum(token in profile.mentions for token in tokens) / max(len(tokens), 1)


def closeness(job: Job, profile: Profile) -> tuple[float, float]:
    asked = " ".join(requirement.text for requirement in job.requirements)
    return word_cover(job.title or asked, profile), word_cover(asked, profile)
