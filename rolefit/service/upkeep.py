"""Looking after a data folder: backing it up, and removing its damaged records."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from rolefit.errors import RolefitError
from rolefit.service.workspaces import open_store, require_store
from rolefit.settings import Settings
from rolefit.store import Store
from rolefit.store.damage import Fault


async def back_up(settings: Settings, folder: Path, say: Callable[[str], None]) -> list[Fault]:
    """Write a copy that opens as a data folder. Returns the damaged records that it has too."""
    require_store(settings)
    with contextlib.closing(open_store(settings, say)) as store:
        faults = store.damage.find()
        async with store.publishing():  # so that no erasure is half in it, or fails to list it
            if Store.exists(folder):
                raise RolefitError(f"{folder} holds a data folder already, and is never overwritten. Give a new one.")
            store.backups.write(folder)
            if store.erasure.is_unfinished():
                with contextlib.closing(Store(folder)) as copy:
                    copy.database.scrub()
    return faults


def repair(settings: Settings) -> list[Fault]:
    """Remove the damaged records, and return them."""
    require_store(settings)
    with contextlib.closing(Store(settings.data_dir)) as store:
        store.database.verify()  # writing to damaged pages could lose more
        return store.damage.repair()
