"""Measures of the product: ranking, chunking, the name-swap audit and RAG metrics."""
