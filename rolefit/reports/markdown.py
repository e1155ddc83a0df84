"""The report as Markdown, in the order of the HTML page."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rolefit.model.report import Candidate
from rolefit.reports import wording
from rolefit.reports.findings import Finding, findings, gaps, met, strengths
from rolefit.reports.outline import Outline
from rolefit.text import line

# An underscore inside a word and the # of C# mean nothing to Markdown, and read better left alone.
_MARKUP = re.compile(r"[\\*\[\]<>|~$]|&(?=#?\w+(?:;|$))|(?<![^\W_])[_#]|_(?![^\W_])")
_SUSPECT = re.compile(r"[\\*\[\]<>|~$&_#`]")
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+](?:[- ]|$)))")
_ADDRESS = re.compile(r"@|://|www\.", re.IGNORECASE)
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
    parts = (_opening, _shortlist, _grid, _cut, _profiles, _others, _screened, _set_aside, _about)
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
    yield escape(outline.counts)
    yield escape(f"Judge: {wording.judge(report)}. Embedder: {wording.embedder(report)}.")
    yield from (f"> **Notice:** {escape(notice)}" for notice in report.notices)


def _shortlist(outline: Outline) -> Iterator[str]:
    yield "## Shortlist"
    if not outline.shortlisted:
        yield "Nobody is on the shortlist."
        return
    llm = outline.has_llm_scores
    yield _table(
        ["Place", "Candidate", "Rank", "Score", *["LLM score"] * llm, "Verdict", "Must-haves met", "Notes"],
        (
            [
                *(outline.places[each.path], outline.name(each), each.rank, wording.score(each.score)),
                *[wording.score(each.llm_score)] * llm,
                *(wording.verdict(each), met(outline.report.job, each), ", ".join(wording.tags(each))),
            ]
            for each in outline.shortlisted
        ),
    )
    yield wording.TWO_SCORES if llm else ""


def _grid(outline: Outline) -> Iterator[str]:
    job = outline.report.job
    yield "## Requirements"
    yield _labelled((each.id, f"{each.text} ({wording.priority(each)})") for each in job.requirements)
    rows = []
    for candidate in outline.shortlisted:
        marks = {each.requirement.id: _mark(each) for each in findings(job, candidate)}
        rows.append([outline.name(candidate), *(marks.get(each.id, "") for each in job.requirements)])
    if rows:
        yield _table(["Candidate", *(each.id for each in job.requirements)], rows)
        key = ", ".join(f"{mark} {status}" for status, mark in wording.MARKS.items())
        yield key + (". In brackets: the LLM's verdict, where it differs." if outline.has_llm_scores else ".")


def _mark(finding: Finding) -> str:
    llm, mark = finding.assessment.llm, wording.MARKS[finding.assessment.status]
    return f"{mark} ({wording.MARKS[llm.status]})" if llm and finding.disputed else mark


def _cut(outline: Outline) -> Iterator[str]:
    if cut := outline.cut:
        yield "## The last one in and the first one out"
        yield escape(cut.headline)
        rows = [(each.subject, each.above, each.below, f"{each.points:+.2f}") for each in cut.differences]
        yield _table(["What separates them", *cut.names, "Points"], rows) if rows else ""


def _profiles(outline: Outline) -> Iterator[str]:
    job = outline.report.job
    yield "## The shortlist in detail" if outline.shortlisted else ""
    for candidate in outline.shortlisted:
        yield f"### {outline.places[candidate.path]}. {escape(wording.name(candidate))}"
        yield _labelled(_facts(candidate) + wording.remarks(candidate))
        for heading, found in ("Strengths", strengths(job, candidate)), ("Gaps, and what to ask", gaps(job, candidate)):
            if found:
                yield f"#### {heading}"
                yield "\n".join(text for each in found for text in _finding(each))
        if hidden := wording.hidden_text(candidate):
            yield "#### Hidden text, not scored"
            yield f"> {escape(hidden)}"


def _facts(candidate: Candidate) -> list[tuple[str, str]]:
    parts = f" ({'; '.join(map(wording.part, candidate.parts))})" if candidate.parts else ""
    confidence = "" if candidate.confidence is None else f", confidence {candidate.confidence:.0%}"
    facts = [
        ("Verdict", f"{wording.verdict(candidate)}{confidence}, rank {candidate.rank}"),
        ("Score", wording.score(candidate.score) + parts),
        ("LLM score", wording.score(candidate.llm_score)),
        ("Resume", " · ".join(wording.contact(candidate))),
        (wording.summary_label(candidate), candidate.summary),
    ]
    return [(title, text) for title, text in facts if text]


def _finding(finding: Finding) -> Iterator[str]:
    requirement, assessment = finding.requirement, finding.assessment
    title = escape(f"{requirement.id} {requirement.text}")
    priority = wording.PRIORITIES[requirement.priority]
    yield f"- **{title}** ({priority}): {assessment.status}. {escape(assessment.reason)}"
    yield from (f"  - {escape(wording.quote(each))}" for each in assessment.evidence)
    if assessment.llm:
        yield f"  - LLM: {assessment.llm.status}. {escape(assessment.llm.reason)}"
        yield from (f"    - {escape(wording.quote(each))}" for each in finding.llm_evidence)
    if assessment.llm_error:
        yield f"  - {escape(wording.fallback(assessment))}"
    if question := finding.question:
        yield f"  - **Ask:** {escape(question)}"


def _others(outline: Outline) -> Iterator[str]:
    if not outline.others:
        return
    yield f"## Everyone else ({len(outline.others):,})"
    yield "The JSON report has the reasons and quotes for each of them; `rolefit explain` prints them for one."
    llm = any(each.llm_score is not None for each in outline.others)
    yield _table(
        ["Rank", "Candidate", "File", "Score", *["LLM score"] * llm, "Verdict", "Gaps", "Notes"],
        (
            [
                *(each.rank, wording.name(each), each.path, wording.score(each.score)),
                *[wording.score(each.llm_score)] * llm,
                *(wording.verdict(each), _gap_ids(each), ", ".join(wording.tags(each))),
            ]
            for each in outline.others
        ),
    )
    yield from _notes(outline.others)


def _gap_ids(candidate: Candidate) -> str:
    ids: dict[str, list[str]] = {"missing": [], "partial": [], "unclear": [], "met": []}
    for each in candidate.assessments:
        ids[each.status].append(each.requirement)
    return (
        "; ".join(f"{status} {' '.join(found)}" for status, found in ids.items() if found and status != "met") or "none"
    )


def _notes(candidates: list[Candidate]) -> Iterator[str]:
    lines = []
    for candidate in candidates:
        remarks = wording.remarks(candidate)
        if hidden := wording.hidden_text(candidate):
            remarks.append(("Hidden text, not scored", f"“{hidden}”"))
        if remarks:
            lines.append(f"- **{escape(wording.name(candidate))}**, rank {candidate.rank}")
            lines += [f"  - {escape(f'{title}: {text}')}" for title, text in remarks]
    if lines:
        yield "### Decisions, doubts and flags"
        yield "\n".join(lines)


def _screened(outline: Outline) -> Iterator[str]:
    if outline.screened:
        yield f"## Only screened ({len(outline.screened):,})"
        yield wording.SCREENED
        yield _table(
            ["Rank", "Candidate", "File"], ((each.rank, wording.name(each), each.path) for each in outline.screened)
        )
        yield from _notes(outline.screened)


def _set_aside(outline: Outline) -> Iterator[str]:
    yield f"## Files set aside ({len(outline.set_aside):,})"
    rows = [wording.set_aside(each) for each in outline.set_aside]
    yield _table(["File", "Reason", "Detail"], rows) if rows else "None: every file is a candidate."


def _about(outline: Outline) -> Iterator[str]:
    yield "## How this report was made"
    yield _labelled(wording.run_facts(outline.report))
    yield wording.CAUTION
