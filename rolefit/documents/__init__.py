"""Bytes to visible text, a module per format."""
