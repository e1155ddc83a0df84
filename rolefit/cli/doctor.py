"""`rolefit doctor`: check the set-up, and say how to mend it."""

import argparse

from rolefit.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from rolefit.cli.console import show
    from rolefit.service.health import examine

    states = []
    for part, state, detail in examine(options.settings_from(args)):
        show(f"{state:<7} {part:<13} {detail}")
        states.append(state)
    if "broken" in states:
        show("\nMend what is broken before you rank.")
        return 1
    show("\nReady to rank." + " What is absent is optional." * ("absent" in states))
    return 0
