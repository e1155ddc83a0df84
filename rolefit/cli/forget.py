"""`rolefit forget`."""

import sys
from collections.abc import Callable, Iterable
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
    people = dict.fromkeys(", ".join(filter(None, [each.name, each.email])) or "(no name)" for each in plan.documents)
    _list(notify, "This erases for good the results, vectors and reviewers' decisions of:", people or [resume])
    _list(notify, "Their files, which will be deleted:" if delete_original else "Their files:", plan.originals)
    _list(notify, "Their parts of files that hold other people too, which are not deleted:", plan.shared)
    _list(notify, "Reports that name them, which will be deleted:", plan.reports)
    _list(notify, "Left alone, with the same e-mail address or phone number but not the same name:", plan.others)
    return plan


async def _erase(settings: Settings, resume: str, delete_original: bool, plan: "Plan") -> None:
    from rolefit.agent.observer import Observer
    from rolefit.service.forgetting import erase
    from rolefit.service.workspaces import open_workspace

    # The notices of opening a workspace were shown with the plan.
    async with open_workspace(settings, Observer(), readable=[resume]) as workspace:
        done = await erase(workspace, plan, originals=delete_original)
    show(f"Erased. Documents: {len(plan.documents)}. Reports deleted: {len(done.reports)}.")
    show("If one of these files comes again, it is set aside. `rolefit match` makes the reports anew.")
    _list(show, "Deleted:", done.originals)
    if not delete_original:
        _list(show, "Not deleted, since there was no --delete-original:", plan.originals)
    _list(show, "Could not reach:", done.unreached)
    show("Out of rolefit's reach: copies of reports and packs, backups, and what an endpoint or LangSmith has kept.")


def _list(say: Callable[[str], None], heading: str, items: Iterable[str]) -> None:
    if rows := [f"  {line(item)}" for item in items]:
        say("\n".join([heading, *rows]))
