"""Loads the labelled adverts: the corpus with its model-made labels, and the fictional ones."""

import random
import re
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from rolefit.advert.clauses import one_requirement_each, stated_priority
from rolefit.advert.lines import AdvertLine, read_lines
from rolefit.advert.wording import heading_kind
from training.corpus import LABELS, read_jsonl

HERE = Path(__file__).parent
FOLDS = 5
_LETTERS = {"M": "must", "N": "nice", "D": "duty", "A": "ask", "H": "heading", "T": "title"}

Example = list[tuple[AdvertLine, str]]
"""An advert's lines, each with its kind."""


@dataclass(frozen=True)
class LabelledAdvert:
    id: str
    text: str
    spans: list[tuple[int, int, str]]
    """The start, the end and the kind of each labelled part of the text."""

    @property
    def fold(self) -> int:
        """Goes by the longest requirement, so that an employer's near copies of one advert fall in the same fold."""
        asked = [self.text[start:end] for start, end, kind in self.spans if kind in ("must", "nice", "duty", "ask")]
        return zlib.crc32(max(asked, key=len, default=self.id).encode()) % FOLDS

    def example(self) -> Example:
        return [(line, self._kind(line)) for line in one_requirement_each(read_lines(self.text))]

    def _kind(self, line: AdvertLine) -> str:
        """Returns the kind that covers most of a line. The labels' parts are not always cut as the lines are."""
        covered: Counter[str] = Counter()
        for start, end, kind in self.spans:
            covered[kind] += max(0, min(end, line.end) - max(start, line.start))
        covered["nothing"] = line.end - line.start - covered.total()
        kind = covered.most_common(1)[0][0]
        if kind == "must" and stated_priority(line.text) == "nice":
            return "nice"  # a wish that was cut from a must
        is_part = not any(line.start <= start + 4 and end - 4 <= line.end for start, end, _ in self.spans)
        return "heading" if kind != "nothing" and is_part and heading_kind(line.text) else kind


def corpus(folder: Path) -> list[LabelledAdvert]:
    texts = {advert["id"]: advert["text"] for advert in read_jsonl(folder / "adverts.jsonl.gz")}
    adverts = []
    for labels in read_jsonl(LABELS / "adverts.jsonl"):
        name = labels.pop("id")
        spans = sorted((start, end, kind) for kind, ranges in labels.items() for start, end in ranges)
        adverts.append(LabelledAdvert(name, texts[name], spans))
    return adverts


def fictional(path: Path = HERE / "fictional/adverts.txt") -> list[LabelledAdvert]:
    adverts = []
    for number, source in enumerate(path.read_text(encoding="utf-8").split("\n====\n")[1:], 1):
        text, spans = "", []
        for row in source.splitlines():
            if labelled := re.fullmatch(r"([MNDAHT])\|(.*)", row):
                row = labelled[2]
                spans.append((len(text), len(text) + len(row), _LETTERS[labelled[1]]))
            text += f"{row}\n"
        adverts.append(LabelledAdvert(f"fictional-{number}", text, spans))
    return adverts


def fictional_parts() -> dict[str, list[str]]:
    text = re.sub(r"(?m)^#.*", "", (HERE / "fictional/parts.txt").read_text(encoding="utf-8"))
    _, *found = re.split(r"(?m)^\[(.+)\]$", text)
    return {name: re.split(r" \| |\n", body.strip()) for name, body in zip(found[::2], found[1::2], strict=True)}


def drawn(pool: list[str], chance: random.Random) -> str:
    """Draws one of the fictional parts. One with choices in it stands for many, so it is drawn more often."""
    return filled(chance.choices(pool, [1 + 6 * text.count("{") for text in pool])[0], chance)


def filled(text: str, chance: random.Random) -> str:
    return re.sub(r"\{([^{}]*)\}", lambda choice: chance.choice(choice[1].split("/")), text).strip() or text
