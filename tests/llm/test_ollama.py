"""Against a real Ollama. Its tiny model proves the plumbing and the guards, and each test holds whatever it answers."""

import httpx2
import pytest

from rolefit.judges.llm import prompts
from rolefit.judges.llm.budget import count_tokens
from rolefit.judges.llm.choice import choose_chat_model
from rolefit.judges.llm.request import Schema, object_of
from rolefit.judges.llm.standard import as_data
from rolefit.model import Requirement
from rolefit.settings import Settings
from tests.llm.subjects import chat_with, passages_of, subject_of
from tests.ollama import CHAT_MODEL, CONTEXT, EMBEDDING_MODEL
from tests.support import AS_OF, POOL, rank, resume, rolefit, scores, workspace, write

pytestmark = pytest.mark.ollama

PATIENCE = 1800  # seconds, since a call takes minutes on a busy machine
MODELS_FAULTS = ("without a quote", "cut off")


async def test_auto_finds_the_chat_model_every_quote_is_real_and_a_rerun_keeps_the_verdicts(workdir, ollama_url):
    write(workdir, {"job.txt": "Data Engineer\n\nRequirements\n- Python\n- Airflow\n"})
    async with workspace(llm="auto", llm_url=ollama_url, llm_timeout=PATIENCE, top=1) as opened:
        report = await rank(opened)
        write(workdir, {"pool/new.txt": resume("Ines Duarte", "Drove a bus.", title="Driver")})
        again = await rank(opened)
    assert report.settings.llm == f"{CHAT_MODEL}:latest" and any("is a small model" in n for n in report.notices)
    best, *others = report.candidates
    assert not any(each.llm or each.llm_error for candidate in others for each in candidate.assessments)
    for first, second in zip(best.assessments, again.candidates[0].assessments, strict=True):
        if verdict := first.llm:
            assert second.llm == verdict and (verdict.evidence or verdict.status in ("missing", "unclear"))
            assert all(each.quote in POOL[f"pool/{best.path}"] for each in verdict.evidence)
        else:
            assert any(fault in first.llm_error for fault in MODELS_FAULTS), first.llm_error


async def test_ollama_takes_our_request_and_keeps_to_its_schema(ollama_url):
    schema = Schema("Only", object_of(word={"type": "string", "enum": ["heliotrope"]}))
    async with chat_with(ollama_url, CHAT_MODEL, llm_timeout=PATIENCE) as chat:
        assert await chat.ask("Answer in JSON.", "Name an animal.", schema, 50) == {"word": "heliotrope"}


def test_the_context_is_the_servers_and_not_the_models_own(ollama_url):
    model = choose_chat_model(Settings(llm=CHAT_MODEL, llm_url=ollama_url, llm_timeout=PATIENCE))
    assert (model.context, model.concurrency, round(model.parameters / 1e6)) == (CONTEXT, 1, 135)


@pytest.mark.parametrize("line", ["Cut costs by 12.5% in 2019, on 48,000 orders.", "管理了大型数据平台和团队。"])
def test_a_long_resume_leaves_room_for_the_reply(ollama_url, line):
    subject, room = subject_of(resume("Ana Ruiz", *(f"{line} {n}" for n in range(900)))), 2500
    asked = {"R1": Requirement(id="R1", text="Python", priority="must")}
    [call] = prompts.plan(count_tokens(as_data(subject.text)), asked, room, 1, summary=True)
    prompt = prompts.judge_prompt(
        prompts.excerpts(subject, [passages_of(subject)], call.resume_tokens), "", call, AS_OF
    )
    messages = [{"role": "system", "content": prompts.JUDGE}, {"role": "user", "content": prompt}]
    body = {"model": CHAT_MODEL, "messages": messages, "max_tokens": 1}
    reply = httpx2.post(f"{ollama_url}/chat/completions", json=body, timeout=PATIENCE, trust_env=False)
    assert room / 3 < reply.json()["usage"]["prompt_tokens"] <= call.prompt_tokens <= room - call.answer_tokens


async def test_the_endpoints_embedder_ranks_and_keeps_its_vectors_apart(workdir, ollama_url):
    async with workspace() as opened:
        before = await rank(opened)
    async with workspace(embeddings=EMBEDDING_MODEL, llm_url=ollama_url) as opened:
        report = await rank(opened)
    assert report.settings.embeddings.startswith(EMBEDDING_MODEL)
    assert [each.path for each in report.candidates] == ["odile.txt", "ravi.txt", "tess.txt"]
    async with workspace() as opened:
        assert scores(await rank(opened)) == scores(before)


def test_a_named_model_that_is_missing_is_an_error(workdir, ollama_url):
    done = rolefit("match", "--jd", "job.txt", "--resumes", "pool", "--llm", "nope:1b", "--llm-url", ollama_url)
    assert done.returncode == 1 and "ollama pull nope:1b" in done.stderr and "Traceback" not in done.stderr
