"""`rolefit demo`."""

from rolefit.cli import options
from rolefit.cli.command import command
from rolefit.settings import Settings


@command
@options.settings(*options.LLM, *options.MODELS)
async def run(settings: Settings) -> None:
    """Show the whole system on the fictional samples."""
    from rolefit.cli.tour import give_tour

    await give_tour(settings)
