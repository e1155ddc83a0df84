"""Compares rolefit's ranking with four plain baselines, on jobs and resumes whose grades are known."""

import asyncio
import csv
import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel
from rank_bm25 import BM25L

from rolefit.agent.jobs import read_job
from rolefit.agent.workspace import Workspace
from rolefit.decoding import decode_text
from rolefit.errors import RolefitError
from rolefit.evaluation.dataset import evaluate_pairs, find_file, list_jobs, list_resumes, normal_path, read_resumes
from rolefit.evaluation.metrics import MEASURES, Estimate, Run, estimate
from rolefit.model import DocumentSummary, OpenJob
from rolefit.resume.model import Resume
from rolefit.retrieval.chunking import chunk
from rolefit.retrieval.fusion import fuse
from rolefit.retrieval.keywords import tokenize
from rolefit.retrieval.vectors import Matrix, Vectors

SYSTEM = "rolefit"
_UNREAD = -1e9
"""Every system ranks a file that cannot be read last."""


class Qrel(NamedTuple):
    """The known grade of a resume for a job, and the line that gives it."""

    job: str
    resume: str
    grade: float
    where: str


class Experiment(BaseModel):
    jobs: int
    resumes: int
    not_read: list[str]
    escalated: float
    """The share of the assessed pairs that would go to a reviewer."""
    figures: dict[str, dict[str, Estimate]]
    """By system, then by measure."""
    differences: dict[str, dict[str, Estimate]]
    """rolefit's figure less each baseline's, paired by job."""
    per_job: dict[str, dict[str, float]]
    """rolefit's own figures."""


def read_qrels(data: bytes, name: str) -> list[Qrel]:
    """Read lines of a job's file, a resume's file and a grade. A first line of column names is skipped."""
    found: list[Qrel] = []
    lines = [(n, line) for n, line in enumerate(decode_text(data, name).splitlines(), 1) if line.strip()]
    for number, line in lines:
        where = f"{name}, line {number}"
        cells = _cells(line.strip())
        graded = len(cells) == 3 and re.fullmatch(r"-?\d{1,9}(?:[.,]\d+)?", cells[2])
        if graded:
            grade = float(cells[2].replace(",", "."))
            found.append(Qrel(normal_path(cells[0]), normal_path(cells[1]), grade, where))
        elif len(cells) != 3 or number != lines[0][0] or "." in cells[0]:
            raise RolefitError(f"{where}: write a job's file, a resume's file and a number, with tabs between them.")
    if not found:
        raise RolefitError(f"{name} has no grades. A line is a job's file, a resume's file and a number.")
    return found


def _cells(line: str) -> list[str]:
    """Split a line into three columns, which may be separated by tabs, semicolons, commas or spaces."""
    splits = (next(csv.reader([line], delimiter=mark, skipinitialspace=True)) for mark in "\t;, ")
    rows = ([cell.strip() for cell in cells if cell.strip()] for cells in splits)
    return next((cells for cells in rows if len(cells) == 3), [])


async def evaluate(
    workspace: Workspace, jobs_folder: str, resumes_folder: str, judgments: list[Qrel], *, judged_only: bool
) -> Experiment:
    """Each job ranks the whole pool, where a resume without a grade has 0, or only the resumes graded for it."""
    paths, files = await list_jobs(workspace, jobs_folder), await list_resumes(workspace, resumes_folder)
    if not (summaries := await read_resumes(workspace, files)):
        shown = workspace.files.for_user(resumes_folder)
        raise RolefitError(f"There are no readable resumes in {shown}. Put them there.")
    qrels = _by_job(judgments, paths, files)
    jobs = {name: await read_job(workspace, paths[name]) for name in qrels}
    for opened in jobs.values():
        opened.check()
    pools = {name: list(qrels[name] if judged_only else files) for name in jobs}
    scores, escalated = await _score(workspace, jobs, pools, summaries)
    stored = workspace.store.documents.resumes([summary.id for summary in summaries.values()])
    resumes = {name: stored[summary.id] for name, summary in summaries.items() if summary.id in stored}
    baselines = await asyncio.to_thread(Baselines, resumes, (await workspace.models()).vectors)
    runs = {job: {SYSTEM: scores[job], **baselines.runs(jobs[job].job.text, pools[job])} for job in jobs}
    values = {system: _measure({job: runs[job][system] for job in jobs}, qrels) for system in runs[next(iter(jobs))]}
    ours = values[SYSTEM]
    return Experiment(
        jobs=len(jobs),
        resumes=len(files),
        not_read=sorted(files.keys() - resumes.keys()),
        escalated=escalated,
        figures={system: {m: estimate(list(v.values())) for m, v in own.items()} for system, own in values.items()},
        differences={
            system: {m: estimate([ours[m][job] - value for job, value in v.items()]) for m, v in own.items()}
            for system, own in values.items()
            if system != SYSTEM
        },
        per_job={job: {measure: v[job] for measure, v in ours.items() if job in v} for job in jobs},
    )


class Baselines:
    """The baseline rankers. Each compares the whole job with the whole resume, as a plain search tool would."""

    def __init__(self, resumes: Mapping[str, Resume], vectors: Vectors | None) -> None:
        self._names, self._vectors = list(resumes), vectors
        corpus = [tokenize(resume.blind) or [""] for resume in resumes.values()]
        self._tokens, self._bm25 = [set(tokens) for tokens in corpus], BM25L(corpus)
        chunks = ((each.sha256, [part.text for part in chunk(each, each.blind)]) for each in resumes.values())
        self._means = [_mean(vectors.of_passages(*pair)) for pair in chunks] if vectors else []

    def runs(self, job_text: str, pool: Collection[str]) -> dict[str, Run]:
        query = tokenize(job_text)
        asked = set(query)
        scores = {
            "token overlap": [len(asked & tokens) / len(asked | tokens) for tokens in self._tokens],
            "BM25": self._bm25.get_scores(query).tolist(),
        }
        if self._vectors:
            job = _mean(self._vectors.of_queries([line.strip() for line in job_text.splitlines() if line.strip()]))
            scores["dense"] = [float(job @ mean) for mean in self._means]
        runs = {system: dict(zip(self._names, each, strict=True)) for system, each in scores.items()}
        if self._vectors:
            orders = [sorted(self._names, key=runs[system].__getitem__, reverse=True) for system in ("BM25", "dense")]
            runs["BM25 + dense"] = dict(fuse(orders))
        return {system: {name: run.get(name, _UNREAD) for name in pool} for system, run in runs.items()}


def _mean(rows: Matrix) -> Matrix:
    total: Matrix = rows.sum(axis=0)
    return total / max(float(np.linalg.norm(total)), 1e-9)


def _by_job(judgments: list[Qrel], jobs: Collection[str], resumes: Collection[str]) -> dict[str, dict[str, float]]:
    qrels: dict[str, dict[str, float]] = {}
    for job, resume, grade, where in judgments:
        job, resume = find_file(job, jobs, "jobs/", where), find_file(resume, resumes, "resumes/", where)
        if qrels.setdefault(job, {}).setdefault(resume, grade) != grade:
            raise RolefitError(f"{where}: {resume} already has another grade for {job}. Keep one of the two.")
    return qrels


async def _score(
    workspace: Workspace, jobs: dict[str, OpenJob], pools: dict[str, list[str]], summaries: dict[str, DocumentSummary]
) -> tuple[dict[str, dict[str, float]], float]:
    """Return rolefit's scores and the share escalated."""
    scores = {job: dict.fromkeys(pool, _UNREAD) for job, pool in pools.items()}
    doubted = []
    async for job, resume, evaluation in evaluate_pairs(workspace, jobs, summaries, scores):
        scores[job][resume] = evaluation.scorecard.score
        doubted.append(bool(evaluation.scorecard.doubts))
    return scores, sum(doubted) / max(len(doubted), 1)


def _measure(runs: Mapping[str, Run], qrels: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
    """Return the figures by measure and then by job. A measure that is defined for no job is left out."""
    values = {
        name: {job: value for job, run in runs.items() if (value := measure(run, qrels[job])) is not None}
        for name, measure in MEASURES.items()
    }
    return {name: by_job for name, by_job in values.items() if by_job}
