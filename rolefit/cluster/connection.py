"""A connection to a Ray cluster. Ray places the tasks, and runs again those of a worker that dies."""

import asyncio
import contextlib
import importlib.util
import logging
import os
import socket
from collections.abc import AsyncIterable, Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import rolefit
from rolefit.cluster import tasks
from rolefit.disclosure import Disclosure
from rolefit.endpoint import is_loopback
from rolefit.errors import RolefitError

Label = TypeVar("Label")

_RETRIES = 5
_TASKS_PER_CORE = 2
"""How many are submitted at once. More would only fill Ray's object store, which spills to disk."""
_CONNECT_SECONDS = 5
_NOTICE_AFTER_SECONDS = 60
_ADDRESS_ADVICE = "Give --ray the address that `ray start --head` printed"
_SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_NUM_REDIS_GET_RETRIES": "1",  # the default waits for many minutes on a port that is not Ray's
}


class Cluster:
    """A Ray cluster that this process has joined."""

    def __init__(self, address: str, say: Callable[[str], None]) -> None:
        import ray

        self._ray, self._address, self._say = ray, address, say
        self._task = ray.remote(num_cpus=1, max_retries=_RETRIES)(tasks.run)

    def cores(self) -> int:
        return int(self._ray.cluster_resources().get("CPU", 0))

    def other_machines(self) -> list[str]:
        here = self._ray.util.get_node_ip_address()
        return sorted({node["NodeManagerAddress"] for node in self._ray.nodes() if node["Alive"]} - {here})

    async def map(
        self,
        task: Callable[[Any], Any],
        batches: AsyncIterable[tuple[Label, object]],
        keep: Callable[[Label, Any], None],
    ) -> None:
        """Run a task on each batch, and hand `keep` each result as it comes, with the batch's label."""
        running: dict[Any, Label] = {}
        async for label, batch in batches:
            running[self._task.remote(tasks.VERSION, task, batch)] = label
            while len(running) >= _TASKS_PER_CORE * max(self.cores(), 1):
                keep(*await self._next(running))
        while running:
            keep(*await self._next(running))

    async def _next(self, running: dict[Any, Label]) -> tuple[Label, Any]:
        waited = 0
        # A second at a time, so that Ctrl-C takes effect.
        while not (done := (await asyncio.to_thread(self._ray.wait, list(running), timeout=1))[0]):
            if (waited := waited + 1) == _NOTICE_AFTER_SECONDS:
                self._say(f"Still waiting for Ray. `ray status --address {self._address}` shows if its cores are busy.")
        try:
            return running.pop(done[0]), self._ray.get(done[0])
        except self._ray.exceptions.RayError as error:
            cause = getattr(error, "cause", None) or error
            advice = "" if isinstance(cause, RolefitError) else " Check that every node has rolefit, and free memory."
            raise RolefitError(
                f"A Ray worker failed. {_last_line(cause)}{advice} The work done so far is kept."
            ) from error


@contextlib.contextmanager
def connect(address: str, say: Callable[[str], None]) -> Iterator[Cluster]:
    """Join the cluster whose head is at HOST:PORT. rolefit never starts or stops one."""
    if importlib.util.find_spec("ray") is None:
        raise RolefitError('--ray needs the cluster extra. Run `pip install ".[cluster]"` in the checkout.')
    host, _, port = address.rpartition(":")
    try:  # Ray itself would retry for a long time
        socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise RolefitError(f"Nothing answers at {address}. {_ADDRESS_ADVICE}.") from error
    for name, value in _SETTINGS.items():
        os.environ.setdefault(name, value)
    import ray

    try:
        _join(address)
        cluster = Cluster(address, say)
        say(_notice(address, cluster.cores(), cluster.other_machines()))
        yield cluster
    finally:
        ray.shutdown()


def _join(address: str) -> None:
    import ray

    try:
        # Ray puts the working folder, where applicants' files may lie, on its workers' import path.
        with contextlib.chdir(Path(rolefit.__file__).resolve().parent.parent):
            ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except Exception as error:  # Ray raises many kinds, from ConnectionError to a bare RuntimeError
        raise RolefitError(
            f"Cannot join a Ray cluster at {address}. {_ADDRESS_ADVICE}, on a machine that is a node of the cluster, "
            f"with the same Ray and Python, and its token. ({_last_line(error)})"
        ) from error


def _notice(address: str, cores: int, machines: list[str]) -> str:
    using = f"Using the Ray cluster at {address}. Cores: {cores}."
    if machines or not is_loopback(f"//{address}"):
        where = ", ".join(machines) or "any that join it"
        return Disclosure(
            f"{using} Resume text will leave this machine: whole files go to the cluster's other nodes ({where})."
        )
    return f"{using} All its nodes are on this machine; one that joins it would be sent resumes."


def _last_line(error: BaseException) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[-1].strip()[:500]
