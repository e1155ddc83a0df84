"""Reads the structure of a resume's text. `rolefit.parsing` joins it with the identity that `privacy` finds.

`lines` splits the text, `headings` and `sections` divide it, and `dates`, `positions`, `titles`, `entries` and
`layout` find the work history, whose months `tenure` counts. `background` gathers what `degrees`, `certificates` and
`spoken` read. `skills`, `kind` and `language` read the rest. `lexicon` loads the word lists, and `model` and `profile`
hold the result.
"""

from rolefit.documents import READER_VERSION

PARSER_VERSION = 9
"""Raise it whenever the same text would parse differently, here or in `privacy`: stored results are keyed by it."""
COMBINED_VERSION = PARSER_VERSION + READER_VERSION
"""The `parser_version` of a resume, which so changes with either."""
