import random
from pathlib import Path

import numpy as np
import pytest

from rolefit.errors import RolefitError
from rolefit.hub import model_file
from rolefit.retrieval import local
from rolefit.retrieval.local import LocalEmbedder
from rolefit.retrieval.vectors import Vectors
from tests.support import PROJECT


def test_a_vector_is_the_same_whatever_was_embedded_before_or_beside_it():
    texts = ["Reconciled the ledger.", "Welder", "WELDER", "The ledger reconciled.", "Welder"]
    embedder = LocalEmbedder()
    together = embedder.embed(texts, query=False)
    assert len({row.tobytes() for row in together}) == 3
    expected = together.copy()
    together[:] = 0  # a caller's rows are its own
    assert np.array_equal(embedder.embed(texts, query=False), expected)
    other = LocalEmbedder(threads=1)
    assert np.array_equal([other.embed([text], query=False)[0] for text in reversed(texts)], expected[::-1])


def texts_of_every_length():
    chance, words = random.Random(0), (PROJECT / "resumes/alice_chen.txt").read_text(encoding="utf-8").split()
    return [" ".join(chance.choices(words, k=count)) for count in [*range(40), *range(1, 12), 90, 400]]


def test_a_batch_gives_each_text_the_very_vector_that_it_gets_alone():
    texts, alone = texts_of_every_length(), LocalEmbedder(threads=1)
    assert np.array_equal(LocalEmbedder().embed(texts, query=False), [alone.embed([t], query=False)[0] for t in texts])


def test_the_graph_comes_closer_to_full_precision_than_the_download_s_own_int8_graph():
    texts, embedder = texts_of_every_length(), LocalEmbedder(tuned=False)
    vectors = embedder.embed(texts, query=False)
    import onnxruntime  # after the embedder, which turns its telemetry off

    def unit_vectors_by(file):
        reference = onnxruntime.InferenceSession(model_file(local.REPOSITORY, local.REVISION, file))
        for text in texts:
            ids = np.array([embedder.tokens(text)])
            inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            expected = reference.run(None, inputs)[0][0].mean(axis=0)
            yield expected / np.linalg.norm(expected)

    exact, int8 = (np.array([*unit_vectors_by(file)]) for file in ("onnx/model.onnx", local.INT8_MODEL))
    ours = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True) * exact).sum(axis=1)
    theirs = (int8 * exact).sum(axis=1)
    assert ours.min() > 0.98 and (ours > theirs).mean() > 0.9


@pytest.mark.parametrize("damaged", ["tokenizer.json", "onnx/model_quantized.onnx"])
@pytest.mark.parametrize("bytes_kept", [0, 1000])
def test_a_download_that_was_cut_short_is_named_as_damage(damaged, bytes_kept, tmp_path, monkeypatch):
    def copy_of(repository, revision, name):
        copy = tmp_path / "snapshots" / revision / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        whole = Path(model_file(repository, revision, name)).read_bytes()
        copy.write_bytes(whole[:bytes_kept] if name == damaged else whole)
        return str(copy)

    monkeypatch.setattr(local, "model_file", copy_of)
    with pytest.raises(RolefitError) as raised:
        LocalEmbedder().embed(["Welder"], query=False)
    assert str(raised.value) == f"The embedding model is damaged. Delete {tmp_path} to download it again."


def test_the_tuned_layers_take_effect_under_a_name_of_their_own():
    texts = ["Phlebotomist", "Drew blood samples from patients", "Drew floor plans"]
    embedders = LocalEmbedder(tuned=False), LocalEmbedder()
    plain, tuned = (Vectors(each).of_queries(texts) for each in embedders)
    assert embedders[0].name != embedders[1].name
    assert 0.6 < (plain * tuned).sum(axis=1).min() < 0.98
    assert tuned[0] @ (tuned[1] - tuned[2]) > 0
