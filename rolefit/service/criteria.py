"""Checking a job's criteria, and saving them once they have been edited."""

import asyncio
from collections.abc import Sequence

from rolefit.advert.checks import check_criteria
from rolefit.advert.reader import default_use, parse_jd
from rolefit.agent.jobs import job_paths, read_job, with_criteria
from rolefit.agent.workspace import Workspace
from rolefit.endpoint import EndpointError
from rolefit.errors import RolefitError
from rolefit.judges.llm.choice import choose_chat_model
from rolefit.matching.near_copies import near_copies
from rolefit.matching.requirement import describe
from rolefit.matching.vocabulary import Vocabulary, load_vocabulary
from rolefit.model import OpenJob, Requirement
from rolefit.model.criteria import AdvertChanges, CriteriaReview, advert_changes, text_key, with_changes


async def open_only_job(workspace: Workspace, path: str, *, from_text: bool = False) -> OpenJob:
    """Read the job in a file, or in a folder that holds one. With `from_text`, its saved criteria are passed over."""
    paths = await job_paths(workspace, path)
    if len(paths) > 1:
        raise RolefitError(f"{workspace.files.for_user(path)} holds {len(paths)} jobs. Give one of them with --jd.")
    opened = await read_job(workspace, paths[0])
    if from_text and opened.criteria == "saved":
        return with_criteria(opened, opened.advert.requirements, "job", opened.advert.warnings)
    return opened


def updated_criteria(opened: OpenJob, changes: AdvertChanges) -> list[Requirement]:
    """Return the job's criteria with those changes of its advert that can be made without asking."""
    return check_criteria(with_changes(opened.job.requirements, changes.certain))[0]


def review_criteria(workspace: Workspace, opened: OpenJob, criteria: Sequence[Requirement]) -> CriteriaReview:
    """Gather what a person needs to check these criteria: the job's own, or a draft that `check_criteria` passed."""
    vocabulary = load_vocabulary(workspace.settings.vocabulary)
    lines = [
        Requirement(id="", text=text, priority="must", use=default_use(text)) for text in opened.advert.passed_over
    ]
    unused = {text_key(each.text): each for each in [*opened.advert.requirements, *lines]}
    for each in criteria:
        unused.pop(text_key(each.text), None)
    return CriteriaReview(
        job=opened.for_report.model_copy(update={"requirements": list(criteria)}),
        understood={each.id: _understood(each, vocabulary) for each in criteria},
        passed_over=list(unused.values()),
        changes=_changes_since_saved(workspace, opened),
        near_copies=near_copies(criteria, vocabulary),
    )


async def review_draft(workspace: Workspace, opened: OpenJob) -> tuple[CriteriaReview, list[str]]:
    """Have the chat model propose a few short criteria from the job's text. Nothing is saved. Returns notices too."""
    try:
        model = await asyncio.to_thread(choose_chat_model, workspace.settings)
    except EndpointError as error:
        raise RolefitError(f"A draft needs an LLM. {error}") from error
    from rolefit.judges.llm.chat import open_chat
    from rolefit.judges.llm.draft import draft_criteria

    async with open_chat(model, "draft the criteria", workspace.observer.notice, "The job's text") as chat:
        draft = await draft_criteria(chat, opened.advert)
    review = review_criteria(workspace, with_criteria(opened, draft.requirements, "job", []), draft.requirements)
    words = draft.advert_words
    cited = [text_key(each) for each in words.values()]
    return review._replace(
        advert_words=words,
        passed_over=[each for each in review.passed_over if text_key(each.text) not in cited],
        changes=None,
    ), draft.notices


def _changes_since_saved(workspace: Workspace, opened: OpenJob) -> AdvertChanges | None:
    """Return what an edit of the advert adds, changes and drops, or None if it is as it was when they were saved."""
    saved = workspace.store.jobs.criteria(opened.id)
    if saved is None or not opened.edited_since_saved:
        return None
    # The earlier text is read again, so that a new version of the reader is not taken for an edit.
    earlier = saved.requirements if saved.job_text is None else parse_jd(saved.job_text).requirements
    return AdvertChanges(advert_changes(earlier, opened.advert, opened.job.requirements), saved.job_text is not None)


def save_criteria(workspace: Workspace, opened: OpenJob, requirements: Sequence[Requirement]) -> list[str]:
    """Keep edited criteria with their job. Returns a warning for each that was left out."""
    kept, warnings = check_criteria(requirements)
    if not kept:
        raise RolefitError(" ".join([*warnings, "A job needs at least one requirement. Add one, such as: Python."]))
    workspace.store.jobs.save_criteria(opened, kept)
    return warnings


def reset_criteria(workspace: Workspace, opened: OpenJob) -> None:
    """Go back to the requirements in the job's text."""
    workspace.store.jobs.drop_criteria(opened.id)


def _understood(requirement: Requirement, vocabulary: Vocabulary) -> str:
    if requirement.use == "ask":
        return "Not looked for in a resume. Reports list it as a question."
    sentence = describe(requirement.text, vocabulary)
    if default_use(requirement.text) == "ask":
        effect = "Most people would go to review" if requirement.use == "knockout" else "It may tell nobody apart"
        return f"{sentence} A resume seldom shows this. {effect}, so consider asking it at interview."
    return sentence
