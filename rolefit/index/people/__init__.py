"""Boolean search for people. It is exact, and embeds nothing.

`query` reads what the user typed into a tree. `words` cuts a resume into the columns that the store indexes, and
`aliases` says what else a term is called. `index` turns each term into phrases, has FTS5 find the resumes that hold
them, combines those sets as the tree says, and finds the same phrases in the text again to quote them.
"""
