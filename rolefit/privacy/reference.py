"""Makes the code that stands for a person. Every report needs it, so it loads none of the detectors."""

import hashlib


def reference(document_id: str) -> str:
    """A code that stands for a resume where names are hidden. Unlike a rank, it is the same in every run."""
    letters = "BCDFGHJKLMNPQRSTVWXZ"  # no vowels, so no words
    number = int.from_bytes(hashlib.sha256(document_id.encode()).digest()[:8])
    return "".join(letters[number // 20**place % 20] for place in range(3)) + f"-{number // 20**3 % 10_000:04}"
