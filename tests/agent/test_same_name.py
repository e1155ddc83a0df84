"""Which two names may be one person's, as when their resumes share a phone."""

import pytest

from rolefit.agent.accounting import same_name


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("J. Smith", "John Smith", True),
        ("Smith, J. A.", "John Adam Smith", True),
        ("John Smith", "John A. Smith", True),
        ("José Ruiz", "Jose R.", True),
        ("S. Smith", "John Smith", False),
        ("Anna Smith", "John A. Smith", False),
        ("John Smith Jr", "John Smith Sr", False),
        (None, "John Smith", False),
    ],
)
def test_an_initial_stands_for_one_word_in_its_own_place(one, other, same):
    assert same_name(one, other) is same
    assert same_name(other, one) is same
