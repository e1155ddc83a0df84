"""The jobs of a folder for one person, in plain text that is safe for a terminal."""

import textwrap
from collections.abc import Callable, Iterator, Sequence

from rolefit.model import Candidate, ReportJob
from rolefit.model.knockout import LACKS_KNOCKOUT
from rolefit.reports import wording
from rolefit.reports.explain import WIDTH
from rolefit.reports.view import CandidateView
from rolefit.text import clip, line

_GAPS_SHOWN = 8
_GAP_LIMIT = 130


def explain_jobs(results: Sequence[tuple[ReportJob, Candidate]], shown: Callable[[str], str]) -> str:
    """`results` are in order, best first. `shown` gives a job's path as the user would type it."""
    views = [CandidateView(*each) for each in results]
    best = views[0]
    lines = [line(f"{wording.count(len(views), 'job')} for {best.name}, best first")]
    if all(each.verdict == "weak_match" or LACKS_KNOCKOUT in each.candidate.flags for each in views):
        lines.append("The resume is a good match for none of them.")
    for number, view in enumerate(views, 1):
        lines += ["", line(f"{number}. {view.job.title or 'No title'} ({shown(view.job.path)})")]
        lines += [
            textwrap.fill(line(each), WIDTH, initial_indent=" " * 3, subsequent_indent=" " * 5, break_on_hyphens=False)
            for each in _result(view)
        ]
    return "\n".join([*lines, "", "For the quotes behind a score, give --jd that job's file."])


def _result(view: CandidateView) -> Iterator[str]:
    musts = view.musts_met and f"{view.musts_met} must-haves met"
    yield ", ".join(filter(None, [f"Score {view.scores['Score']}: {view.full_verdict.lower()}", musts, *view.tags]))
    for gap in view.gaps[:_GAPS_SHOWN]:
        asked = gap.requirement
        yield f"{wording.label(gap.settled_status)}: {clip(asked.text, _GAP_LIMIT)} ({wording.priority(asked)})"
    if more := view.gaps[_GAPS_SHOWN:]:
        yield f"And {wording.count(len(more), 'more gap')}."
    elif not view.gaps:
        yield "No gaps."
