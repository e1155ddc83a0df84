import pytest

from rolefit.index.relevance import missing_words


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("baking of breads", None),
        ("phlebotomist", "Nothing really matched: no passage has “phlebotomist”."),
        ("rye bread", "None of these passages has “rye”"),
    ],
)
def test_a_search_by_meaning_says_which_words_its_hits_lack(query, said):
    notices = missing_words(query, ["Baked bread.", "Ordered flour."])
    assert notices[0].startswith(said) if said else notices == []
