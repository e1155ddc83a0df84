"""`rolefit serve matching` and `rolefit serve stage NAME`."""

import argparse
import contextlib

from rolefit.cli import options
from rolefit.cli.serving import roots_from, serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_ranking_arguments(parser)
    options.add_model_arguments(parser)


def run(args: argparse.Namespace) -> int:
    import asyncio

    if args.stage == "ragas-eval":
        return asyncio.run(_serve_ragas(args))
    return asyncio.run(_serve_matching(args) if args.server == "matching" else _serve_stage(args))


async def _serve_matching(args: argparse.Namespace) -> int:
    from rolefit.agent.connect import server_for
    from rolefit.cli.console import Notices
    from rolefit.servers.matching import matching_server
    from rolefit.service.workspaces import workspace_on

    roots = roots_from(args)
    async with workspace_on(server_for(roots), options.settings_from(args, server="stdio"), Notices()) as workspace:
        return await serve(matching_server(workspace, roots), args)


async def _serve_stage(args: argparse.Namespace) -> int:
    from rolefit.agent.workspace import make_stages
    from rolefit.cli.console import Notices
    from rolefit.servers.stages import stage_server
    from rolefit.service.workspaces import open_store

    settings, notices = options.settings_from(args, server="stdio"), Notices()
    with contextlib.closing(open_store(settings, notices)) as store:
        built = make_stages(settings, store, notices.notice)
        with contextlib.closing(built.stages):
            return await serve(stage_server(args.stage, built.stages), args)


async def _serve_ragas(args: argparse.Namespace) -> int:
    from rolefit.cli.console import Notices
    from rolefit.servers.ragas_eval import ragas_server
    from rolefit.tracing import configure_tracing

    configure_tracing(False)
    return await serve(ragas_server(options.settings_from(args, server="stdio"), Notices().notice), args)
