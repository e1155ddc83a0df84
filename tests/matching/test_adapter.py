import numpy as np
import pytest

from rolefit.matching.adapter import load_adapter, terms_of
from rolefit.matching.findings import Bounds, Finding
from rolefit.matching.judge import choose
from rolefit.retrieval.keywords import tokenize
from rolefit.retrieval.vectors import Vectors
from tests.matching.judging import embedder


def shifted(texts):
    return load_adapter().statements(unshifted(texts), list(map(tokenize, texts)))


def unshifted(texts):
    return Vectors(embedder()).of_passages("someone", texts)


def test_a_texts_terms_are_its_words_and_pairs_once_each():
    assert terms_of(["bank", "loan", "bank", "loan"]) == ["bank", "loan", "bank loan", "loan bank"]


def test_a_vector_depends_on_its_own_text_alone_even_beside_texts_with_no_known_word():
    texts = ["zzqx", "Reconciled the bank accounts", "-", "Taught algebra", "qqzv"]
    assert shifted(texts) == pytest.approx(np.vstack([shifted([text]) for text in texts]), abs=1e-6)
    assert shifted(texts)[0] == pytest.approx(unshifted(texts)[0], abs=1e-3)


def test_a_resume_with_no_statement_has_no_vectors():
    assert shifted([]).shape == (0, 384)


@pytest.mark.parametrize(("firm", "status"), [(False, "missing"), (True, "partial")])
def test_the_model_may_lower_a_partial_unless_the_resume_says_it_outright(firm, status):
    some = Finding("partial", "Mentions ports.", firm=firm)
    assert choose(Bounds.exactly(some), {"missing": 0.8, "partial": 0.15, "met": 0.05}).status == status


def test_the_model_never_claims_more_than_the_rules_allow():
    some = Finding("partial", "Shows two years of five.")
    assert choose(Bounds.exactly(some), {"missing": 0.01, "partial": 0.01, "met": 0.98}) == some


@pytest.mark.parametrize(("met", "status"), [(0.45, "partial"), (0.53, "partial"), (0.57, "met")])
def test_met_is_claimed_only_where_it_is_clearly_more_likely_than_not(met, status):
    bounds = Bounds(Finding("missing", "Nothing shows this."), Finding("met", "The quoted line shows this."))
    assert choose(bounds, {"missing": (1 - met) / 2, "partial": (1 - met) / 2, "met": met}).status == status
