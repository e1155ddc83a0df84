"""Fits the built-in judge for each mode: word rarities, the choice of quotes, years, and the network for the status.

The features come from the real `Matcher`. Each verdict is seen through an adapter that was fitted on neither its job
nor its resume, so that the network learns how far to trust the adapter on new ones.
"""

import datetime
import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from rolefit.documents.model import Document
from rolefit.matching.adapter import Adapter
from rolefit.matching.features import features
from rolefit.matching.findings import Bounds
from rolefit.matching.fitted import STATUSES, Mode, Numbers, Weights
from rolefit.matching.judge import bounds_of, choose
from rolefit.matching.matcher import Matcher
from rolefit.matching.model import BlindResume
from rolefit.matching.pair import Pair
from rolefit.matching.vocabulary import load_vocabulary
from rolefit.model import Requirement
from rolefit.parsing import parse_resume
from rolefit.retrieval.keywords import tokenize
from training.corpus import (
    AS_OF,
    Corpus,
    Label,
    LabelledJob,
    Readings,
    cached_vectors,
    overlaps,
    read_jsonl,
    resume_fold,
)

CASES = Path("tests/matching/cases/development.jsonl")
"""Short fictional cases of negation, intent and the like, which real resumes seldom have."""
_CASES_AS_OF = datetime.date(2026, 12, 1)
_LEAST_RESUMES = 8
"""A rarer word is not listed, so that no resume's own words are shipped."""
_PRECISION = 0.8
_ONE_IN = 8
_FICTIONAL_COPIES = 5
_SHORTENED = 2
"""One job in so many also gives shortened resumes. More would make the network unsure of whole ones."""
_ALLOWED = {"N": (True, False, False), "P": (False, True, False), "M": (False, False, True)}


class Example(NamedTuple):
    job: LabelledJob | None
    """None for a fictional case or a shortened resume."""
    text: str
    resume: str
    features: list[float]
    bounds: Bounds
    allowed: tuple[bool, bool, bool]
    """Which of `STATUSES` the label allows."""

    @property
    def held_out(self) -> bool:
        return bool(self.job and self.job.held_out)


def rarities(corpus: Corpus) -> dict[str, float]:
    counts = Counter(token for id in corpus.texts for token in set(tokenize(corpus.resume(id).text)))
    size = len(corpus.texts)
    common = sorted(token for token, count in counts.items() if count >= _LEAST_RESUMES and token.isalpha())
    return {
        token: round(math.log(size / counts[token]) / math.log(size / _LEAST_RESUMES), 2) or 0.01 for token in common
    }


def matcher(mode: Mode, weights: Weights, adapter: Adapter | None, as_of: datetime.date = AS_OF) -> Matcher:
    vectors = None if mode == "words" else cached_vectors(tuned=mode == "tuned")
    return Matcher(vectors, load_vocabulary(), as_of, Readings(), (weights, adapter if mode == "tuned" else None))


def pair_of(
    judge: Matcher, blind: BlindResume, text: str, title: str = "", lines: Sequence[str] = (), advert: str = ""
) -> Pair:
    blind.job_title, blind.advert, blind.advertised = title, advert or "\n".join([title, *lines]), tuple(lines)
    requirement = Requirement(id="R1", text=text, priority="must")
    return judge.pair(blind, requirement, judge.decide_retrieval(blind, [requirement], 1)[0])


def _as_advertised(job: LabelledJob, chance: random.Random) -> tuple[str, list[str], str]:
    """The job's title, lines and text. Now and then it gets no title or only a few words, as some jobs have."""
    kind = chance.randrange(_ONE_IN)
    brief = sorted(job.judged, key=len)[: chance.randint(0, 4)]
    return (job.title, brief, "") if kind == 1 else (job.title if kind else "", job.lines, job.text)


def labelled_pairs(
    corpus: Corpus, jobs: Sequence[LabelledJob], judges: Sequence[Matcher]
) -> Iterator[tuple[LabelledJob, Label, int, Pair]]:
    """`judges` has a matcher for each fold."""
    for job in jobs:
        for id, label in job.unseen.items():
            advertised = _as_advertised(job, random.Random(id + job.title))
            for line, text in enumerate(job.judged):
                pair = pair_of(judges[resume_fold(id)], corpus.resume(id), text, *advertised)
                if label.status[line] != "-" and pair.asked.clauses:
                    yield job, label, line, pair


def fit_quotes(corpus: Corpus, jobs: Sequence[LabelledJob], judges: Sequence[Matcher]) -> Numbers:
    """A conditional logit: which of the retrieved statements did the labeller give as the proof?"""
    rows, proofs = [], []
    for _, label, line, pair in labelled_pairs(corpus, jobs, judges):
        parts = [pair.analysis.statements[place] for place in pair.retrieved]
        proof = [overlaps((each.start, each.end), label.proof[line]) for each in parts]
        if any(proof):
            rows.append(torch.tensor(pair.quote_features(pair.closeness, pair.retrieved)))
            proofs.append(torch.tensor(proof))
    given, wanted = (nn.utils.rnn.pad_sequence(each, batch_first=True) for each in (rows, proofs))
    weights = torch.zeros(given.shape[-1], dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.Adam([weights], 0.1)
    for _ in range(400):
        odds = (given @ weights).masked_fill(~given.any(-1) & ~wanted, -1e4).log_softmax(-1)
        optimizer.zero_grad()
        (-odds.masked_fill(~wanted, -1e4).logsumexp(-1).mean()).backward()
        optimizer.step()
    return weights.detach().numpy()


def fit_relevance(corpus: Corpus, jobs: Sequence[LabelledJob], judges: Sequence[Matcher]) -> Numbers:
    """The closeness from which a position's years count. A wrong refusal weighs double, since no model can undo it."""
    pairs = [
        (pair_of(judges[job.fold], corpus.resume(id), text), label.status[line] == "M")
        for job in jobs
        for id, label in job.unseen.items()
        for line, text in enumerate(job.judged)
        if "year" in text and label.status[line] in "MP"
    ]

    def cost(threshold: float) -> int:
        total = 0
        for pair, met in (each for each in pairs if each[0].asked.clauses):
            pair.weights = pair.weights._replace(relevant=np.array([threshold]))
            total += (1 + met) * ((bounds_of(pair).most.status == "met") != met)
        return total

    return np.array([min(np.arange(0.1, 1.6, 0.1), key=cost)])


def example(job: LabelledJob | None, pair: Pair, allowed: tuple[bool, bool, bool]) -> Example:
    bounds = bounds_of(pair)
    return Example(
        job, pair.asked.text, pair.analysis.resume.sha256, list(features(pair, bounds).values()), bounds, allowed
    )


def fictional_examples(judge: Matcher) -> Iterator[Example]:
    for number, case in enumerate(read_jsonl(CASES)):
        resume = parse_resume(Document("txt", f"Sam Taylor\nsam@example.com\n\n{case['resume']}"), f"case {number}")
        text = case["requirement"]
        pair = pair_of(judge, BlindResume(resume=resume), text, "Open Role" * (number % 3 > 0), [text])
        if pair.asked.parsed.alternatives:
            may_be_partial = not case["met"] and bounds_of(pair).most.status != "missing"
            yield example(None, pair, (not case["met"], may_be_partial, case["met"]))


def shortened_examples(corpus: Corpus, jobs: Sequence[LabelledJob], judges: Sequence[Matcher]) -> Iterator[Example]:
    """Resumes cut down to their proof, or to their nearest misses, which keeps the label.

    Nearly all the labelled resumes are long. Without these the network would learn that a short one shows nothing.
    """
    for job in jobs:
        judge, chance = judges[job.fold], random.Random(job.text)
        for id, label in job.unseen.items():
            line = chance.randrange(len(job.judged))
            whole = pair_of(judge, corpus.resume(id), job.judged[line], job.title, job.lines)
            if label.status[line] == "-" or not whole.asked.skills or any(each.months for each in whole.asked.skills):
                continue
            parts = whole.analysis.statements
            proof = [n for n, each in enumerate(parts) if overlaps((each.start, each.end), label.proof[line])]
            kept = {*(proof or whole.retrieved[: chance.randint(1, 2)]), *whole.analysis.titles[:1]}
            dropped = [(each.start, each.end) for place, each in enumerate(parts) if place not in kept]
            lines = chance.choice([job.lines, sorted(job.judged, key=len)[:3]])
            blind = BlindResume(resume=corpus.resume(id).resume, ignored=dropped)
            yield example(
                None,
                pair_of(judge, blind, job.judged[line], chance.choice([job.title, job.title, ""]), lines),
                _ALLOWED[label.status[line]],
            )


def fit_network(
    examples: Sequence[Example], hidden: int = 48, members: int = 4, epochs: int = 14
) -> tuple[Numbers, Numbers]:
    """Several small networks, averaged into one. The features' scaling is folded into the first layer."""
    given = torch.tensor([each.features for each in examples], dtype=torch.float32)
    allowed = torch.tensor([each.allowed for each in examples])
    mean, spread = given.mean(0), given.std(0).clamp(min=0.1)
    firsts, seconds, biases = [], [], []
    for seed in range(members):
        torch.manual_seed(seed)
        first, second = nn.Linear(given.shape[1], hidden), nn.Linear(hidden, len(STATUSES))
        network = nn.Sequential(first, nn.ReLU(), nn.Dropout(0.1), second)
        batches = [batch for _ in range(epochs) for batch in torch.randperm(len(given)).split(256)]
        optimizer = torch.optim.AdamW(network.parameters(), 5e-3, weight_decay=0.2)
        for step, batch in enumerate(batches):
            odds = network((given[batch] - mean) / spread).log_softmax(-1)
            optimizer.param_groups[0]["lr"] = 5e-3 * (1 - step / len(batches))
            optimizer.zero_grad()
            (-odds.masked_fill(~allowed[batch], -1e4).logsumexp(-1)).mean().backward()
            optimizer.step()
        firsts.append(torch.cat([(first.weight / spread).T, (first.bias - first.weight @ (mean / spread))[None]]))
        seconds.append(second.weight.T / members)
        biases.append(second.bias / members)
    return torch.cat(firsts, 1).detach().numpy(), torch.cat(
        [*seconds, torch.stack(biases).sum(0)[None]]
    ).detach().numpy()


def examples_of(corpus: Corpus, mode: Mode, adapters: Sequence[Adapter]) -> tuple[Weights, list[Example]]:
    """Fit the weights that the features depend on, and then compute the features of every labelled verdict."""
    fitting, blank = [job for job in corpus.jobs if not job.held_out], np.zeros(0)
    judges = [matcher(mode, Weights(blank, blank, blank, blank, blank, blank), adapter) for adapter in adapters]

    def use(**fitted: Numbers) -> None:
        for judge in judges:
            judge.weights = judge.weights._replace(**fitted)

    use(quote=fit_quotes(corpus, fitting[::5], judges))
    use(relevant=fit_relevance(corpus, fitting, judges))
    real = [
        example(job, pair, _ALLOWED[label.status[line]])
        for job, label, line, pair in labelled_pairs(corpus, corpus.jobs, judges)
    ]
    return judges[-1].weights, real


def invented_examples(corpus: Corpus, mode: Mode, weights: Weights, adapters: Sequence[Adapter]) -> list[Example]:
    """The fictional cases, several times over since they are few, and the shortened resumes."""
    fictional = list(fictional_examples(matcher(mode, weights, adapters[-1], _CASES_AS_OF)))
    jobs = [job for job in corpus.jobs if not job.held_out][:: _SHORTENED if mode == "tuned" else 1]
    return [
        *fictional * _FICTIONAL_COPIES,
        *shortened_examples(corpus, jobs, [matcher(mode, weights, each) for each in adapters]),
    ]


def fitted_on(weights: Weights, examples: Sequence[Example]) -> Weights:
    hidden, output = fit_network(examples)
    return weights._replace(hidden=hidden, output=output)


def bar_for_met(weights: Weights, examples: Sequence[Example]) -> float:
    """The least chance, in steps of 0.05, above which four in five claims of met are right."""
    chances = [(each, weights.probabilities(each.features)) for each in examples]

    def precision(bar: float) -> float:
        return fmean(each.allowed[-1] for each, chance in chances if choose(each.bounds, chance, bar).status == "met")

    return next(bar for bar in (step / 20 for step in range(10, 20)) if precision(bar) >= _PRECISION)


def figures(weights: Weights, examples: Sequence[Example]) -> str:
    rows = []
    for each in examples:
        probabilities = weights.probabilities(each.features)
        status = choose(each.bounds, probabilities).status
        rows.append((status, STATUSES[each.allowed.index(True)], probabilities.get(status, 0.5)))
    given, truth, confidence = map(np.array, zip(*rows, strict=True))
    right, opposite = (
        given == truth,
        ((given == "met") & (truth == "missing")) | ((given == "missing") & (truth == "met")),
    )
    tenths = [(confidence * 10).astype(int) == tenth for tenth in range(11)]
    miscalibration = sum(abs((confidence - right)[band].sum()) for band in tenths) / len(rows)
    return (
        f"{len(rows):,} verdicts, exact {right.mean():.3f}, met precision {right[given == 'met'].mean():.3f}, "
        f"recall {right[truth == 'met'].mean():.3f}, opposite {opposite.mean():.3f}, "
        f"calibration error {miscalibration:.3f}"
    )
