"""`rolefit forget`: erase a person."""

import argparse
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from rolefit.cli import options
from rolefit.errors import RolefitError

if TYPE_CHECKING:
    from rolefit.service.forgetting import Plan


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("resume", metavar="RESUME", help="the resume's path, or the person's e-mail address")
    parser.add_argument("--yes", action="store_true", help="do not ask first")
    parser.add_argument("--delete-original", action="store_true", help="delete the person's files too")
    options.add_server_argument(parser)
    options.add_data_arguments(parser)


def run(args: argparse.Namespace) -> int:
    import asyncio

    from rolefit.store import Store

    if not Store.exists(args.data_dir):  # a new, empty folder would report an erasure that reached nothing
        raise RolefitError(f"There is no data folder at {args.data_dir}. Give the one you ranked with as --data-dir.")
    plan = asyncio.run(_plan(args))
    if not args.yes and not _confirmed():
        raise RolefitError("Nothing was erased. Answer yes, or give --yes.")
    return asyncio.run(_erase(args, plan))


async def _plan(args: argparse.Namespace) -> "Plan":
    from rolefit.agent.observer import Observer
    from rolefit.cli.console import Terminal
    from rolefit.service.forgetting import finish_erasures, plan_erasure
    from rolefit.service.workspaces import open_workspace

    say = Terminal().notice
    async with open_workspace(options.settings_from(args), Observer(), readable=[args.resume]) as workspace:
        if (left := await finish_erasures(workspace)) is not None:
            say("\n".join(left) or "Finished an earlier erasure.")
        plan = await plan_erasure(workspace, args.resume)
    people = dict.fromkeys(", ".join(filter(None, [card.name, card.email])) or "(no name)" for card in plan.documents)
    _list(say, "This erases for good the results, vectors and reviewers' decisions of:", people or [args.resume])
    _list(say, "Their files, which will be deleted:" if args.delete_original else "Their files:", plan.originals)
    _list(say, "Reports that name them, which will be deleted:", plan.reports)
    _list(say, "Left alone, with the same e-mail address or phone number but not the same name:", plan.others)
    return plan


def _confirmed() -> bool:
    print("Erase? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


async def _erase(args: argparse.Namespace, plan: "Plan") -> int:
    from rolefit.agent.observer import Observer
    from rolefit.cli.console import show
    from rolefit.service.forgetting import erase
    from rolefit.service.workspaces import open_workspace

    async with open_workspace(options.settings_from(args), Observer(), readable=[args.resume]) as workspace:
        done = await erase(workspace, plan, originals=args.delete_original)
    show(f"Erased. Documents: {len(plan.documents)}. Reports deleted: {len(done.reports)}.")
    show("If one of these files comes again, it is set aside. `rolefit match` makes the reports anew.")
    _list(show, "Deleted:", done.originals)
    if not args.delete_original:
        _list(show, "Not deleted, since there was no --delete-original:", plan.originals)
    _list(show, "Could not reach:", done.unreached)
    show("Out of rolefit's reach: copies of reports and packs, backups, and what an endpoint or LangSmith has kept.")
    return 0


def _list(say: Callable[[str], None], heading: str, items: Iterable[str]) -> None:
    from rolefit.text import line

    if rows := [f"  {line(item)}" for item in items]:
        say("\n".join([heading, *rows]))
