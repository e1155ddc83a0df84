"""The domain's types and rules. Nothing here reads a file, a database or a model.

A `Job` has `Requirement`s (job.py). Each judge gives a `Judgement` on a requirement, and an `Assessment` holds them
all, with the one that counts on top (judgement.py). A `Scorecard` is derived from the assessments (score.py), and both
are stored as an `Evaluation` (evaluation.py). A `Report` lists the `Candidate`s in order (report.py), and shortlist.py
lays the reviewers' `Decision`s over it. document.py describes the files that the candidates came in.
"""
