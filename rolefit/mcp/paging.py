"""Cut a long result into pages that each fit one reply, and join them again."""

import base64
import bisect
from collections.abc import Sequence
from typing import Any

import orjson

from rolefit.mcp.errors import ToolError
from rolefit.mcp.revisions import ProtocolRevision
from rolefit.rpc import limits
from rolefit.rpc.messages import Object, to_json

_ENVELOPE_BYTES = 128 << 10  # for the id, the cursor and a result's small fields


class ReplyBudget:
    """Tracks how many more bytes fit in one reply."""

    def __init__(self, revision: ProtocolRevision) -> None:
        self._room = limits.MAX_REPLY_BYTES - _ENVELOPE_BYTES
        self._copies = 2 if revision.structured else 1
        self._guessed: list[tuple[object, int]] = []

    @property
    def room(self) -> int:
        while self._guessed:
            value, guess = self._guessed.pop()
            self._room += guess - self._size(to_json(value))
        return self._room

    def take(self, value: object) -> bool:
        """Reserve room for the value, and return whether it fits. Sizes are estimates until it is nearly full."""
        data = to_json(value)
        if (most := (len(data) + 1) * (self._copies + 1)) <= self._room:
            self._guessed.append((value, most))
            self._room -= most
            return True
        size = self._size(data)
        if fits := size <= self.room:
            self._room -= size
        return fits

    def take_some(self, items: Sequence[object]) -> int:
        """Reserve room for as many of the first items as fit, and return how many."""
        if self.take(items):
            return len(items)
        return next((count for count, item in enumerate(items) if not self.take(item)), len(items))

    def take_text(self, text: str, start: int) -> str:
        """Reserve room for as much of the text from `start` as fits, to within a block, and return that part."""
        block = max(self.room // 128, 1)
        end = start
        while end < len(text) and self.take(text[end : end + block]):
            end += block
        return text[start:end]

    def bytes_that_fit(self) -> int:
        """Count the bytes that fit as base64, in a multiple of three so that pages can be joined before decoding."""
        return self.room // self._copies // 4 * 3

    def _size(self, data: bytes) -> int:
        """Return a value's size on the wire: as JSON inside a JSON string, and perhaps as structured content too."""
        return (len(data) + 1) * self._copies + data.count(b'"') + data.count(b"\\")


def make_cursor(*position: int | str) -> str:
    return base64.urlsafe_b64encode(to_json(position)).decode()


def read_cursor(cursor: str, *types: type) -> list[Any]:
    """Decode the values that `make_cursor` was given, and refuse the cursor unless they are of these types."""
    try:
        position = orjson.loads(base64.urlsafe_b64decode(cursor))
    except ValueError:
        position = None
    if not isinstance(position, list) or tuple(map(type, position)) != types:
        raise bad_cursor()
    if any(type(each) is int and each < 0 for each in position):
        raise bad_cursor()
    return position


def bad_cursor() -> ToolError:
    return ToolError("invalid_arguments", "That cursor does not continue this call. Start again without it.")


def index_after(keys: Sequence[str], cursor: str | None) -> int:
    """Find where a cursor continues in sorted keys. It holds the last key, so it survives changes to the list."""
    return bisect.bisect_right(keys, read_cursor(cursor, str)[0]) if cursor else 0


def join_pages(pages: Sequence[Object]) -> Object:
    """Join pages into one result. Lists and `content` are concatenated; any other field takes its last value."""
    whole: Object = {}
    for page in pages:
        for key, value in page.items():
            continues = key in whole and (isinstance(value, list) or key == "content")
            whole[key] = whole[key] + value if continues else value
    whole.pop("next_cursor", None)
    return whole
