"""Against a real Ollama. Its tiny model proves the plumbing and the guards, not the quality of a verdict."""

import httpx2
import pytest

from rolefit.judges.llm import prompts
from rolefit.judges.llm.budget import CONTEXT_TOKENS, REPLY_TOKENS, count_tokens
from tests.llm.subjects import passages_of, subject_of
from tests.ollama import CHAT_MODEL, EMBEDDING_MODEL
from tests.support import AS_OF, POOL, match, rank, resume, rolefit, scores, workspace, write

pytestmark = pytest.mark.ollama


def test_auto_finds_the_chat_model_and_every_quote_is_real(workdir, ollama_url):
    report = match("--llm", "auto", "--llm-url", ollama_url, "--top", "2")
    assert report["settings"]["llm"] == f"{CHAT_MODEL}:latest"
    *shortlist, last = report["candidates"]
    assert last["llm_score"] is None and not any(a["llm"] or a["llm_error"] for a in last["assessments"])
    judged = [(candidate, a) for candidate in shortlist for a in candidate["assessments"]]
    assert any(a["llm"] for _, a in judged)
    for candidate, assessment in judged:
        assert bool(assessment["llm"]) != bool(assessment["llm_error"])
        if verdict := assessment["llm"]:
            assert verdict["evidence"] or verdict["status"] in ("missing", "unclear")
            assert all(each["quote"] in POOL[f"pool/{candidate['path']}"] for each in verdict["evidence"])
        else:
            assert "without a quote" in assessment["llm_error"]


async def test_a_rerun_repeats_and_a_new_applicant_changes_nobody_elses_scores(workdir, ollama_url):
    def results(report):
        return {c.path: (c.score, c.llm_score, c.summary, c.assessments) for c in report.candidates}

    async with workspace(llm=CHAT_MODEL, llm_url=ollama_url) as opened:
        first = results(await rank(opened))
        write(workdir, {"pool/new.txt": resume("Ines Duarte", "Scheduled Python jobs with Airflow.")})
        second = results(await rank(opened))
    assert any(llm_score is not None for _, llm_score, _, _ in first.values())
    assert {path: second[path] for path in first} == first and len(second) == 4


@pytest.mark.parametrize("line", ["Cut costs by 12.5% in 2019, on 48,000 orders.", "管理了大型数据平台和团队。"])
def test_a_long_resume_leaves_room_for_the_reply(ollama_url, line):
    subject = subject_of(resume("Ana Ruiz", *(f"{line} {n}" for n in range(900))))
    prompt = prompts.judge_prompt(subject, "Python", passages_of(subject), AS_OF)
    messages = [{"role": "system", "content": prompts.JUDGE}, {"role": "user", "content": prompt}]
    body = {"model": CHAT_MODEL, "messages": messages, "max_tokens": 1}
    used = httpx2.post(f"{ollama_url}/chat/completions", json=body, timeout=600).json()["usage"]["prompt_tokens"]
    assert CONTEXT_TOKENS / 3 < used <= min(CONTEXT_TOKENS - REPLY_TOKENS, count_tokens(prompts.JUDGE + prompt) + 128)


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
