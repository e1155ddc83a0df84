"""The parameters of a chat request, and what to send in their place when an endpoint refuses one."""

import dataclasses
import re
from typing import Any, NamedTuple, Self

_LIMITS = ("maxLength", "maxItems", "minItems")
"""They stop a small model that rambles, but Azure and fine-tuned models refuse them in a strict schema."""
_FORMATS = ("schema with limits", "schema", "json_object", None)
_BLAMES = {
    "effort": r"reasoning|think",
    "limit": r"max_(?:completion_|output_)?tokens",
    "temperature": r"temperature",
    "seed": r"\bseed\b",
    "store": r"\bstore\b",
    "format": r"schema|response.format|json.(?:object|mode)|structured output|grammar|max.?length|m(?:ax|in).?items",
}


class Schema(NamedTuple):
    name: str
    json: dict[str, Any]


def object_of(**properties: object) -> dict[str, Any]:
    """The schema of an object with just these properties, as a strict schema needs it."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def string(most: int) -> dict[str, Any]:
    return {"type": "string", "maxLength": most}


@dataclasses.dataclass(frozen=True)
class RequestForm:
    """Each field lists what is left to try, best first. None leaves the parameter out."""

    effort: tuple[str | None, ...] = ("none", "low", None)
    limit: tuple[str | None, ...] = ("max_tokens", "max_completion_tokens", None)
    temperature: tuple[int | None, ...] = (0, None)
    seed: tuple[int | None, ...] = (0, None)
    store: tuple[bool | None, ...] = (False, None)
    format: tuple[str | None, ...] = _FORMATS

    def options(self, schema: Schema, reply_tokens: int) -> dict[str, Any]:
        options = {
            "reasoning_effort": self.effort[0],
            self.limit[0]: reply_tokens,
            "temperature": self.temperature[0],
            "seed": self.seed[0],
            "store": self.store[0],
            "response_format": _response_format(self.format[0], schema),
        }
        return {name: value for name, value in options.items() if name and value is not None}

    def after(self, complaint: str) -> Self | None:
        """Return the form to try after this refusal, or None if it blames nothing that is left to change."""
        for name, blame in _BLAMES.items():
            if (rest := getattr(self, name)[1:]) and re.search(blame, complaint, re.IGNORECASE):
                return dataclasses.replace(self, **{name: rest})
        return None


def _response_format(kind: str | None, schema: Schema) -> object:
    if kind in (None, "json_object"):
        return kind and {"type": kind}
    shape = _without_limits(schema.json) if kind == "schema" else schema.json
    return {"type": "json_schema", "json_schema": {"name": schema.name, "strict": True, "schema": shape}}


def _without_limits(node: object) -> object:
    if not isinstance(node, dict):
        return node
    return {key: _without_limits(value) for key, value in node.items() if key not in _LIMITS}
