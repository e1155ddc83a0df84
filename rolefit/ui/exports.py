"""The buttons that download a run's reports and packs."""

import functools
import posixpath

import streamlit as st

from rolefit.model import Report
from rolefit.service.exports import export_pack, export_report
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

    def pack(anonymous: bool) -> bytes:
        report = current_report(workspace, head.run_id)
        return backend.call(export_pack(workspace, report, anonymous=anonymous, notes=notes))

    for format, label in _FORMATS.items():
        content = functools.partial(export_report, workspace, head.run_id, format, anonymous=hidden)
        download_button(label, content, f"{stem}{'.anonymous' * hidden}.{format}", key=f"{format}-{head.run_id}")
    if not packs:
        return
    notes = st.checkbox("Include reviewers' notes", key=f"notes-{head.run_id}")
    if not hidden:
        download_button("Manager's pack", lambda: pack(False), f"{stem}.pack.zip", key=f"pack-{head.run_id}")
    download_button("Pack without names", lambda: pack(True), f"{stem}.anonymous.pack.zip", f"blind-{head.run_id}")
    html("caption", "A pack will include the notes." if notes else "A pack leaves the notes out. A report has them.")
