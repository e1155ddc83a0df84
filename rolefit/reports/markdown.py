"""The report as Markdown, in the order of the HTML page."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rolefit.reports import wording
from rolefit.reports.outline import Outline
from rolefit.reports.view import CandidateView, RequirementView
from rolefit.text import line

# An underscore inside a word and the # of C# mean nothing to Markdown, and read better left alone.
_MARKUP = re.compile(r"[\\*\[\]<>|~$]|&(?=#?\w+(?:;|$))|(?<![^\W_])[_#]|_(?![^\W_])")
_SUSPECT = re.compile(r"[\\*\[\]<>|~$&_#`]")
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+](?:[- ]|$)))")
_ADDRESS = re.compile(r"@|://|www\.", re.IGNORECASE)
_CAREER = ("Latest position", "In all")
_TOKEN = re.compile(r"([^\s`|\\<>\[\]()“”,;]+)")


def escape(text: str) -> str:
    """The text on one line, such that Markdown shows it as it is: in a paragraph, a heading or a table's cell."""
    text = line(text)
    if _ADDRESS.search(text):
        # GitHub links an e-mail address even when it is escaped, but leaves code alone.
        pieces = enumerate(_TOKEN.split(text))
        text = "".join(
            f"`{piece}`" if index % 2 and _ADDRESS.search(piece) else _inline(piece) for index, piece in pieces
        )
    else:
        text = _inline(text)
    return _BLOCK_START.sub(r"\1\\", text) if _BLOCK_START.match(text) else text


def _inline(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text).replace("`", "&#96;") if _SUSPECT.search(text) else text


def write(outline: Outline) -> bytes:
    parts = (_opening, _shortlist, _grid, _questions, _cut, _profiles, _others, _screened, _set_aside, _about)
    return ("\n\n".join(block for part in parts for block in part(outline) if block) + "\n").encode()


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [" | ".join(map(escape, header)), " | ".join("---" for _ in header)]
    lines += [
        " | ".join([escape(cell) if isinstance(cell, str) and cell else str(cell) for cell in row]) for row in rows
    ]
    return "\n".join(f"| {each} |" for each in lines)


def _labelled(items: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"- **{escape(title)}:** {escape(text)}" for title, text in items)


def _opening(outline: Outline) -> Iterator[str]:
    report = outline.report
    yield f"# Shortlist: {escape(report.job.title or report.job.path)}"
    yield escape(outline.opening)
    yield from (f"> **Notice:** {escape(notice)}" for notice in report.notices)


def _shortlist(outline: Outline) -> Iterator[str]:
    yield "## Shortlist"
    rows = [
        [
            view.place,
            outline.name(view),
            view.position,
            view.years,
            view.candidate.rank,
            *_result(outline, view),
            view.musts_met,
            ", ".join(view.tags),
        ]
        for view in outline.shortlisted
    ]
    header = ["Place", "Candidate", *_CAREER, "Rank", *outline.score_titles, "Verdict", "Must-haves met", "Notes"]
    yield _table(header, rows) if rows else "Nobody is on the shortlist."
    yield wording.TWO_SCORES if rows and outline.has_llm_scores else ""


def _result(outline: Outline, view: CandidateView) -> list[str]:
    scores = view.scores | {"Score": view.full_score}
    return [*(scores.get(title, "") for title in outline.score_titles), view.full_verdict]


def _grid(outline: Outline) -> Iterator[str]:
    requirements = outline.report.job.scored
    if not requirements:
        return
    yield "## Requirements"
    yield _labelled((each.id, f"{each.text} ({wording.priority(each)})") for each in requirements)
    yield wording.KNOCKOUTS if wording.knockouts(outline.report.job) else ""
    if outline.shortlisted:
        yield _table(
            ["Candidate", *(each.id for each in requirements)],
            (
                [outline.name(view), *(_mark(view.by_requirement.get(r.id)) for r in requirements)]
                for view in outline.shortlisted
            ),
        )
        key = ", ".join(f"{mark} {status}" for status, mark in wording.MARKS.items())
        yield key + (f". In brackets: {outline.second_mark}." if outline.second_mark else ".")


def _questions(outline: Outline) -> Iterator[str]:
    if outline.questions:
        yield from (f"## {wording.TO_ASK}", wording.NOT_SCORED, _labelled(outline.questions))


def _mark(judged: RequirementView | None) -> str:
    if judged is None:
        return ""
    return wording.MARKS[judged.assessment.status] + "".join(f" ({wording.MARKS[d.status]})" for d in judged.dissent)


def _cut(outline: Outline) -> Iterator[str]:
    if cut := outline.cut:
        yield "## The last one in and the first one out"
        yield escape(cut.headline)
        rows = [(each.subject, each.above, each.below, f"{each.points:+.2f}") for each in cut.differences]
        yield _table(["What separates them", *cut.names, "Points"], rows) if rows else ""


def _profiles(outline: Outline) -> Iterator[str]:
    yield "## The shortlist in detail" if outline.shortlisted else ""
    for view in outline.shortlisted:
        yield f"### {view.place}. {escape(view.name)}"
        yield _labelled(_facts(view) + view.remarks)
        for heading, judged in ("Strengths", view.strengths), ("Gaps, and what to ask", view.gaps):
            if judged:
                yield f"#### {heading}"
                yield "\n".join(text for each in judged for text in _requirement(each))
        if view.hidden_text:
            yield "#### Hidden text, not scored"
            yield f"> {escape(view.hidden_text)}"


def _facts(view: CandidateView) -> list[tuple[str, str]]:
    candidate, scores = view.candidate, view.scores
    if parts := "; ".join(f"{wording.label(p.name)} {p.points:.2f} of {p.weight:g}" for p in candidate.parts):
        scores["Score"] = f"{view.full_score} ({parts})"
    facts = [
        ("Profile", view.who),
        ("Verdict", ", ".join(filter(None, [view.full_verdict, view.confidence, f"rank {candidate.rank}"]))),
        *scores.items(),
        *((wording.label(part.name), " ".join(map(wording.quote, part.evidence))) for part in candidate.parts),
        ("Resume", " · ".join(view.about)),
        (view.summary_label, candidate.summary),
    ]
    return [(title, text) for title, text in facts if text]


def _requirement(judged: RequirementView) -> Iterator[str]:
    assessment, priority = judged.assessment, wording.priority(judged.requirement)
    yield f"- **{escape(judged.title)}** ({priority}): {assessment.status}. {escape(assessment.reason)}"
    yield from (f"  - {escape(wording.quote(each))}" for each in assessment.evidence)
    for other in judged.others:
        yield f"  - {other.source}: {other.status}. {escape(other.reason)}"
        yield from (f"    - {escape(wording.quote(each))}" for each in other.evidence)
    if judged.note:
        yield f"  - {escape(judged.note)}"
    if judged.question:
        yield f"  - **Ask:** {escape(judged.question)}"


def _others(outline: Outline) -> Iterator[str]:
    if outline.others:
        yield f"## Everyone else ({len(outline.others):,})"
        yield "The JSON report has the reasons and quotes for each of them; `rolefit explain` prints them for one."
        yield _table(
            ["Rank", "Candidate", *_CAREER, "File", *outline.score_titles, "Verdict", "Gaps", "Notes"],
            ([*_who(view), *_result(outline, view), _gap_ids(view), ", ".join(view.tags)] for view in outline.others),
        )
        yield from _notes(outline.others)


def _who(view: CandidateView) -> list[object]:
    return [view.candidate.rank, view.name, view.position, view.years, view.candidate.path]


def _gap_ids(view: CandidateView) -> str:
    ids: dict[str, list[str]] = {"missing": [], "partial": [], "unclear": [], "met": []}
    for id, each in view.by_requirement.items():
        ids[each.assessment.status].append(id)
    return (
        "; ".join(f"{status} {' '.join(found)}" for status, found in ids.items() if found and status != "met") or "none"
    )


def _notes(views: list[CandidateView]) -> Iterator[str]:
    lines = []
    for view in views:
        if remarks := view.remark_lines:
            lines += [f"- **{escape(view.name)}**, rank {view.candidate.rank}", *(f"  - {escape(r)}" for r in remarks)]
    if lines:
        yield "### Decisions, corrections, doubts and flags"
        yield "\n".join(lines)


def _screened(outline: Outline) -> Iterator[str]:
    if outline.screened:
        yield f"## Only screened ({len(outline.screened):,})"
        yield wording.SCREENED
        yield _table(["Rank", "Candidate", *_CAREER, "File"], map(_who, outline.screened))
        yield from _notes(outline.screened)


def _set_aside(outline: Outline) -> Iterator[str]:
    yield f"## Files set aside ({len(outline.set_aside):,})"
    rows = [wording.set_aside(each) for each in outline.set_aside]
    yield _table(["File", "Reason", "Detail"], rows) if rows else "None: every file is a candidate."


def _about(outline: Outline) -> Iterator[str]:
    yield "## How this report was made"
    yield escape(outline.counts)
    yield _labelled(wording.run_facts(outline.report))
    yield wording.CAUTION
