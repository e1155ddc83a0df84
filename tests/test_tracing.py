import os
import subprocess
import sys

from tests.llm.scripted import scripted
from tests.support import PROJECT, write

CLIENT = """
from langsmith.run_trees import get_cached_client
from rolefit.tracing import configure_tracing
configure_tracing(True)
print(get_cached_client().api_key, get_cached_client().api_url)
"""


def test_langsmiths_older_key_reaches_its_client_from_dotenv(tmp_path):
    with scripted() as server:
        write(tmp_path, {".env": "LANGCHAIN_API_KEY=older\n"})
        env = {**os.environ, "PYTHONPATH": str(PROJECT), "LANGCHAIN_ENDPOINT": server.url}
        done = subprocess.run([sys.executable, "-c", CLIENT], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.stdout.split() == ["older", server.url], done.stderr
