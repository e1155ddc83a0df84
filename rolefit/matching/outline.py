"""A job description's lines, each with the kind of heading that it stands under."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rolefit.matching.wording import pattern, table
from rolefit.retrieval.chunking import BULLET, continues

_MARKUP = re.compile(r"^#+\s+|\*\*|__|^=+\s*|\s*=+$")
_LABEL = re.compile(r"([^:]{2,50}):\s+(\S.*)")
_WRAP_WIDTH = 60  # a shorter line was ended by its writer, not by a margin


@dataclass(frozen=True)
class AdvertLine:
    text: str
    under: str
    """none (before any heading), title, must, nice, duties, summary, skip, end, or other (an unknown heading)."""
    bullet: bool = False
    labelled: bool = False
    """Whether it shares its line with its heading, as in "Skills: Python, SQL"."""


def outline(text: str) -> list[AdvertLine]:
    rows = list(_rows(text))
    lines: list[AdvertLine] = []
    under = "none"
    for place, (row, bullet, marked) in enumerate(rows):
        opens_list = not bullet and place + 1 < len(rows) and rows[place + 1][1]
        kind = _heading(row) if not bullet or row.endswith(":") else None
        label = _LABEL.fullmatch(row)
        if under == "end" and any(line.under in ("must", "nice", "duties") for line in lines):
            break
        if kind:
            under = kind
        elif label and (kind := _heading(label[1])) and (not bullet or _overrides(kind, under)):
            inherits = kind == "must" and under == "nice" and not pattern("job", "must").search(label[1])
            lines.append(AdvertLine(label[2], under if inherits else kind, labelled=True))
        elif under == "title":
            lines.append(AdvertLine(row, under))
            under = "none"
        elif place and _looks_like_heading(row, marked, opens_list):
            under = _under_unknown(row, under, marked)
        else:
            lines.append(AdvertLine(row, under, bullet))
    return lines


def _overrides(kind: str, under: str) -> bool:
    """Whether a bullet's own label, as in "- Preferred: Docker", counts for more than the heading above it."""
    return (kind == "nice" and under != "skip") or (kind in ("skip", "title") and under in ("none", "summary", "other"))


def _rows(text: str) -> Iterator[tuple[str, bool, bool]]:
    """Each line with wrapped ones joined: its text, whether it had a bullet, and whether it was marked as a heading."""
    held: tuple[str, bool, bool] | None = None
    for raw in [*text.lstrip("\ufeff").splitlines(), ""]:
        mark = BULLET.match(raw) or re.match(r"\s*[-*](?=[^\W\d])(?!.*\*$)", raw)
        row = " ".join(_MARKUP.sub("", raw[mark.end() if mark else 0 :].strip()).split())
        if not any(c.isalnum() for c in row):
            row = ""
        if held and row and not mark and _wraps(held, row, indented=raw[0].isspace()):
            held = (f"{held[0]} {row}", *held[1:])
            continue
        if held:
            yield held
        held = (row, bool(mark), bool(re.match(r"\s*(?:#+\s|\*\*[^*]+\*\*:?\s*$)", raw))) if row else None


def _wraps(held: tuple[str, bool, bool], row: str, indented: bool) -> bool:
    before, bullet, marked = held
    if marked or _heading(row) or (not bullet and _heading(before)):
        return False
    long = len(before) >= _WRAP_WIDTH
    if bullet and indented and not before.endswith(":"):
        return True
    return continues(before, row) and (long or bullet or not row[0].islower() or before.endswith(","))


def _heading(row: str) -> str | None:
    name = re.sub(r"\s*\(.*\)$", "", row.strip(" :?!.…*_"))
    name = re.sub(r"^[^\w(]+", "", name)
    if len(name.split()) > 9:
        return None
    if pattern("job", "title_label").fullmatch(name):
        return "title"
    kind = next((kind for kind in table("job")["headings"] if pattern("job", f"headings.{kind}").fullmatch(name)), None)
    if kind in ("must", "nice") and row.endswith(".") and len(name.split()) > 3:
        return None  # a sentence that opens as a heading does: "Ideally you know Go."
    if kind == "skip" and re.search(r"\d", name):
        return None
    return "nice" if kind == "must" and pattern("job", "nice").search(row) else kind


def _looks_like_heading(row: str, marked: bool, opens_list: bool) -> bool:
    short = len(row.split()) <= 6 and not row.endswith(".")
    return (marked and short) or (row.endswith(":") and (short or opens_list)) or (short and opens_list)


def _under_unknown(row: str, under: str, marked: bool) -> str:
    """What an unknown heading leads to: its wording decides, and else it is a subheading of the list that it is in."""
    if pattern("job", "nice").search(row.rstrip(":")):
        return "nice"
    if pattern("job", "noise").search(row):
        return "skip"
    if pattern("job", "asks").search(row) or pattern("job", "parts.asked").search(row):
        return "nice" if under == "nice" else "must"
    if pattern("job", "does").search(row):
        return "duties"
    return under if under in ("must", "nice", "duties", "end") or (under == "skip" and not marked) else "other"
