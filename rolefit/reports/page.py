"""The report as one HTML page that needs no other file and runs no script."""

from functools import cache
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from rolefit.model.job import ReportJob
from rolefit.model.report import Candidate
from rolefit.model.shortlist import verdict_shown
from rolefit.reports import chart, findings, wording
from rolefit.reports.outline import Outline
from rolefit.reports.questions import topic
from rolefit.text import clip, plain

# Past the shortlist, this many have their evidence folded into the page. All 500 would make it several megabytes.
RUNNERS_UP = 20


def write(outline: Outline) -> bytes:
    report = outline.report
    return _template().render(outline=outline, report=report, job=report.job, chart=chart.lay_out(outline)).encode()


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("rolefit.reports"),
        autoescape=True,
        finalize=lambda value: plain(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        say=wording, findings=findings, verdict_shown=verdict_shown, cells=_cells, RUNNERS_UP=RUNNERS_UP
    )
    environment.filters.update(clip=clip, url=quote, topic=topic)
    return environment.get_template("report.html")


def _cells(job: ReportJob, candidate: Candidate) -> Markup:
    """A candidate's row of the grid. Made here because a template's loop is slow over 12,500 cells."""
    found = {each.requirement: _cell(each.status, each.llm and each.llm.status) for each in candidate.assessments}
    return Markup("".join([found.get(each.id, "<td></td>") for each in job.requirements]))


@cache
def _cell(status: str, llm: str | None) -> str:
    if llm and llm != status:
        cell = Markup('<td class="{0}" title="{0}; LLM: {1}">{2}<sub>{3}</sub></td>')
        return cell.format(status, llm, wording.MARKS[status], wording.MARKS[llm])
    return Markup('<td class="{0}">{1}</td>').format(status, wording.MARKS[status])
