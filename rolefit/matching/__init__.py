"""The four stages, and the judges."""

SCORING_VERSION = 1
"""Raised whenever a change of rules, word lists or weights can move a score, so that stored results are made again."""
