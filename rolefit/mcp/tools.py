"""Tools and prompts: functions whose annotations give their schemas, and whose docstrings describe them."""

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


class _Offered:
    """A function that clients call by name, with arguments that its first parameter's model checks."""

    def __init__(self, function: Callable[..., object]) -> None:
        self.name = function.__name__
        self.title = self.name.replace("_", " ").capitalize()
        self.description = " ".join((inspect.getdoc(function) or self.title).split())
        first = next(iter(inspect.signature(function).parameters))
        self.arguments: type[BaseModel] = typing.get_type_hints(function)[first]

    def validate(self, arguments: object) -> BaseModel:
        try:
            return self.arguments.model_validate({} if arguments is None else arguments)
        except ValidationError as error:
            raise ToolError("invalid_arguments", self._explain(error)) from None

    def _explain(self, error: ValidationError) -> str:
        faults = error.errors(include_url=False, include_input=False, include_context=False)[:_FAULTS_SHOWN]
        listed = "; ".join(f"{'.'.join(map(str, f['loc']))[:80] or 'arguments'}: {f['msg']}" for f in faults)
        return f"Bad arguments for {self.name}. {listed}. It takes: {', '.join(self.arguments.model_fields)}."


class Tool(_Offered):
    """Wraps `async def name(arguments: SomeModel, context: Context) -> Result`.

    The result is a pydantic model or a TypedDict. The handler raises ToolError for a failure that it expects; any
    other RolefitError reaches the caller with its message too, as the kind `failed`.
    """

    def __init__(
        self,
        handler: Callable[[Any, Context], Awaitable[Any]],
        *,
        read_only: bool = True,
        destructive: bool = False,
        idempotent: bool | None = None,
    ) -> None:
        super().__init__(handler)
        self.result: type = typing.get_type_hints(handler)["return"]
        self.hints = {
            "readOnlyHint": read_only,
            "destructiveHint": destructive,
            "idempotentHint": read_only if idempotent is None else idempotent,
            "openWorldHint": False,
        }
        self.handler = handler

    def describe(self, revision: ProtocolRevision) -> Object:
        """Return the tool's entry in `tools/list`."""
        entry: Object = {"name": self.name, "description": self.description}
        entry["inputSchema"] = schema_of(self.arguments, "validation")
        if revision.annotations:
            entry["annotations"] = {"title": self.title, **self.hints}
        if revision.structured:
            entry |= {"title": self.title, "outputSchema": schema_of(self.result, "serialization")}
        return entry


class Prompt(_Offered):
    """Wraps `def name(arguments: SomeModel) -> str`, which words a request that a user picks from their host's menu."""

    def __init__(self, write: Callable[[Any], str]) -> None:
        super().__init__(write)
        self._write = write

    def describe(self, revision: ProtocolRevision) -> Object:
        """Return the prompt's entry in `prompts/list`."""
        arguments = [
            {"name": name, "description": " ".join((field.description or "").split()), "required": field.is_required()}
            for name, field in self.arguments.model_fields.items()
        ]
        title = {"title": self.title} if revision.structured else {}
        return {"name": self.name, **title, "description": self.description, "arguments": arguments}

    def get(self, arguments: object) -> Object:
        """Return the result of `prompts/get`. Arguments come from a form, so a blank one counts as left out."""
        if isinstance(arguments, dict):
            arguments = {name: value for name, value in arguments.items() if str(value).strip()}
        content = {"type": "text", "text": self._write(self.validate(arguments))}
        return {"description": self.description, "messages": [{"role": "user", "content": content}]}
