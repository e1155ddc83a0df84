"""The requirements and the shortlist, for a terminal or a pipe."""

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from rolefit.model.job import ReportJob
from rolefit.model.report import Candidate, Report
from rolefit.model.shortlist import verdict_shown
from rolefit.reports import wording
from rolefit.reports.findings import Finding, gaps, met, strengths
from rolefit.reports.outline import Outline
from rolefit.text import clip, line, plain

__all__ = ["plain", "print_report", "print_requirements"]

# The terminal gives the gist; the report files have the rest.
QUOTES = 3
QUOTE_LIMIT = 140
GAPS = 5
OTHERS = 5
SET_ASIDE = 10
NAME_WIDTH = 24
WIDEST = 110

_COLOURS = {"strong_match": "green", "possible_match": "yellow", "weak_match": "red"}
_COLOURS |= {"met": "green", "partial": "yellow", "missing": "red", "unclear": "magenta", "disputed": "magenta"}


def print_requirements(job: ReportJob, console: Console) -> None:
    origin = {"job": "", "file": ", from the criteria file", "saved": ", from the saved criteria"}[job.criteria]
    _say(
        console,
        _text(job.title or job.path, "bold") + f": {wording.count(len(job.requirements), 'requirement')}{origin}",
    )
    width = max((len(line(each.id)) for each in job.requirements), default=0)
    for each in job.requirements:
        lead = Text.assemble(
            f"  {line(each.id):<{width}}  ", (each.priority, "bold" if each.priority == "must" else "dim"), "  "
        )
        _say(console, _text(each.text).append(f" (weight {each.weight:g})" if each.weight != 1 else "", "dim"), lead)
    console.print()


def print_report(report: Report, console: Console) -> None:
    outline = Outline.of(report)
    _say(console, _text(f"Shortlist: {report.job.title or report.job.path}", "bold"))
    _say(console, _text(f"Judge: {wording.judge(report)}. Embedder: {wording.embedder(report)}.", "dim"))
    if outline.has_llm_scores:
        _say(console, _text(wording.TWO_SCORES, "dim"))
    for candidate in outline.shortlisted:
        console.print()
        _profile(console, outline, candidate)
    _ranking(console, outline)
    _set_aside(console, outline)
    console.print()
    for notice in report.notices:
        _say(console, _text(notice), Text("Notice: ", "yellow"))
    _say(console, _text(outline.counts, "bold"))


def _profile(console: Console, outline: Outline, candidate: Candidate) -> None:
    job, place = outline.report.job, outline.places[candidate.path]
    scores = _text(wording.score(candidate.score), "bold")
    if candidate.llm_score is not None:
        scores.append(f"  LLM {candidate.llm_score:.2f}")
    verdict = _text(wording.verdict(candidate), _COLOURS.get(verdict_shown(candidate) or "", ""))
    _say(
        console,
        Text("  ").join([_text(wording.name(candidate), "bold cyan"), scores, verdict]),
        Text(f"{place:>2}. ", "bold"),
    )
    musts = met(job, candidate)
    facts = [
        candidate.path,
        musts and f"{musts} must-haves met",
        f"rank {candidate.rank}" if candidate.rank != place else "",
    ]
    _say(console, _text(", ".join(filter(None, facts)), "dim"), Text("    "))
    if candidate.summary_by == "llm":
        _say(console, _text(clip(candidate.summary, 400)), _lead("LLM says", "magenta"))
    _strengths(console, strengths(job, candidate))
    _gaps(console, gaps(job, candidate))
    for title, text in wording.remarks(candidate):
        _say(console, _text(clip(f"{title}: {text}", 300)), _lead("note", "yellow"))


def _strengths(console: Console, strong: list[Finding]) -> None:
    quoted: dict[str, list[Finding]] = {}
    for each in strong:
        quoted.setdefault(
            wording.quote(each.assessment.evidence[0], QUOTE_LIMIT) if each.assessment.evidence else "", []
        ).append(each)
    shown = list(quoted.items())[:QUOTES]
    for quote, found in shown:
        _say(console, _text("; ".join(clip(each.requirement.text, 66) for each in found)), _lead("met"))
        _say(console, _text(quote, "italic dim"), _lead(""))
    if more := len(strong) - sum(len(found) for _, found in shown):
        _say(console, _text(f"and {more} more met", "dim"), _lead(""))


def _gaps(console: Console, weak: list[Finding]) -> None:
    for each in weak[:GAPS]:
        text = _text(clip(each.requirement.text, 120))
        text.append(" (nice to have)" if each.requirement.priority == "nice" else "", "dim")
        if each.assessment.llm and each.disputed:
            text.append(f" (built-in: {each.assessment.status}, LLM: {each.assessment.llm.status})", "magenta")
        _say(console, text, _lead("disputed" if each.disputed else each.assessment.status))
        if each.assessment.evidence and each.requirement.priority == "must":
            _say(console, _text(wording.quote(each.assessment.evidence[0], QUOTE_LIMIT), "italic dim"), _lead(""))
    if len(weak) > GAPS:
        _say(console, _text(f"and {wording.count(len(weak) - GAPS, 'more gap')}", "dim"), _lead(""))


def _ranking(console: Console, outline: Outline) -> None:
    """A line each, last of all: by now the first candidates have scrolled off the screen."""
    listed = [*outline.shortlisted, *outline.others[:OTHERS]]
    longest = max((cell_len(wording.name(each)) for each in listed), default=0)
    width, llm = min(max(longest, len("Name")), NAME_WIDTH), outline.has_llm_scores
    if listed:
        console.print()
        _say(console, Text(f"Place  Rank  {'Name':<{width}}   Score  {'   LLM  ' * llm}Verdict", "bold"))
    for each in listed:
        name = set_cell_size(clip(wording.name(each), NAME_WIDTH), width)
        scores = f"{wording.score(each.score):>6}  " + f"{wording.score(each.llm_score):>6}  " * llm
        lead = Text(f"{outline.places.get(each.path, '-'):>5}{each.rank:>6}  {name}  {scores}")
        shown = verdict_shown(each)
        verdict = _text(wording.label(shown) or "Only screened", _COLOURS.get(shown or "", ""))
        _say(console, verdict.append(line(", ".join(["", *wording.tags(each)])), "dim"), lead)
    if len(outline.others) > OTHERS:
        _say(console, _text(f"and {len(outline.others) - OTHERS:,} more, in the report", "dim"), Text(" " * 13))
    if outline.screened:
        console.print()
        _say(console, _text(f"Only screened: {len(outline.screened):,}", "bold"))
        _say(console, _text(wording.SCREENED), Text("  "))


def _set_aside(console: Console, outline: Outline) -> None:
    if outline.set_aside:
        console.print()
        _say(console, _text("Set aside", "bold"))
    for path, reason, detail in map(wording.set_aside, outline.set_aside[:SET_ASIDE]):
        _say(console, _text(path, "cyan") + line(f": {reason.lower()}. {detail}"), Text("  - "))
    if len(outline.set_aside) > SET_ASIDE:
        _say(console, _text(f"and {len(outline.set_aside) - SET_ASIDE:,} more, in the report", "dim"), Text("  "))


def _text(text: str, style: str = "") -> Text:
    return Text().append(line(text), style)


def _lead(word: str, style: str = "") -> Text:
    return Text.assemble("    ", (f"{word:<9}", style or _COLOURS.get(word, "")))


def _say(console: Console, text: Text, lead: Text | None = None) -> None:
    """Print with a hanging indent. A rich table would pad each line with spaces, and cut long words short."""
    lead = lead or Text()
    for each in lead, text:  # a pipe on Windows may have a code page that lacks an applicant's letters
        each.plain = each.plain.encode(console.encoding, "replace").decode(console.encoding)
    for number, part in enumerate(text.wrap(console, max(min(console.width, WIDEST) - lead.cell_len, 20))):
        whole = Text.assemble(" " * lead.cell_len if number else lead, part)
        whole.rstrip()
        console.print(whole, soft_wrap=True)
