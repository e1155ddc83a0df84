"""`rolefit demo`: the whole system on the fictional samples."""

import argparse

from rolefit.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model_arguments(parser)


def run(args: argparse.Namespace) -> int:
    import asyncio

    from rolefit.cli.tour import give_tour

    asyncio.run(give_tour(options.settings_from(args, top=3)))
    return 0
