"""The official conformance suite, against our MCP core, both real servers and our client."""

import asyncio
import json
import re
import shlex
import subprocess
import sys

import pytest

from tests.conformance.exceptions import EXCEPTIONS
from tests.conformance.fixtures import fixture_server
from tests.mcp.wire import PROJECT, address, hosted, listening
from tests.support import write

pytestmark = pytest.mark.conformance

REVISIONS = ["2025-11-25", "2026-07-28"]
WITHOUT_FIXTURES = {
    "2025-11-25": {"server-initialize", "ping", "server-session-lifecycle"},
    "2026-07-28": {"http-header-validation"},
    "both": {"tools-list", "server-sse-multiple-streams", "dns-rebinding-protection"},
    "files": {"resources-list"},
    "matching": {"prompts-list"},
}


def conformance(*words):
    return subprocess.run(["conformance", *map(str, words)], cwd=PROJECT, capture_output=True, text=True, timeout=300)


def run_scenarios(port, revision, folder):
    """Each scenario's complaints, by check. A warning is one too."""
    done = conformance("server", "--url", address("http", port), "--requirements", revision, "--output-dir", folder)
    results = {
        re.fullmatch(r"server-(.+)-\d{4}-\d\d-\d\dT.*", path.parent.name)[1]: {
            check["id"]: check.get("errorMessage")
            for check in json.loads(path.read_bytes())
            if check["status"] in ("FAILURE", "WARNING")
        }
        for path in folder.glob("*/checks.json")
    }
    assert results and set(results) == set(re.findall(r"^[✓✗] (\S+): \d+ passed", done.stdout, re.M)), done
    return results


def surprises(results):
    """What failed without an excuse, and what has an excuse that it no longer needs."""
    failed = {
        scenario if scenario in EXCEPTIONS else f"{scenario}:{check}": message
        for scenario, complaints in results.items()
        for check, message in complaints.items()
    }
    excused = {name for name in EXCEPTIONS if name.partition(":")[0] in results}
    return {name: failed.get(name, "It passes now.") for name in excused ^ failed.keys()}


@pytest.mark.parametrize("revision", REVISIONS)
async def test_the_core_passes_every_scenario_but_the_exceptions(revision, tmp_path):
    async with hosted(fixture_server(), transport="http") as port:
        for attempt in "abc":  # the suite allows some replies half a second, which a busy machine can miss
            if not (found := surprises(await asyncio.to_thread(run_scenarios, port, revision, tmp_path / attempt))):
                break
    assert found == {}


@pytest.mark.parametrize("server", ["files", "matching"])
def test_a_real_server_passes_the_scenarios_that_need_no_fixtures(server, tmp_path):
    write(tmp_path, {"resumes/Ana Ruiz.txt": "Ana Ruiz\n"})
    with listening(tmp_path, server, transport="http") as process:
        for revision in REVISIONS:
            results = run_scenarios(process.port, revision, tmp_path / revision)
            wanted = WITHOUT_FIXTURES["both"] | WITHOUT_FIXTURES[revision] | WITHOUT_FIXTURES[server]
            assert {scenario: results[scenario] for scenario in wanted} == {scenario: {} for scenario in wanted}


@pytest.mark.parametrize("scenario", ["initialize", "tools_call"])
def test_the_client_passes_the_scenarios_of_what_it_does(scenario):
    command = shlex.join([sys.executable, "-m", "tests.conformance.client"])
    done = conformance("client", "--command", command, "--scenario", scenario, "--timeout", 120_000)
    assert done.returncode == 0, done
