"""What the command line, the matching server and the reviewer app can do.

workspaces.py opens a `Workspace`. Each other module is a group of things to do with one: checking criteria, ranking,
reviewing, exporting, searching, finding people, adding documents, indexing and erasing.
backend.py keeps one open for the app.
"""
