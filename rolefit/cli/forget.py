"""`rolefit forget`."""

import contextlib
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from rolefit.cli import options
from rolefit.cli.command import command
from rolefit.cli.output import notify, show
from rolefit.errors import RolefitError
from rolefit.settings import Settings
from rolefit.text import line

if TYPE_CHECKING:
    from rolefit.service.erasure_plan import Plan

_MOST_DAYS = 100_000


@command
@click.argument("resume", required=False)
@click.option(
    "--older-than",
    type=click.IntRange(0, _MOST_DAYS),
    metavar="DAYS",
    help="erase everyone who has not been seen or decided on for this long",
)
@click.option("--yes", is_flag=True, help="do not ask first")
@click.option("--delete-original", is_flag=True, help="delete the person's files too")
@click.option("--lost-server", metavar="URL", help="stop trying to reach this Chroma server, which is gone for good")
@options.settings(options.server)
def run(
    settings: Settings,
    resume: str | None,
    older_than: int | None,
    yes: bool,
    delete_original: bool,
    lost_server: str | None,
) -> None:
    """Erase a person from all that rolefit has stored. RESUME is their resume's path, or their e-mail address.

    With neither RESUME nor --older-than, it finishes an erasure that stopped half way.
    """
    import asyncio

    from rolefit.service.workspaces import require_store

    if click.get_current_context().get_parameter_source("older_than") == click.ParameterSource.DEFAULT_MAP:
        older_than = None  # a bare `rolefit forget`, as messages advise, must never erase anyone new
    options.refuse_together({"RESUME": resume is not None, "--older-than": older_than is not None})
    require_store(settings)
    if (plan := asyncio.run(_plan(settings, resume, older_than, delete_original, lost_server))) is None:
        return
    _list(notify, plan.listing(originals=delete_original))
    if not yes:  # asked outside the event loop, which would hold back Ctrl-C
        click.echo("Erase? [y/N] ", nl=False, err=True)
        if not sys.stdin or sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise RolefitError("Nothing was erased. Answer yes, or give --yes.")
    try:
        asyncio.run(_erase(settings, resume, delete_original, plan))
    except KeyboardInterrupt:
        notify("The erasure may have stopped half way. Run the same command again.")
        raise


async def _plan(
    settings: Settings, resume: str | None, older_than: int | None, delete_original: bool, lost_server: str | None
) -> "Plan | None":
    """None where there is nothing more to erase."""
    from rolefit.service.forgetting import NobodyError, finish_erasures, is_unfinished, plan_erasure
    from rolefit.service.retention import plan_expiry

    async with options.workspace(settings, *filter(None, [resume])) as workspace:
        is_repeat = resume is not None and is_unfinished(workspace, resume)
        if earlier := await finish_erasures(workspace, lost_server):
            notify("Finished an earlier erasure." if earlier.is_finished else "An earlier erasure is still unfinished.")
            _list(notify, {"Could not reach:": earlier.unreached} if earlier.unreached else {})
        if older_than is not None:
            if (plan := await plan_expiry(workspace, older_than)) is None:
                show(f"Nobody is left who has not been seen or decided on in the last {older_than} days.")
            return plan
        if resume is None:
            if earlier is None and not lost_server:
                raise click.UsageError("No erasure is left to finish. Give RESUME, or --older-than DAYS.")
            return None
        with contextlib.suppress(*[NobodyError] * is_repeat):
            plan = await plan_erasure(workspace, resume)
            if not is_repeat or delete_original or not plan.hashes <= workspace.store.documents.erased():
                return plan
    return None


async def _erase(settings: Settings, resume: str | None, delete_original: bool, plan: "Plan") -> None:
    from rolefit.agent.observer import Observer
    from rolefit.service.forgetting import OUT_OF_REACH, erase
    from rolefit.service.workspaces import open_workspace

    # The notices of opening a workspace were shown with the plan.
    async with open_workspace(settings, Observer(), readable=[resume] if resume else []) as workspace:
        done = await erase(workspace, plan, originals=delete_original)
    show(done.headline)
    if plan.cutoff:
        show("Their files are set aside while they stay as they are. One that arrives anew is a new application.")
    else:
        show("If one of these files comes again, it is set aside. `rolefit match` makes the reports anew.")
    _list(show, done.listing())
    show(OUT_OF_REACH)


def _list(say: Callable[[str], None], lists: dict[str, list[str]]) -> None:
    for heading, items in lists.items():
        say("\n".join([heading, *(f"  {line(item)}" for item in items)]))
