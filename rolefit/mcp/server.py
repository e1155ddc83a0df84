"""An MCP server: its tools, and perhaps resources and prompts. Every connection shares it."""

import functools
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from rolefit.rpc.messages import Object

if TYPE_CHECKING:
    from rolefit.mcp.context import Context
    from rolefit.mcp.tools import Prompt, Tool

Shortcut = Callable[[Any], "Object | Callable[[Context], Awaitable[Any]] | None"]
"""Takes a call's unchecked arguments, before any tool has loaded. It gives the result, or a function that works it out,
or None to leave the call to its tool. It never raises."""


class Resources(Protocol):
    """Each method gives the result of the MCP method of that name, or raises ToolError."""

    def templates(self) -> Object: ...

    async def list(self, cursor: str | None) -> Object: ...

    async def read(self, uri: str) -> Object: ...


class Offer(NamedTuple):
    tools: Sequence["Tool"]
    resources: Resources | None = None
    close: Callable[[], Awaitable[None]] | None = None
    """Called once, when the server stops."""
    prompts: Sequence["Prompt"] = ()


class Server:
    """Holds the tools that sessions serve: `Server("name", [Tool(handler), ...])`.

    In place of the tools it takes a function that gives an Offer. That is called at the first request that needs it,
    so the handshake does not wait for pydantic or any other library to load.
    """

    def __init__(
        self,
        name: str,
        tools: Sequence["Tool"] | Callable[[], Offer],
        *,
        instructions: str = "",
        has_resources: bool = False,
        has_prompts: bool = False,
        shortcuts: Mapping[str, Shortcut] | None = None,
    ) -> None:
        self.name, self.instructions = name, instructions
        has = {"tools": True, "resources": has_resources, "prompts": has_prompts}
        self.capabilities: Object = {feature: {} for feature, offered in has.items() if offered}
        self.shortcuts = shortcuts or {}
        self._source = tools

    @functools.cached_property
    def offer(self) -> Offer:
        return self._source() if callable(self._source) else Offer(self._source)

    @functools.cached_property
    def tools(self) -> dict[str, "Tool"]:
        return {tool.name: tool for tool in self.offer.tools}

    @functools.cached_property
    def prompts(self) -> dict[str, "Prompt"]:
        return {prompt.name: prompt for prompt in self.offer.prompts}

    async def close(self) -> None:
        if "offer" in vars(self) and self.offer.close:
            await self.offer.close()
