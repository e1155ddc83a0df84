import re

from rolefit.resume.lexicon import load, terms


def test_every_title_that_starts_with_a_plain_word_has_an_opening():
    titles = [title for level in load("degrees")["levels"].values() for title in level]
    words = [found[1] for title in titles if (found := re.match(r"(?:\(\?<[!=].*?\))*([a-z]{3,})", title))]
    openings = tuple(terms("degrees", "openings"))
    assert words
    assert [word for word in words if not word.startswith(openings)] == []
