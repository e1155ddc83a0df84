"""Inputs that once broke a parser, and those that the fuzzer starts from. These tests need no atheris."""

import contextlib

import pytest

from tests.fuzz.parsers import PARSERS, REFUSALS

FINDINGS = [
    ("markup", "<html><p style='color:" + "(" * 2000 + "'>Ana"),
    ("markup", "<html><p style='width:" + "1" * 5000 + "'>Ana"),
    ("exports", "[" * 5000),
    ("exports", '{"basics": {"name": ' + "1" * 5000 + "}}"),
]


@pytest.mark.parametrize("name", PARSERS)
def test_the_fuzzer_starts_from_inputs_that_are_read(name):
    function, seeds = PARSERS[name]
    assert seeds
    for seed in seeds:
        function(seed)


@pytest.mark.parametrize(("name", "data"), FINDINGS, ids=[name for name, _ in FINDINGS])
def test_a_finding_is_read_or_refused(name, data):
    with contextlib.suppress(*REFUSALS):
        PARSERS[name][0](data.encode() if isinstance(data, str) else data)
