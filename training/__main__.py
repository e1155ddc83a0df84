"""`python -m training CORPUS OCCUPATIONS` fits the built-in judge, and writes its numbers to rolefit/matching/data/."""

import json
import pickle
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar, get_args

import numpy as np
import torch

from rolefit.matching.adapter import Adapter
from rolefit.matching.fitted import Mode, Weights
from training import adapter, judge, pairs, score
from training.corpus import FOLDS, WORK, Corpus

Result = TypeVar("Result")
_DATA = Path("rolefit/matching/data")
_FEWEST_RESUMES = 3
"""A job with fewer unseen resumes says little about their order."""


def kept(name: str, make: Callable[[], Result]) -> Result:
    """A slow step's result, from build/training if an earlier run left it there."""
    path = WORK / f"{name}.pickle"
    if not path.exists():
        path.write_bytes(pickle.dumps(make()))
    result: Result = pickle.loads(path.read_bytes())
    return result


def fit_words(corpus: Corpus, occupations: Path) -> tuple[list[str], torch.Tensor]:
    sources = pairs.occupation_pairs(occupations)
    terms = adapter.choose_terms(pairs.documents(corpus, sources))
    return terms, adapter.fit_words(terms, sources + pairs.corpus_pairs(corpus))


def fit_adapters(corpus: Corpus, occupations: Path) -> list[adapter.Stored]:
    """An adapter without each fold, and last the one to ship."""
    words, pools = kept("terms", lambda: fit_words(corpus, occupations)), adapter.read_judged(corpus)
    return [kept(f"adapter-{n}", partial(adapter.fit_adapter, pools, *words, n)) for n in range(FOLDS + 1)]


def fit_mode(corpus: Corpus, mode: Mode, adapters: list[Adapter]) -> Weights:
    weights, examples = kept(mode, lambda: judge.examples_of(corpus, mode, adapters))
    examples += kept(f"{mode}-invented", lambda: judge.invented_examples(corpus, mode, weights, adapters))
    weights = judge.fitted_on(weights, [each for each in examples if not each.held_out])
    print(f"{mode}, training jobs: {judge.figures(weights, [e for e in examples if e.job and not e.held_out])}")
    for name, asked in ("qualifications and duties", False), ("general abilities and conditions", True):
        held = [each for each in examples if each.job and each.held_out and (each.text in each.job.questions) == asked]
        print(f"{mode}, held-out {name}: {judge.figures(weights, held)}", flush=True)
    judges = [judge.matcher(mode, weights, each) for each in adapters]
    first = {job.text: job for job in reversed(corpus.jobs)}  # later pools were graded on only some of the lines
    jobs = [job for job in first.values() if not job.held_out and len(job.unseen) >= _FEWEST_RESUMES]
    ranked = [score.rank(corpus, job, judges) for job in jobs[:: 1 if mode == "tuned" else 3]]
    ranked = [each for each in ranked if each.job.advertised]
    role, points = score.fit_role(corpus, ranked, judges)
    for each_judge in judges:
        each_judge.weights = weights = weights._replace(role=role)
    print(f"{mode}: closeness of role deserves {points:.0f} points")
    if mode == "tuned":
        fitted = [each for each in examples if each.job and not each.held_out and each.text not in each.job.questions]
        print(f"met needs a chance over {judge.bar_for_met(weights, fitted)}")
        print(*score.report_constants(corpus, ranked, judges), sep="\n")
    unseen = [score.rank(corpus, job, judges) for job in first.values() if job.held_out]
    given = [score.scores(corpus, each, judges) for each in unseen]
    print(f"{mode}, held out: Spearman {score.mean_spearman(unseen, given):.3f} over {len(unseen)} jobs", flush=True)
    return weights._replace(screen=score.fit_screen(corpus, ranked, judges))


def main(folder: Path, occupations: Path) -> None:
    torch.set_num_threads(1)  # more threads add in another order, and give other weights
    corpus = Corpus(folder)
    (_DATA / "rarity.json").write_text(json.dumps(judge.rarities(corpus), separators=(",", ":")) + "\n", "utf-8")
    stored = fit_adapters(corpus, occupations)
    np.savez_compressed(_DATA / "adapter.npz", allow_pickle=False, **stored[-1])
    fitted = {mode: fit_mode(corpus, mode, list(map(Adapter, stored)))._asdict() for mode in get_args(Mode)}
    np.savez(
        _DATA / "judge.npz",
        **{f"{mode}.{name}": rows.astype(np.float32) for mode in fitted for name, rows in fitted[mode].items()},
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
