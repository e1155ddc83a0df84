"""The fields that a reader may see where names are hidden, each with its treatment. Any other field is dropped."""

from functools import cache
from typing import Any, Literal, TypeVar

from pydantic import BaseModel

from rolefit.model import (
    Assessment,
    Candidate,
    Correction,
    Decision,
    Evidence,
    Judgement,
    ProfileSummary,
    Report,
    ScorePart,
    SetAside,
)
from rolefit.privacy.redaction import Redactor

Model = TypeVar("Model", bound=BaseModel)
Treatment = Literal["keep", "replace", "scrub", "scrub_own", "scrub_judged", "scrub_quote"]
"""`replace` takes the caller's value. Each scrub is the `Redactor` method of that name, and `scrub` hides the most."""

# A subclass has the rows of its bases too. A model inside a scrubbed field is treated by its own row.
ALLOWED: dict[type, dict[Treatment, str]] = {
    Report: {"keep": "format run_id created settings job", "replace": "candidates set_aside", "scrub": "notices"},
    Candidate: {
        "keep": "rank document_id evaluation_id score llm_score verdict confidence status summary_by flags shortlisted "
        "first_seen computed_score requirement_points other_job llm_model llm_unjudged",
        "replace": "name path source possible_duplicates",
        "scrub": "profile review other_decisions corrections assessments parts",
        "scrub_own": "warnings hidden_text",
        "scrub_judged": "summary doubts",
    },
    ProfileSummary: {"keep": "years offsets", "scrub_judged": "title employer degree"},
    Judgement: {"keep": "source status", "scrub": "evidence", "scrub_judged": "reason"},
    Assessment: {"keep": "requirement confidence credit", "scrub": "built_in llm", "scrub_judged": "llm_error"},
    ScorePart: {"keep": "name weight points", "scrub": "evidence"},
    Evidence: {"keep": "section page start end", "scrub_quote": "quote"},
    Decision: {"keep": "decision reviewer verdict criteria at via stale", "scrub": "note"},
    Correction: {"keep": "requirement status", "scrub": "evidence"},
    SetAside: {"keep": "reason document_id", "replace": "path belongs_to", "scrub": "detail"},
}


def allowed(model: Model, redactor: Redactor, **replacements: object) -> Model:
    """The model with each field treated as `ALLOWED` says, and with every field that it does not name emptied."""
    changes = {}
    for name, treatment in _not_kept(type(model)).items():
        if treatment is None:
            field = type(model).model_fields[name]
            empty = "" if field.annotation is str else None
            changes[name] = empty if field.is_required() else field.get_default(call_default_factory=True)
        elif treatment == "replace":
            changes[name] = replacements[name]
        else:
            changes[name] = _scrubbed(getattr(model, name), treatment, redactor, model)
    # Copying every assessment of a big pool would be most of the work, and few of them change.
    return model if changes.items() <= vars(model).items() else model.model_copy(update=changes)


@cache
def _not_kept(kind: type[BaseModel]) -> dict[str, Treatment | None]:
    rows = [ALLOWED[base] for base in reversed(kind.__mro__) if base in ALLOWED]
    listed = {name: treatment for row in rows for treatment, names in row.items() for name in names.split()}
    return {name: listed.get(name) for name in kind.model_fields if listed.get(name) != "keep"}


def _scrubbed(value: Any, treatment: Treatment, redactor: Redactor, owner: Any) -> Any:
    if not value:
        return value
    if isinstance(value, list):
        return [_scrubbed(each, treatment, redactor, owner) for each in value]
    if isinstance(value, BaseModel):
        return allowed(value, redactor)
    return (
        redactor.scrub_quote(value, owner.start) if treatment == "scrub_quote" else getattr(redactor, treatment)(value)
    )
