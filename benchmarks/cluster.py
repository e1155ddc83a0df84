"""Indexing rates with Ray and with a Chroma server, beside a local run: python -m benchmarks.cluster [RESUMES]

It needs the cluster and test extras. Both servers are started on loopback, so they share this machine's cores: the
figures show what they cost, not what more machines gain.
"""

import contextlib
import os
import resource
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.pools import write_pool
from rolefit.mcp.launch import rolefit_command
from rolefit.processes.pool import usable_cores
from rolefit.retrieval.local import LocalEmbedder
from tests.cluster.servers import running_chroma, running_ray

PDF_SHARE = 0.5


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    """Of `rolefit index` and its file server. Ray's workers and the Chroma server are not its children."""


def _cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def index(pool: Path, data_dir: Path, *flags: str, env: dict[str, str] | None = None) -> Cost:
    words = rolefit_command("index", str(pool), f"--data-dir={data_dir}", "--server=stdio", *flags)
    began, cpu = time.perf_counter(), _cpu()
    subprocess.run(words, env=env, cwd=pool.parent, check=True, stdout=subprocess.DEVNULL)
    return Cost(time.perf_counter() - began, _cpu() - cpu)


def vectors(data_dir: Path) -> list[object]:
    with contextlib.closing(sqlite3.connect(data_dir / "rolefit.db")) as database:
        return database.execute("SELECT * FROM vectors ORDER BY document_id, key").fetchall()


def kilobytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1000


def measure(count: int, scratch: Path) -> None:
    pool, local, remote = scratch / "pool", scratch / "local", scratch / "remote"
    write_pool(pool, count, PDF_SHARE)
    LocalEmbedder()  # its download is no part of any figure
    costs = {"local": index(pool, local)}
    with running_chroma(scratch / "chroma") as url:
        with running_ray(usable_cores()) as ray:
            costs["--ray --chroma-url"] = index(
                pool, remote, f"--ray={ray.address}", f"--chroma-url={url}", env=ray.env
            )
        server_size = kilobytes(scratch / "chroma/data")
        costs["stored vectors to a server"] = index(pool, local, f"--chroma-url={url}")
    database_size = kilobytes(remote)
    costs["stored vectors to a folder"] = index(pool, remote)
    print(f"{count} resumes, {PDF_SHARE:.0%} PDFs, {usable_cores()} cores, load average {os.getloadavg()[0]:.1f}\n")
    print("| run | seconds | resumes a second | CPU ms a resume in rolefit itself |\n|---|---|---|---|")
    for name, (seconds, cpu) in costs.items():
        print(f"| {name} | {seconds:.1f} | {count / seconds:.1f} | {1000 * cpu / count:.0f} |")
    print(f"\nThe vectors equal the local ones: {vectors(local) == vectors(remote)}.")
    print(f"A resume takes {database_size / count:.0f} kB in SQLite and {server_size / count:.0f} kB in Chroma.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        measure(int(sys.argv[1]) if len(sys.argv) > 1 else 1000, Path(folder))
