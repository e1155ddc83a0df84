"""Indexing on a Ray cluster: `tasks` run on the workers, and `indexing` feeds them through a `connection`."""
