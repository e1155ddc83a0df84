"""A Ray cluster and a Chroma server of the tests' own, on loopback. Each is stopped by its own processes' ids."""

import contextlib
import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import httpx2

from tests.ollama import free_port

_LOOPBACK = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # or Ray takes 127.0.0.1 to mean the machine's outside address
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "off",  # no address, so the report that statistics are off is not sent either
}
_SCRIPTS = Path(sys.executable).parent


def wait_until(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}.")
        time.sleep(0.05)
    return found


@contextlib.contextmanager
def _process(command, log, **options):
    with open(log, "w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True, **options)
    try:
        yield process
    finally:
        process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(20)
        for pid in session_of(process):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        process.wait()


def session_of(process):
    """The command line of a process that was started here, and of each that it started, by process id."""
    listing = subprocess.run(["ps", "-A", "-ww", "-o", "pid=,args="], capture_output=True, text=True, check=True)
    found = {}
    for pid, _, command in (line.strip().partition(" ") for line in listing.stdout.splitlines()):
        with contextlib.suppress(OSError):
            if os.getsid(int(pid)) == process.pid:
                found[int(pid)] = command
    return found


class RayCluster(NamedTuple):
    address: str
    env: dict[str, str]
    """For whatever joins it."""
    node: subprocess.Popen


@contextlib.contextmanager
def running_ray(workers=2):
    """One node with so many workers: kept to loopback, `ray start` takes no second node."""
    from huggingface_hub.constants import HF_HUB_CACHE

    with tempfile.TemporaryDirectory(prefix="ray", dir="/tmp") as home:  # Ray's sockets need a short path
        # Even with statistics off, the head asks the clouds' metadata addresses where it is, unless HOME has this.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        env = {name: value for name, value in os.environ.items() if not name.startswith("RAY_")} | _LOOPBACK
        env |= {"HOME": home, "HF_HUB_CACHE": HF_HUB_CACHE, "RAY_TMPDIR": home, "RAY_AUTH_TOKEN": secrets.token_hex(32)}
        port, log = free_port(), Path(home, "node.log")
        command = [_SCRIPTS / "ray", "start", "--head", "--block", "--node-ip-address=127.0.0.1", f"--port={port}"]
        command += [f"--num-cpus={workers}", "--object-store-memory=200000000", f"--temp-dir={home}/ray"]
        command += ["--include-dashboard=false", "--disable-usage-stats", f"--ray-client-server-port={free_port()}"]
        command += ["--min-worker-port=0", "--max-worker-port=0", "--dashboard-agent-listen-port=0"]
        with _process(command, log, env=env, cwd=home) as node:
            wait_until(lambda: node.poll() is not None or "block forever" in log.read_text(), "Ray")
            assert node.poll() is None, log.read_text()
            yield RayCluster(f"127.0.0.1:{port}", env, node)


@contextlib.contextmanager
def running_chroma(folder, port=None):
    """Yields its URL."""
    with chroma_process(folder, port) as (url, _):
        yield url


@contextlib.contextmanager
def chroma_process(folder, port=None):
    """Yields the URL and the process of a Chroma server."""
    folder.mkdir(parents=True, exist_ok=True)
    port = port or free_port()
    url = f"http://127.0.0.1:{port}"

    def answers():
        with contextlib.suppress(httpx2.HTTPError):
            return httpx2.get(f"{url}/api/v2/heartbeat", trust_env=False).is_success

    command = [_SCRIPTS / "chroma", "run", "--path", folder / "data", "--host", "127.0.0.1", "--port", str(port)]
    with _process(command, folder / "server.log", cwd=folder) as server:
        wait_until(lambda: server.poll() is not None or answers(), "Chroma")
        assert server.poll() is None, (folder / "server.log").read_text()
        yield url, server


@contextlib.contextmanager
def silent_server():
    """Yields HOST:PORT of a socket that takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"127.0.0.1:{listener.getsockname()[1]}"
