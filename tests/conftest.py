"""Every test gets a working folder of its own, and none can reach a server or a model that it did not start."""

import os
import signal

import pytest

from tests.ollama import running_ollama
from tests.support import AS_OF, POOL, write

_SETTINGS = ("ROLEFIT_", "RESUME_", "OLLAMA_LLM", "MCP_PYTHON", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")


@pytest.fixture(scope="session", autouse=True)
def isolated_settings(tmp_path_factory):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits an ignored Ctrl-C
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(_SETTINGS)]:
            patch.delenv(name)
        patch.setenv("ROLEFIT_RUNTIME_DIR", str(tmp_path_factory.mktemp("server-notes")))
        patch.setenv("ROLEFIT_LLM", "off")
        patch.setenv("ROLEFIT_AS_OF", AS_OF.isoformat())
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
