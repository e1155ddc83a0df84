"""The built-in judge in this process, and its figures on the made-up cases: `python -m tests.matching.judging`."""

import functools
import hashlib
import json
import statistics
from collections import defaultdict
from datetime import date
from pathlib import Path

from rolefit.advert.reader import parse_jd
from rolefit.documents.model import Document
from rolefit.matching.confidence import MAX_ATTEMPTS, worth_retrying
from rolefit.matching.manipulation import inspect
from rolefit.matching.matcher import Matcher
from rolefit.matching.model import BlindResume
from rolefit.matching.vocabulary import load_vocabulary
from rolefit.model import Requirement
from rolefit.parsing import parse_resume
from rolefit.retrieval.local import LocalEmbedder
from rolefit.retrieval.vectors import Vectors

AS_OF = date(2026, 12, 1)
CONTACT = "Sam Taylor\nsam@example.com\n\n"
BANDS = [(0.0, 0.7), (0.7, 0.9), (0.9, 1.01)]


def parsed(text):
    return parse_resume(Document("txt", text), hashlib.sha256(text.encode()).hexdigest())


@functools.cache
def embedder():
    return LocalEmbedder()


@functools.cache
def matcher(by_meaning=False):
    return Matcher(Vectors(embedder()) if by_meaning else None, load_vocabulary(), AS_OF)


def assess(judge, subject, requirements):
    found = []
    for requirement in requirements:
        for attempt in range(1, MAX_ATTEMPTS + 1):
            retrievals = judge.decide_retrieval(subject, [requirement], attempt)
            [assessment] = judge.compare_resume_jd(subject, [requirement], retrievals)
            if not worth_retrying(assessment):
                break
        found.append(assessment)
    return found


def verdicts(requirement, resume, judge=None):
    job = parse_jd(f"Open Role\n\nRequirements:\n- {requirement}\n")
    return assess(judge or matcher(), inspect(parsed(CONTACT + resume), job), job.requirements)


def verdict(requirement, resume, judge=None):
    [assessment] = verdicts(requirement, resume, judge)
    return assessment


def judged(requirement, resume, title=""):
    blind = BlindResume(resume=parsed(CONTACT + resume), job_title=title)
    return assess(matcher(by_meaning=True), blind, [Requirement(id="R1", text=requirement, priority="must")])[0]


def scorecard(job_text, resume_text, judge=None):
    judge, job = judge or matcher(), parse_jd(job_text)
    subject = inspect(parsed(resume_text), job)
    return judge.score_comparison(subject, job, assess(judge, subject, job.requirements))


def job_with(*bullets, title="Engineer", dates="2019 - 2024"):
    return f"Experience\n{title}, Eastgate Ltd, {dates}\n" + "".join(f"- {bullet}\n" for bullet in bullets) + "\n"


def listed(heading, line):
    return job_with("Kept the records.") + f"{heading}\n{line}\n"


def holds(line):
    return listed("Certifications", line)


@functools.cache
def outcomes(name, by_meaning):
    """For each case of a file: the case, its first assessment, and whether the judge was right."""
    rows = (Path(__file__).parent / "cases" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    found = []
    for case in map(json.loads, rows):
        assessments = verdicts(case["requirement"], case["resume"], matcher(by_meaning))
        found.append((case, assessments[0], all(each.status == "met" for each in assessments) == case["met"]))
    return found


def calibration(judged):
    """For each band of confidence: how many cases, their mean confidence, and the share that was right."""
    bands = [[(a.confidence, right) for _, a, right in judged if low <= a.confidence < high] for low, high in BANDS]
    return [(len(band), *map(statistics.fmean, zip(*band, strict=True))) for band in bands]


def main():
    for name in ("development", "held_out"):
        for by_meaning in (True, False):
            judged, by_kind = outcomes(name, by_meaning), defaultdict(list)
            for case, _, right in judged:
                by_kind[case["kind"]].append(right)
            share = statistics.fmean(right for *_, right in judged)
            print(f"{name}, {'MiniLM' if by_meaning else 'keywords alone'}: {share:.1%} of {len(judged)}")
            print("  " + ", ".join(f"{kind} {sum(each)}/{len(each)}" for kind, each in by_kind.items()))
            for (low, _), (count, confidence, right) in zip(BANDS, calibration(judged), strict=True):
                print(f"  confidence from {low}: {count} cases, mean {confidence:.2f}, right {right:.2f}")


if __name__ == "__main__":
    main()
