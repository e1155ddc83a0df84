"""The labelled resumes and adverts, split by pool, and a cache of their vectors.

The labels in labels/verdicts.jsonl are a model's. Each line is one job: the offsets of the advert's lines that were
judged and, for each resume, a grade from 0 to 3, a status for each line (M met, P partial, N missing, - not counted)
and the offsets of what proves it. The jobs of one pool share their resumes, so a pool is never split.
"""

import datetime
import gzip
import json
import sqlite3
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
    judged: list[str]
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
        jobs = []
        for row in read_jsonl(LABELS / "verdicts.jsonl"):
            text, resumes = self._adverts[row["advert"]], {id: Label(**each) for id, each in row["resumes"].items()}
            judged = [" ".join(text[start:end].split()) for start, end in row["judged"]]
            jobs.append(LabelledJob(row["pool"], text, judged, resumes))
        return jobs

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
def cached_vectors() -> Vectors:
    return Vectors(LocalEmbedder(), DiskCache())


class Readings:
    """The same for the judge's readings of resumes. Delete build/training after a change to those too."""

    def get(self, document_id: str, key: str) -> bytes | None:
        return DiskCache().get_one("reading", key)

    def put(self, document_id: str, key: str, reading: bytes) -> None:
        DiskCache().put_one("reading", key, reading)
