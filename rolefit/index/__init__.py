"""Hybrid search across the pool: FTS5 for words, Chroma for meaning."""
