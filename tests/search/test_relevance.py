import pytest

from rolefit.service.library import Hit, Results
from rolefit.service.relevance import checked


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("baking of breads", None),
        ("phlebotomist", "Nothing really matched: no passage has “phlebotomist”."),
        ("rye bread", "None of these passages has “rye”"),
    ],
)
def test_a_search_by_meaning_says_which_words_its_hits_lack(query, said):
    ranks = {"score": 1, "rank": 1, "keyword_rank": None, "dense_rank": 1}
    hit = Hit(path="tess.txt", doc_type="resume", name=None, section="experience", text="Baked bread.", **ranks)
    notices = checked(Results(hits=[hit], indexed=1, not_indexed=0), query).notices
    assert notices[0].startswith(said) if said else notices == []
