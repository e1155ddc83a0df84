"""A tool: an async function whose annotations give its schemas, and whose docstring describes it."""

import inspect
import typing
from collections.abc import Awaitable, Callable
from typing import Any

from pydantic import BaseModel, ValidationError

from rolefit.mcp.context import Context
from rolefit.mcp.errors import ToolError
from rolefit.mcp.revisions import ProtocolRevision
from rolefit.mcp.schemas import schema_of
from rolefit.rpc.messages import Object

_FAULTS_SHOWN = 5


class Arguments(BaseModel, extra="forbid", use_attribute_docstrings=True, defer_build=True):
    """A base for a tool's arguments. A misspelt name is refused, and a field's docstring describes it."""


class Tool:
    """Wraps `async def name(arguments: SomeModel, context: Context) -> Result`.

    The result is a pydantic model or a TypedDict. The handler raises ToolError for a failure that it expects; any
    other RolefitError reaches the caller with its message too, as the kind `failed`.

    A `shortcut` is tried first, with the arguments alone. It gives the result where that takes no waiting, which saves
    the cost of a task, and None otherwise.
    """

    def __init__(
        self,
        handler: Callable[[Any, Context], Awaitable[Any]],
        *,
        read_only: bool = True,
        destructive: bool = False,
        idempotent: bool | None = None,
        shortcut: Callable[[Any], object | None] | None = None,
    ) -> None:
        hints = typing.get_type_hints(handler)
        self.name = handler.__name__
        self.title = self.name.replace("_", " ").capitalize()
        self.description = " ".join((inspect.getdoc(handler) or self.title).split())
        self.arguments: type[BaseModel] = hints[next(iter(inspect.signature(handler).parameters))]
        self.result: type = hints["return"]
        self.hints = {
            "readOnlyHint": read_only,
            "destructiveHint": destructive,
            "idempotentHint": read_only if idempotent is None else idempotent,
            "openWorldHint": False,
        }
        self.handler, self.shortcut = handler, shortcut

    def describe(self, revision: ProtocolRevision) -> Object:
        """Return the tool's entry in `tools/list`."""
        entry: Object = {"name": self.name, "description": self.description}
        entry["inputSchema"] = schema_of(self.arguments, "validation")
        if revision.annotations:
            entry["annotations"] = {"title": self.title, **self.hints}
        if revision.structured:
            entry |= {"title": self.title, "outputSchema": schema_of(self.result, "serialization")}
        return entry

    def validate(self, arguments: object) -> BaseModel:
        try:
            return self.arguments.model_validate({} if arguments is None else arguments)
        except ValidationError as error:
            raise ToolError("invalid_arguments", self._explain(error)) from None

    def _explain(self, error: ValidationError) -> str:
        faults = error.errors(include_url=False, include_input=False, include_context=False)[:_FAULTS_SHOWN]
        listed = "; ".join(f"{'.'.join(map(str, f['loc']))[:80] or 'arguments'}: {f['msg']}" for f in faults)
        return f"Bad arguments for {self.name}. {listed}. It takes: {', '.join(self.arguments.model_fields)}."
