"""A stored run as a report or a pack, with the decisions as they stand now."""

import asyncio

from rolefit.agent.jobs import job_paths, read_job
from rolefit.agent.observer import Observer
from rolefit.agent.publishing import write_dated
from rolefit.agent.workspace import Workspace
from rolefit.documents.parts import holds_records
from rolefit.errors import RolefitError
from rolefit.model import Report
from rolefit.privacy.anonymous import anonymize
from rolefit.privacy.known import KnownNames
from rolefit.privacy.others import has_notes
from rolefit.privacy.reference import reference
from rolefit.reports.pack import attachments, build_pack
from rolefit.reports.render import render
from rolefit.service.documents import read_original
from rolefit.service.review import current_report


def export_report(workspace: Workspace, report: Report, format: str, *, anonymous: bool) -> bytes:
    if anonymous:
        resumes = workspace.store.documents.resumes([each.document_id for each in report.candidates])
        report = anonymize(report, resumes, KnownNames.of(workspace.store.documents.summaries()))
    return render(report, format)


async def export_pack(
    workspace: Workspace, report: Report, *, anonymous: bool, notes: bool = False, observer: Observer | None = None
) -> bytes:
    """A resume that is no longer there is named in the pack, and to `observer`."""
    chosen, originals = [each for each in report.candidates if each.shortlisted], {}
    ids = [each.document_id for each in chosen]
    letters = [file.document_id for each in chosen for file in attachments(report, each) if file.document_id]
    for document in () if anonymous else [*ids, *letters]:
        if (content := await read_original(workspace, document)) is not None:
            originals[document] = content
        elif observer and document in ids:
            observer.notice(
                f"{chosen[ids.index(document)].path} has been changed or moved since the ranking, "
                "so the pack lacks it. Rank the job again to include it."
            )
    # A JSON Resume is of no use to a hiring manager as it came.
    records = [each.document_id for each in chosen if holds_records(each.path) and each.document_id in originals]
    originals |= {id: resume.text.encode() for id, resume in workspace.store.documents.resumes(records).items()}
    identities = workspace.store.documents.resumes(ids) if anonymous else {}
    unedited = {
        id: (original.location, content)
        for id, original in workspace.store.edits.originals().items()
        if id in ids and not anonymous and (content := await read_original(workspace, original.id))
    }
    everyone = KnownNames.of(workspace.store.documents.summaries())
    return await asyncio.to_thread(
        build_pack, report, originals, anonymous, identities, notes=notes, elsewhere=everyone, unedited=unedited
    )


def _pack_notices(report: Report, *, anonymous: bool, notes: bool, notes_option: str) -> list[str]:
    """What the sender should know before the pack leaves their hands."""
    left_out = f"Reviewers' notes are left out. {notes_option} includes them."
    said = "The pack includes the reviewers' notes." if notes else left_out
    return [said] * has_notes(report) + [
        f"No name was found in {each.path}, so none could be hidden. "
        f"Read Candidate {reference(each.document_id)} in the pack before you send it."
        for each in report.candidates
        if anonymous and each.shortlisted and not each.name
    ]


async def write_pack(
    workspace: Workspace,
    run_id: str,
    out: str,
    *,
    anonymous: bool,
    notes: bool = False,
    notes_option: str = "--notes",
    observer: Observer | None = None,
) -> str:
    """Write a pack where an erasure will find it. Gives its path. `notes_option` is how the user sets `notes`."""
    observer = observer or workspace.observer
    async with workspace.store.publishing():
        report = current_report(workspace, run_id)
        content = await export_pack(workspace, report, anonymous=anonymous, notes=notes, observer=observer)
        [path] = await write_dated(workspace, report, out, {"anonymous.pack.zip" if anonymous else "pack.zip": content})
    for notice in _pack_notices(report, anonymous=anonymous, notes=notes, notes_option=notes_option):
        observer.notice(notice)
    return path


async def latest_runs(workspace: Workspace, jd: str) -> list[Report]:
    """The head of the latest ranking of the job at `jd`, or of each ranked job in that folder."""
    found = {}
    paths = await job_paths(workspace, jd)
    known = workspace.store.jobs.locations()
    for path in paths if len(paths) == 1 else [each for each in paths if workspace.files.locate(each) in known]:
        opened = await read_job(workspace, path)
        for past in workspace.store.runs.rankings(opened.id, limit=1):
            found[opened.id] = past.head
            if past.predates(opened):
                shown = workspace.files.for_user(path)
                workspace.observer.notice(f"{shown} or its criteria have changed since it was last ranked.")
    if not found:
        raise RolefitError(
            f"{workspace.store.folder} holds no ranking for {workspace.files.for_user(jd)}. "
            "Run `rolefit match` first, or give the folder that you ranked with as --data-dir."
        )
    return list(found.values())
