"""The hashes that name things."""

import hashlib
import json


def digest(*parts: object) -> str:
    """A short, stable key for plain data."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def text_hash(text: str) -> str:
    """Equal for texts that differ in white space alone."""
    return hashlib.sha256("".join(text.split()).encode(errors="replace")).hexdigest()
