"""Read the people in an applicant system's export: a CSV file or a workbook with a row for each.

The row that names the most known columns is the header. Each person's cells are laid out as a JSON Resume, which
`json_resume` writes as text. Only known columns are read (data/exports.toml), so that a person's text, and with it the
reviewers' decisions, stay the same when a later export has them at another stage.
"""

import csv
import datetime
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple

from rolefit.documents import html, json_resume, limits
from rolefit.documents.model import DocumentError, Part
from rolefit.documents.sheets import Sheet, SheetRow, read_sheets
from rolefit.text import listing

_WORDS = tomllib.loads((files("rolefit.documents") / "data" / "exports.toml").read_text(encoding="utf-8"))
_FIELDS = {name: field for field, names in _WORDS["columns"].items() for name in names}
_NAMING = {"name", "given_name", "family_name", "email"}
_CAREER = {"resume", "experience", "duties", "education", "degree", "skills", "certificates"}
_CAREER_TOGETHER = ({"position", "start"}, {"position", "years"}, {"email", "summary"})
_OF_A_POSITION = ("position", "employer", "start", "end", "duties")
_OF_A_DEGREE = ("degree", "field", "school", "graduated")
_DATES = ("start", "end", "graduated")
_EXCEL_EPOCH = datetime.date(1899, 12, 30)
_HEADER_ROWS = 30
_PROSE_WORDS = 30
"""A cell of so many words is a text that someone wrote, and not a label."""
_NO_VALUE = re.compile(r"(?i)\W*+(?:n/?a|none|null|nan|not (?:provided|specified|available))?\W*+")
_POINTER = re.compile(r"(?i)(?:https?://\S+|[^\n]{1,200}\.(?:pdf|docx?|odt|rtf|txt)|yes|no|true|false|attached)")
_NUMBER = re.compile(r"(?i)(\d{1,2}(?:[.,]\d+)?\+?)(?: ?(?:years?|yrs?))?")
_YEARS = re.compile(r"(?i)\b(?:19|20)\d\d ?(?:[-–—]|to) ?(?:(?:\w+[ ./]+)?(?:19|20)\d\d|present|current|now)\b")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_TOTAL = re.compile(
    r"(?i)(?:(?:grand |sub)?totals?|sum(?:me)?|gesamt|count|average)(?: (?:candidates|applicants))?[\W\d]*"
)
_FIGURE = re.compile(r"[\W\d]+(?:[a-z]{1,20})?")
_MONTHS = re.compile(r"(?i)\bmonths?\b")
_SALUTATION = re.compile(r"(?i)(?:mrs?|ms|miss|mx|dr|prof|herr|frau)\.?")
_OF_ANOTHER = re.compile(r"(?i)[(\[](?:referee|reference|referrer|recruiter|manager|emergency|next of kin)\b")
_TAG = re.compile(r"(?i)</(?:p|div|li|span)>|<br ?/?>")
_NO_RESUMES = (
    "It holds no resumes. An export needs a header row with a column such as Resume, "
    "or with a name and such as Experience, Education or Skills."
)

_Cells = dict[str, dict[tuple[int, str], str]]
"""Each field's values, by their row and by the number in their column's name, as in "Employer 2"."""


class _Column(NamedTuple):
    title: str
    field: str
    """Empty for a column that is not read."""
    number: str
    """What ties it to other columns: the 2 of "Employer 2", or the first word of "Previous title"."""


def read_people(data: bytes) -> dict[str, Part | DocumentError]:
    """Return each person by the name of their row, or why the row is of no use. Raises DocumentError."""
    csv.field_size_limit(limits.FILE_BYTES)
    sheets = read_sheets(data, "The file", _count_headings, comments=False)
    if any({*map(_key, row.cells)} >= {*_WORDS["report"]} for sheet in sheets for row in sheet.rows[:_HEADER_ROWS]):
        raise DocumentError("It is a report that rolefit wrote. Keep reports out of the resume folder.", "unsupported")
    people: dict[str, Part | DocumentError] = {}
    for number, sheet in enumerate(sheets, 1):
        prefix = f"sheet {number} " if people else ""
        people |= {f"{prefix}row {row}.txt": person for row, person in _people(sheet)}
    if not any(isinstance(person, Part) for person in people.values()):
        only_links = "Its rows hold no resume's text, at most links or file names. Download the resumes themselves."
        raise DocumentError(only_links if people else _NO_RESUMES, "unsupported")
    if len(people) > limits.MEMBERS:
        raise DocumentError(f"It holds over {limits.MEMBERS:,} people. Split it.", "too_large")
    return people


def _key(title: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[(\[].*?[)\]]", " ", title[:200])
    return " ".join(re.findall(r"[^\W\d_]+", spaced.casefold()))


def _field(title: str) -> str:
    """A title of qualifiers alone, such as "Candidate", names the person."""
    key = "" if _OF_ANOTHER.search(title, 0, 200) else _key(title)
    return key and (
        _FIELDS.get(key) or _FIELDS.get(" ".join(w for w in key.split() if w not in _WORDS["qualifiers"]), "")
    )


def _count_headings(cells: list[str]) -> int:
    return len({_field(cell) for cell in cells if len(cell) < 60} - {""})


def _people(sheet: Sheet) -> Iterator[tuple[int, Part | DocumentError]]:
    header = max(sheet.rows[:_HEADER_ROWS], key=lambda row: _count_headings(row.cells), default=None)
    if header is None:
        return
    below = (row for row in sheet.rows if row.number > header.number)
    rows = [row for row in below if row.cells != header.cells and not _is_total(row)]
    columns = _columns(header, rows)
    fields = {column.field for column in columns}
    has_career = fields & _CAREER or any(pair <= fields for pair in _CAREER_TOGETHER)
    if "resume" not in fields and not (fields & _NAMING and has_career):
        return
    # Some systems write a row for each position or application, with the person repeated.
    people: dict[object, list[SheetRow]] = defaultdict(list)
    for row in rows:
        cells = _cells(columns, [row])
        name, email = _name(cells), _all(cells, "email")
        repeatable = name and email and "resume" not in cells
        people[(name.casefold(), email.casefold()) if repeatable else row.number].append(row)
    for theirs in people.values():
        yield theirs[0].number, _person(columns, theirs)


def _is_total(row: SheetRow) -> bool:
    """A label and figures alone. A person's row may start with such a word too, as with the rating "Average"."""
    label, *figures = [*filter(None, map(str.strip, row.cells))] or [""]
    return bool(_TOTAL.fullmatch(label)) and all(map(_FIGURE.fullmatch, figures))


def _columns(header: SheetRow, rows: list[SheetRow]) -> list[_Column]:
    fields = [_field(title) for title in header.cells]
    has_employer, has_position = "employer" in fields, "position" in fields
    lacks_history = not _NAMING.isdisjoint(fields) and {"resume", "experience"}.isdisjoint(fields)
    for index, field in enumerate(fields):
        values = [row.cells[index] for row in rows if index < len(row.cells) and row.cells[index].strip()]
        if field == "position_or_vacancy":
            is_held = has_employer and not has_position and (len(set(values)) > 1 or len(values) < 2)
            salutes = 2 * sum(bool(_SALUTATION.fullmatch(value.strip())) for value in values) > len(values)
            fields[index] = "position" if is_held and not salutes else ""
        elif field in ("start", "end"):
            fields[index] = field if has_employer else ""
        elif field == "resume" and "resume" in fields[:index] and all(map(_TAG.search, values)):
            fields[index] = ""  # the same resume again, as HTML
        elif not field and lacks_history and _may_be_theirs(header.cells[index]) and _are_histories(values):
            fields[index] = "resume"
        elif field == "experience" and all(_NUMBER.fullmatch(value.strip()) or value.isdecimal() for value in values):
            fields[index] = "years"
    has_both = any("current" in title.casefold() for title in header.cells)
    ties = r"\d+|previous" if has_both else r"\d+"
    return [
        _Column(title.strip(), field, "".join(re.findall(ties, title.casefold())))
        for title, field in zip(header.cells, fields, strict=True)
    ]


def _may_be_theirs(title: str) -> bool:
    return {*_key(title).split()}.isdisjoint(_WORDS["not_theirs"])


def _are_histories(values: list[str]) -> bool:
    """True if most cells of a column have several words and a span of years, as a resume does under any title."""
    return 2 * sum(len(value.split()) > 5 and bool(_YEARS.search(value)) for value in values) > len(values)


def _cells(columns: list[_Column], rows: list[SheetRow]) -> _Cells:
    cells: _Cells = {}
    for row in rows:
        for column, cell in zip(columns, map(str.strip, row.cells), strict=False):
            if column.field in _DATES and re.fullmatch(r"[2-5]\d{4}", cell):  # a date that lost its format
                cell = str(_EXCEL_EPOCH + datetime.timedelta(int(cell)))
            if column.field == "years" and _MONTHS.search(column.title) and cell.isdecimal():
                cell = f"{int(cell[:4]) * 10 // 12 / 10:g}"
            if column.field and not _NO_VALUE.fullmatch(cell) and not _POINTER.fullmatch(cell):
                values, place = cells.setdefault(column.field, {}), (row.number, column.number)
                values[place if place not in values else (row.number, column.title)] = cell
    return cells


def _all(cells: _Cells, field: str, between: str = "\n") -> str:
    return between.join(dict.fromkeys(cells.get(field, {}).values()))


def _name(cells: _Cells) -> str:
    """Systems that sort by surname write "Vance, Di". In German, "Name" beside "Vorname" is the surname."""
    whole, given, family = (
        next(iter(cells.get(key, {}).values()), "") for key in ("name", "given_name", "family_name")
    )
    if whole and not (given and family) and given in whole:
        surname, comma, rest = whole.partition(",")
        one_surname = " " not in surname or surname[0].islower()  # as in "van der Berg"
        is_sorted = comma and one_surname and (surname.isupper() or not rest.isupper())
        return f"{rest.strip()} {surname}" if is_sorted else whole
    return f"{given} {family or whole}".strip()


def _entries(cells: _Cells, fields: tuple[str, ...], keys: tuple[str, ...]) -> list[json_resume.Entry]:
    """Group the values that share a row and a number: "Title 2" goes with "Employer 2"."""
    entries: dict[tuple[int, str], json_resume.Entry] = defaultdict(dict)
    for field, key in zip(fields, keys, strict=True):
        for place, value in cells.get(field, {}).items():
            entries[place][key] = value
    return list({str(entry): entry for entry in entries.values()}.values())


def _person(columns: list[_Column], rows: list[SheetRow]) -> Part | DocumentError:
    if any(cell.strip() for row in rows for cell in row.cells[len(columns) :]):
        return DocumentError("The row has more cells than the header, so its columns cannot be told. Export it again.")
    cells, hidden = _cells(columns, rows), []
    for values in cells.values():
        for place, value in values.items():
            if _TAG.search(value):
                page = html.read(value)
                values[place] = page.text
                hidden.append(page.hidden_text)
            elif "\n" not in value and value.count("\\n") > 1:  # line ends that were written out
                values[place] = value.replace("\\r", "").replace("\\n", "\n")
    if cells.keys().isdisjoint({*_CAREER, "summary", "position"}):
        return DocumentError("The row has no resume's text, at most a link. Add the resume as a file.", "unsupported")
    warnings = [] if "resume" in cells else ["Made from the columns of an export, which may say less than the resume."]
    if unread := _unread(columns, rows):
        warnings.append(f"Not read: the column {listing(unread)}. To have one read, name it Resume or Summary.")
    positions = _entries(cells, _OF_A_POSITION, ("position", "name", "startDate", "endDate", "summary"))
    for position in _unended(positions):
        position["date"] = position.pop("startDate")
        warnings.append(
            f"The position begun in {_began(position['date'])} has no end date, so its length is not known."
        )
    return Part(_text(cells, positions).encode(errors="replace"), tuple(warnings), "\n".join(filter(None, hidden)))


def _began(start: str) -> str:
    return max(_YEAR.findall(start), default="")


def _unended(positions: list[json_resume.Entry]) -> list[json_resume.Entry]:
    """A blank end means that the latest position goes on. Of an earlier one, it may as well not have been filled in."""
    years = [_began(each.get("startDate", "")) for each in positions]
    latest = max(years, default="")
    return [each for each, year in zip(positions, years, strict=True) if "" < year < latest and "endDate" not in each]


def _text(cells: _Cells, positions: list[json_resume.Entry]) -> str:
    number = _NUMBER.fullmatch(years := _all(cells, "years"))
    years = (
        f"{number[1].replace(',', '.')} years of experience." if number else years and f"Years of experience: {years}"
    )
    basics = {field: _all(cells, field, " | ") for field in ("label", "email", "phone", "location")}
    basics["summary"] = f"{_all(cells, 'summary')}\n{years}"
    resume: json_resume.Entry = {field: _all(cells, field) for field in ("skills", "certificates", "languages")}
    resume["basics"] = basics | {"name": _name(cells)}
    resume["work"] = [*positions, _all(cells, "experience")]
    degrees = _entries(cells, _OF_A_DEGREE, ("studyType", "area", "institution", "endDate"))
    resume["education"] = [*degrees, _all(cells, "education")]
    return json_resume.to_text(resume, _all(cells, "resume", "\n\n"))


def _unread(columns: list[_Column], rows: list[SheetRow]) -> list[str]:
    """Name the unknown columns in which this person may have written about themselves."""
    return [
        f'"{column.title}"'
        for index, column in enumerate(columns)
        if not column.field and not _field(column.title) and _may_be_theirs(column.title)
        if any(len(cell.split()) >= _PROSE_WORDS for row in rows for cell in row.cells[index : index + 1])
    ]
