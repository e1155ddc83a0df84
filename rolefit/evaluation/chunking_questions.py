"""Questions about resumes, each with the words of the resume that answer it."""

import csv
import io
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from rolefit.agent.files import FileAccess, FileFailure, Parsed
from rolefit.decoding import NotTextError, decode
from rolefit.errors import RolefitError
from rolefit.resume.model import Resume

SAMPLE_QUESTIONS = Path(__file__).parent / "data/chunking_questions.tsv"
WORD = re.compile(r"[^\W_]+[+#]*")

_COLUMNS = ("resume", "question", "evidence")
_FORMAT = f"Its first line names the columns, with tabs between them: {', '.join(_COLUMNS)}, and optionally answer."
_BATCH = 100


class QuestionRow(NamedTuple):
    line: int
    resume: str
    question: str
    evidence: str
    answer: str


class Question(NamedTuple):
    resume: Resume
    text: str
    places: list[frozenset[int]]
    """For each place where the evidence stands, the offsets of its words."""
    reference: str


class QuestionSet(NamedTuple):
    questions: list[Question]
    left_out: list[str]
    """The reason for each row that cannot be used."""


def read_rows(path: Path) -> list[QuestionRow]:
    try:
        table = csv.reader(io.StringIO(decode(path.read_bytes()), newline=None), delimiter="\t", quoting=csv.QUOTE_NONE)
        lines = [(number, list(map(_cell, cells))) for number, cells in enumerate(table, 1)]
    except (OSError, NotTextError, csv.Error) as error:
        raise RolefitError(f"Cannot read {path} ({getattr(error, 'strerror', error)}). {_FORMAT}") from error
    lines = [(number, cells) for number, cells in lines if any(cells) and not cells[0].startswith("# ")]
    header = [name.lower() for name in lines[0][1]] if lines else []
    if lacking := [name for name in _COLUMNS if name not in header]:
        raise RolefitError(f"{path} has no column {lacking[0]}. {_FORMAT}")
    named = ((number, dict(zip(header, cells, strict=False))) for number, cells in lines[1:])
    return [QuestionRow(number, *(cells.get(name, "") for name in (*_COLUMNS, "answer"))) for number, cells in named]


def _cell(text: str) -> str:
    """Unquote a cell. The csv module's own quoting would let one stray mark swallow the rows after it."""
    text = unicodedata.normalize("NFC", text.strip())
    return text[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', text) else text


async def load_questions(files: FileAccess, folder: str, rows: list[QuestionRow]) -> QuestionSet:
    """Read the rows' resumes from `folder` on the file server, and find each row's evidence. Nothing is stored."""
    names = list(dict.fromkeys(row.resume for row in rows if row.resume))
    results: dict[str, Parsed | FileFailure] = {}
    for first in range(0, len(names), _BATCH):
        some = names[first : first + _BATCH]
        results |= dict(zip(some, await files.parse([f"{folder}/{name}" for name in some]), strict=True))
    loaded = QuestionSet([], [])
    for row in rows:
        if not (row.resume and row.question and WORD.search(row.evidence)):
            loaded.left_out.append(f"Line {row.line}: it needs a resume, a question and evidence.")
        elif not isinstance(result := results[row.resume], Parsed):
            loaded.left_out.append(f"Line {row.line}: cannot read {row.resume}. {result.message}")
        elif question := _located(row, result.resume):
            loaded.questions.append(question)
        else:
            loaded.left_out.append(f"Line {row.line}: the evidence is not in {row.resume}, or is a personal detail.")
    return loaded


def _located(row: QuestionRow, resume: Resume) -> Question | None:
    """Find a row's evidence in its resume. A blanked word, such as a pronoun, is in no chunk, so it is not required."""
    blind = resume.blind
    places = [frozenset(at for at in run if blind[at] != " ") for run in locate(row.evidence, resume.text)]
    if not (places := [place for place in places if place]):
        return None
    last = WORD.match(blind, max(places[0]))
    evidence = " ".join(blind[min(places[0]) : last.end() if last else None].split())
    return Question(resume, row.question, places, row.answer or evidence)


def locate(evidence: str, text: str) -> list[frozenset[int]]:
    """Return the word offsets of each place where the text has the evidence, ignoring case and punctuation."""
    wanted = [word.casefold() for word in WORD.findall(evidence)]
    found = list(WORD.finditer(text))
    words = [word[0].casefold() for word in found]
    return [
        frozenset(word.start() for word in found[first : first + len(wanted)])
        for first in range(len(words))
        if wanted and words[first : first + len(wanted)] == wanted
    ]
