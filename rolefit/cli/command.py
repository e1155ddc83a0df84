"""What rolefit adds to click: settings from the environment, async commands, and exit statuses."""

import dataclasses
import functools
import inspect
import itertools
import os
import sys
from collections.abc import Callable
from typing import Any

import click

from rolefit.cli.failures import fail
from rolefit.environment import setting
from rolefit.errors import RolefitError

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class RolefitCommand(click.Command):
    """A command whose function may be async, and whose flags default to `ROLEFIT_<FLAG>` in the environment or .env."""

    def parse_args(self, context: click.Context, words: list[str]) -> list[str]:
        # click's `envvar` would not read .env, and its `auto_envvar_prefix` puts the command's name in the variable's.
        variables, context.default_map = {}, {}
        before_a_flag = {word for word, following in itertools.pairwise(words) if following.startswith("--")}
        for option in (each for each in self.params if isinstance(each, click.Option)):
            flag = max(option.opts, key=len)
            variables[option.name] = "ROLEFIT_" + flag[2:].replace("-", "_").upper()
            if value := setting(variables[option.name]):
                context.default_map[option.name] = value.split(os.pathsep) if option.multiple else value
            if not option.is_flag and before_a_flag & set(option.opts):  # click would take that flag as the value
                context.fail(f"Option '{flag}' requires an argument.")
        try:
            return super().parse_args(context, words)
        except click.BadParameter as error:
            if error.param and context.get_parameter_source(error.param.name) == click.ParameterSource.DEFAULT_MAP:
                error.param_hint = f"{variables[error.param.name]} (in the environment or .env)"
            raise

    def get_help(self, context: click.Context) -> str:
        context.default_map = None  # show the built-in defaults, since a URL in the environment may hold a password
        return super().get_help(context)

    def invoke(self, context: click.Context) -> Any:
        result = super().invoke(context)
        if not inspect.iscoroutine(result):
            return result
        import asyncio

        return asyncio.run(result)


def command(function: Callable[..., Any]) -> click.Command:
    """Make a command of a function. Its docstring is the command's help."""
    return click.command(cls=RolefitCommand, context_settings={"show_default": True})(function)


def gather(argument: str, kind: type, *options: Decorator, **defaults: object) -> Decorator:
    """Add options to a command, and pass those that are fields of the dataclass `kind` as one argument."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def call(**flags: Any) -> Any:
            fields = {field.name: flags.pop(field.name) for field in dataclasses.fields(kind) if field.name in flags}
            return function(**flags, **{argument: kind(**defaults | fields)})

        decorated: Callable[..., Any] = call
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


def execute(command: click.Command, words: list[str], program: str) -> int:
    """Run a command, and turn its expected failures into a message and an exit status.

    click's own `main` would report Ctrl-C, and any EOFError, as "Aborted!" with status 1.
    """
    try:
        with command.make_context(program, words, help_option_names=["-h", "--help"], max_content_width=120) as context:
            command.invoke(context)
        return 0
    except click.exceptions.Exit as ending:
        return ending.exit_code
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (RolefitError, OSError, MemoryError) as error:
        return fail(error)
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return 130
