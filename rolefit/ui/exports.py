"""The buttons that download a run's reports and packs."""

import functools
import posixpath

from rolefit.model import Report
from rolefit.service.exports import export_pack
from rolefit.service.review import current_report
from rolefit.ui.downloads import download_button
from rolefit.ui.markup import local_time
from rolefit.ui.page import AppPage, html

_FORMATS = {"html": "Report", "xlsx": "Excel", "csv": "CSV", "md": "Markdown", "json": "JSON"}


def export_buttons(page: AppPage, head: Report, *, packs: bool) -> None:
    """While names are hidden, nothing that is offered has them."""
    backend, workspace, hidden = page.backend, page.backend.workspace, page.mask.on
    job, when = posixpath.splitext(posixpath.basename(head.job.path))[0], local_time(head.created)
    stem = f"match_report_{job}_{when.replace('-', '').replace(':', '').replace(' ', '-')}"

    def pack(anonymous: bool, notes: bool) -> bytes:
        report = current_report(workspace, head.run_id)
        return backend.call(export_pack(workspace, report, anonymous=anonymous, notes=notes))

    for format, label in _FORMATS.items():
        content = functools.partial(backend.export, head.run_id, format, page.job_paths, anonymous=hidden)
        download_button(label, content, f"{stem}{'.anonymous' * hidden}.{format}", key=f"{format}-{head.run_id}")
    if not packs:
        return
    # Each kind has a button of its own. After a tick, the page would for a moment still offer the other kind.
    for notes in (False, True):
        for anonymous in (True,) if hidden else (False, True):
            label = ("Pack without names" if anonymous else "Manager's pack") + ", with notes" * notes
            name = f"{stem}{'.anonymous' * anonymous}.pack.zip"
            download_button(label, functools.partial(pack, anonymous, notes), name, key=f"{label}-{head.run_id}")
    html("caption", "A report has the reviewers' notes. A pack has them only where its button says so.")
