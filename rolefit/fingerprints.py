"""Finds texts that are nearly the same, in a time that grows only with their number.

A fingerprint is a MinHash of a text's pairs of neighbouring words, of which one byte per hash function is kept. Two
fingerprints agree in about the share of their bytes that the texts share of their pairs.
"""

import re
import zlib
from collections.abc import Sequence

import numpy as np

_HASHES = 128
_FEWEST_WORDS = 40
"""A shorter text has too little in it to be called a copy."""
_AGREEING = 0.62
"""Texts with one word in ten changed share 0.68 of their pairs. Different people's resumes seldom share a third."""
_MULTIPLIERS = np.array([zlib.crc32(b"%d" % number) | 1 for number in range(_HASHES)], np.uint32)
_ONLY_WORDS = re.sub(rb"[^0-9a-z\x80-\xff]", b" ", bytes(range(256)))
"""A table for `bytes.translate`, which leaves spaces between the words."""


def fingerprint(text: str) -> str:
    """Return the fingerprint in hex, or "" for a short text."""
    spaced = text[:100_000].lower().encode(errors="replace").translate(_ONLY_WORDS)
    words = np.array([zlib.crc32(word) for word in spaced.split() if len(word) > 1], np.uint32)
    if len(words) < _FEWEST_WORDS:
        return ""
    pairs = words[:-1] * _MULTIPLIERS[0] + words[1:]
    least = np.multiply.outer(_MULTIPLIERS, pairs).min(axis=1)
    return bytes((least >> 4).astype(np.uint8)).hex()


def near_pairs(fingerprints: Sequence[str]) -> set[tuple[int, int]]:
    """Return pairs of indexes of near copies. Of many copies of one text, enough pairs to join them all."""
    known = np.flatnonzero([bool(each) for each in fingerprints])
    rows = np.frombuffer(bytes.fromhex("".join(fingerprints)), np.uint8).reshape(-1, _HASHES)
    pairs: set[tuple[int, int]] = set()
    for band in rows.view(np.uint32).T:  # near copies almost surely have some four bytes in a row in common
        order = np.argsort(band, kind="stable")
        alike = band[order[:-1]] == band[order[1:]]
        one, other = order[:-1][alike], order[1:][alike]
        near = (rows[one] == rows[other]).mean(axis=1) >= _AGREEING
        pairs.update(zip(known[one[near]].tolist(), known[other[near]].tolist(), strict=True))
    return pairs
