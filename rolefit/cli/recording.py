"""What `rolefit decide` and `rolefit correct` share: their flags, and saying what a record has changed."""

from typing import TYPE_CHECKING

import click

from rolefit.cli.output import notify, show
from rolefit.text import line

if TYPE_CHECKING:
    from rolefit.model import Candidate, Decision, DocumentSummary, OpenJob, Report
    from rolefit.store import Store

job = click.option("--jd", required=True, metavar="JOB", help="the job description's file")


def record(
    store: "Store", opened: "OpenJob", document: "DocumentSummary", path: str, made: "Decision"
) -> "tuple[Report, Candidate] | None":
    """Store it and print its effect. Returns the job's ranking as it now stands, if the person is in it."""
    from rolefit.reports import wording
    from rolefit.reports.view import CandidateView
    from rolefit.service import review

    name, title = document.name or path, opened.job.title or opened.path
    if review.undoes_nothing(store, document.id, opened.id, made):
        show(line(f"{name}, for {title}: there is nothing to undo."))
        return None
    recorded = review.record(store, document.id, opened.id, opened.text_hash, made)
    show(line(f"{name}, for {title}: {wording.decided(made)}."))
    for past in recorded.unseen:
        notify(line(f"Before this: {wording.recorded(past.decision)}"))
    ranking = store.current_ranking(opened.id)
    if ranking is None or (candidate := ranking.find(document.id)) is None:
        notify("This file is no candidate in the job's latest ranking. It will count from the next `rolefit match`.")
        return None
    score = CandidateView(ranking.job, candidate).full_score
    show(", ".join(wording.standing(ranking, candidate) + [f"score {score}"] * bool(score)) + ".")
    return ranking, candidate
