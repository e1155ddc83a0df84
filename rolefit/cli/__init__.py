"""The command line, built on click.

To add a command, name it in `COMMANDS` and write a module of that name with a command called `run`. `index.py` is a
short example. Only the module of the command that runs is imported, and it imports its libraries inside its
functions, so that `--help` and the file server start quickly.

`command` has the decorator that makes a command, and `options` and `serving` the flags that commands share. `output`
prints results, `console` shows a run as it goes, and `failures` says why one stopped.
"""

import atexit
import gc
import importlib
import io
import os
import sys

from rolefit import __version__

COMMANDS = {
    "match": "Rank resumes against a job.",
    "criteria": "Write a job's requirements as a file that you can edit.",
    "explain": "Show where a score comes from, set finalists side by side, or find the job that suits a person.",
    "profile": "Show who a resume is about, or print it as JSON Resume.",
    "people": "Find people with a Boolean search, such as: accountant AND (SAP OR Oracle) NOT payroll.",
    "search": "Search the resumes and jobs that rolefit has read.",
    "review": "Open the reviewer app.",
    "decide": "Approve or reject a candidate, or undo that.",
    "correct": "Correct one requirement's status for a candidate, or export the corrections.",
    "pack": "Write a job's shortlist and its resumes as one ZIP, for the hiring manager.",
    "index": "Index a folder of resumes ahead of time.",
    "forget": "Erase a person, or everyone not seen for a time, from all that rolefit has stored.",
    "backup": "Write a copy of the data folder, with the decisions and saved criteria.",
    "audit": "Swap names, pronouns and birth dates, and report any change of score.",
    "eval": "Measure ranking, verdicts or chunking on data with known answers.",
    "doctor": "Check the set-up, and say how to mend it.",
    "serve": "Run an MCP server: files (the default), matching, or one stage.",
    "call": "List an MCP server's tools, or call one.",
    "demo": "Show the whole system on the samples.",
}

# This is not a click group, since importing click would double the time that `rolefit --help` takes.
_HELP = """Usage: rolefit [-h | --help | --version] COMMAND [ARGS]...

  Rank resumes against a job, on your own machine. `rolefit COMMAND --help` lists a command's flags.

Commands:""" + "".join(f"\n  {name:<9} {purpose}" for name, purpose in COMMANDS.items())


def main(argv: list[str] | None = None) -> int:
    """Run `rolefit`, and return its exit status."""
    name, *words = (sys.argv[1:] if argv is None else argv) or ["--help"]
    if name in COMMANDS:
        return run_command(name, words, f"rolefit {name}")
    if name in ("-h", "--help", "--version"):
        try:
            print(f"rolefit {__version__}" if name == "--version" else _HELP, flush=True)
        except OSError as error:
            from rolefit.cli.failures import fail

            return fail(error)
        return 0
    print(f"{_HELP}\n\nError: No such command {name!r}.", file=sys.stderr)
    return 2


def run_command(name: str, words: list[str], program: str) -> int:
    """Run one command, and return its exit status. Its help calls it `program`."""
    from rolefit.cli.command import execute

    for stream in (sys.stdout, sys.stderr):
        if sys.platform == "win32" and isinstance(stream, io.TextIOWrapper):  # a pipe there has a code page
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name outside the terminal's encoding must not end the run
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and idle threads spin on the cores
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # else each process scans every installed package
    gc.set_threshold(50_000, 30)  # at Python's default, a fifth of a run goes on looking for reference cycles
    atexit.register(gc.freeze)  # and a third of a second on looking for them at the exit
    return execute(importlib.import_module(f"rolefit.cli.{name}").run, words, program)
