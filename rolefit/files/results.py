"""The results of the eight tools. They are typed dicts: pydantic makes their schemas, and building one is cheap."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

EntryType = Literal["file", "directory", "container", "other"]
_Cursor = Annotated[str, Field(description="Present when there is more: repeat the call with it as `cursor`.")]
_Version = Annotated[str, Field(description="Opaque. It changes whenever the file does.")]
_Time = Annotated[str, Field(description="ISO 8601, in UTC.")]
_Hidden = Annotated[str, Field(description="Text that a person would not see on the page. It is not in the content.")]


class ErrorDetails(TypedDict):
    code: int
    kind: str
    message: str


class FileContent(TypedDict):
    path: str
    format: Annotated[str, Field(description="Told from the content for text; the extension for base64.")]
    content: Annotated[str, Field(description="The visible text, or the original bytes in base64.")]
    hidden_text: _Hidden
    warnings: list[str]
    next_cursor: NotRequired[_Cursor]


class WriteResult(TypedDict):
    path: str
    size_bytes: Annotated[int, Field(description="Of all the parts so far.")]
    upload_id: NotRequired[Annotated[str, Field(description="After `more`: send it with the next part.")]]


class DeleteResult(TypedDict):
    path: str


class ListingEntry(TypedDict):
    path: str
    type: EntryType
    size_bytes: int
    modified: _Time
    version: _Version
    message: NotRequired[Annotated[str, Field(description="The path of the e-mail that it came in.")]]
    error: NotRequired[Annotated[ErrorDetails, Field(description="Why it cannot be read, or its contents listed.")]]


class DirectoryListing(TypedDict):
    entries: list[ListingEntry]
    parser_version: Annotated[int, Field(description="That of `parse_resume`. Parses of another are out of date.")]
    next_cursor: NotRequired[_Cursor]


class FileInfo(ListingEntry):
    sha256: Annotated[str | None, Field(description="Null for a folder, and with an `error`.")]


class LineMatch(TypedDict):
    path: str
    line: Annotated[int, Field(description="From 1, in the text that `read_file` gives.")]
    text: Annotated[str, Field(description="The line; of a long one, the part around the match.")]


class SkippedFile(TypedDict):
    path: str
    error: ErrorDetails


class SearchResults(TypedDict):
    matches: list[LineMatch]
    skipped: Annotated[list[SkippedFile], Field(description="What could not be searched.")]
    next_cursor: NotRequired[_Cursor]


class FileEvent(TypedDict):
    event: Literal["file_created", "file_modified", "file_deleted"]
    path: str
    timestamp: _Time
    size_bytes: int


class WatchResults(TypedDict):
    events: list[FileEvent]
    new_files: list[str]
    known_files: Annotated[list[str], Field(description="Every file that is there and whole.")]
    token: Annotated[str, Field(description="Pass it as `since`, and no change between the two calls is missed.")]
    reset: Annotated[
        bool, Field(description="`since` had expired, so every file that is not in `known_files` is reported as new.")
    ]
    next_cursor: NotRequired[_Cursor]


class BatchResults(TypedDict):
    requested: Annotated[int, Field(description="Repeats included.")]
    duplicates_ignored: int
    processed: Annotated[int, Field(description="Failures included. The counts run on from page to page.")]
    successful: int
    failed: int
    results: Annotated[
        list[dict[str, Any]],
        Field(description="`path` and `ok`, then `error` (`code`, `kind`, `message`) or the operations' fields."),
    ]
    next_cursor: NotRequired[_Cursor]
