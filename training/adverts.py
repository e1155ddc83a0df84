"""Fits the classifier of an advert's lines: `python -m training.adverts CORPUS_DIR`.

CORPUS_DIR holds adverts.jsonl.gz, with an `id` and a `text` a row. labels/adverts.jsonl gives, for each id, the ranges
of that text that are a must, a nice, a duty, something to ask, a heading or the title. They are model-labelled.

The weights that find lost line breaks come first, since they decide what the lines are. They are fitted on everything,
and written to rolefit/advert/data/breaks.json. The networks are then fitted without one fold of the adverts, and the
whole reader is measured on that fold. Last, they are fitted on everything, and written to classifier.npz beside it.
"""

import argparse
import json
import math
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch

from rolefit.advert.classifier import LineClassifier
from rolefit.advert.features import EDGE, UNKNOWN, tokens
from rolefit.hub import model_file
from rolefit.matching.wording import DATA as MATCHING_DATA
from rolefit.retrieval.keywords import STOP_WORDS
from rolefit.retrieval.local import REPOSITORY, REVISION, LocalEmbedder
from training.advert_breaks import fit_breaks
from training.advert_data import HERE, Example, LabelledAdvert, corpus, fictional, fictional_parts
from training.advert_figures import figures
from training.advert_network import fit_network

WEIGHTS = HERE.parent / "rolefit/advert/data/classifier.npz"
BREAKS = WEIGHTS.with_name("breaks.json")
HELD_OUT_FOLD = 0
NETWORKS = 5
FICTIONAL_REPEATS = 3
LEAST_ADVERTS = 3
"""A word or phrase of the corpus is stored only if this many adverts have it, which keeps out names."""
GENERAL_WORDS = 13_000
"""The commonest words of the embedder's own vocabulary are stored too."""
DIMENSIONS = 96
VECTOR_STEP = 0.4
"""Word vectors are rounded to this share of their spread. So coarse a step halves the file."""


def fit(adverts: list[LabelledAdvert]) -> dict[str, np.ndarray]:
    """Returns the arrays that `LineClassifier` reads."""
    real, made_up = ([advert.example() for advert in group] for group in (adverts, fictional()))
    counts = Counter(word for example in real for word in _words(example))
    words = _vocabulary(counts, made_up)
    vectors = np.round(_word_vectors(words, counts) / VECTOR_STEP).astype(np.int8)
    vocabulary = {word: number for number, word in enumerate(words)}
    examples = real + made_up * FICTIONAL_REPEATS
    networks = [fit_network(examples, vocabulary, vectors * VECTOR_STEP, seed) for seed in range(NETWORKS)]
    stored = {"words": _packed(words), "phrases": _packed(_phrases(real))}
    stored |= {"vectors": vectors, "vectors.scale": np.array(VECTOR_STEP, dtype=np.float32)}
    for name in networks[0]:
        weights = np.stack([network[name] for network in networks])
        scale = np.abs(weights).max(axis=-1, keepdims=True) / 63
        stored |= {name: np.round(weights / scale).astype(np.int8), f"{name}.scale": scale}
    return stored


def _words(example: Example) -> set[str]:
    return {token.lower() for line, _ in example for token in tokens(line.text)}


def _vocabulary(counts: Counter[str], made_up: list[Example]) -> list[str]:
    tokenizer = json.loads(Path(model_file(REPOSITORY, REVISION, "tokenizer.json")).read_text(encoding="utf-8"))
    ranks = tokenizer["model"]["vocab"]
    general = [word for word in sorted(ranks, key=ranks.get) if word.isascii() and word.isalpha()]
    parts = {token.lower() for pool in fictional_parts().values() for text in pool for token in tokens(text)}
    common = {word for word, count in counts.items() if count >= LEAST_ADVERTS}
    return [UNKNOWN, EDGE, *sorted(common.union(general[:GENERAL_WORDS], parts, *map(_words, made_up)))]


def _word_vectors(words: list[str], counts: Counter[str]) -> np.ndarray:
    """Embeds each word alone, and keeps the principal components, with more say for the words that adverts use."""
    vectors = LocalEmbedder(tuned=False).embed(words[2:], query=False)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    weights = np.array([1 + min(counts[word], 20) for word in words[2:]])
    vectors -= np.average(vectors, axis=0, weights=weights)
    _, spread, axes = np.linalg.svd(vectors * np.sqrt(weights)[:, None], full_matrices=False)
    reduced = vectors @ axes[:DIMENSIONS].T / np.sqrt(spread[:DIMENSIONS])
    return np.vstack([np.zeros((2, DIMENSIONS)), reduced / reduced.std()])


def _phrases(examples: list[Example]) -> list[str]:
    """Returns the pairs of words that belong together: the judge's phrases, and the corpus's collocations."""
    texts = [" ; ".join(line.text for line, kind in example if kind != "nothing") for example in examples]
    pairs = Counter(pair for text in texts for pair in _pairs(text))
    singles = Counter(word for text in texts for word in set(re.findall(r"\w+", text.lower())))
    found = {
        (first, second)
        for (first, second), count in pairs.items()
        if count >= LEAST_ADVERTS and count >= 0.15 * math.sqrt(singles[first] * singles[second])
    }
    for file in (MATCHING_DATA / "vocabulary").iterdir():
        found |= _pairs(re.sub(r"(?m)^#.*|[][]", "", file.read_text(encoding="utf-8")))
    return sorted(" ".join(pair) for pair in found)


def _pairs(text: str) -> set[tuple[str, str]]:
    runs = re.findall(r"\w+(?: \w+)+", text.lower())
    return {pair for run in runs for pair in pairwise(run.split()) if STOP_WORDS.isdisjoint(pair)}


def _packed(entries: list[str]) -> np.ndarray:
    return np.frombuffer("\n".join(entries).encode(), dtype=np.uint8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, metavar="CORPUS_DIR")
    parser.add_argument("--measure-only", action="store_true", help="print the held-out figures, and write nothing")
    options = parser.parse_args()
    if not (options.corpus / "adverts.jsonl.gz").is_file():
        parser.error(f"{options.corpus} has no adverts.jsonl.gz. Give the folder that holds the corpus.")
    torch.set_num_threads(1)  # more threads add in another order, and give other weights
    adverts = corpus(options.corpus)
    if not options.measure_only:
        BREAKS.write_text(json.dumps(fit_breaks(adverts + fictional()), separators=(",", ":")), encoding="utf-8")
    held_out = [advert for advert in adverts if advert.fold == HELD_OUT_FOLD]
    classifier = LineClassifier(fit([advert for advert in adverts if advert.fold != HELD_OUT_FOLD]))
    shares = ", ".join(f"{name} {value:.3f}" for name, value in figures(held_out, classifier).items())
    print(f"{len(held_out)} held-out adverts of {len(adverts)}: {shares}", flush=True)
    if not options.measure_only:
        np.savez_compressed(WEIGHTS, allow_pickle=False, **fit(adverts))
        print(f"Wrote {WEIGHTS}, {WEIGHTS.stat().st_size / 1e6:.2f} MB.")


if __name__ == "__main__":
    main()
