"""Hybrid search across the pool: SQLite's FTS5 for words, and Chroma for meaning.

`index` fills both and fuses their rankings, and `passages` says what a hit is. `dense` keeps a Chroma collection in
step with the store. `chroma` reaches Chroma, in the data folder or on a server, through a worker process that runs
the functions of `chroma_worker`. `relevance` says when the hits lack the query's words.

`people` is the other search, which is exact and lists people.
"""
