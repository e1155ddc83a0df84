"""Bytes to visible text, a module per format."""

READER_VERSION = 2
"""Goes up whenever a reader may give other text for the same bytes, so that stored readings are redone."""
