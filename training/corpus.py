"""The labelled resumes and adverts, split by pool, and a cache of their vectors.

The labels in labels/verdicts.jsonl are a model's. Each line is one job: the offsets of the advert's lines that were
judged and, for each resume, a grade from 0 to 3, a status for each line (M met, P partial, N missing, - not counted)
and the offsets of what proves it. The jobs of one pool share their resumes, so a pool is never split.

An advert may be in several pools, on other lines or resumes. Their numbers differ by a multiple of 140, so they fall in
the same fold. Resumes recur across pools, and the adapter remembers those that it has seen, so they have folds too.
"""

import datetime
import gzip
import itertools
import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from rolefit.documents.model import Document
from rolefit.matching.model import BlindResume
from rolefit.parsing import parse_resume
from rolefit.resume.model import Resume
from rolefit.retrieval.local import LocalEmbedder
from rolefit.retrieval.vectors import Vectors

AS_OF = datetime.date(2021, 6, 1)
WORK = Path("build/training")
LABELS = Path(__file__).parent / "labels"
FOLDS = 4


class Label(NamedTuple):
    grade: int
    status: str
    proof: list[list[tuple[int, int]]]


class LabelledJob(NamedTuple):
    pool: int
    text: str
    lines: list[str]
    """All of the advert's qualifications and duties."""
    judged: list[str]
    questions: list[str]
    """The advert's general abilities and conditions, which are judged only if a person asks for that."""
    resumes: dict[str, Label]

    @property
    def title(self) -> str:
        return self.text.strip().partition("\n")[0].strip()

    @property
    def held_out(self) -> bool:
        """Nothing is fitted on these jobs."""
        return self.pool % 7 == 3

    @property
    def fold(self) -> int:
        return self.pool % FOLDS

    @property
    def unseen(self) -> dict[str, Label]:
        """The resumes whose fold's adapter was fitted neither on them nor on this job."""
        return {id: label for id, label in self.resumes.items() if self.held_out or resume_fold(id) == self.fold}


def resume_fold(id: str) -> int:
    return zlib.crc32(id.encode()) % FOLDS


def overlaps(place: tuple[int, int], proof: Sequence[tuple[int, int]]) -> bool:
    return any(min(end, place[1]) - max(start, place[0]) > 2 for start, end in proof)


def read_jsonl(path: Path) -> Iterator[Any]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        yield from map(json.loads, lines)


class Corpus:
    """`folder` holds adverts.jsonl.gz and resumes.jsonl.gz, each line an object with an `id` and a `text`."""

    def __init__(self, folder: Path) -> None:
        self.texts = {row["id"]: row["text"] for row in read_jsonl(folder / "resumes.jsonl.gz")}
        self._adverts = {row["id"]: row["text"] for row in read_jsonl(folder / "adverts.jsonl.gz")}
        self.resume = cache(self._parse)

    @cached_property
    def jobs(self) -> list[LabelledJob]:
        jobs, kinds = [], {row["id"]: row for row in read_jsonl(LABELS / "adverts.jsonl")}
        for row in read_jsonl(LABELS / "verdicts.jsonl"):
            text, resumes = self._adverts[row["advert"]], {id: Label(**each) for id, each in row["resumes"].items()}
            spans = [span for kind in ("must", "nice", "duty") for span in kinds[row["advert"]].get(kind, ())]
            lines, judged, questions = (
                [" ".join(text[a:b].split()) for a, b in each]
                for each in (spans, row["judged"], kinds[row["advert"]].get("ask", ()))
            )
            jobs.append(LabelledJob(row["pool"], text, lines or judged, judged, questions, resumes))
        return jobs

    @property
    def pools(self) -> list[list[LabelledJob]]:
        return [list(jobs) for _, jobs in itertools.groupby(self.jobs, lambda job: job.pool)]

    def _parse(self, id: str) -> BlindResume:
        if (stored := DiskCache().get_one(id, "resume")) is None:
            stored = parse_resume(Document("txt", self.texts[id]), id).model_dump_json().encode()
            DiskCache().put_one(id, "resume", stored)
        return BlindResume(resume=Resume.model_validate_json(stored))


@cache
def _database() -> sqlite3.Connection:
    WORK.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(WORK / "cache.db", timeout=600, isolation_level=None)
    connection.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS cache (key PRIMARY KEY, value)"
    )
    return connection


class DiskCache:
    """Keeps parses and vectors between runs. Delete build/training after a change to the parser."""

    def get_one(self, owner: str, key: str) -> bytes | None:
        row = _database().execute("SELECT value FROM cache WHERE key = ?", [f"{owner} {key}"]).fetchone()
        return row[0] if row else None

    def put_one(self, owner: str, key: str, value: bytes) -> None:
        _database().execute("INSERT OR REPLACE INTO cache VALUES (?, ?)", [f"{owner} {key}", value])

    def get(self, model: str, owner: str, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        return {key: value for key in keys if (value := self.get_one(model, key.hex()))}

    def put(self, model: str, owner: str, vectors: Mapping[bytes, bytes]) -> None:
        for key, value in vectors.items():
            self.put_one(model, key.hex(), value)


@cache
def cached_vectors(*, tuned: bool = True) -> Vectors:
    return Vectors(LocalEmbedder(tuned=tuned), DiskCache())


class Readings:
    """The same for the judge's readings of resumes. Delete build/training after a change to those too."""

    def get(self, document_id: str, key: str) -> bytes | None:
        return DiskCache().get_one("reading", key)

    def put(self, document_id: str, key: str, reading: bytes) -> None:
        DiskCache().put_one("reading", key, reading)
