"""`rolefit eval`: the way to each experiment, whose words are parsed again so that `ROLEFIT_<FLAG>` fills its flags."""

import argparse
import importlib

from rolefit.cli.parser import Parser

_EXPERIMENTS = {
    "ranking": "Measure the ranking on jobs whose good resumes are known.",
    "chunking": "Compare section-first with naive chunks, on questions whose evidence is known.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    described = " ".join(f"{name}: {purpose}" for name, purpose in _EXPERIMENTS.items())
    parser.add_argument("experiment", choices=_EXPERIMENTS, help=described)
    flags = parser.add_argument("words", nargs=argparse.REMAINDER, metavar="...", help="its arguments; try --help")
    flags.required = False
    parser.set_defaults(program=parser.prog)


def run(args: argparse.Namespace) -> int:
    command = importlib.import_module(f"rolefit.cli.eval_{args.experiment}")
    parser = Parser(prog=f"{args.program} {args.experiment}", description=_EXPERIMENTS[args.experiment])
    command.add_arguments(parser)
    return int(command.run(parser.parse_settings(args.words)))
