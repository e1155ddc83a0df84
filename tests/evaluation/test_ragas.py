"""With the ragas library. Ollama's tiny model proves the plumbing, not the quality of a score."""

import json
import subprocess

import httpx2
import pytest

from rolefit.evaluation.chunking import windows
from rolefit.evaluation.chunking_questions import Question
from rolefit.evaluation.chunking_ragas import score_chunks
from rolefit.evaluation.rag import METRICS, Sample
from rolefit.evaluation.rag_metrics import open_scorer
from rolefit.judges.llm.chat import ANSWER_TOKENS
from rolefit.resume.model import Resume
from rolefit.settings import Settings
from tests.llm.scripted import says, scripted
from tests.ollama import CHAT_MODEL, EMBEDDING_MODEL
from tests.support import PROJECT, command, events, rolefit, write

pytestmark = pytest.mark.ragas

SAMPLE = Sample(
    question="Has the candidate used Airflow?",
    contexts=["Baked bread.", "Built pipelines in Airflow."],
    answer="The candidate used Airflow. The candidate used Spark.",
    reference="Built pipelines in Airflow.",
)
MATCH = "match", "--jd", "job.txt", "--resumes", "pool", "--eval"


def careful_judge(body):
    asked = json.loads(body["messages"][-1]["content"].rpartition("\ninput: ")[2].removesuffix("Output: "))
    match body["response_format"]["json_schema"]["name"]:
        case "StatementGeneratorOutput":
            return says(statements=asked["answer"].split(". "))
        case "NLIStatementOutput":
            verdicts = [{"statement": s, "reason": "", "verdict": int("Airflow" in s)} for s in asked["statements"]]
            return says(statements=verdicts)
        case "AnswerRelevanceOutput":
            return says(question=SAMPLE.question, noncommittal=0)
        case "ContextPrecisionOutput":
            return says(reason="", verdict=int("Airflow" in asked["context"]))
    return says(classifications=[{"statement": asked["answer"], "reason": "", "attributed": 1}])


async def scores_from(answer, *samples, **settings):
    with scripted(answer) as server:
        async with open_scorer(Settings(llm="tiny", llm_url=server.url, **settings), print) as scorer:
            return await scorer.score(samples, lambda *_: None)


async def test_the_metrics_follow_their_definitions_and_nothing_is_tracked():
    [scores] = await scores_from(careful_judge, SAMPLE)
    assert scores.values == {"faithfulness": 0.5, "answer_relevancy": 1, "context_precision": 0.5, "context_recall": 1}
    from ragas._analytics import do_not_track

    assert do_not_track()


async def test_what_a_sample_lacks_costs_only_the_metrics_that_need_it():
    changes = {"reference": ""}, {"contexts": [" "]}, {"answer": ""}, {"contexts": ["Airflow " * 3000]}
    samples = [SAMPLE.model_copy(update=change) for change in changes]
    found = await scores_from(careful_judge, *samples, embeddings="off")
    assert [[scores.gaps.get(metric) for metric in METRICS] for scores in found] == [
        [None, "no_embedder", "no_reference", "no_reference"],
        ["no_contexts", "no_embedder", "no_contexts", "no_contexts"],
        ["no_answer", "no_answer", None, None],
        ["too_long", "no_embedder", "too_long", "too_long"],
    ]


async def test_an_empty_reply_is_no_score_of_zero():
    empty = says(statements=[], classifications=[], question="", noncommittal=0, reason="", verdict=-1)
    [scores] = await scores_from(lambda body: empty, SAMPLE)
    assert not scores.values and scores.gaps == dict.fromkeys(METRICS, "bad_reply")


def test_a_failing_endpoint_gives_counts_and_no_numbers(workdir):
    with scripted() as server:
        done = rolefit(*MATCH, "--llm", "tiny", "--llm-url", server.url, "--eval-samples", "2")
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("-  (0 computed; 2 not computed: the endpoint failed or timed out)") == 4


def test_chunking_keeps_its_other_figures_when_the_endpoint_fails(workdir):
    with scripted() as server:
        flags = "--ragas", "--eval-samples", "2", "--llm", "tiny", "--llm-url", server.url
        done = rolefit("eval", "chunking", *flags)
    assert done.returncode == 0, done.stderr
    assert "first 100 words" in done.stdout and done.stdout.count("judged by tiny") == 3
    assert done.stdout.count("2 not computed: there was no answer") == 6
    assert done.stdout.count("2 not computed: the endpoint failed") == 6


@pytest.mark.parametrize("stages", ["local", "servers"])
def test_without_an_llm_match_fails_before_the_run(workdir, stages):
    done = rolefit(*MATCH, "--llm", "off", "--stages", stages)
    assert done.returncode == 1 and "needs an LLM" in done.stderr and not (workdir / "logs").exists()


@pytest.mark.ollama
@pytest.mark.parametrize(("stages", "embeddings"), [("local", "local"), ("servers", EMBEDDING_MODEL)])
def test_a_real_model_scores_a_run_and_the_log_holds_no_text(workdir, ollama_url, stages, embeddings):
    # One requirement and one chunk, since each call takes this model seconds.
    odile = "Odile Vantongeren\nodile@example.com\n\nExperience\n- Built the Quillfeather pipeline in Airflow.\n"
    write(workdir, {"job.txt": "Data Engineer\n\nRequirements\n- Experience with Airflow\n", "pool/odile.txt": odile})
    # A reviewer's verdict is the one that is sampled, so there is a quote to score whatever the model's own verdict is.
    corrected = rolefit("correct", "--jd", "job.txt", "pool/odile.txt", "R1", "met", "--quote", "pipeline in Airflow")
    assert corrected.returncode == 0, corrected.stderr
    models = "--llm", CHAT_MODEL, "--llm-url", ollama_url, "--embeddings", embeddings
    words = command(*MATCH, *models, "--stages", stages, "--top", "1", "--json", "--llm-timeout", "600")
    done = subprocess.run(words, capture_output=True, encoding="utf-8", timeout=1800)  # minutes, on a busy machine
    assert done.returncode == 0, done.stderr
    [best, *_] = json.loads(done.stdout)["candidates"]
    [logged] = [event for event in events(workdir) if event["event"] == "rag_evaluation"]
    [sample] = logged["samples"]
    assert (sample["document"], sample["requirement"]) == (best["document_id"], "R1")
    assert sample["values"].keys() | sample["gaps"].keys() == set(METRICS)
    assert len(sample["values"]) >= 3 and set(sample["gaps"].values()) <= {"bad_reply"}
    for metric, value in sample["values"].items():
        assert -1 <= value <= 1 and logged["metrics"][metric] == {"mean": value, "computed": 1, "not_computed": {}}
        assert f"{metric.replace('_', ' '):<18} {value:.2f}  (1 computed)" in done.stderr
    assert not any(word in json.dumps(events(workdir)) for word in ("Odile", "odile", "Quillfeather", "Airflow"))


@pytest.mark.ollama
async def test_the_longest_prompts_that_are_sent_fit_a_real_models_context(ollama_url):
    text = (PROJECT / "resumes/alice_chen.txt").read_text().split() * 2
    sample = SAMPLE.model_copy(update={"contexts": [" ".join(text[n : n + 100]) for n in range(0, 400, 100)]})
    bodies = []
    [scores] = await scores_from(lambda body: bodies.append(body) or careful_judge(body), sample)
    assert not scores.gaps
    longest = max(bodies, key=lambda body: len(json.dumps(body["messages"])))
    asked = {"model": CHAT_MODEL, "messages": longest["messages"], "max_tokens": 1}
    reply = httpx2.post(f"{ollama_url}/chat/completions", json=asked, timeout=300, trust_env=False).json()
    assert 1000 < reply["usage"]["prompt_tokens"] <= 4096 - ANSWER_TOKENS


@pytest.mark.ollama
async def test_a_real_model_answers_from_chunks_and_is_scored(ollama_url):
    resume = Resume(sha256="0", parser_version=0, text="Wrote billing services in Python.")
    question = Question(resume, "What did the candidate write?", [], "Billing services.")
    async with open_scorer(Settings(llm=CHAT_MODEL, llm_url=ollama_url, llm_timeout=900), print) as scorer:
        figures = await score_chunks(scorer, [question], [windows(resume, 32, 0)], 1, lambda *_: None)
    assert sum(figure.computed for figure in figures.values()) >= 3
    assert all(figure.not_computed in ({}, {"bad_reply": 1}) for figure in figures.values())
