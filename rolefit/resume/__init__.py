"""Text to sections, identity, dated jobs and skills."""

PARSER_VERSION = 2
"""Raise it whenever the same text would parse differently: stored results are kept by it."""
