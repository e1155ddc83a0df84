"""The built-in judge: one requirement against one resume, and the score that follows.

Take "3+ years of payroll, Sage preferred", and a resume with the line "Ran weekly pay runs for 200 staff" under a
position that was held from 2019 to 2024.

1. requirement.py and items.py parse the requirement into one clause: 36 months of the item "payroll". Sage is only
   preferred, and is dropped; "(Sage only)" would be a second clause (narrowing.py). degrees.py and languages.py parse
   the other two kinds of clause.
2. statements.py cuts the resume into statements. It notes each phrase under its aliases (vocabulary.py), so that "pay
   runs" shows payroll, and what is only denied or wished for (assertion.py). analysis.py stores that for every job.
3. matcher.py retrieves the statements that come closest, by BM25 and by meaning (closeness.py, similarity.py,
   adapter.py), and puts them with the requirement in a `Pair`.
4. The rules bound the status. literal.py finds the item in the line, skills.py checks that it is claimed, and years.py
   adds up the position's five years. So the status can be as high as met; with two years it could only be partial.
5. features.py describes the pair in named numbers, and the network in fitted.py gives each status a probability.
   judge.py takes the likeliest within the bounds, with the rule's reason and its quotes (quotes.py).
6. role.py adds closeness of role, and `model.score` turns both into the score.

screen.py estimates that score cheaply for a big pool. manipulation.py blanks text that is aimed at the software, and
stages.py offers the steps to the graph. The fitted numbers in data/ come from the scripts in training/.
"""

SCORING_VERSION = 9
"""Raised whenever a change of rules, word lists or weights can move a score, so that stored results are made again."""
