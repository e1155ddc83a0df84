"""Where a score comes from, and what separates finalists, in plain text that is safe for a terminal."""

import io
import textwrap
from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from rolefit.model import Candidate, Judgement, ReportJob
from rolefit.model.job import ADVERT_EDITED
from rolefit.reports import wording
from rolefit.reports.comparison import Comparison, compare
from rolefit.reports.finalists import Finalists, side_by_side
from rolefit.reports.questions import questions_for_everyone
from rolefit.reports.view import CandidateView, OtherJudgement
from rolefit.text import clip, line

WIDTH = 80
_CELL_WIDTH = 15


def explain_one(job: ReportJob, candidate: Candidate) -> str:
    view = CandidateView(job, candidate)
    lines = [_wrap(f"{view.name} ({candidate.path}) for {job.title}"), *_who(view), "", *_score(view)]
    if view.requirements:
        lines += ["", "Points by requirement"]
    for each in view.requirements:
        lines.append(
            _wrap(f"{each.title} ({wording.priority(each.requirement)})", f"{wording.score(each.points):>8}  ")
        )
        lines += _judgement(wording.label(each.assessment.status), each.assessment)
        for other in each.others:
            lines += _judgement(f"{other.source}: {other.status}", other)
        lines += [_wrap(each.note, " " * 10)] if each.note else []
    if candidate.summary:
        lines += ["", _wrap(f"{view.summary_label}: {candidate.summary}")]
    return "\n".join([*lines, *_remarks(view, "To notice"), *_about_the_job(job)])


def explain_pair(job: ReportJob, a: Candidate, b: Candidate) -> str:
    compared = compare(job, a, b)
    lines = [_wrap(compared.headline), *_llm_differences(compared), *_differences(compared)]
    for view, name in zip((compared.above, compared.below), compared.names, strict=True):
        lines += ["", _wrap(name), *_who(view), *_score(view), *_remarks(view, f"To notice about {name}")]
    return "\n".join([*lines, *_about_the_job(job)])


def explain_finalists(job: ReportJob, candidates: Sequence[Candidate]) -> str:
    """Set finalists side by side. Two also get the points that separate them, and more get the quotes that differ."""
    found = side_by_side(job, candidates)
    if len(candidates) == 2:
        return "\n".join([explain_pair(job, *candidates), "", *_columns(found)])
    lines = [*_columns(found)]
    for row in (row for row in found.requirements if row.differs):
        lines += ["", _wrap(f"{row.requirement.id} {row.requirement.text}")]
        for name, cell in zip(found.names, row.cells, strict=True):
            lines += _judgement(f"{name}: {cell.status}", cell.assessment, indent=2) if cell else []
    for view, name in zip(found.views, found.names, strict=True):
        lines += _remarks(view, f"To notice about {name}")
    return "\n".join([*lines, *_about_the_job(job)])


def _columns(found: Finalists) -> Iterator[str]:
    table = Table(title="Side by side", title_justify="left", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in ("", *found.names):
        table.add_column(Text(line(heading)), overflow="fold", width=_CELL_WIDTH if heading else 2 * _CELL_WIDTH)
    for title, texts in found.facts:
        table.add_row(*(Text(line(text)) for text in (title, *texts)))
    table.add_section()
    for requirement, cells in found.requirements:
        asked = f"{requirement.id} {clip(requirement.text, 80)} ({wording.priority(requirement)})"
        table.add_row(Text(asked), *(Text(cell.status if cell else "") for cell in cells))
    output = io.StringIO()
    Console(file=output, width=2 * WIDTH, color_system=None).print(table)
    return map(str.rstrip, output.getvalue().splitlines())


def _about_the_job(job: ReportJob) -> Iterator[str]:
    if questions := questions_for_everyone(job):
        yield from ("", f"{wording.TO_ASK} (not scored)", *(_wrap(text, f"  {id:<4}") for id, text in questions))
    if job.edited_since_saved:
        yield from ("", _wrap(f"{ADVERT_EDITED} {wording.SEE_THE_DIFFERENCE}", "Notice: "))


def _who(view: CandidateView) -> list[str]:
    return [_wrap(view.who)] if view.who else []


def _score(view: CandidateView) -> Iterator[str]:
    if "Score" not in view.scores:
        yield _wrap("Only screened: the requirements were not checked, so there is no score.")
        return
    verdict = ", ".join(filter(None, [view.full_verdict.lower(), view.confidence, view.score_note]))
    yield _wrap(f"Score {view.scores['Score']} of 100: {verdict}")
    for part in view.candidate.parts:
        yield _wrap(wording.label(part.name), f"{part.points:8.2f} of {part.weight:<3g} ")
        yield from (_wrap(wording.quote(each), " " * 18) for each in part.evidence)
    if score := view.scores.get("LLM score"):
        yield _wrap(f"LLM score {score}: the same formula on the LLM's verdicts. It orders those it judged in full.")


def _differences(compared: Comparison) -> Iterator[str]:
    if compared.differences:
        yield ""
        yield _wrap(f"What separates their built-in scores, biggest first (+ favours {compared.names[0]})")
    for each in compared.differences:
        subject = each.subject if each.sides else f"{each.subject}: {each.above} against {each.below}"
        yield _wrap(subject, f"{each.points:+8.2f}  ")
        for name, side in zip(compared.names, each.sides or (), strict=False):
            yield from _judgement(f"{name}: {side.assessment.status}", side.assessment)


def _llm_differences(compared: Comparison) -> Iterator[str]:
    if compared.llm_differences:
        yield from ("", "Where the LLM judged them differently")
    for pair in compared.llm_differences:
        yield _wrap(pair[0].title, "  ")
        for name, side in zip(compared.names, pair, strict=True):
            counted = side.assessment.for_llm_score()
            fallback = " (the built-in verdict stood in)" if counted.source == "built-in" else ""
            yield from _judgement(f"{name}: {counted.status}{fallback}", counted, indent=4)


def _judgement(lead: str, judgement: Judgement | OtherJudgement, indent: int = 10) -> Iterator[str]:
    yield _wrap(f"{lead}. {judgement.reason}", " " * indent)
    yield from (_wrap(wording.quote(each), " " * (indent + 2)) for each in judgement.evidence)


def _remarks(view: CandidateView, heading: str) -> list[str]:
    return ["", _wrap(heading), *(_wrap(each, "  - ") for each in view.remark_lines)] if view.remark_lines else []


def _wrap(text: str, lead: str = "") -> str:
    return textwrap.fill(
        line(text), WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False
    )
