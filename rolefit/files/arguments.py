"""The arguments of the eight tools."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from rolefit.files import limits
from rolefit.files.operations import Operation

_File = Annotated[
    str, Field(min_length=1, description="Relative to the server's base, or absolute. `export.zip/CV.pdf` is a member.")
]
_Target = Annotated[str, Field(min_length=1, description="A document or report, in a writable folder.")]
_Folder = Annotated[str | None, Field(description="A folder, ZIP, e-mail or mailbox. By default the resume folder.")]
_Pattern = Annotated[
    str | None,
    Field(
        max_length=256, description="A glob such as `*.pdf`, in any case. With `/` it matches the path below `path`."
    ),
]
_Cursor = Annotated[str | None, Field(description="The `next_cursor` of the page before.")]


class _FileToolArguments(BaseModel, extra="forbid", defer_build=True):
    """A base whose fields are described by Field, since pydantic would have to parse this file for docstrings."""


class ReadFileInput(_FileToolArguments):
    path: _File
    encoding: Literal["text", "base64"] = Field("text", description="The visible text, or the original bytes.")
    cursor: _Cursor = None


class WriteFileInput(_FileToolArguments):
    path: _Target
    content: str = Field(description="The text, or the bytes in base64.")
    overwrite: bool = Field(False, description="Replace a file that exists. Once is enough for all the parts.")
    encoding: Literal["utf-8", "base64"] = Field("utf-8", description="How `content` is encoded.")
    more: bool = Field(False, description="Only stage this part. The first part without `more` commits them all.")
    upload_id: str | None = Field(None, description="From the part before.")


class ListDirectoryInput(_FileToolArguments):
    path: _Folder = None
    pattern: _Pattern = None
    recursive: bool = Field(False, description="Go into subfolders, ZIPs, e-mails and mailboxes.")
    cursor: _Cursor = None


class SearchFilesInput(_FileToolArguments):
    query: str = Field(min_length=1, max_length=limits.QUERY_CHARS, description="Literal text within one line.")
    path: _Folder = None
    pattern: _Pattern = None
    cursor: _Cursor = None


class GetFileInfoInput(_FileToolArguments):
    path: _File


class DeleteFileInput(_FileToolArguments):
    path: _Target


class WatchDirectoryInput(_FileToolArguments):
    path: str | None = Field(None, description="A folder or a file. By default the resume folder.")
    timeout_seconds: float = Field(0, ge=0, le=limits.WATCH_SECONDS, description="How long to wait for a change.")
    known_files: list[str] | None = Field(
        None, fail_fast=True, description="Every other file is new. Left out, the watch starts from now."
    )
    since: str | None = Field(None, description="An earlier call's `token`. It takes the place of `known_files`.")
    pattern: _Pattern = None
    cursor: _Cursor = None


class BatchProcessInput(_FileToolArguments):
    files: list[str] = Field(fail_fast=True, description=f"At most {limits.BATCH_FILES:,} paths.")
    operations: list[Operation] = Field(
        ["parse_resume"], min_length=1, fail_fast=True, description="What to do with each file."
    )
    max_concurrency: int = Field(
        limits.BATCH_CONCURRENCY,
        ge=1,
        description="How many files to work on at once. The server uses one process a core at most.",
    )
    cursor: _Cursor = None
