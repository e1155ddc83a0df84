"""A job's corrections as a data set that `rolefit eval verdicts` reads: verdicts.csv, jobs/ and resumes/."""

import contextlib
import csv
import io
import posixpath
import re
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from rolefit.agent.files import is_remote
from rolefit.agent.jobs import read_job
from rolefit.agent.workspace import Workspace
from rolefit.errors import RolefitError
from rolefit.privacy.reference import reference
from rolefit.reports.rows import inert

_JOB = "job.txt"
_FOLDER = re.compile(r"corrections_\d{8}-\d{6}-\d{3}")


class CorrectionSet(NamedTuple):
    run_id: str
    """The ranking whose people it names."""
    labels: int
    files: dict[str, bytes]


async def correction_set(workspace: Workspace, job_path: str) -> CorrectionSet:
    """Gather the corrections that stand in the job's latest ranking, with each resume's text. Notes stay out."""
    opened, store = await read_job(workspace, job_path), workspace.store
    ranking = store.current_ranking(opened.id, assessments=False)
    corrected = {each.document_id: each for each in ranking.candidates if each.corrections} if ranking else {}
    if ranking is None or not corrected:
        raise RolefitError(
            f"The latest ranking of {workspace.files.for_user(job_path)} has no corrections to export. "
            "Rank the job, and correct a status first."
        )
    files, rows = {f"jobs/{_JOB}": opened.advert.text.encode(errors="replace")}, []
    for number, (id, resume) in enumerate(sorted(store.documents.resumes(corrected).items()), 1):
        name = f"{number}-{reference(id)}.txt"
        files[f"resumes/{name}"] = resume.text.encode(errors="replace")
        # A label is never unclear, and a dash tells the reader of labels to pass over the row.
        rows += [
            (_JOB, name, inert(each.requirement), "-" if each.status == "unclear" else each.status)
            for each in corrected[id].corrections
        ]
    table = io.StringIO()
    csv.writer(table).writerows([("job", "resume", "requirement", "status"), *rows])
    return CorrectionSet(ranking.run_id, len(rows), files | {"verdicts.csv": table.getvalue().encode("utf-8-sig")})


async def write_correction_set(workspace: Workspace, job_path: str, out: str) -> tuple[str, int]:
    """Write it to a new folder in `out`, where an erasure will find it. Returns the folder and the number of labels."""
    files, folder = workspace.files, posixpath.join(out, f"corrections_{datetime.now():%Y%m%d-%H%M%S-%f}"[:-3])
    async with workspace.store.publishing():
        found = await correction_set(workspace, job_path)
        for name, content in found.files.items():
            workspace.store.runs.note_file(found.run_id, files.locate(f"{folder}/{name}"))
            await files.write(f"{folder}/{name}", content)
    return files.for_user(folder), found.labels


def remove_emptied_sets(deleted: Iterable[str]) -> None:
    """Remove the sets' folders that these files have left empty. No file server deletes one, so a remote one stays."""
    for folder in {Path(place).parent for place in deleted if not is_remote(place)}:
        if _FOLDER.fullmatch(folder.name):
            for each in (folder / "jobs", folder / "resumes", folder):
                with contextlib.suppress(OSError):  # it holds something else, or is gone
                    each.rmdir()
