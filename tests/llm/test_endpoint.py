import os

import pytest

from rolefit.cli.match import run as match_command
from rolefit.endpoint import Endpoint, EndpointError
from rolefit.judges.llm.choice import choose_chat_model
from rolefit.retrieval.remote import EndpointEmbedder
from rolefit.service.health import examine
from rolefit.settings import Settings
from tests.in_process import rolefit
from tests.llm.scripted import refuses, says_text, scripted
from tests.ollama import free_port
from tests.support import JOB, match, rank, workspace, write


def chosen(server, llm="auto", **settings):
    return choose_chat_model(Settings(llm=llm, llm_url=server.url, **settings))


@pytest.mark.parametrize(
    ("models", "name"),
    [
        (["gemma3:27b", "llama3.1:8b"], "llama3.1:8b"),
        (["qwen3:4b", "all-minilm:latest", "gpt-oss:120b-cloud", "big:latest", "nomic-embed-text:latest"], "qwen3:4b"),
        (["gemma3:1b", "llama3:70b-text-q4_0", "mixtral:8x7b", "qwen3:14b"], "mixtral:8x7b"),
        (["a:1b", "b:3b", "c:360m", "mistral-7b-base"], "b:3b"),
        (["babbage-002", "dall-e-3", "davinci-002", "gpt-3.5-turbo-instruct", "gpt-4o-audio-preview", "o3"], "o3"),
        (["babbage-002", "gpt-3.5-turbo", "gpt-4o", "gpt-6.2-sol"], "gpt-6.2-sol"),
        ([{"id": "gpt-4o", "shutdown_date": "2027-01-14"}, {"id": "o3", "shutdown_date": None}], "o3"),
        ([{"id": "gpt-4o", "shutdown_date": "2027-01-14"}, "whisper-1"], "gpt-4o"),
    ],
)
def test_auto_takes_a_chat_model_that_is_not_small_if_it_can_and_never_a_cloud_one(models, name):
    with scripted(models=models, tags=[{"name": "big:latest", "remote_host": "https://cloud.example"}]) as server:
        model = chosen(server)
        assert model.name == name and not model.endpoint.destination(name)
        assert model.endpoint.destination("big:latest") == "https://cloud.example"


def test_auto_takes_nothing_where_nothing_chats():
    tags = [{"name": "odd:latest", "capabilities": ["embedding"]}]
    with scripted(models=["glm-4.6:cloud", "odd:latest", "whisper-1"], tags=tags) as server:
        with pytest.raises(EndpointError, match="no local chat model"):
            chosen(server)
        assert not server.requests


@pytest.mark.parametrize(
    ("name", "size", "llm", "caution"),
    [
        ("mine:latest", "1.2B", "auto", "is a small model"),
        ("mine:latest", "134.52M", "mine", "is a small model"),
        ("mine:latest", "8.0B", "auto", None),
        ("Qwen2.5-0.5B-Instruct", None, "auto", "is a small model"),
        ("unheard-of", None, "auto", "may be a small model"),
        ("unheard-of", None, "unheard-of", None),
        ("gpt-4o", None, "auto", None),
    ],
)
def test_a_model_that_may_be_small_comes_with_a_caution(name, size, llm, caution):
    with scripted(models=[name], tags=size and [{"name": name, "details": {"parameter_size": size}}]) as server:
        said = chosen(server, llm).caution
    assert said is None if caution is None else caution in said and f"eval verdicts --llm {name}" in said


@pytest.mark.parametrize(
    ("name", "endpoint", "settings", "context", "concurrency"),
    [
        ("tiny", {}, {}, 4096, 1),
        ("gpt-4o", {}, {}, 128_000, 4),
        ("gpt-4o", {}, {"llm_context": 9000, "llm_concurrency": 2}, 9000, 2),
        ("tiny", {"models": [{"id": "tiny", "max_model_len": 16_384}]}, {}, 16_384, 1),
        ("tiny", {"tags": [{"name": "tiny"}], "loaded": [{"name": "tiny", "context_length": 32_768}]}, {}, 32_768, 1),
        ("gpt-4o", {"tags": [{"name": "gpt-4o"}]}, {}, 4096, 1),
    ],
)
def test_the_context_and_the_calls_at_once_follow_the_endpoint(name, endpoint, settings, context, concurrency):
    with scripted(**{"models": [name], **endpoint}) as server:
        model = chosen(server, name, **settings)
        assert (model.context, model.concurrency) == (context, concurrency)


@pytest.mark.parametrize("models", [["gpt-4o"], None], ids=["other names", "no list"])
@pytest.mark.parametrize("reply", [says_text("OK"), refuses(400, "Unsupported parameter"), refuses(429, "Slow down")])
def test_an_unlisted_name_is_tried_before_it_is_refused(models, reply):
    with scripted(lambda body: reply, models=models) as server:
        assert chosen(server, "our-deployment").name == "our-deployment"
    assert [(body["model"], body["store"]) for body in server.requests] == [("our-deployment", False)]


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (
            refuses(404, "That deployment is gone."),
            r"no model typo \(error 404: That deployment is gone\).*lists: tiny",
        ),
        (refuses(400, "Invalid model: typo"), "no model typo"),
        (refuses(401, "Incorrect API key: sk-secret"), r"refused the key \(error 401: Incorrect API key: \[the key\]"),
    ],
)
def test_a_refusal_shows_the_servers_own_message_but_never_the_key(monkeypatch, reply, said):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    with scripted(lambda body: reply) as server, pytest.raises(EndpointError, match=said):
        chosen(server, "typo")


def test_the_key_goes_only_to_an_endpoint_that_the_user_named(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    assert Endpoint(None).client(1).api_key != "secret"
    named = Endpoint("https://me:pw@llm.example/v1")
    assert (named.client(1).api_key, named.destination("any")) == ("secret", "https://llm.example/v1")


def test_openai_stands_for_openais_own_endpoint(workdir, monkeypatch):
    """Nothing connects: the flags are only parsed, and the client is only made."""
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    flags = match_command.make_context("match", ["--llm", "gpt-4o", "--llm-url", "OpenAI"]).params
    endpoint = Endpoint(flags["llm_url"])
    client = endpoint.async_client()
    assert (str(client.base_url), client.api_key) == ("https://api.openai.com/v1/", "secret")
    assert endpoint.destination("gpt-4o") == "https://api.openai.com/v1"


def test_openai_without_a_key_says_where_to_put_one(workdir, monkeypatch):
    with scripted() as server:
        monkeypatch.setattr("rolefit.endpoint.OPENAI_URL", server.url)
        with pytest.raises(EndpointError, match="Set OPENAI_API_KEY"):
            choose_chat_model(Settings(llm="tiny", llm_url="openai"))


@pytest.mark.parametrize("llm", ["auto", "gpt-4o"])
def test_a_key_alone_goes_nowhere_and_the_hint_says_what_to_add(monkeypatch, llm):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    with scripted(lambda body: refuses(404, "not found"), models=[]) as server:
        monkeypatch.setattr("rolefit.endpoint.OLLAMA_URL", server.url)
        with pytest.raises(EndpointError, match=r"add .*--llm-url openai"):
            choose_chat_model(Settings(llm=llm))
    assert "Bearer secret" not in server.keys


def test_doctor_points_to_the_measurement():
    with scripted(models=["llama3.1:8b"]) as server:
        check = next(examine(Settings(llm_url=server.url)))
    assert f"`rolefit eval verdicts --llm llama3.1:8b --llm-url {server.url}`" in check.detail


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
    assert [body["input"] for body in server.requests[1:]] == [["search_query: nurse"], ["search_document: RN"]]


def test_too_few_vectors_are_an_error_not_a_score():
    with scripted(lambda body: (200, {"data": [{"index": 0, "embedding": [1.0]}]})) as server:
        embedder = EndpointEmbedder(Endpoint(server.url), "tiny")
        with pytest.raises(EndpointError, match="--embeddings local"):
            embedder.embed(["one", "two"], query=False)


def vectors_of(size, value=1.0):
    return lambda body: (200, {"data": [{"index": n, "embedding": [value] * size} for n in range(len(body["input"]))]})


@pytest.mark.parametrize(
    ("then", "said"), [(vectors_of(4), r"\(3 dimensions\) now gives vectors of 4"), (vectors_of(3, 0.0), "all zeros")]
)
def test_vectors_of_another_size_or_of_zeros_are_an_error(then, said):
    answers = [vectors_of(3), then]
    with scripted(lambda body: answers.pop(0)(body)) as server:
        embedder = EndpointEmbedder(Endpoint(server.url), "tiny")
        with pytest.raises(EndpointError, match=said):
            embedder.embed(["nurse"], query=False)


async def test_a_model_that_changes_its_size_between_runs_never_meets_its_old_vectors(workdir):
    size = [3]
    with scripted(lambda body: vectors_of(*size)(body)) as server:
        for size[0] in 3, 5:
            async with workspace(embeddings="tiny", llm_url=server.url) as opened:
                report = await rank(opened)
            write(workdir, {"job.txt": JOB + "- Terraform\n"})
    assert "5 dimensions" in report.settings.embeddings and report.candidates[0].path == "odile.txt"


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
    assert "keywords alone" in next((workdir / "logs").glob("*.md")).read_text("utf-8")


def test_a_named_model_on_a_dead_endpoint_is_an_error(workdir):
    url = f"http://127.0.0.1:{free_port()}/v1"
    done = rolefit("match", "--jd", "job.txt", "--resumes", "pool", "--llm", "tiny", "--llm-url", url)
    assert done.returncode == 1 and "ollama serve" in done.stderr and not (workdir / "logs").exists()
