"""The parts of retrieval, which judging and search share.

`chunking` cuts a resume into statements, and packs those into chunks for the experiments in `evaluation`. `keywords`
ranks texts by BM25, `vectors` embeds them through a cache, and `fusion` joins two rankings. `embedders` chooses between
the `local` model, which runs in `encoder`, and a `remote` one.
"""
