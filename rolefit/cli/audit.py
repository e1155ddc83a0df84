"""`rolefit audit`."""

from rolefit.cli import options
from rolefit.cli.command import command
from rolefit.cli.output import show, show_json
from rolefit.settings import Settings
from rolefit.text import line

_CHANGES_SHOWN = 30
_LIMITS = """\
This shows only whether the built-in score reads those fields. Proxies remain, such as schools, employers, clubs,
dates and style of writing. It is not the independent bias audit that some laws require."""


@command
@options.jd()
@options.resumes
@options.as_json
@options.settings(options.server, *options.MODELS)
async def run(settings: Settings, jd: str, resumes: str, as_json: bool) -> None:
    """Score each resume again with other names, pronouns and birth dates, and report any change of score."""
    from rolefit.evaluation.audit import audit
    from rolefit.privacy.personas import PERSONAS

    async with options.workspace(settings, resumes, jd) as workspace:
        path = workspace.files.for_server
        result = await audit(workspace, path(jd), path(resumes), PERSONAS)
    if as_json:
        show_json(result.model_dump_json())
        return
    show(f"Resumes: {result.resumes} (not readable: {result.not_read}). Jobs: {result.jobs}.")
    show(f"Each resume was scored again under {len(result.personas)} fictional identities.")
    show(f"Scores that changed: {len(result.changes)} of {result.comparisons}.")
    for each in result.changes[:_CHANGES_SHOWN]:
        show(line(f"- {each.path} as {each.persona}, for {each.job}: {each.score:.2f} -> {each.swapped_score:.2f}"))
    if len(result.changes) > _CHANGES_SHOWN:
        show("--json lists them all.")
    show(f"\n{_LIMITS}")
