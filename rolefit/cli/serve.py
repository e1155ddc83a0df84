"""`rolefit serve`: the file server, or the way to the others.

For `serve matching` and `serve stage NAME`, the words that follow are parsed again, with the flags of `serve` and those
that `serve_services.add_arguments` adds. `serve_services.run` then finds "matching" or "stage" in `args.server`, and
the stage's name in `args.stage`.
"""

import argparse
import importlib

from rolefit.cli.parser import Parser
from rolefit.cli.serving import add_serve_flags, roots_from, serve

_SERVERS = ("files", "matching", "stage")
_STAGES = ("jd-parser", "rag-router", "resume-comparator", "scorer", "ragas-eval")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_serve_flags(parser)
    parser.add_argument(
        "words",
        nargs=argparse.REMAINDER,
        metavar="files | matching | stage NAME",
        help=f"which server (default: files); NAME is one of {', '.join(_STAGES)}",
    )
    parser.set_defaults(parser=parser)


def run(args: argparse.Namespace) -> int:
    which, *rest = args.words or ["files"]
    if which not in _SERVERS:
        args.parser.error(f"there is no server {which!r}: choose from {', '.join(_SERVERS)}")
    if which == "files":
        return _serve_files(_parse_again(args, which, rest) if rest else args)
    return int(importlib.import_module("rolefit.cli.serve_services").run(_claimed(_parse_again(args, which, rest))))


def _parse_again(first: argparse.Namespace, which: str, words: list[str]) -> argparse.Namespace:
    parser = Parser(prog=f"{first.parser.prog} {which}")
    if which == "stage":
        parser.add_argument("stage", choices=_STAGES, metavar="NAME", help=", ".join(_STAGES))
    add_serve_flags(parser)
    shared = [action for action in parser._actions if action.option_strings and action.dest != "help"]
    if which != "files":
        importlib.import_module("rolefit.cli.serve_services").add_arguments(parser)
    args = parser.parse_settings(words)
    given = {word.partition("=")[0] for word in words}
    for action in shared:  # a flag may also stand before the server's name
        earlier = getattr(first, action.dest)
        if given.isdisjoint(action.option_strings):
            setattr(args, action.dest, earlier)
        elif isinstance(earlier, list):
            setattr(args, action.dest, earlier + getattr(args, action.dest))
    args.server, args.stage = which, getattr(args, "stage", None)
    return args


def _claimed(args: argparse.Namespace) -> argparse.Namespace:
    """Take standard output before any library that might print is loaded."""
    if args.transport == "stdio":
        from rolefit.rpc.stdio import claim_stdio

        claim_stdio()
    return args


def _serve_files(args: argparse.Namespace) -> int:
    import asyncio

    from rolefit.files.server import file_server

    roots, announce = roots_from(_claimed(args)), None
    if args.transport == "tcp":
        import functools

        from rolefit.files.registry import announced

        announce = functools.partial(announced, roots)
    return asyncio.run(serve(file_server(roots), args, announce))
