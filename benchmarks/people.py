"""The times of Boolean search in docs/search.md: `python -m benchmarks.people`. It embeds nothing."""

import argparse
import asyncio
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.pools import write_pool
from benchmarks.scale import say
from rolefit.mcp.client import MCPClient
from rolefit.mcp.launch import rolefit_command

QUERIES = [
    "python",
    "phlebotomist",
    "accountant NOT payroll",
    "(kubernetes OR docker) AND (aws OR gcp) NOT java",
    '"month end" OR "registered nurse"',
    "engineer* years:10",
    "title:(engineer OR developer) AND skill:go AND degree:bachelor",
    "NOT fictional",
    "the",
    "python OR java OR sql OR react OR terraform OR excel OR patients OR recruiter OR audit OR linux",
]


async def measure(folder: Path, size: int) -> None:
    async with MCPClient.stdio(rolefit_command("serve", "matching", "--root", "pool"), cwd=folder) as client:
        began = time.perf_counter()
        assert (await client.call_tool("find_people", {"query": "warm up"}, timeout=3600))["searched"] == size
        say("the first query, which reads and indexes the pool", f"{time.perf_counter() - began:.1f} s")
        waits: dict[str, list[float]] = {query: [] for query in QUERIES}
        totals = {}
        for query in QUERIES * 5:
            began = time.perf_counter()
            found = await client.call_tool("find_people", {"query": query})
            waits[query].append(1000 * (time.perf_counter() - began))
            totals[query] = found["total"]
    for query, times in waits.items():
        say(query[:56], f"median {statistics.median(times):.0f} ms, {totals[query]} people")
    times = [each for times in waits.values() for each in times]
    say(f"all {len(times)} queries", f"median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=10_000)
    size = parser.parse_args().size
    with tempfile.TemporaryDirectory() as name:
        write_pool(Path(name) / "pool", size)
        asyncio.run(measure(Path(name), size))


if __name__ == "__main__":
    main()
