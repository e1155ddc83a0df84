"""Python's cycle collector, tuned for rolefit's own processes."""

import gc

_OBJECTS_A_COLLECTION = 50_000


def collect_seldom() -> None:
    """Judging keeps many small objects alive. At Python's default, a fifth of its time goes on looking for cycles."""
    gc.set_threshold(_OBJECTS_A_COLLECTION)
