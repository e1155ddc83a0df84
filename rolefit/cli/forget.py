"""`rolefit forget`."""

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
    from rolefit.service.forgetting import Plan


@command
@click.argument("resume")
@click.option("--yes", is_flag=True, help="do not ask first")
@click.option("--delete-original", is_flag=True, help="delete the person's files too")
@options.settings(options.server)
def run(settings: Settings, resume: str, yes: bool, delete_original: bool) -> None:
    """Erase a person from all that rolefit has stored. RESUME is their resume's path, or their e-mail address."""
    import asyncio

    from rolefit.store import Store

    if not Store.exists(settings.data_dir):  # a new, empty folder would report an erasure that reached nothing
        advice = "Give the one you ranked with as --data-dir."
        raise RolefitError(f"There is no data folder at {settings.data_dir}. {advice}")
    plan = asyncio.run(_plan(settings, resume, delete_original))
    if not yes:  # asked outside the event loop, which would hold back Ctrl-C
        click.echo("Erase? [y/N] ", nl=False, err=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise RolefitError("Nothing was erased. Answer yes, or give --yes.")
    asyncio.run(_erase(settings, resume, delete_original, plan))


async def _plan(settings: Settings, resume: str, delete_original: bool) -> "Plan":
    from rolefit.service.forgetting import finish_erasures, plan_erasure

    async with options.workspace(settings, resume) as workspace:
        if (left := await finish_erasures(workspace)) is not None:
            notify("\n".join(left) or "Finished an earlier erasure.")
        plan = await plan_erasure(workspace, resume)
    _list(notify, plan.listing(originals=delete_original))
    return plan


async def _erase(settings: Settings, resume: str, delete_original: bool, plan: "Plan") -> None:
    from rolefit.agent.observer import Observer
    from rolefit.service.forgetting import OUT_OF_REACH, erase
    from rolefit.service.workspaces import open_workspace

    # The notices of opening a workspace were shown with the plan.
    async with open_workspace(settings, Observer(), readable=[resume]) as workspace:
        done = await erase(workspace, plan, originals=delete_original)
    show(done.headline)
    show("If one of these files comes again, it is set aside. `rolefit match` makes the reports anew.")
    _list(show, done.listing())
    show(OUT_OF_REACH)


def _list(say: Callable[[str], None], lists: dict[str, list[str]]) -> None:
    for heading, items in lists.items():
        say("\n".join([heading, *(f"  {line(item)}" for item in items)]))
