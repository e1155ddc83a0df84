"""Opening the store and the file server, and closing them."""

import asyncio
import contextlib
import importlib
from collections.abc import AsyncIterator, Callable, Sequence
from pathlib import Path

from rolefit.agent.connect import connect_files
from rolefit.agent.files import FileAccess, is_remote
from rolefit.agent.observer import Observer
from rolefit.agent.workspace import Workspace
from rolefit.errors import RolefitError
from rolefit.settings import Settings
from rolefit.store import Store
from rolefit.tracing import configure_tracing, flush_traces

UNFINISHED_ERASURE = "An erasure has not finished. `rolefit forget` finishes it."


def open_workspace(
    settings: Settings, observer: Observer, *, readable: Sequence[str], writable: Sequence[str] = ()
) -> contextlib.AbstractAsyncContextManager[Workspace]:
    """A workspace for these paths, as the user typed them."""
    return workspace_on(connect_files(settings.server, readable, writable, observer.notice), settings, observer)


@contextlib.asynccontextmanager
async def workspace_on(
    connection: contextlib.AbstractAsyncContextManager[FileAccess], settings: Settings, observer: Observer
) -> AsyncIterator[Workspace]:
    async with contextlib.AsyncExitStack() as stack:
        # LangSmith takes as long to load as a file server takes to start, so the two go side by side.
        loading = asyncio.get_running_loop().run_in_executor(None, importlib.import_module, "langsmith.run_trees")
        files = await stack.enter_async_context(connection)
        await loading
        if notice := configure_tracing(settings.trace):
            observer.notice(notice)
            stack.callback(flush_traces)
        store = stack.enter_context(contextlib.closing(open_store(settings, observer.notice)))
        yield Workspace(settings, store, files, observer, stack)


def open_store(settings: Settings, say: Callable[[str], None]) -> Store:
    store = Store(settings.data_dir)
    if store.database.is_new:
        say(
            f"Started a new data folder, {settings.data_dir.absolute()}. "
            "If you have earlier results or decisions, give their folder with --data-dir."
        )
    if copy := store.database.copied_to:
        say(f"Upgraded the data folder. {copy} keeps it as it was; delete that once all is well.")
    if store.erasure.is_unfinished():
        say(UNFINISHED_ERASURE)
    return store


def own_files(workspace: Workspace, *more: Path | None) -> tuple[str, ...]:
    """The server's paths of rolefit's own files, which are never resumes or jobs."""
    settings = workspace.settings
    return tuple(
        workspace.files.for_server(str(each)) for each in (settings.data_dir, settings.vocabulary, *more) if each
    )


def require_store(settings: Settings) -> None:
    """Fail if there is no data folder. Some commands would seem to succeed on a new, empty one."""
    if not Store.exists(settings.data_dir):
        advice = "Run `rolefit match` first, or give the one that you ranked with as --data-dir."
        raise RolefitError(f"There is no data folder at {settings.data_dir}. {advice}")


def known_folders(settings: Settings) -> list[str]:
    """The resume folders on this machine that were ranked or indexed with this data folder."""
    if settings.server not in ("auto", "stdio") or not Store.exists(settings.data_dir):
        return []
    with contextlib.closing(Store(settings.data_dir)) as store:
        return [folder for folder in store.passages.folders() if not is_remote(folder)]
