"""Every test gets a working folder of its own, and none can reach a server or a model that it did not start."""

import os
import signal
import sys
from pathlib import Path

import pytest

from tests.file_server import server_in_process
from tests.ollama import running_ollama
from tests.support import AS_OF, POOL, write

_SETTINGS = ("ROLEFIT_", "RESUME_", "OLLAMA_LLM", "MCP_PYTHON", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")

collect_ignore = ["cluster/test_ray.py"] if sys.platform == "win32" else []


def pytest_runtest_setup(item):
    if sys.platform == "win32" and item.get_closest_marker("posix"):
        pytest.skip("needs signals, process groups or file modes")


@pytest.fixture(scope="session", autouse=True)
def isolated_settings(tmp_path_factory):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits an ignored Ctrl-C
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(_SETTINGS)]:
            patch.delenv(name)
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or each process that we start compiles rolefit again
        patch.setenv("ROLEFIT_RUNTIME_DIR", str(tmp_path_factory.mktemp("server-notes")))
        patch.setenv("ROLEFIT_LLM", "off")
        patch.setenv("ROLEFIT_AS_OF", AS_OF.isoformat())
        yield


def _skip_for_a_symlink(link, *_):
    if not link.name.endswith("current"):  # pytest's own, to each newest temporary folder
        pytest.skip("needs a symlink")


@pytest.fixture(scope="session", autouse=True)
def skip_at_what_windows_lacks():
    """On Windows, skip a test as soon as it makes a named pipe, or a symlink, which needs a privilege there."""
    with pytest.MonkeyPatch.context() as patch:
        if sys.platform == "win32":
            patch.setattr(os, "mkfifo", lambda *_: pytest.skip("needs a named pipe"), raising=False)
            patch.setattr(Path, "symlink_to", _skip_for_a_symlink)
        yield


@pytest.fixture(autouse=True)
def files_in_process(request):
    """A workspace's file server runs in this process, unless the test is about processes."""
    with pytest.MonkeyPatch.context() as patch:
        if not any(map(request.node.get_closest_marker, ("own_processes", "cluster"))):
            patch.setattr("rolefit.agent.connect.server_for", server_in_process)
        yield


@pytest.fixture
def workdir(tmp_path, monkeypatch):
    """The working folder, with job.txt and three resumes in pool/."""
    monkeypatch.chdir(tmp_path)
    write(tmp_path, POOL)
    return tmp_path


@pytest.fixture(scope="session")
def ollama_url():
    with running_ollama() as url:
        yield url
