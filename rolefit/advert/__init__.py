"""Reads a job advert into its title and requirements, and checks criteria before anyone is judged by them.

`reader.parse_jd` runs the steps in order. `tables` turns a person specification's table into lists, `breaks` finds
line breaks that were lost, `lines` rebuilds the items and sentences, and `clauses` makes each hold one requirement.
`classifier` says how likely each line is to be a must, a nice, a duty, a question, a heading, the title or nothing,
from the `features` of its words and its layout. `selection` weighs that against what the advert says outright,
`phrasing` trims what was chosen, and `title` finds the title. `body` leaves out demands on the body, and `checks`
protected traits and ceilings on years, as it does for the criteria that `criteria_file` reads. The rules' English is in
data/wording.toml, which `wording` loads. training/adverts.py fits data/breaks.json and data/classifier.npz.
"""
