"""Recording the decisions and corrections that are clicked, and telling each reviewer of the others'."""

from typing import Literal, cast

import streamlit as st

from rolefit.errors import RolefitError
from rolefit.model import Decision, PastDecision, Status
from rolefit.model.decision import Action
from rolefit.reports import wording
from rolefit.service.review import find_requirement, make_correction, make_decision
from rolefit.text import clip
from rolefit.ui.clicks import Click, Handler
from rolefit.ui.page import AppPage, html
from rolefit.ui.window import Offered, Tone

Box = Literal["note", "criteria", "verdict", "proof"]

_NEWS_SHOWN, _NEWS_LIMIT = 3, 300


def box_key(page: AppPage, box: Box, job_id: str, document: str) -> str:
    """Each person has their own boxes, so a draft waits for them and can never go with another's decision."""
    return f"{box}-{page.mask.on}-{page.window.turns[box + job_id + document]}-{job_id}-{document}"


def _decide(page: AppPage, click: Click) -> None:
    choice, job, document, window = cast(Action, click["choice"]), click["job"], click["document"], page.window
    number, earlier = window.last_word.get((job, document), (0, None))
    if earlier and earlier.decision == choice and number > int(click["last"]):
        return  # pressed twice on the same screen
    used: dict[Action, list[Box]] = {"reject": ["note", "criteria"], "override": ["note", "verdict"]}
    typed = {box: st.session_state.get(box_key(page, box, job, document)) for box in used.get(choice, ["note"])}
    if choice == "override" and not typed["verdict"]:
        raise RolefitError("Choose the new verdict, then press Override.")
    note, criteria = (typed["note"] or "").strip(), typed.get("criteria") or ()
    made = make_decision(choice, _reviewer(page), note, typed.get("verdict"), "app", criteria)
    _record(page, document, job, click["job_text"], made)
    window.turns.update(box + job + document for box in typed)
    if "walk" in click:
        window.chosen[click["walk"]] = click["next"]


def _correct(page: AppPage, click: Click) -> None:
    """The proof is the selected passage or the note, and failing both the judge's own quote."""
    job, document, status = click["job"], click["document"], cast(Status | Literal["undo"], click["status"])
    note = st.session_state.get(box_key(page, "proof", job, document), "").strip()
    resume, report = page.resume(document), page.standing and page.standing.report
    known = [*(report.job.requirements if report else []), *(page.job.job.requirements if page.job else [])]
    requirement, quote = find_requirement(known, click["requirement"]), click["passage"]
    if status in ("met", "partial") and not (quote or note):
        if not click["span"]:
            raise RolefitError("Select the passage of the resume that shows it, or write how you know it.")
        quote = resume.text[slice(*map(int, click["span"].split()))]
    made = make_correction(resume, requirement, status, _reviewer(page), "app", quote=quote, note=note)
    _record(page, document, job, click["job_text"], made)
    page.window.turns["proof" + job + document] += 1
    ranked = report.find(document) if report else None
    offers = page.backend.similar_applicants(report, ranked, requirement) if report and ranked else []
    page.window.offered = Offered(job, click["job_text"], document, requirement, made, offers) if offers else None
    if offers:
        page.window.say("success", f"{wording.decided(made)}. Under it are others whose resumes say much the same.")


def _accept(page: AppPage, click: Click) -> None:
    """Make the offered correction for some of those offered, each with their own passage."""
    if (offered := page.window.offered) is None or (status := offered.correction.status) is None:
        return
    accepted = [each for each in offered.offers if each.candidate.document_id in click["documents"].split()]
    for offer in accepted:
        document, quote = offer.candidate.document_id, offer.passage.quote * (status != "missing")
        made = make_correction(page.resume(document), offered.requirement, status, _reviewer(page), "app", quote=quote)
        _record(page, document, offered.job_id, offered.job_text_hash, made)
        offered.offers.remove(offer)
    if len(accepted) > 1:
        page.window.say("success", f"{wording.decided(offered.correction)} for {len(accepted)} more people.")


def _decline(page: AppPage, click: Click) -> None:
    page.window.offered = None


def _dismiss(page: AppPage, click: Click) -> None:
    page.window.heard = int(click["heard"])


HANDLERS: dict[str, Handler] = {
    "decide": _decide,
    "correct": _correct,
    "accept": _accept,
    "decline": _decline,
    "dismiss": _dismiss,
}


def _record(page: AppPage, document: str, job: str, job_text_hash: str, made: Decision) -> None:
    number = page.backend.decide(document, job, job_text_hash, made).number
    page.window.own.add(number)
    page.window.last_word[job, document] = number, made
    page.window.say("success", f"{page.name_of(document)}: {_lower(wording.decided(made))}.")


def _reviewer(page: AppPage) -> str:
    if not page.reviewer.strip():
        raise RolefitError("A decision records who made it. Give your name under Reviewer, at the top of the page.")
    return page.reviewer


def _lower(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]


def show_news(page: AppPage) -> None:
    """Say what the last click did, and what others have recorded for this job. Once a run, in its dialog if any."""
    window = page.window
    log = page.backend.recorded_since(page.job.id, window.heard) if page.job else []
    others = [past for past in log if past.number not in window.own]
    shared = [past for past in others if (past.job_id, past.document_id) in window.last_word]
    # What crosses the reviewer's own work is never pushed out by the rest.
    shown = shared[-_NEWS_SHOWN:] + [past for past in others if past not in shared][-1:]
    lines = [_news(page, past) for past in shown]
    if more := len(others) - len(shown):
        lines.append(("info", f"History has {more:,} more by others."))
    html("news", window.said, lines, log[-1].number if log else 0)
    page.has_shown_news = True


def _news(page: AppPage, past: PastDecision) -> tuple[Tone, str]:
    done = _lower(clip(wording.recorded(page.mask.decision(past.decision)), _NEWS_LIMIT))
    number, own = page.window.last_word.get((past.job_id, past.document_id), (0, None))
    if own is None:
        return "info", f"{page.name_of(past.document_id)}: {done}"
    when = "after" if number > past.number else "before"
    return "warning", f"{page.name_of(past.document_id)}: {done} You, {when} that: {_lower(wording.decided(own))}."
