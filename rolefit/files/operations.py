"""The operations on one file's content. They run in worker processes, or in the server itself for plain text."""

import hashlib
import os
from collections.abc import Collection
from typing import Any, Literal

from rolefit.documents.extract import extract
from rolefit.documents.model import Document, DocumentError
from rolefit.documents.parts import part_document
from rolefit.files import disk, names
from rolefit.files.sandbox import FileLocation
from rolefit.mcp.errors import ToolError
from rolefit.resume import COMBINED_VERSION
from rolefit.rpc.messages import to_json

Operation = Literal["read_all", "word_count", "extract_emails", "summarize_stats", "parse_resume", "parse_people"]
PARSES: frozenset[Operation] = frozenset({"parse_resume", "parse_people"})
Fields = dict[str, Any]
Encoded = dict[str, bytes]
"""Fields with each value in JSON, so that the server passes a worker's results on without taking them apart."""


def read_document(place: FileLocation) -> Document:
    return _read(place)[1]


def run_operations(places: list[FileLocation], operations: Collection[Operation]) -> list[Encoded | ToolError]:
    return [_run(place, operations) for place in places]


def _run(place: FileLocation, operations: Collection[Operation]) -> Encoded | ToolError:
    try:
        with disk.explained(place.asked):
            # Taken before the read: if the file changes meanwhile, the next listing shows another version.
            version, _ = disk.settled_version(place.real, os.lstat(place.real))
            fields = _of_whole(place, operations) if set(operations) != {"parse_people"} else {}
            if "parse_people" in operations:
                fields |= _people(place)
            if not PARSES.isdisjoint(operations):
                fields["version"] = disk.member_version(version, place.member)
    except ToolError as error:
        return error
    return {name: to_json(value) for name, value in fields.items()}


def _of_whole(place: FileLocation, operations: Collection[Operation]) -> Fields:
    data, document = _read(place)
    fields = apply(operations, data, document)
    if "parse_resume" in operations:
        from rolefit.parsing import parse_resume
        from rolefit.resume.sections import sections_of

        resume = parse_resume(document, hashlib.sha256(data).hexdigest(), place.shown.rpartition("/")[2])
        fields |= resume.model_dump() | {"sections": sections_of(resume)}
    return fields


def _people(place: FileLocation) -> Fields:
    """Return the fields of the file's one resume, or the paths of the people who share it."""
    from rolefit import splitting

    if part := disk.read_part(place):
        return splitting.read_part(part, place.member.rpartition("/")[2]).model_dump()
    found = splitting.read_people(data := _bytes(place), place.shown)
    if not isinstance(found, list):
        return found.model_dump()
    return {
        "sha256": hashlib.sha256(data).hexdigest(),
        "parser_version": COMBINED_VERSION,
        "people": [f"{place.shown}/{name}" for name in found],
    }


def _read(place: FileLocation) -> tuple[bytes, Document]:
    if part := disk.read_part(place):
        return part.data, part_document(part)
    return (data := _bytes(place)), extract(data, place.shown)


def _bytes(place: FileLocation) -> bytes:
    if names.is_container(place.shown) and not place.member and place.status:
        raise DocumentError("This is an archive or an e-mail. List it, and read the files in it.", "unsupported")
    return disk.read_bytes(place)[0]


def apply(operations: Collection[Operation], data: bytes, document: Document) -> Fields:
    text = document.text
    fields: Fields = {}
    if "read_all" in operations:
        fields["content"] = text
    if "word_count" in operations:
        fields |= {"words": len(text.split()), "lines": text.count("\n") + (text[-1:] != "\n"), "chars": len(text)}
    if "extract_emails" in operations:
        from rolefit.privacy.contact import find_emails

        fields["emails"] = find_emails(text)
    if "summarize_stats" in operations:
        sha256 = hashlib.sha256(data).hexdigest()
        fields |= {"format": document.format, "size_bytes": len(data), "sha256": sha256, "words": len(text.split())}
    return fields


def digest(place: FileLocation) -> str:
    return hashlib.sha256(disk.read_bytes(place)[0]).hexdigest()
