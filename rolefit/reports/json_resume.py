"""A resume's profile in the JSON Resume schema (jsonresume.org).

The schema has no null, so what is not known is left out. It allows further keys inside each entry: `offsets` gives
the place of each value in the resume's text.
"""

import datetime
from typing import Any

from rolefit.model.profile import summarize_profile
from rolefit.privacy.contact import phone_key, phone_ranges
from rolefit.resume.model import Resume
from rolefit.resume.places import REGION_CODES, is_place
from rolefit.resume.profile import Degree, Employment, Fact
from rolefit.resume.tenure import PRESENT

Entry = dict[str, Any]


def json_resume(resume: Resume, as_of: datetime.date, path: str | None = None) -> Entry:
    profile, summary = resume.profile, summarize_profile(resume.profile, as_of)
    basics = _entry(
        name=resume.name,
        label=summary.title,
        email=resume.email,
        phone=_phone(resume),
        location=profile.location and _location(profile.location),
    )
    return {
        "basics": basics,
        "work": [_work(each) for each in profile.positions],
        "education": [_education(each, as_of) for each in profile.degrees],
        "certificates": [_entry(name=each) for each in profile.certificates],
        "skills": [_entry(name=each) for each in resume.skills],
        "languages": [_entry(language=each.name, fluency=each.level) for each in profile.languages],
        "meta": _entry(
            path=path, documentId=resume.sha256, years=summary.years, asOf=f"{as_of:%Y-%m}", warnings=resume.warnings
        ),
    }


def _entry(**values: object) -> Entry:
    offsets = {key: list(value.span) for key, value in values.items() if isinstance(value, Fact)}
    known = {key: value.text if isinstance(value, Fact) else value for key, value in values.items()}
    return {key: value for key, value in (known | {"offsets": offsets}).items() if value}


def _work(held: Employment) -> Entry:
    """Readers take a missing `endDate` for a position that is still held, so a lone date is given as both."""
    return _entry(
        name=held.employer,
        position=held.title,
        startDate=held.began,
        endDate=None if held.ended == PRESENT else held.ended or held.began,
        dates=held.dates,
    )


def _education(degree: Degree, as_of: datetime.date) -> Entry:
    return _entry(
        institution=degree.school,
        area=degree.field,
        studyType=degree.name,
        level=degree.level,
        endDate=degree.ended,
        dates=degree.dates,
        unfinished=not degree.is_finished(as_of),
    )


def _location(place: Fact) -> Entry:
    """`address` is the whole as written. A lone name of a known place may be a town, a region or a country."""
    town, _, region = (part.strip() for part in place.text.partition(","))
    is_town = region or not (is_place(town.lower()) or town.rpartition(" ")[2].lower() in REGION_CODES)
    return _entry(address=place, city=town if is_town else None, region=region)


def _phone(resume: Resume) -> str | None:
    written = (resume.text[start:end] for start, end in phone_ranges(resume.text))
    return next((number for number in written if phone_key(number) in resume.phones), None) if resume.phones else None
