"""The ranking times in docs/scale.md: `python -m benchmarks.scale`. Linux or macOS; 15 minutes on two cores."""

import argparse
import asyncio
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.pools import JOB, PROJECT, resume_texts, write_pool
from rolefit.mcp.client import MCPClient
from rolefit.mcp.launch import rolefit_command

QUERIES = [
    "kubernetes on call",
    "led a team of engineers",
    "cared for cardiac patients",
    "month end close and reconciliations",
    "python",
    "built data pipelines for reporting",
    "designed user interfaces",
]
MATCH = ("match", "--jd", "job.txt", "--resumes", "pool", "--json")


def say(label: str, figure: str) -> None:
    print(f"{label:<58}{figure}", flush=True)


def timed(folder: Path, *words: str) -> tuple[float, float, str]:
    """Seconds, the megabytes of the largest process, and the output."""
    began = time.perf_counter()
    with tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(
            rolefit_command(*words), cwd=folder, stdout=subprocess.PIPE, stderr=errors, text=True
        )
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        errors.seek(0)
        assert status == 0, errors.read()
    return time.perf_counter() - began, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10), output


def make_desk(folder: Path, count: int, pdf_share: float) -> list[str]:
    texts = write_pool(folder / "pool", count, pdf_share)
    (folder / "job.txt").write_text(JOB, encoding="utf-8")
    return texts


PLAIN = """
import json, os, sys, time
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import numpy, onnxruntime, tokenizers
from rolefit.hub import model_file
from rolefit.retrieval.local import REPOSITORY, REVISION
tokenizer = tokenizers.Tokenizer.from_file(model_file(REPOSITORY, REVISION, "tokenizer.json"))
tokenizer.padding = tokenizer.truncation = None
tokens = tokenizer.compile().encode(sys.stdin.read()).ids
model = onnxruntime.InferenceSession(model_file(REPOSITORY, REVISION, "onnx/model.onnx"))
batches = numpy.array(tokens[: len(tokens) // 1024 * 1024]).reshape(-1, 16, 64)
began = time.perf_counter()
for ids in batches:
    model.run(None, {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0})
print((time.perf_counter() - began) / batches.size * len(tokens))
"""


def plain_seconds(texts: list[str]) -> float:
    """Embedding every token in fp32, on all cores, in batches of 16 with no padding. Timed on a sample."""
    sample = "\n".join(texts[:50])
    done = subprocess.run([sys.executable, "-c", PLAIN], input=sample, capture_output=True, text=True, cwd=PROJECT)
    return float(done.stdout) / len(sample) * sum(map(len, texts))


def first_and_second_run(folder: Path, texts: list[str]) -> None:
    plain = plain_seconds(texts)
    say(f"{len(texts)} resumes: the plain way", f"{plain:.0f} s")
    for run in ("first", "second"):
        seconds, megabytes, _ = timed(folder, *MATCH)
        say(f"{len(texts)} resumes: {run} run", f"{seconds:.1f} s, {plain / seconds:.1f}x, {megabytes:.0f} MB")


def edited_criterion(folder: Path) -> None:
    criteria = timed(folder, "criteria", "--jd", "job.txt")[2]
    (folder / "criteria.csv").write_text(criteria.replace("Terraform", "Ansible"), encoding="utf-8")
    say("after an edit of one criterion", f"{timed(folder, *MATCH, '--criteria', 'criteria.csv')[0]:.1f} s")
    timed(folder, *MATCH, "--reset-criteria")


def screen_recall(folder: Path, count: int) -> None:
    def top(depth: object) -> set[str]:
        report = json.loads(timed(folder, *MATCH, "--depth", str(depth))[2])
        return {each["path"] for each in report["candidates"][:20]}

    say("of the top 20, a screen that keeps a tenth keeps", str(len(top(count // 10) & top("all"))))


def watch_latency(folder: Path) -> None:
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(rolefit_command(*MATCH, "--watch"), cwd=folder, text=True, **pipes) as process:
        waits = []
        process.stdout.readline()
        for number, text in enumerate(resume_texts(5, seed=2)):
            time.sleep(4)
            began = time.perf_counter()
            (folder / f"pool/late-{number}.txt").write_text(text, encoding="utf-8")
            assert f"late-{number}.txt" in process.stdout.readline()
            waits.append(time.perf_counter() - began)
        process.terminate()
    say(
        "--watch: from a file's arrival to the new report",
        f"median {statistics.median(waits):.1f} s, worst {max(waits):.1f} s",
    )


async def search_latency(folder: Path) -> None:
    async with MCPClient.stdio(rolefit_command("serve", "matching", "--root", "pool"), cwd=folder) as client:
        began, waits = time.perf_counter(), []
        assert not (await client.call_tool("search_documents", {"query": "warm up"}))["not_indexed"]
        say("search: a server's first query", f"{time.perf_counter() - began:.1f} s")
        for query in QUERIES * 5:
            began = time.perf_counter()
            await client.call_tool("search_documents", {"query": query, "top_k": 10})
            waits.append(1000 * (time.perf_counter() - began))
    say("search: later queries", f"median {statistics.median(waits):.0f} ms, worst {max(waits):.0f} ms")


def index_and_search(folder: Path) -> None:
    seconds, megabytes, output = timed(folder, "index", "pool")
    size = sum(path.stat().st_size for path in (folder / ".rolefit").rglob("*")) / (1 << 20)
    say(f"index ({output.strip()})", f" {seconds:.0f} s, {megabytes:.0f} MB, data folder {size:.0f} MB")
    asyncio.run(search_latency(folder))


def small_things(folder: Path) -> None:
    for name in ("resumes", "job_descriptions"):
        shutil.copytree(PROJECT / name, folder / name)
    timed(folder, "match")
    for label, words in [
        ("the samples, cached", ["--jd", "job_descriptions/senior_engineer.txt"]),
        ("--help", ["--help"]),
    ]:
        say(label, f"{statistics.median(timed(folder, 'match', *words)[0] for _ in range(3)):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=10_000, help="the big pool; the small one is a tenth of it")
    parser.add_argument("--pdf-share", type=float, default=0.1)
    parser.add_argument("--only", nargs="+", choices=["samples", "small", "big"], default=["samples", "small", "big"])
    args = parser.parse_args()
    os.environ.update(ROLEFIT_LLM="off", ROLEFIT_SERVER="stdio", ROLEFIT_AS_OF="2026-12")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # users' Python caches its bytecode
    for part in args.only:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            if part == "samples":
                small_things(folder)
                continue
            texts = make_desk(folder, args.size if part == "big" else args.size // 10, args.pdf_share)
            first_and_second_run(folder, texts)
            if part == "big":
                index_and_search(folder)
            else:
                edited_criterion(folder)
                watch_latency(folder)
                screen_recall(folder, len(texts))


if __name__ == "__main__":
    main()
