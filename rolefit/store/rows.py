"""JSON columns with a checksum. SQLite has none, so a changed digit in a score would pass for a result."""

import zlib
from typing import TypeVar

from pydantic import BaseModel, ValidationError

Model = TypeVar("Model", bound=BaseModel)

_OPENING = '{"crc":"'
_FIELDS = len('{"crc":"01234567",')


def sealed(text: str) -> str:
    """Give a JSON object a checksum of its fields, as its first field and in place of any that it had."""
    fields = text[_FIELDS if text.startswith(_OPENING) else 1 :]
    return f'{_OPENING}{zlib.crc32(fields.encode()):08x}",{fields}'


def resealed(before: bytes, after: str) -> str:
    """Give a changed column its new checksum, unless its old one was wrong: damage must go on showing."""
    return sealed(after) if is_sealed(before) else after


def is_sealed(column: object) -> bool:
    """Whether a column, as text or as its bytes, has a checksum, and the right one."""
    data = column.encode() if isinstance(column, str) else column
    return isinstance(data, bytes) and data[:_FIELDS] == f'{_OPENING}{zlib.crc32(data[_FIELDS:]):08x}",'.encode()


def intact(model: type[Model], text: object) -> Model | None:
    """Read a column, or give None if it is damaged. What the first release stored has no checksum."""
    if not isinstance(text, str) or (text.startswith(_OPENING) and not is_sealed(text)):
        return None
    try:
        return model.model_validate_json(text)
    except ValidationError:
        return None
