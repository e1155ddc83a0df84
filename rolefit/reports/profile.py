"""A resume's whole profile as plain text that is safe for a terminal."""

import datetime

from rolefit.model.profile import summarize_profile
from rolefit.reports import wording
from rolefit.resume.model import Resume
from rolefit.resume.profile import Degree, Employment, Fact
from rolefit.text import NAME_LIMIT, clip, line


def profile_line(path: str, resume: Resume, as_of: datetime.date) -> str:
    who = wording.who(summarize_profile(resume.profile, as_of))
    return line(f"{clip(resume.name or '(no name)', NAME_LIMIT)} ({path}){who and ': '}{who}")


def profile_text(path: str, resume: Resume, as_of: datetime.date) -> str:
    profile = resume.profile
    sections = {
        "Positions": [_position(each) for each in profile.positions],
        "Degrees": [_degree(each, as_of) for each in profile.degrees],
        "Certificates": [each.text for each in profile.certificates],
        "Languages": [_joined(each.name, each.level) for each in profile.languages],
        "To notice": resume.warnings,
    }
    lines = [profile_line(path, resume, as_of)]
    for title, items in sections.items():
        lines += ["", title, *(f"  - {line(item)}" for item in items)] if items else []
    return "\n".join(lines)


def _position(held: Employment) -> str:
    title = held.title.text if held.title else "(no title)"
    return _joined(wording.position(title, held.employer.text if held.employer else None), held.dates)


def _degree(degree: Degree, as_of: datetime.date) -> str:
    return _joined(degree.text, degree.school, degree.dates, None if degree.is_finished(as_of) else "not finished")


def _joined(*parts: Fact | str | None) -> str:
    return ", ".join(part if isinstance(part, str) else part.text for part in parts if part)
