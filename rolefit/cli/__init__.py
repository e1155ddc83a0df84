"""The command line. A command is a module with `add_arguments(parser)` and `run(args)`, imported when it is used."""

import argparse
import gc
import importlib
import os
import sys

from rolefit import __version__
from rolefit.cli.parser import Parser
from rolefit.errors import RolefitError

COMMANDS = {
    "match": "Rank resumes against a job.",
    "criteria": "Write a job's requirements as a file that you can edit.",
    "explain": "Show where a score comes from, or why one person is above another.",
    "search": "Search the resumes and jobs that rolefit has read.",
    "review": "Open the reviewer app.",
    "pack": "Write a job's shortlist and its resumes as one ZIP, for the hiring manager.",
    "index": "Index a folder of resumes ahead of time.",
    "forget": "Erase a person from all that rolefit has stored.",
    "audit": "Swap names, pronouns and birth dates, and report any change of score.",
    "eval": "Measure ranking or chunking on data with known answers.",
    "doctor": "Check the set-up, and say how to mend it.",
    "serve": "Run an MCP server: files (the default), matching, or one stage.",
    "call": "List an MCP server's tools, or call one.",
    "demo": "Show the whole system on the samples.",
}


def main(argv: list[str] | None = None) -> int:
    """Run `rolefit`, and return its exit status."""
    words = sys.argv[1:] if argv is None else argv
    if words and words[0] in COMMANDS:
        return run_command(words[0], words[1:], f"rolefit {words[0]}")
    parser = argparse.ArgumentParser(prog="rolefit", description="Rank resumes against a job, on your own machine.")
    parser.add_argument("--version", action="version", version=f"rolefit {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        commands.add_parser(name, help=purpose)
    parser.parse_args(words or ["--help"])
    return 2


def run_command(name: str, words: list[str], program: str | None = None) -> int:
    """Run one command, and turn its expected failures into a message and an exit status."""
    gc.set_threshold(50_000)  # at Python's default, a fifth of a run goes on looking for reference cycles
    try:
        command = importlib.import_module(f"rolefit.cli.{name}")
        parser = Parser(prog=program, description=COMMANDS[name])
        command.add_arguments(parser)
        return int(command.run(parser.parse_settings(words)))
    except RolefitError as error:
        message = "".join(c if c.isprintable() or c == "\n" else "\ufffd" for c in str(error))
        print(f"error: {message}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # as after `| head`; Python would complain again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
