import numpy as np

from rolefit.retrieval.local import LocalEmbedder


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
