"""`python -m training CORPUS` fits the built-in judge, and writes its numbers to rolefit/matching/data/."""

import json
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, get_args

import numpy as np

from rolefit.matching.fitted import Adapter, Mode, Weights
from training import judge, score
from training.adapter import fit_adapters
from training.corpus import FOLDS, WORK, Corpus

Result = TypeVar("Result")
_DATA = Path("rolefit/matching/data")


def kept(name: str, make: Callable[[], Result]) -> Result:
    """A slow step's result, from build/training if an earlier run left it there."""
    path = WORK / f"{name}.pickle"
    if not path.exists():
        path.write_bytes(pickle.dumps(make()))
    result: Result = pickle.loads(path.read_bytes())
    return result


def fit_mode(corpus: Corpus, mode: Mode, adapters: list[Adapter]) -> Weights:
    weights, examples = kept(mode, lambda: judge.examples_of(corpus, mode, adapters))
    examples += kept(f"{mode}-invented", lambda: judge.invented_examples(corpus, mode, weights, adapters))
    weights = judge.fitted_on(weights, [each for each in examples if not each.held_out])
    print(f"{mode}, held out: {judge.figures(weights, [each for each in examples if each.held_out])}")
    if mode == "tuned":
        print(*judge.learning_curve(weights, examples), sep="\n")
    judges = [judge.matcher(mode, weights, adapter) for adapter in adapters]
    jobs = [job for job in corpus.jobs if not job.held_out][:: 3 if mode == "tuned" else 6]
    ranked = [each for job in jobs if (each := score.rank(corpus, job, judges[job.fold])).job.requirements]
    role, points = score.fit_role(corpus, ranked, judges)
    for each_judge in judges:
        each_judge.weights = weights = weights._replace(role=role)
    print(f"{mode}: closeness of role deserves {points:.0f} points")
    if mode == "tuned":
        print(*score.report_constants(corpus, ranked, judges), sep="\n")
    unseen = [score.rank(corpus, job, judges[FOLDS]) for job in corpus.jobs if job.held_out]
    given = [score.scores(corpus, each, judges[FOLDS]) for each in unseen]
    print(f"{mode}, held out: Spearman {score.mean_spearman(unseen, given):.3f} over {len(unseen)} jobs", flush=True)
    return weights._replace(screen=score.fit_screen(corpus, ranked, judges))


def main(folder: Path) -> None:
    corpus = Corpus(folder)
    (_DATA / "rarity.json").write_text(json.dumps(judge.rarities(corpus), separators=(",", ":")) + "\n", "utf-8")
    adapters = kept("adapters", lambda: fit_adapters(corpus))
    np.savez(_DATA / "adapter.npz", **{name: rows.astype(np.float16) for name, rows in adapters[-1]._asdict().items()})
    fitted = {mode: fit_mode(corpus, mode, adapters)._asdict() for mode in get_args(Mode)}
    np.savez(
        _DATA / "judge.npz",
        **{f"{mode}.{name}": rows.astype(np.float32) for mode in fitted for name, rows in fitted[mode].items()},
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
