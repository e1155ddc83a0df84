"""The tasks of a Ray worker. They apply the functions of a local run to what they are sent, and store nothing."""

import asyncio
import functools
from collections.abc import Callable, Sequence
from typing import TypeVar

from rolefit import __version__
from rolefit.documents import limits
from rolefit.documents.model import DocumentError
from rolefit.documents.pool import ReaderPool
from rolefit.errors import RolefitError
from rolefit.resume import COMBINED_VERSION
from rolefit.resume.model import Resume
from rolefit.splitting import read_people

Result = TypeVar("Result")
File = tuple[str, bytes]
"""An extension and the content. A file's name may be a person's, so it is not sent."""
ReadResult = Resume | list[str] | DocumentError
"""A list names the people of a shared file."""

VERSION = f"{__version__} (parser {COMBINED_VERSION})"


def run(version: str, task: Callable[..., Result], *arguments: object) -> Result:
    """Run a task, unless the caller has another version of rolefit, which could read a file in another way."""
    if version != VERSION:
        raise RolefitError(f"It has rolefit {VERSION}, and this machine has {version}. Install the same on both.")
    return task(*arguments)


def read_files(files: Sequence[File], seconds: float = limits.SECONDS) -> list[ReadResult]:
    """Parse files in a child process under the usual limits, so that Ray never retries one that kills a parser."""

    async def read_all() -> list[ReadResult]:
        pool = ReaderPool(1, seconds=seconds)
        try:
            return [await _outcome(pool, file) for file in files]
        finally:
            await pool.close()

    return asyncio.run(read_all())


async def _outcome(pool: ReaderPool, file: File) -> ReadResult:
    try:
        return await pool.run(_read, *file)
    except DocumentError as error:
        return error
    except OSError as error:
        return DocumentError(f"The system of a Ray worker failed on it: {error.strerror}. Try again.")


def _read(extension: str, data: bytes) -> Resume | list[str]:
    return read_people(data, extension)


def embed_texts(documents: Sequence[Sequence[str]]) -> list[list[bytes]]:
    """Return the vectors of each document's texts, as the store keeps them."""
    embed = _embedding()
    return [embed(texts) for texts in documents]


@functools.cache
def _embedding() -> Callable[[Sequence[str]], list[bytes]]:
    # Imported here, or the parsers' process would load numpy too.
    from rolefit.retrieval.local import LocalEmbedder
    from rolefit.retrieval.vectors import pack

    embedder = LocalEmbedder(threads=1)  # Ray gives a task one core
    return lambda texts: pack(embedder.embed(texts, query=False))
