"""Indexing on a Ray cluster.

`tasks` are the functions that Ray's workers run. `indexing` sends them batches through a `connection`, and stores
their results.
"""
