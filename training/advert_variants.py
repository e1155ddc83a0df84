"""Makes more training adverts from the labelled ones, by changing their layout and recombining their parts.

The corpus is nearly all from one American job board. These variants teach the classifier that a list without bullets is
still a list, that a heading it has never seen decides between must and nice, and that a web page's menus are nothing.
"""

import random
import re
import string
from dataclasses import replace
from itertools import pairwise

from rolefit.advert.lines import AdvertLine
from rolefit.advert.wording import heading_kind
from training.advert_data import Example, drawn, fictional_parts, filled

_SAYS_PRIORITY = re.compile(
    r"(?i)prefer|plus\b|desir|ideal|bonus|advantag|asset|nice|helpful|benefici|"
    r"requir|must|essential|minimum|least|:|good to"
)
_LIST_ODDS = {"duty": 2, "must": 1, "nice": 2, "learning": 12, "perk": 2, "other": 4}
"""The lists of an advert in their usual order. Each is in one composed advert of so many."""


class Variants:
    def __init__(self, examples: list[Example], chance: random.Random) -> None:
        self.chance, self.parts = chance, fictional_parts()
        self.items: dict[str, list[str]] = {kind: [] for kind in ("must", "nice", "duty", "ask", "title", "nothing")}
        self.neutral: list[str] = []
        """Qualifications whose words do not say whether they are needed or only wished for."""
        for line, kind in (pair for example in examples for pair in example):
            if kind in self.items and len(line.text) < 200 and (line.breaks or kind == "nothing"):
                says_priority = _SAYS_PRIORITY.search(line.text)
                if kind in ("must", "nice") and not says_priority and len(line.text.split()) > 1:
                    self.neutral.append(line.text)
                elif kind != "nothing" or len(line.text) > 70:
                    self.items[kind].append(line.text)

    def restyled(self, example: Example) -> Example:
        """Returns the same advert as another site or writer might have set it."""
        if self._one_in(4):
            bullets = self._one_in(2)
            example = self._with_bullets(example) if bullets else [(replace(a, bullet=""), k) for a, k in example]
        if self._one_in(4):
            gaps = self.chance.choice([(1, 1), (2, 1), (2, 2)])
            example = [(replace(a, breaks=gaps[k != "heading"]) if a.breaks else a, k) for a, k in example]
        if self._one_in(8):
            style = self.chance.choice(
                [str.upper, string.capwords, lambda text: text.rstrip(":"), lambda text: f"{text.rstrip(':')}:"]
            )
            marked = self._one_in(3)
            example = [(replace(a, text=style(a.text), marked=marked) if k == "heading" else a, k) for a, k in example]
        if self._one_in(15):
            example = [
                (line, "must" if kind == "nice" and not _SAYS_PRIORITY.search(line.text) else kind)
                for line, kind in example
                if kind != "heading"
            ]
        if self._one_in(6):
            example = _with_headings_run_in(example)
        if self._one_in(8):
            example = _without_breaks(example, but_for_headings=self._one_in(2))
        if self._one_in(8):
            example = [(line, kind) for line, kind in example if kind != "title"]
        elif self._one_in(8):
            example = self._on_a_page(example)
        return example

    def composed(self) -> Example:
        """Returns a short advert made of a title and a few lists, each under a heading drawn at random."""
        kinds = [kind for kind, times in _LIST_ODDS.items() if self._one_in(times)]
        in_usual_order = not self._one_in(4)
        if not in_usual_order:
            self.chance.shuffle(kinds)
        bullet, colon, gap = (
            self.chance.choice(["-", ""]),
            self.chance.choice([":", "", ""]),
            self.chance.choice([1, 2]),
        )
        style = self.chance.choice([str, str, str, string.capwords, str.upper])
        example = self._draw(self.items["title"], "title", 1, 1) + self._draw(self.items["nothing"], "nothing", 0, 1)
        if self._one_in(4):
            example.append((AdvertLine(f"{self._part('employers')} {self._part('boasts')}"), "nothing"))
        pools = self._heading_pools(kinds)
        for above, kind in pairwise(["", *kinds]):
            heading = self._part(pools[kind])
            if in_usual_order and self._one_in(8):
                heading = self._garbled(heading)
            line = AdvertLine(style(heading) + colon * heading[-1].isalpha(), breaks=gap)
            if (above, kind) == ("must", "nice") and self._one_in(3):  # a subheading, set as the items are
                line = AdvertLine(heading + self.chance.choice([":", ""]) * heading[-1].isalpha(), bullet=bullet)
            example.append((line, "heading"))
            example += [(replace(line, bullet=bullet), label) for line, label in self._list(kind)]
        return self.restyled(example)

    def unheaded(self) -> Example:
        """Returns a short advert with no heading, as sentences or as bare lines."""
        as_prose = not self._one_in(3)
        example = self._draw(self.items["title"], "title", 0, 1) + self._draw(self.items["nothing"], "nothing", 0, 2)
        if self._one_in(3):
            example.append((AdvertLine(f"{self._part('employers')} {self._part('boasts')}"), "nothing"))
        kinds = [
            kind for kind in ("duty", "must", "nice", "perk") for _ in range(self.chance.randint(kind == "must", 2))
        ]
        if as_prose and self._one_in(2):
            self.chance.shuffle(kinds)
        for kind in kinds:
            text = self._part({"duty": "duties", "perk": "perks"}.get(kind, "skills"))
            if as_prose or kind == "nice":
                text = self._sentence(kind, text)
            text = text if as_prose else text[0].upper() + text[1:].rstrip(".")
            line = AdvertLine(text, breaks=int(not as_prose or not example or self._one_in(3)))
            example.append((line, "nothing" if kind == "perk" else kind))
        return example

    def keywords(self) -> Example:
        """Returns a bare list of skills, with or without a title."""
        skills = [(AdvertLine(self._part("skills")), "must") for _ in range(self.chance.randint(1, 7))]
        if self._one_in(2):
            skills = [(replace(line, text=line.text.lower()), kind) for line, kind in skills]
        return self._draw(self.items["title"], "title", 0, 1) + (
            self._with_bullets(skills) if self._one_in(2) else skills
        )

    def _heading_pools(self, kinds: list[str]) -> dict[str, str]:
        """Names the pool of each list's heading. A loose one heads wishes only after a list that is plainly needed."""
        pools = {kind: f"{kind} headings" for kind in kinds}
        if ("must", "nice") in pairwise(kinds) and self._one_in(6):
            pools |= {"must": "strict headings", "nice": "loose headings"}
        elif self._one_in(15):
            pools["must"] = "loose headings"
        return pools

    def _sentence(self, pool: str, text: str) -> str:
        sentence = self._part(f"{pool} sentences")
        lowered = re.sub(r"^[A-Z](?=[a-z ])", lambda first: first[0].lower(), text)
        return sentence.replace("*", (text if sentence[0] == "*" else lowered).rstrip("."))

    def _list(self, kind: str) -> Example:
        if kind in ("must", "nice"):
            items = [(AdvertLine(self._qualification()), kind) for _ in range(self.chance.randint(1, 4))]
            extras = [
                (self.items["ask"], "ask", 4),
                (self.parts["conditions"], "ask", 4),
                (self.items["nice"], "nice", 5),
            ]
            extras += [(self.items["must"], "must", 4), (self.parts["waivers"], "nothing", 10)] * (kind == "must")
            for pool, label, times in extras:
                items += self._draw(pool, label, 1, 1) if self._one_in(times) else []
            for pool, label, times in (("nice", "nice", 3), ("remark", "nothing", 8)):
                items += [(AdvertLine(self._sentence(pool, self._qualification())), label)] * self._one_in(times)
            self.chance.shuffle(items)
            items = [pair for item in items for pair in self._continued(*item)]
        elif kind == "learning":
            items = self._draw(self.parts["skills"], "nothing", 2, 4)
        elif kind == "duty":
            items = self._draw(self.items["duty"], "duty", 1, 4)
        else:
            items = self._draw(self.parts["perks" if kind == "perk" else "other items"], "nothing", 1, 5)
        return items

    def _continued(self, line: AdvertLine, kind: str) -> Example:
        """Returns an item, now and then with a second sentence that has the priority of the first."""
        if kind not in ("must", "nice") or not self._one_in(12):
            return [(line, kind)]
        further = AdvertLine(self._sentence("further", self._qualification()), breaks=0)
        return [(replace(line, text=f"{line.text.rstrip('.')}."), kind), (further, kind)]

    def _qualification(self) -> str:
        if self._one_in(12):  # a product or a certificate that no vocabulary has
            name = "".join(self.chance.choices(string.ascii_lowercase, k=self.chance.randint(4, 7)))
            return self.chance.choice([name.upper(), name.capitalize()])
        return self._part("skills") if self._one_in(2) else self.chance.choice(self.neutral)

    def _garbled(self, heading: str) -> str:
        """Swaps most words for those of any heading, so that only the layout and the order say what the list is."""
        others = [word for kind in _LIST_ODDS for word in self._part(f"{kind} headings").lower().split()]
        others += self.chance.choice(self.items["nothing"]).lower().split()[:12]
        return " ".join(
            word if self._one_in(3) else self.chance.choice(others) for word in heading.split()
        ).capitalize()

    def _on_a_page(self, example: Example) -> Example:
        title = example[:1] if example and example[0][1] == "title" else []
        top, fields = (self._draw(self.parts[name], "nothing", 0, 6) for name in ("page tops", "page fields"))
        end = self._draw(self.parts[self.chance.choice(["page ends", "page ends", "form fields"])], "nothing", 1, 10)
        if self._one_in(2):
            employer = self._part("employers")
            names = [(AdvertLine(text), "nothing") for text in (f"{employer} logo", employer)][
                self.chance.randrange(2) :
            ]
            top, fields = (top + names, fields) if self._one_in(2) else (top, names[-1:] + fields)
            end += names[-1:]
        return top + title + fields + example[len(title) :] + end

    def _with_bullets(self, example: Example) -> Example:
        """Puts a bullet before each line that has a row to itself, and is next to another such line."""
        ends_row = [line.breaks > 0 for line, _ in example[1:]] + [True]
        alone = [
            bool(line.breaks) and last and kind not in ("heading", "title") and not heading_kind(line.text)
            for (line, kind), last in zip(example, ends_row, strict=True)
        ]
        listed = [False, *alone, False]
        return [
            (replace(line, bullet="-") if alone[place] and (listed[place] or listed[place + 2]) else line, kind)
            for place, (line, kind) in enumerate(example)
        ]

    def _draw(self, pool: list[str], kind: str, least: int, most: int) -> Example:
        texts = self.chance.sample(pool, self.chance.randint(least, most))
        return [(AdvertLine(filled(text, self.chance)), kind) for text in texts]

    def _part(self, name: str) -> str:
        return drawn(self.parts[name], self.chance)

    def _one_in(self, times: int) -> bool:
        return self.chance.randrange(times) == 0


def _with_headings_run_in(example: Example) -> Example:
    """Puts each heading on the row of its first item, as in "Nice to have: Spanish"."""
    joined: Example = []
    for line, kind in example:
        if joined and joined[-1][1] == "heading" and kind != "heading" and not joined[-1][0].text.endswith("."):
            heading, _ = joined.pop()
            joined.append((replace(heading, text=f"{heading.text.rstrip(':')}: {line.text}", marked=False), kind))
        else:
            joined.append((line, kind))
    return joined


def _without_breaks(example: Example, *, but_for_headings: bool) -> Example:
    """Returns the lines as they are read from an advert that has lost its line breaks and its bullets."""
    return example[:2] + [
        (line if kind == "heading" and but_for_headings else replace(line, breaks=0, bullet="", marked=False), kind)
        for line, kind in example[2:]
    ]
