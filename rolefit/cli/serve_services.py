"""`rolefit serve matching` and `rolefit serve stage NAME`, apart from `serve` so that the file server loads less."""

import contextlib

import click

from rolefit.cli import options
from rolefit.cli.command import command
from rolefit.cli.output import notify
from rolefit.cli.serving import ServeFlags, serve, serve_flags
from rolefit.settings import Settings

_STAGES = ("jd-parser", "rag-router", "resume-comparator", "scorer", "ragas-eval")


@command
@serve_flags
@options.settings(*options.RANKING, *options.LLM, *options.MODELS)
async def matching(settings: Settings, flags: ServeFlags) -> None:
    """Run the MCP server that ranks, searches and records decisions."""
    flags.claim_stdio()
    from rolefit.agent.connect import server_for
    from rolefit.cli.console import Notices
    from rolefit.servers.matching import matching_server
    from rolefit.service.workspaces import workspace_on

    roots = flags.roots()
    async with contextlib.AsyncExitStack() as stack:
        server = matching_server(
            lambda: stack.enter_async_context(workspace_on(server_for(roots), settings, Notices())), roots
        )
        await serve(server, flags)


@command
@click.argument("name", type=click.Choice(_STAGES))
@serve_flags
@options.settings(*options.RANKING, *options.LLM, *options.MODELS)
async def stage(settings: Settings, flags: ServeFlags, name: str) -> None:
    """Run one stage of matching as an MCP server."""
    flags.claim_stdio()
    await (_serve_ragas(settings, flags) if name == "ragas-eval" else _serve_stage(settings, flags, name))


async def _serve_stage(settings: Settings, flags: ServeFlags, name: str) -> None:
    from rolefit.agent.workspace import make_stages
    from rolefit.servers.stages import stage_server
    from rolefit.service.workspaces import open_store

    with contextlib.closing(open_store(settings, notify)) as store:
        built = make_stages(settings, store, notify)
        with contextlib.closing(built.stages):
            await serve(stage_server(name, built.stages), flags)


async def _serve_ragas(settings: Settings, flags: ServeFlags) -> None:
    from rolefit.servers.ragas_eval import ragas_server
    from rolefit.tracing import configure_tracing

    configure_tracing(False)
    await serve(ragas_server(settings, notify), flags)
