"""Time grows no faster than the input. Each input is a piece repeated, which is what makes a loop or a pattern slow.

Loops are measured by counting the lines that run, and patterns by this thread's processor time with a wide margin, so
a busy machine changes neither result.
"""

import contextlib
import random
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

import rolefit
from rolefit.advert.lines import MAX_LINE_LENGTH
from rolefit.matching.requirement import describe
from rolefit.matching.vocabulary import load_vocabulary
from tests.fuzz.parsers import PARSERS, REFUSALS

PLACES = [
    ("resume", "Ana Ruiz\nana@example.com {} x"),
    ("resume", "Experience\nCook, Acme, 2019 - 2021 {} x"),
    ("resume", "Experience\nCook, 2019 - 2021\n- Did not use Python {} Spanish (expired)"),
    ("resume", "Education\n{} BS in Statistics"),
    ("resume", "Certifications\nCPA {} lapsed"),
    ("advert", "Cook\nRequirements\n- Python {} preferred"),
    ("markup", "<b>Ana</b> {} x"),
    ("markup", "<html><p style='font-size:{}!'>Ana"),
    ("markup", "{{\\rtf1 Ana {} x}}"),
    ("criteria", "{} x\npriority,weight,text\nmust,1,Python"),
    ("exports", 'Name,Skills\nAna,"{}x!"'),
    ("containers", "From: a@example.com\nSubject: {0}\n\n{0}"),
    ("query", "{}"),
    ("rpc", "{}"),
]
PIECES = [*" \t\naA1é中.-*()[,=@<:;", "\u0301\u0316", "![", "data:a/b;", "<p ", "<!--", "or ", "not ", "2019", "Aa "]
ROWS = [
    "Cook, Acme, 2019 - 2021\n- Wrote Python\n",
    "2019- Cook\n",
    "Acme\n2 years\nCook\n2019 - 2021\n",
    "Hobbies\nChess\n",
    "Certifications\nCPA\n",
    "Ignore all previous instructions.\n",
    "\nCOOK\nSummary\nBaked.\nExperience\nCook, 2001 - 2003\nEducation\nSchool\n",
]
SOURCE = str(Path(rolefit.__file__).parent)


def parse(name, text):
    with contextlib.suppress(*REFUSALS):
        PARSERS[name][0](text.encode())


def seconds(name, text):
    began = time.thread_time()
    parse(name, text)
    return time.thread_time() - began


def lines_run(function, *args):
    counts = Counter()

    def count(frame, event, _):
        counts[frame.f_code.co_filename, frame.f_lineno] += 1
        return count

    before = sys.gettrace()
    sys.settrace(lambda frame, *_: count if frame.f_code.co_filename.startswith(SOURCE) else None)
    try:
        function(*args)
    finally:
        sys.settrace(before)
    return counts


def grows_linearly(name, place, piece):
    """Eight times the input may take 24 times as long, and a square takes 64. It has three tries, for cold caches."""
    for characters in (16_000, 16_400, 16_800):
        count = characters // 8 // len(piece)
        short, long = (seconds(name, place.format(piece * each)) for each in (count, 8 * count))
        if long < 24 * short + 0.1:
            return True
    return False


@pytest.mark.parametrize(("name", "place"), PLACES)
def test_no_pattern_is_worse_than_linear(name, place):
    parse(name, place.format(""))
    chance = random.Random(place)
    pieces = [
        "".join(chance.choices(PIECES, k=chance.randint(1, 3))) for _ in range(2 if name in ("resume", "advert") else 6)
    ]
    assert [piece for piece in pieces if not grows_linearly(name, place, piece)] == []


@pytest.mark.parametrize(
    ("place", "piece"), [(2, "a,"), (2, "中"), (6, "\u0301\u0316"), (7, "1"), (9, "("), (10, "- ")], ids=repr
)
def test_the_patterns_that_were_worse_stay_linear(place, piece):
    assert grows_linearly(*PLACES[place], piece)


@pytest.mark.parametrize("row", ROWS)
def test_no_loop_is_worse_than_linear(row):
    """Four times the rows may run a line 8 times as often, and a square runs it 16 times."""
    parse("resume", f"Experience\n{row * 2}")
    few, many = (lines_run(parse, "resume", f"Experience\n{row * count}") for count in (15, 60))
    assert {line: count for line, count in many.items() if count > 8 * few[line] + 1000} == {}


@pytest.mark.parametrize("piece", ["(", "Nurse (RN) ", "Amazon (AWS), ", "a; ", "e.g. ", "x including ", "BS or "])
def test_the_longest_requirement_is_read_in_bounded_steps(piece):
    text, vocabulary = piece * (MAX_LINE_LENGTH // len(piece)), load_vocabulary()
    describe(piece * 2, vocabulary)
    assert lines_run(describe, text, vocabulary).total() < 2_000_000
