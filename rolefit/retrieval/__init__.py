"""Chunks, embedders, BM25, the Chroma index, and their fusion."""
