"""Answer the two calls that read files without loading pydantic, which takes longer than the server's whole start.

Only a call in its plainest form is taken. Any other, and any that fails, is left to `tools`, which checks the arguments
and words the error.
"""

import functools
from collections.abc import Awaitable, Callable
from typing import Any, get_args

from rolefit.documents.pool import ReaderPool
from rolefit.files import batch
from rolefit.files.operations import Operation
from rolefit.files.reading import content_of, read_plain
from rolefit.files.roots import Roots
from rolefit.files.sandbox import Sandbox
from rolefit.mcp.context import Context
from rolefit.mcp.errors import ToolError
from rolefit.rpc.messages import Object


class Shortcuts:
    """Holds the sandbox and the workers, which the tools share once they have loaded."""

    def __init__(self, roots: Roots) -> None:
        self.sandbox, self.pool = Sandbox(roots), ReaderPool()

    def read_file(self, arguments: Any) -> Object | None:
        match arguments:
            case {"path": str(path)} if path and len(arguments) == 1:
                try:
                    plain = read_plain(place := self.sandbox.locate_file(path))
                except ToolError:
                    return None
                return dict(content_of(place, plain[1])) if plain else None
        return None

    def batch_process(self, arguments: Any) -> Callable[[Context], Awaitable[object]] | None:
        match arguments:
            case {"files": list(files), "operations": list(operations)} if operations and len(arguments) == 2:
                if {*map(type, files)} <= {str} and all(each in get_args(Operation) for each in operations):
                    return functools.partial(batch.process, batch.Request(files, operations), self.sandbox, self.pool)
        return None
