"""The files of a resume folder, and the documents in them."""

import dataclasses
from collections.abc import Iterable
from typing import Literal, Self

from pydantic import BaseModel

from rolefit.hashing import text_hash
from rolefit.model.profile import Career
from rolefit.resume.model import Resume


class DocumentSummary(BaseModel):
    """What a run must know of every document in the pool. The resume itself is loaded only to be judged."""

    id: str
    text_hash: str
    parser_version: int
    first_seen: str
    name: str | None
    email: str | None
    phones: list[str]
    kind: str
    language: str | None
    ocr: bool
    hidden_text: str
    warnings: list[str]
    career: Career = Career()
    fingerprint: str = ""
    """Tells near copies. Empty for a short text."""

    @classmethod
    def of(cls, resume: Resume, first_seen: str) -> Self:
        from rolefit.fingerprints import fingerprint  # it loads numpy, which most commands never need

        shared = resume.model_dump(include=set(cls.model_fields))
        shared |= {"ocr": any(page.ocr for page in resume.pages), "career": Career.of(resume.profile)}
        shared["fingerprint"] = fingerprint(resume.text)
        return cls(id=resume.sha256, text_hash=text_hash(resume.text), first_seen=first_seen, **shared)


@dataclasses.dataclass(frozen=True)
class Problem:
    reason: Literal["unreadable", "unsupported", "erased", "replaced", "removed"]
    detail: str = ""
    belongs_to: str | None = None
    """The path of the edit that replaced it."""
    covers: "DocumentSummary | Problem | None" = None
    """What was read in a file that a reviewer has replaced or removed."""


@dataclasses.dataclass
class PoolFile:
    source: str
    """The path that tools take."""
    path: str
    """Relative to the resume folder."""
    version: str | None = None
    message: str | None = None
    content: DocumentSummary | Problem | None = None
    """None until the file has been read."""
    edited: bool = False
    """It is a reviewer's edit of another file."""

    @property
    def document(self) -> DocumentSummary | None:
        return self.content if isinstance(self.content, DocumentSummary) else None

    @property
    def as_read(self) -> DocumentSummary | Problem | None:
        """The content, whatever a reviewer has done with the file."""
        return (self.content.covers or self.content) if isinstance(self.content, Problem) else self.content


def document_ids(files: Iterable[PoolFile]) -> set[str]:
    return {file.document.id for file in files if file.document}
