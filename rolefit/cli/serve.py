"""`rolefit serve`: the file server, and the group of all the servers."""

import functools

import click

from rolefit.cli.command import command
from rolefit.cli.serving import ServeFlags, serve, serve_flags


@command
@serve_flags
async def files(flags: ServeFlags) -> None:
    """Run the MCP file server, which is the default.

    The other servers are `serve matching` and `serve stage NAME`. Each has a --help of its own.
    """
    flags.claim_stdio()
    from rolefit.files.server import file_server

    roots, announce = flags.roots(), None
    if flags.transport == "tcp":
        from rolefit.files.registry import announced

        announce = functools.partial(announced, roots)
    await serve(file_server(roots), flags, announce)


class _ServeGroup(click.Group):
    """A group in which `files` is the default, and the shared flags may also stand before the server's name."""

    def parse_args(self, context: click.Context, words: list[str]) -> list[str]:
        # A lenient first pass stops at the first word that is neither a flag nor a flag's value.
        lenient = {"resilient_parsing": True, "allow_extra_args": True, "allow_interspersed_args": False}
        rest = click.Command(None, lenient, params=files.params).make_context(None, list(words)).args
        name, *after = rest or ["files"]
        return super().parse_args(context, [name, *words[: len(words) - len(rest)], *after])

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name == "files":
            return files
        from rolefit.cli.serve_services import matching, stage

        return {"matching": matching, "stage": stage}.get(name)


run = _ServeGroup(subcommand_metavar="[files | matching | stage NAME]")
