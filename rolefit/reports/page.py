"""The report as one HTML page that needs no other file and runs no script."""

from functools import cache
from urllib.parse import quote

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from rolefit.reports import chart, wording
from rolefit.reports.outline import Outline
from rolefit.reports.questions import topic
from rolefit.reports.view import CandidateView, RequirementView
from rolefit.text import clip, plain

# Past the shortlist, this many have their evidence folded into the page. All 500 would make it several megabytes.
RUNNERS_UP = 20


def write(outline: Outline) -> bytes:
    report, template = outline.report, templates().get_template("report.html")
    values = {"chart": chart.lay_out(outline), "cells": _cells, "RUNNERS_UP": RUNNERS_UP}
    return template.render(outline=outline, report=report, job=report.job, **values).encode()


@cache
def templates(*packages: str) -> Environment:
    """The report's templates and those of any other packages, with every value escaped."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in ("rolefit.reports", *packages)]),
        autoescape=True,
        finalize=lambda value: plain(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(say=wording)
    environment.filters.update(clip=clip, url=quote, topic=topic)
    return environment


def _cells(view: CandidateView) -> Markup:
    """A candidate's row of the grid. It is made here because a template's loop is slow over 12,500 cells."""
    found = {id: _cell(each) for id, each in view.by_requirement.items()}
    return Markup("".join([found.get(each.id, "<td></td>") for each in view.job.scored]))


def _cell(judged: RequirementView) -> str:
    """Only rolefit's own words go into it, so nothing needs escaping."""
    status = judged.assessment.status
    marks = "".join(f"<sub>{wording.MARKS[each.status]}</sub>" for each in judged.dissent)
    title = f' title="{judged.status}"' if marks else ""
    return f'<td class="{status}"{title}>{wording.MARKS[status]}{marks}</td>'
