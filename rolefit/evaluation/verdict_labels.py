"""Reads the known verdicts of a data set, from verdicts.csv and from a file labels/JOB.json for each job."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from rolefit.decoding import decode_text
from rolefit.documents.sheets import read_sheets
from rolefit.errors import RolefitError
from rolefit.model import Status
from rolefit.text import clip, line

COLUMNS = ("job", "resume", "requirement", "status")
STATUSES: dict[str, Status] = {"met": "met", "partial": "partial", "missing": "missing"}
_LETTERS = dict(zip("MPN", STATUSES.values(), strict=True))
_NOT_COUNTED = "-"
_CSV_FORM = f"Start it with the row {','.join(COLUMNS)} and add rows such as: cook.txt,ana.pdf,Food safety,met"
_JSON_FORM = '{"judged": ["Food safety", "Baking"], "resumes": {"ana.pdf": {"status": "MN"}}}'


class VerdictLabel(NamedTuple):
    """The known status of one requirement in one resume, and the place that gives it."""

    job: str
    resume: str
    requirement: str
    status: Status
    place: str


class _ResumeLabels(BaseModel):
    status: str
    """A letter for each of the job's judged requirements."""


class _JobLabels(BaseModel):
    judged: list[str]
    resumes: dict[str, _ResumeLabels]


def read_labels(folder: Path) -> list[VerdictLabel]:
    """Return the labels that count, from both forms if the folder has both."""
    labels: list[VerdictLabel] = []
    tables = [path for path in folder.glob("*") if path.name.lower() == "verdicts.csv"]
    for path in tables + sorted(path for path in folder.glob("labels/[!.]*") if path.suffix.lower() == ".json"):
        try:
            data = path.read_bytes()
        except OSError as error:
            raise RolefitError(f"Cannot read {path} ({error.strerror}). Close it, or check its permissions.") from error
        labels += _read_csv(data, str(path)) if path in tables else _read_json(data, path)
    if not labels:
        raise RolefitError(f"Found no labels in {folder}. Put them in {folder / 'verdicts.csv'}. {_CSV_FORM}")
    return labels


def _keyword(cell: str) -> str:
    """Return a heading or a status without its case, accents and punctuation: "Résumé:" is "resume"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", cell).casefold()))


def _headings(cells: list[str]) -> list[str]:
    return [_keyword(cell) for cell in cells]


def _count_headings(cells: list[str]) -> int:
    return len({*COLUMNS} & {*_headings(cells)})


def _read_csv(data: bytes, name: str) -> Iterator[VerdictLabel]:
    rows = [row for sheet in read_sheets(data, name, _count_headings) for row in sheet.rows]
    if not rows:
        return
    header = max(rows, key=lambda row: _count_headings(row.cells))
    headings = _headings(header.cells)
    for column in COLUMNS:
        if (count := headings.count(column)) != 1:
            raise RolefitError(f"{header.place}: the file needs one column {column}, and has {count}. {_CSV_FORM}")
    start = rows.index(header)
    for index, (place, cells, _) in enumerate(rows):
        named = dict(zip(headings, map(line, cells), strict=False))
        job, resume, requirement, word = values = [named.get(column, "") for column in COLUMNS]
        status = STATUSES.get(_keyword(word))
        is_title = index < start and not status  # a sort in a spreadsheet can move labels above the header
        if is_title or word == _NOT_COUNTED or _headings(cells) == headings:
            continue
        if "".join(cells[len(headings) :]).strip():
            raise RolefitError(f"{place}: there are more cells than columns. Put a text with a separator in quotes.")
        if not all(values):
            empty = COLUMNS[values.index("")]
            raise RolefitError(f"{place}: the {empty} is empty. Fill it in, or write - as the status to skip the row.")
        if not status:
            advice = "Write met, partial or missing, or - to skip the row."
            raise RolefitError(f'{place}: the status is "{clip(word, 40)}". {advice}')
        yield VerdictLabel(job, resume, requirement, status, place)


def _read_json(data: bytes, path: Path) -> Iterator[VerdictLabel]:
    try:
        labels = _JobLabels.model_validate_json(decode_text(data, str(path)))
    except ValidationError as error:
        first = error.errors()[0]
        place = ", ".join(map(str, [path, *first["loc"]]))
        raise RolefitError(f"{place}: {first['msg']}. Write it like this: {_JSON_FORM}") from None
    requirements = [line(text) for text in labels.judged]
    if not all(requirements):
        raise RolefitError(f"{path}: requirement {requirements.index('') + 1} of judged is empty. Write its text.")
    for resume, each in labels.resumes.items():
        place, letters = f"{path}, resume {resume}", each.status.strip().upper()
        if len(letters) != len(requirements) or {*letters} - {*_LETTERS, _NOT_COUNTED}:
            raise RolefitError(
                f'{place}: the status is "{clip(each.status, 40)}". Write one letter for each of the '
                f"{len(requirements)} judged requirements: M (met), P (partial), N (missing) or - (not counted)."
            )
        for requirement, letter in zip(requirements, letters, strict=True):
            if letter != _NOT_COUNTED:
                yield VerdictLabel(path.stem, resume, requirement, _LETTERS[letter], place)
