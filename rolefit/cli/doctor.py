"""`rolefit doctor`."""

import click

from rolefit.cli import options
from rolefit.cli.command import command
from rolefit.cli.output import show
from rolefit.settings import Settings


@command
@options.settings(*options.LLM, *options.MODELS)
def run(settings: Settings) -> None:
    """Check the endpoint, the embedder, OCR and the data folder, and say how to mend each."""
    from rolefit.service.health import examine

    states = []
    for part, state, detail in examine(settings):
        show(f"{state:<7} {part:<13} {detail}")
        states.append(state)
    if "broken" in states:
        show("\nMend what is broken before you rank.")
        click.get_current_context().exit(1)
    show("\nReady to rank." + " What is absent is optional." * ("absent" in states))
