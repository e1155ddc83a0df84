"""The requirements and the shortlist, for a terminal or a pipe."""

from collections.abc import Mapping

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from rolefit.model import Report, ReportJob, Requirement
from rolefit.model.criteria import AdvertChanges, CriteriaReview
from rolefit.reports import wording
from rolefit.reports.outline import Outline
from rolefit.reports.view import CandidateView, RequirementView
from rolefit.text import clip, line

# The terminal gives the gist; the report files have the rest.
QUOTES = 3
QUOTE_LIMIT = 140
GAPS = 5
OTHERS = 5
SET_ASIDE = 10
PASSED_OVER = 15
NAME_WIDTH = 24
WIDEST = 110

_COLOURS = {"strong_match": "green", "possible_match": "yellow", "weak_match": "red"}
_COLOURS |= {"met": "green", "partial": "yellow", "missing": "red", "unclear": "magenta", "disputed": "magenta"}
_CHANGE_COLOURS = {"adds": "green", "drops": "red", "changes": "yellow"}
_SAVED = "The job's saved criteria are used in place of its text. --reset-criteria goes back to the text."


def print_requirements(job: ReportJob, console: Console) -> None:
    """List what a run is about to judge by."""
    _requirements(console, job, {})
    advice = "`rolefit criteria` shows how each is understood, and the lines that were passed over."
    _say(console, _text(_SAVED if job.criteria == "saved" else advice, "dim"))
    console.print()


def print_criteria(review: CriteriaReview, console: Console) -> None:
    """Show each criterion with how it is understood, the lines passed over, and how the advert has changed."""
    cited = {id: f"From “{words}”. {review.understood[id]}" for id, words in review.advert_words.items()}
    _requirements(console, review.job, cited or review.understood)
    if review.passed_over:
        _passed_over(console, review.passed_over)
    if review.changes:
        _changes(console, review.changes)
    console.print()


def _passed_over(console: Console, lines: list[Requirement]) -> None:
    _heading(console, f"Passed over: {wording.count(len(lines), 'line')} of the job description")
    for each in lines[:PASSED_OVER]:
        _say(console, _text(clip(each.text, 200)), Text("  - "))
    more = f"And {len(lines) - PASSED_OVER} more. " if len(lines) > PASSED_OVER else ""
    _say(console, _text(f"{more}The file lists them, ready to be added.", "dim"), Text("  "))


def _changes(console: Console, changes: AdvertChanges) -> None:
    _heading(console, wording.changes_heading(changes))
    for each in changes.items:
        _say(console, _text(wording.change(each)), _lead(each.kind, _CHANGE_COLOURS[each.kind]))


def _requirements(console: Console, job: ReportJob, understood: Mapping[str, str]) -> None:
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
        rest = wording.priority(each).partition(", ")[2]
        _say(console, _text(each.text).append(rest and f" ({rest})", "red" if each.use == "knockout" else "dim"), lead)
        if each.id in understood:
            _say(console, _text(understood[each.id], "italic dim"), Text(" " * (lead.cell_len + 2)))


def print_report(report: Report, console: Console) -> None:
    outline = Outline.of(report)
    _say(console, _text(f"Shortlist: {report.job.title or report.job.path}", "bold"))
    if outline.has_llm_scores:
        _say(console, _text(wording.TWO_SCORES, "dim"))
    for view in outline.shortlisted:
        console.print()
        _profile(console, view)
    _questions(console, outline)
    _ranking(console, outline)
    _set_aside(console, outline)
    console.print()
    for notice in report.notices:
        _say(console, _text(notice), Text("Notice: ", "yellow"))
    if report.job.edited_since_saved:
        _say(console, _text(wording.SEE_THE_DIFFERENCE, "dim"))
    _say(console, _text(f"Judge: {wording.judge(report)}. Embedder: {wording.embedder(report)}.", "dim"))
    _say(console, _text(outline.counts, "bold"))


def _profile(console: Console, view: CandidateView) -> None:
    candidate = view.candidate
    scores = _text(view.full_score, "bold")
    scores.append(f"  LLM {view.scores['LLM score']}" if "LLM score" in view.scores else "")
    heading = [_text(view.name, "bold cyan"), scores, _text(view.full_verdict, _COLOURS.get(view.verdict, ""))]
    _say(console, Text("  ").join(heading), Text(f"{view.place:>2}. ", "bold"))
    if view.who:
        _say(console, _text(view.who), Text("    "))
    rank = f"rank {candidate.rank}" if candidate.rank != view.place else ""
    facts = [candidate.path, view.musts_met and f"{view.musts_met} must-haves met", rank]
    _say(console, _text(", ".join(filter(None, facts)), "dim"), Text("    "))
    if candidate.summary_by == "llm":
        _say(console, _text(clip(candidate.summary, 400)), _lead("LLM says", "magenta"))
    _strengths(console, view.strengths)
    _gaps(console, view.gaps)
    for title, text in view.remarks:
        _say(console, _text(clip(f"{title}: {text}", 300)), _lead("note", "yellow"))


def _strengths(console: Console, strong: list[RequirementView]) -> None:
    quoted: dict[str, list[RequirementView]] = {}
    for each in strong:
        quoted.setdefault(_first_quote(each), []).append(each)
    shown = list(quoted.items())[:QUOTES]
    for quote, found in shown:
        _say(console, _text("; ".join(clip(each.requirement.text, 66) for each in found)), _lead("met"))
        _say(console, _text(quote, "italic dim"), _lead(""))
    if more := len(strong) - sum(len(found) for _, found in shown):
        _say(console, _text(f"and {more} more met", "dim"), _lead(""))


def _gaps(console: Console, weak: list[RequirementView]) -> None:
    for each in weak[:GAPS]:
        text = _text(clip(each.requirement.text, 120))
        text.append(" (knock-out)" if each.requirement.use == "knockout" else "", "red")
        text.append(" (nice to have)" if each.requirement.priority == "nice" else "", "dim")
        for other in each.dissent:
            text.append(
                f" ({each.assessment.source}: {each.assessment.status}, {other.source}: {other.status})", "magenta"
            )
        _say(console, text, _lead("disputed" if each.dissent and not each.corrected else each.assessment.status))
        if each.assessment.evidence and each.requirement.priority == "must":
            _say(console, _text(_first_quote(each), "italic dim"), _lead(""))
    if len(weak) > GAPS:
        _say(console, _text(f"and {wording.count(len(weak) - GAPS, 'more gap')}", "dim"), _lead(""))


def _first_quote(judged: RequirementView) -> str:
    return wording.quote(judged.assessment.evidence[0], QUOTE_LIMIT) if judged.assessment.evidence else ""


def _questions(console: Console, outline: Outline) -> None:
    if outline.questions:
        _heading(console, f"{wording.TO_ASK} (not scored)")
    for id, text in outline.questions:
        _say(console, _text(text), Text(f"  {line(id):<4}"))


def _ranking(console: Console, outline: Outline) -> None:
    """A line each, last of all: by now the first candidates have scrolled off the screen."""
    listed = [*outline.shortlisted, *outline.others[:OTHERS]]
    width = min(max([len("Name"), *(cell_len(each.name) for each in listed)]), NAME_WIDTH)
    if listed:
        console.print()
        titles = "".join(f"{title.split()[0]:>6}  " for title in outline.score_titles)
        _say(console, Text(f"Place  Rank  {'Name':<{width}}  {titles}Verdict", "bold"))
    for each in listed:
        name = set_cell_size(clip(each.name, NAME_WIDTH), width)
        scores = "".join(f"{each.scores.get(title, ''):>6}  " for title in outline.score_titles)
        lead = Text(f"{each.place or '-':>5}{each.candidate.rank:>6}  {name}  {scores}")
        verdict = _text(each.verdict_label, _COLOURS.get(each.verdict, ""))
        _say(console, verdict.append(line(", ".join(["", *each.tags])), "dim"), lead)
    if len(outline.others) > OTHERS:
        _say(console, _text(f"and {len(outline.others) - OTHERS:,} more, in the report", "dim"), Text(" " * 13))
    if outline.lacking_sentence:
        _say(console, _text(wording.KNOCKOUTS, "dim"))
    if outline.screened:
        _heading(console, f"Only screened: {len(outline.screened):,}")
        _say(console, _text(wording.SCREENED), Text("  "))


def _set_aside(console: Console, outline: Outline) -> None:
    if outline.set_aside:
        _heading(console, "Set aside")
    for path, reason, detail in map(wording.set_aside, outline.set_aside[:SET_ASIDE]):
        _say(console, _text(path, "cyan") + line(f": {reason.lower()}. {detail}"), Text("  - "))
    if len(outline.set_aside) > SET_ASIDE:
        _say(console, _text(f"and {len(outline.set_aside) - SET_ASIDE:,} more, in the report", "dim"), Text("  "))


def _heading(console: Console, title: str) -> None:
    console.print()
    _say(console, _text(title, "bold"))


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
