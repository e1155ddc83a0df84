"""`rolefit doctor`."""

import click

from rolefit.cli import options
from rolefit.cli.command import command
from rolefit.cli.output import show
from rolefit.settings import Settings
from rolefit.text import line


@command
@click.option("--repair", is_flag=True, help="first remove the damaged records of the database")
@options.settings(*options.LLM, *options.MODELS)
def run(settings: Settings, repair: bool) -> None:
    """Check the endpoint, the embedder, OCR and the data folder, and say how to mend each."""
    from rolefit.service.health import examine

    if repair:
        _repair(settings)
    states = []
    for part, state, detail in examine(settings):
        show(f"{state:<7} {part:<13} {detail}")
        states.append(state)
    if "broken" in states:
        show("\nMend what is broken before you rank.")
        click.get_current_context().exit(1)
    show("\nReady to rank." + " What is absent is optional." * ("absent" in states))


def _repair(settings: Settings) -> None:
    from rolefit.service.health import tally
    from rolefit.service.upkeep import repair

    removed = repair(settings)
    show(f"Removed: {tally(removed)}." if removed else "There is nothing to remove.")
    for fault in (each for each in removed if each.remains):
        show(f"Look at {fault.what} again. The record read:\n  {line(fault.remains)}")
    show()
