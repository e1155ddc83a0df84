"""Where a score comes from, and why one person is above another, in plain text that is safe for a terminal."""

import textwrap
from collections.abc import Iterator

from rolefit.model.job import ReportJob
from rolefit.model.report import Candidate
from rolefit.reports import wording
from rolefit.reports.comparison import Comparison, compare, llm_status
from rolefit.reports.findings import Finding, findings
from rolefit.text import line

WIDTH = 80


def explain_one(job: ReportJob, candidate: Candidate) -> str:
    lines = [_wrap(f"{wording.name(candidate)} ({candidate.path}) for {job.title}"), "", *_score(candidate)]
    if found := findings(job, candidate):
        lines += ["", "Points by requirement"]
    for each in found:
        priority = wording.PRIORITIES[each.requirement.priority]
        lines.append(
            _wrap(f"{each.requirement.id} {each.requirement.text} ({priority})", f"{wording.score(each.points):>8}  ")
        )
        lines += _finding(each, wording.label(each.assessment.status))
    if candidate.summary:
        lines += ["", _wrap(f"{wording.summary_label(candidate)}: {candidate.summary}")]
    return "\n".join([*lines, *_remarks(candidate, "To notice")])


def explain_pair(job: ReportJob, a: Candidate, b: Candidate) -> str:
    compared = compare(job, a, b)
    lines = [_wrap(compared.headline), *_llm_differences(compared), *_differences(compared)]
    for candidate, name in zip((compared.above, compared.below), compared.names, strict=True):
        lines += ["", _wrap(name), *_score(candidate), *_remarks(candidate, f"To notice about {name}")]
    return "\n".join(lines)


def _score(candidate: Candidate) -> Iterator[str]:
    if candidate.score is None:
        yield _wrap("Only screened: the requirements were not checked, so there is no score.")
        return
    confidence = "" if candidate.confidence is None else f", confidence {candidate.confidence:.0%}"
    yield _wrap(f"Score {candidate.score:.2f} of 100: {wording.verdict(candidate).lower()}{confidence}")
    for part in candidate.parts:
        yield _wrap(wording.label(part.name), f"{part.points:8.2f} of {part.weight:<3g} ")
    if candidate.llm_score is not None:
        yield _wrap(
            f"LLM score {candidate.llm_score:.2f}: the same formula on the LLM's verdicts. It orders the shortlist."
        )


def _differences(compared: Comparison) -> Iterator[str]:
    if compared.differences:
        yield ""
        yield _wrap(f"What separates their built-in scores, biggest first (+ favours {compared.names[0]})")
    for each in compared.differences:
        subject = each.subject if each.findings else f"{each.subject}: {each.above} against {each.below}"
        yield _wrap(subject, f"{each.points:+8.2f}  ")
        for name, finding in zip(compared.names, each.findings or (), strict=False):
            yield from _finding(finding, f"{name}: {finding.assessment.status}", with_llm=False)


def _llm_differences(compared: Comparison) -> Iterator[str]:
    if compared.llm_differences:
        yield from ("", "Where the LLM judged them differently")
    for pair in compared.llm_differences:
        yield _wrap(f"{pair[0].requirement.id} {pair[0].requirement.text}", "  ")
        for name, finding in zip(compared.names, pair, strict=True):
            judged = finding.assessment.llm or finding.assessment
            fallback = "" if finding.assessment.llm else " (the built-in verdict stood in)"
            yield _wrap(f"{name}: {llm_status(finding)}{fallback}. {judged.reason}", " " * 4)
            yield from (_wrap(wording.quote(each), " " * 6) for each in judged.evidence)


def _finding(finding: Finding, lead: str, *, with_llm: bool = True) -> Iterator[str]:
    assessment = finding.assessment
    yield _wrap(f"{lead}. {assessment.reason}", " " * 10)
    yield from (_wrap(wording.quote(each), " " * 12) for each in assessment.evidence)
    if with_llm and assessment.llm:
        yield _wrap(f"LLM: {assessment.llm.status}. {assessment.llm.reason}", " " * 10)
        yield from (_wrap(wording.quote(each), " " * 12) for each in finding.llm_evidence)
    if with_llm and assessment.llm_error:
        yield _wrap(wording.fallback(assessment), " " * 10)


def _remarks(candidate: Candidate, heading: str) -> list[str]:
    remarks = [f"{title}: {text}" for title, text in wording.remarks(candidate)]
    if hidden := wording.hidden_text(candidate):
        remarks.append(f"Hidden text, not scored: “{hidden}”")
    return ["", _wrap(heading), *(_wrap(remark, "  - ") for remark in remarks)] if remarks else []


def _wrap(text: str, lead: str = "") -> str:
    return textwrap.fill(
        line(text), WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False
    )
