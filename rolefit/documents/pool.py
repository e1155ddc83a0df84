"""Run readers in worker processes, so that a file that crashes or hangs a parser costs that file alone."""

from collections.abc import Callable
from typing import Any, TypeVar

from rolefit.documents import limits
from rolefit.documents.model import DocumentError
from rolefit.errors import RolefitError
from rolefit.processes.pool import WorkerPool
from rolefit.processes.worker import WorkerError

T = TypeVar("T")


class ReaderPool(WorkerPool):
    """A pool that reports a worker's failure as a DocumentError about the file that it was reading."""

    expected = (DocumentError, RolefitError, OSError)  # RolefitError, for the file server's own refusals

    def __init__(self, size: int | None = None, *, seconds: float = limits.SECONDS) -> None:
        super().__init__(size, seconds=seconds)

    async def run(self, function: Callable[..., T], *args: Any) -> T:
        try:
            return await super().run(function, *args)
        except WorkerError as error:
            raise _explain(error) from None


def _explain(error: WorkerError) -> DocumentError:
    simpler = "Ask for a shorter or simpler copy."
    match error.cause:
        case "timeout":
            return DocumentError(f"Reading the file took over {error.detail}. {simpler}", "too_large")
        case "memory":
            return DocumentError(f"Reading the file takes too much memory. {simpler}", "too_large")
        case "import":
            message = f"The reader for this type of file does not load ({error.detail}). Install rolefit again."
            return DocumentError(message, "unsupported")
        case "crash":
            return DocumentError("The file is damaged: it crashed the reader. Ask for another copy.")
        case "exception":
            return DocumentError("The file is damaged: the reader failed on it. Ask for another copy.")
