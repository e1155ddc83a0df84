"""A real Ollama of the tests' own, on a free port, with a tiny chat model and an embedding model."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import httpx2
import pytest

from tests.support import PROJECT

CHAT_MODEL = "smollm2-135m"
EMBEDDING_MODEL = "minilm"
CONTEXT = 4608
"""Neither the model's own nor what rolefit assumes, and the same on every machine."""
CHATML = '''TEMPLATE """{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop "<|im_end|>"
'''
MODELS = {
    CHAT_MODEL: ("HuggingFaceTB/SmolLM2-135M-Instruct", CHATML),
    EMBEDDING_MODEL: ("sentence-transformers/all-MiniLM-L6-v2", ""),
}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def running_ollama(models=MODELS, quantize=None):
    """Yields its /v1 address. The models are built once, and kept in .tools/."""
    if not shutil.which("ollama"):
        pytest.fail("There is no ollama on the PATH. `make test-ollama` sets one up.")
    home, address = PROJECT / ".tools/ollama-home", f"127.0.0.1:{free_port()}"
    home.mkdir(parents=True, exist_ok=True)
    own = {"HOME": str(home), "OLLAMA_MODELS": str(home / "models"), "OLLAMA_HOST": address, "OLLAMA_NO_CLOUD": "1"}
    env = {**os.environ, **own, "OLLAMA_CONTEXT_LENGTH": str(CONTEXT)}
    with open(home / "server.log", "w") as log:
        server = subprocess.Popen(["ollama", "serve"], env=env, stdout=log, stderr=log)
    try:
        present = _wait_for_models(server, address)
        for name, (repository, extra) in models.items():
            if f"{name}:latest" not in present:
                _create(name, repository, extra, home, env, quantize)
        yield f"http://{address}/v1"
    finally:
        server.terminate()
        try:
            server.wait(20)
        finally:
            server.kill()


def _wait_for_models(server, address):
    deadline = time.monotonic() + 60
    while server.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(httpx2.HTTPError):
            tags = httpx2.get(f"http://{address}/api/tags", trust_env=False).json()
            return [model["name"] for model in tags["models"]]
        time.sleep(0.1)
    pytest.fail("Ollama did not start; see .tools/ollama-home/server.log")


def _create(name, repository, extra, home, env, quantize):
    from huggingface_hub import snapshot_download

    wanted = ["config.json", "*tokenizer*.json", "special_tokens_map.json", "model.safetensors", "modules.json"]
    folder = snapshot_download(repository, allow_patterns=[*wanted, "1_Pooling/*"], local_dir=home / name)
    _flatten_pooling(Path(folder))
    (modelfile := Path(folder, "Modelfile")).write_text(f"FROM {folder}\n{extra}PARAMETER num_thread 1\n")
    flags = ["--quantize", quantize] if quantize else []
    subprocess.run(["ollama", "create", name, "-f", modelfile, *flags], env=env, check=True, capture_output=True)
    shutil.rmtree(folder)


def _flatten_pooling(folder):
    """`ollama create` flattens subfolders, so an embedder's pooling settings move into its main configuration."""
    if (pooling := folder / "1_Pooling/config.json").exists():
        config, modules = folder / "config.json", folder / "modules.json"
        config.write_text(json.dumps(json.loads(config.read_text()) | json.loads(pooling.read_text())))
        modules.write_text(modules.read_text().replace('"1_Pooling"', '"."'))
        shutil.rmtree(pooling.parent)
