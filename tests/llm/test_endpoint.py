import os

import pytest

from rolefit.endpoint import Endpoint, EndpointError
from rolefit.retrieval.remote import EndpointEmbedder
from tests.llm.scripted import scripted
from tests.ollama import free_port
from tests.support import match, rolefit


@pytest.mark.parametrize(
    ("models", "chosen"),
    [
        (["gemma3:4b", "llama3.1:8b"], "llama3.1:8b"),
        (["qwen3:4b", "all-minilm:latest", "gpt-oss:120b-cloud", "big:latest", "nomic-embed-text:latest"], "qwen3:4b"),
        (["glm-4.6:cloud", "big:latest"], None),
    ],
)
def test_auto_never_takes_a_cloud_model_or_an_embedder(models, chosen):
    with scripted(models=models, tags=[{"name": "big:latest", "remote_host": "https://cloud.example"}]) as server:
        endpoint = Endpoint(server.url)
        assert endpoint.choose_chat_model() == chosen
        assert endpoint.destination("big:latest") == "https://cloud.example" and not endpoint.destination("qwen3:4b")


def test_the_key_goes_only_to_an_endpoint_that_the_user_named(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    assert Endpoint(None).client(1).api_key != "secret"
    named = Endpoint("https://me:pw@llm.example/v1")
    assert (named.client(1).api_key, named.destination("any")) == ("secret", "https://llm.example/v1")


def vectors_for(body):
    return 200, {
        "data": [{"index": n, "embedding": [1.0, len(text) % 7, n % 2]} for n, text in enumerate(body["input"])]
    }


def test_nomic_gets_its_prefixes_and_loopback_ignores_a_proxy(monkeypatch):
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{free_port()}")
    with scripted(vectors_for, models=["nomic-embed-text:latest"]) as server:
        embedder = EndpointEmbedder(Endpoint(server.url), "nomic-embed-text")
        embedder.embed(["nurse"], query=True)
        embedder.embed(["RN"], query=False)
    assert [body["input"] for body in server.requests] == [["search_query: nurse"], ["search_document: RN"]]


def test_too_few_vectors_are_an_error_not_a_score():
    with scripted(lambda body: (200, {"data": [{"index": 0, "embedding": [1.0]}]})) as server:
        embedder = EndpointEmbedder(Endpoint(server.url), "tiny")
        with pytest.raises(EndpointError, match="--embeddings local"):
            embedder.embed(["one", "two"], query=False)


@pytest.fixture
def offline(tmp_path):
    return {**os.environ, "HF_HUB_CACHE": str(tmp_path / "empty-cache"), "HF_HUB_OFFLINE": "1"}


def test_a_failed_download_falls_back_to_the_endpoints_embedder(workdir, offline):
    with scripted(vectors_for, models=["nomic-embed-text:latest"]) as server:
        report = match("--llm-url", server.url, env=offline)
    assert report["settings"]["embeddings"].startswith("nomic-embed-text")
    assert "could not be downloaded" in report["notices"][0]


def test_with_no_embedder_and_no_llm_it_ranks_by_keywords_and_says_so(workdir, offline):
    report = match("--llm", "auto", "--llm-url", f"http://127.0.0.1:{free_port()}/v1", env=offline)
    assert (report["settings"]["embeddings"], report["settings"]["llm"]) == (None, None)
    assert report["candidates"][0]["path"] == "odile.txt"
    assert "keywords alone" in next((workdir / "logs").glob("*.md")).read_text()


def test_a_named_model_on_a_dead_endpoint_is_an_error(workdir):
    url = f"http://127.0.0.1:{free_port()}/v1"
    done = rolefit("match", "--jd", "job.txt", "--resumes", "pool", "--llm", "tiny", "--llm-url", url)
    assert done.returncode == 1 and "ollama serve" in done.stderr and not (workdir / "logs").exists()
