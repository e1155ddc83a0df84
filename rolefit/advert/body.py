"""An advert's demands on the body, which as interview questions would come close to asking about disability.

A person may still type one, since a job can truly need it, as an electrician's needs colour vision.
"""

import re
from collections.abc import Sequence

from rolefit.advert.wording import pattern
from rolefit.model import Requirement
from rolefit.text import clip

_WHY = "asking for a sense or a basic bodily function can select by disability. Add one only if the job needs it"


def without_bodily_demands(found: Sequence[Requirement]) -> tuple[list[Requirement], list[str]]:
    """Returns the other requirements, and one warning that names all that were left out."""
    bodily = {each.text: f'"{clip(each.text, 60)}"' for each in found if is_bodily_demand(each.text)}
    warnings = [f"Left out {', '.join(bodily.values())}: {_WHY}."] if bodily else []
    return [each for each in found if each.text not in bodily], warnings


def is_bodily_demand(text: str) -> bool:
    """Whether the text only demands a sense or a basic bodily function, such as hearing or the use of both hands."""
    text = text.replace("(s)", "s").strip(" .")
    if is_row := bool(pattern("body.row").search(text)):
        text = re.sub(r"\([^()]*\)", "", text)
    if not pattern("body.function").search(text if is_row else pattern("body.skill").sub("", text)):
        return False
    if pattern("body.task").search(text) or pattern("ask.showable").search(text):
        return False
    if faculty := pattern("body.faculty").search(text):
        before, after = text[: faculty.end()], text[faculty.end() :]
        text = pattern("body.duration").sub("", before) + pattern("body.purpose").sub("", after)
    rest = pattern("body.filler").sub("", pattern("body.function").sub("", text))
    return not any(map(str.isalpha, rest))
