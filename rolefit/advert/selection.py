"""Decides which lines are requirements, and of what kind, from the classifier's view and the advert's plain words.

Where the advert says a thing outright, as with "preferred" or a list under "Desirable", that stands. The classifier
decides the rest.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Literal

from rolefit.advert.classifier import KindProbabilities
from rolefit.advert.clauses import stated_priority
from rolefit.advert.lines import AdvertLine
from rolefit.advert.phrasing import KEYWORD_WORDS, SEPARATOR
from rolefit.advert.title import is_title_field
from rolefit.advert.wording import heading_kind, label_kind, pattern

Kind = Literal["must", "nice", "duty"]

# How likely a line must be to be a requirement. The bars were chosen on adverts that the classifier was not fitted on.
QUALIFICATION_BAR = 0.55
DUTY_BAR = 0.75
QUESTION_BAR = 0.88
"""For what a resume cannot show, unless it stands under a heading for qualifications."""
PITCH_BAR = 0.8
AMONG_DUTIES_BAR = 0.75
"""For a qualification that stands under a heading for duties."""
LISTED_BAR = 0.2
"""For a bullet under a usual heading."""
PLAIN_BAR = 0.08
"""For an advert that is nothing but lists: a person has picked each line, and it is nearly always meant."""
LEAST_DUTY = 0.3
"""A line that falls short as a qualification is a duty only if it is this likely to be one."""
NICE_ODDS = 0.5
"""A line is nice when that is this likely beside must: a wrong must-have marks down everyone who lacks it."""
SUBHEADING_BAR = 0.9
"""How likely a line must be to be a heading, if it is a bullet in a usual list or could be a wish itself."""
LONE_TITLE_BAR = 0.93
"""How likely an advert's only line must be to be its title. A skill such as "Accounts Payable" looks much like one."""
MENU_LINES = 30
"""More short lines in a row than this are a menu."""
LISTED_DUTIES = 3
"""With this many duties in a list, the prose before it only sums them up."""

_LISTS: dict[str | None, Kind] = {"must": "must", "nice": "nice", "duties": "duty"}


@dataclass(frozen=True)
class ClassifiedLine:
    line: AdvertLine
    probabilities: KindProbabilities
    under: Kind | None
    """The kind of list that it is in, if its nearest heading or its own label is one of the usual ones."""
    is_heading: bool
    in_specification: bool
    """Whether it is a bullet right under "Essential" or "Desirable", as a person specification's criteria are."""

    @property
    def is_content(self) -> bool:
        """Whether it says something about the job, unlike a heading, the title or a page's menu."""
        is_title = self.probabilities.title > 0.5 and not (self.under and self.line.bullet)
        furniture = pattern("page.furniture").search(self.line.text) and not (self.under and self.line.bullet)
        return not (self.is_heading or is_title or furniture or is_title_field(self.line))


def under_headings(lines: Sequence[AdvertLine], kinds: Sequence[KindProbabilities]) -> Iterator[ClassifiedLine]:
    """Tells the headings from the other lines, and places each line under the last of them."""
    under: Kind | None = None
    in_specification = by_label = in_wishing_row = False
    for line, guess in zip(lines, kinds, strict=True):
        chance = guess._replace(nice=guess.nice + guess.heading, heading=0) if _is_short_wish(line, guess) else guess
        usual, label = heading_kind(line.text), _LISTS.get(label_kind(line.text))
        if line.bullet and not line.text.endswith(":"):
            is_heading = chance.heading > 0.5 and (not under or usual == "nice" or chance.heading > SUBHEADING_BAR)
        else:
            is_usual = bool(usual) and (chance.requirement < 0.9 or line.text.endswith(":"))
            is_heading = chance.heading > 0.5 or is_usual or _leads_into_wishes(line)
        if is_heading:
            under, by_label = "nice" if not usual and _heads_wishes(line.text) else _LISTS.get(usual), False
            in_specification = bool(pattern("priority.specification").match(line.text))
        elif label and not line.bullet and (by_label or (label == "nice" and " " in line.text.partition(":")[0])):
            # "Preferred skills: Excel" is a heading that shares a row with its first item, up to the next label.
            under, by_label = label, label == "nice"
        elif under == "nice" and label == "must" and pattern("priority.needed").search(line.text.partition(":")[0]):
            under = label
        in_specification = in_specification and (is_heading or bool(line.bullet))
        if not is_heading and not line.bullet and _opens_with_wishing_heading(line.text):
            in_wishing_row = True
        elif ":" in line.text or line.breaks or is_heading:
            in_wishing_row = _opens_wishes(line.text, chance)
        kind = "nice" if in_wishing_row or label == "nice" else under or label
        yield ClassifiedLine(line, chance, kind, is_heading, in_specification)


def _opens_wishes(text: str, chance: KindProbabilities) -> bool:
    """Whether a label makes a wish of what follows its colon, and so of the rest of a row that lost its line breaks."""
    _, _, item = text.partition(":")
    return bool(item) and chance.nice > 0.5 and not stated_priority(item) and label_kind(text) in (None, "nice")


def _opens_with_wishing_heading(text: str) -> bool:
    """Whether a heading has run into its first item, as in "Preferred Education Degree in law"."""
    openings = (text[: word.end()] for word in islice(re.finditer(r"\b[A-Z]\w+(?= [A-Z\d])", text), KEYWORD_WORDS + 2))
    return any(heading_kind(opening) == "nice" and _heads_wishes(opening) for opening in openings)


def _leads_into_wishes(line: AdvertLine) -> bool:
    """Whether a sentence heads the list below it, as "Work in the following fields is a plus" does."""
    return (
        not line.bullet and bool(pattern("priority.lead_in").search(line.text)) and stated_priority(line.text) == "nice"
    )


def _is_short_wish(line: AdvertLine, chance: KindProbabilities) -> bool:
    """Whether a line such as "BSN strongly preferred" is an item. As a heading, it would make wishes of all below."""
    is_set_as_heading = line.marked or line.text.endswith(":") or heading_kind(line.text)
    ends_in_wish = any(wish.end() == len(line.text) for wish in pattern("priority.nice").finditer(line.text))
    return ends_in_wish and not is_set_as_heading and chance.heading < SUBHEADING_BAR


def _heads_wishes(heading: str) -> bool:
    """Whether an unusual heading has a word of wishing. "Required and preferred skills" heads both kinds."""
    return bool(pattern("priority.nice").search(heading)) and not pattern("priority.needed").search(heading)


def is_bare_list(lines: Sequence[ClassifiedLine]) -> bool:
    """Whether the whole text is a few words a line, or between commas, with no heading and no sentence."""
    pieces = [piece for each in lines for piece in SEPARATOR.split(each.line.text)]
    short = sum(len(piece.split()) <= KEYWORD_WORDS + 1 for piece in pieces)
    return (short >= 0.75 * len(pieces) or len(pieces) == 1) and not any(map(_is_heading_or_sentence, lines))


def select(lines: Sequence[ClassifiedLine], *, in_english: bool) -> dict[ClassifiedLine, Kind]:
    """Returns the lines that are requirements, each with its kind."""
    if is_bare_list(lines):
        # Without a heading, the classifier cannot tell "Payroll" the skill from "Payroll" the title or heading.
        titled = bool(lines) and _is_title_of_list(lines[0], is_alone=len(lines) == 1)
        listed = [each for each in lines[titled:] if not pattern("page.furniture").search(each.line.text)]
        return {each: _as_listed(each) for each in listed if not _asks_nothing(each)}
    content = [each for each in lines if each.is_content and not _asks_nothing(each)]
    listed = [each for each in content if each.under and each.line.bullet]
    if listed and all(each.under and (each.is_heading or each.line.bullet) for each in lines[1:]):
        meant = [each for each in listed if each.in_specification or _is_meant(each)]
        return {each: _as_listed(each) for each in meant or listed}
    headed = [each for each in content if each.under]
    bullets = [each for each in lines if each.line.bullet and not _asks_nothing(each)]
    if not in_english and (headed or bullets):
        return {each: _as_listed(each) for each in headed or bullets}
    menus = _menus(lines)
    chosen = {each: kind for each in content if each not in menus and (kind := _as_classified(each))}
    return _without_summary(chosen) or {each: _as_listed(each) for each in headed}


def _is_title_of_list(first: ClassifiedLine, *, is_alone: bool) -> bool:
    if is_alone:
        return first.probabilities.title > LONE_TITLE_BAR and not first.line.bullet
    return first.probabilities.title > 0.5 and not first.line.text.islower()


def _is_heading_or_sentence(each: ClassifiedLine) -> bool:
    text = each.line.text
    if heading_kind(text) or text.endswith((":", "：")) or (text.endswith((".", "!")) and "," not in text):
        return True
    is_set_as_heading = each.line.marked or text.endswith("?") or len(text.split()) > 2
    return (each.is_heading and is_set_as_heading) or bool(pattern("requirement.about_us").match(text))


def _is_meant(each: ClassifiedLine) -> bool:
    is_remark = not each.line.breaks and each.probabilities.nothing > 0.5
    return each.probabilities.nothing < 1 - PLAIN_BAR and not is_remark and not _is_paperwork(each)


def _asks_nothing(each: ClassifiedLine) -> bool:
    text = each.line.text
    waived = pattern("requirement.waived").search(text) and not pattern("requirement.wished_anyway").search(text)
    return bool(waived or pattern("requirement.substitute").search(text))


def _is_paperwork(each: ClassifiedLine) -> bool:
    """Whether it is a term of the appointment. "Direct deposit" is a skill too, in a payroll job."""
    chance = each.probabilities
    return bool(pattern("requirement.paperwork").search(each.line.text)) and chance.requirement - chance.ask < 0.5


def _as_listed(each: ClassifiedLine) -> Kind:
    return "duty" if each.under == "duty" else stated_priority(each.line.text) or each.under or "must"


def _as_classified(each: ClassifiedLine) -> Kind | None:
    chance, text = each.probabilities, each.line.text
    if each.in_specification:
        return _as_listed(each)
    listed = bool(each.under and each.line.bullet)
    is_question = chance.ask > chance.must + chance.nice
    is_field = label_kind(text) == "other" and not is_question
    is_subheading = text.endswith(":") and len(text.split()) <= KEYWORD_WORDS + 1
    if (is_field or is_subheading) and not pattern("ask.showable").search(text):
        return None
    if _is_paperwork(each) or pattern("requirement.process").search(text):
        return None
    is_stray_question = is_question and each.under not in ("must", "nice")
    bar = LISTED_BAR if listed else QUESTION_BAR if is_stray_question else QUALIFICATION_BAR
    if chance.requirement - chance.duty > max(bar, chance.duty, AMONG_DUTIES_BAR * (each.under == "duty")):
        if pattern("requirement.pitch").search(text) and (is_question or not _is_specific(each)):
            return None
        is_wish = each.under == "nice" or chance.nice > NICE_ODDS * chance.must
        return stated_priority(text) or ("nice" if is_wish else "must")
    is_duty = (chance.duty > LEAST_DUTY or (listed and each.under == "duty")) and chance.requirement > (
        LISTED_BAR if listed else DUTY_BAR
    )
    return "duty" if is_duty else None


def _is_specific(each: ClassifiedLine) -> bool:
    """Whether a sentence of the pitch, such as "We are looking for a Buyer", also names a qualification."""
    chance = each.probabilities
    return chance.must + chance.nice > PITCH_BAR or bool(pattern("ask.showable").search(each.line.text))


def _without_summary(chosen: dict[ClassifiedLine, Kind]) -> dict[ClassifiedLine, Kind]:
    """Leaves out the prose that sums up the duties before they are listed, since they would count twice."""
    listed = [each.line.start for each, kind in chosen.items() if kind == "duty" and each.under == "duty"]
    if len(listed) < LISTED_DUTIES:
        return chosen
    return {
        each: kind
        for each, kind in chosen.items()
        if kind != "duty"
        or each.line.bullet
        or each.line.start >= listed[0]
        or not pattern("requirement.prose").match(each.line.text)
    }


def _menus(lines: Sequence[ClassifiedLine]) -> set[ClassifiedLine]:
    """Returns the lines of a drop-down list that was copied with the page, such as one of countries or languages."""
    runs = groupby(lines, lambda each: len(each.line.text.split()) <= 3 and not (each.line.bullet or each.is_heading))
    return {
        each for short, run in runs if short and len(menu := list(run)) > MENU_LINES for each in menu if not each.under
    }
