"""Lays what reviewers did to files over a pool: an edit takes its original's place, and a removed file is set aside."""

from collections import defaultdict
from collections.abc import Sequence

from rolefit.agent.workspace import Workspace
from rolefit.hashing import digest
from rolefit.model import DocumentSummary, PoolFile, Problem

_REPLACED = "A reviewer's edit is ranked in its place."
_REMOVED = "A reviewer took it out of the ranking."


def mark_key(workspace: Workspace, file: PoolFile) -> str:
    """A mark lasts while the same document is at the same place, also in a mailbox that has grown."""
    read = file.as_read
    return digest(workspace.files.locate(file.source), read.id if isinstance(read, DocumentSummary) else file.version)


def apply_edits(workspace: Workspace, pool: Sequence[PoolFile]) -> None:
    """Change the files that have been read. It may be called again once more of them have."""
    edits = workspace.store.edits
    removed, resumes = edits.marked("removed"), edits.marked("resume")
    for file in pool:
        file.content = file.as_read
        key = mark_key(workspace, file) if removed or resumes else None
        if key in removed and file.content and file.content != Problem("erased"):
            file.content = Problem("removed", _REMOVED, covers=file.content)
        elif key in resumes and file.document:
            file.content = file.document.model_copy(update={"kind": "resume"})
    _replace_originals(workspace, pool)


def _replace_originals(workspace: Workspace, pool: Sequence[PoolFile]) -> None:
    """Of one resume's versions, the latest edit that is in the pool stands. A copy of another goes with it."""
    originals = workspace.store.edits.originals()
    if not originals:
        return
    by_id = {file.document.id: file for file in reversed(pool) if file.document}
    latest = {original.id: by_id[id] for id, original in originals.items() if id in by_id}
    firsts = {id: original.id for id, original in originals.items()} | {first: first for first in latest}
    by_text = {text: firsts[id] for id, text in workspace.store.edits.text_hashes(firsts).items()}
    by_place = {(original.location, original.version): original.id for original in originals.values()}
    versions: dict[str | None, list[PoolFile]] = defaultdict(list)
    for file in pool:
        if isinstance(file.content, DocumentSummary):
            file.edited = file.content.id in originals
            versions[firsts.get(file.content.id) or by_text.get(file.content.text_hash)].append(file)
        elif file.content and file.content.reason in ("unreadable", "unsupported"):
            versions[by_place.get((workspace.files.locate(file.source), file.version or ""))].append(file)
    for first, edit in latest.items():
        for file in versions[first]:
            if file is not edit:
                edit.message = edit.message or file.message  # so that it keeps the e-mail's cover letter
                file.content = Problem("replaced", _REPLACED, edit.path, file.content)
