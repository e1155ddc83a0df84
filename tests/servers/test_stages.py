import os
import signal

import pytest

from rolefit.errors import RolefitError
from tests.support import has_ended, rank, resume, workspace, write


@pytest.mark.own_processes
async def test_stage_servers_give_the_same_report_and_a_dead_one_is_named(workdir):
    async with workspace(data_dir=workdir / ".local") as opened:
        local = await rank(opened)
    async with workspace(stages="servers") as opened:
        remote = await rank(opened)
        pids = {name: client.pid for name, client in (await opened.models()).stages._clients.items()}
        os.kill(pids["scorer"], signal.SIGKILL if os.name == "posix" else signal.SIGTERM)
        write(workdir, {"pool/new.txt": resume("Ines Duarte", "Used Python.")})
        with pytest.raises(RolefitError, match=r"scorer stage server stopped.*--stages local"):
            await rank(opened)
    unshared = {"evaluation_id", "first_seen"}
    assert [c.model_dump(exclude=unshared) for c in remote.candidates] == [
        c.model_dump(exclude=unshared) for c in local.candidates
    ]
    assert all(map(has_ended, pids.values()))
