from typing import Literal

import jsonschema
from pydantic import BaseModel

from rolefit.mcp.schemas import schema_of


class Part(BaseModel):
    title: str
    parts: list["Part"] = []


class Whole(BaseModel):
    part: Part
    kind: Literal["a", "b"] | None = None
    anything: list = []


def test_a_schema_stands_alone_and_keeps_a_field_named_title():
    part = {"title": {"type": "string"}, "parts": {"type": "array", "items": {"type": "object"}, "default": []}}
    assert schema_of(Whole, "validation")["properties"] == {
        "part": {"type": "object", "properties": part, "required": ["title"]},
        "kind": {"type": "string", "enum": ["a", "b"]},
        "anything": {"type": "array", "items": {}, "default": []},
    }


def test_a_result_s_schema_still_allows_null():
    jsonschema.validate(Whole(part=Part(title="t")).model_dump(), schema_of(Whole, "serialization"))
