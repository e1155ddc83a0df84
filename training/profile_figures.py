"""Measures profiles against labels/profiles.jsonl: `python -m training.profile_figures CORPUS TEMPLATES [--misses]`.

The labels are a model's, made without sight of rolefit's output. Each line has the id of a resume in the corpus,
or the name of a PDF in TEMPLATES, and the offsets of its facts. Nothing is fitted or tuned on these resumes.

An entry that rolefit found is paired with a labelled one whose words it overlaps. A value is right if its words are
the label's, case and punctuation aside. So a title that is cut short, or has a word too many, is wrong.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rolefit.documents.extract import extract
from rolefit.documents.model import Document
from rolefit.parsing import parse_resume
from rolefit.resume.model import Resume
from rolefit.resume.profile import Fact
from training.corpus import LABELS, read_jsonl

Entry = dict[str, Any]
"""Each value is a pair of offsets, a degree's level, or None."""

# For each list: the values by which entries are paired, and those that are measured.
LISTS = {
    "positions": (("dates", "title"), ("title", "employer", "dates")),
    "degrees": (("name",), ("level", "field", "school")),
    "certificates": (("name",), ("name",)),
    "languages": (("name",), ("name", "level")),
}


def words(value: Any, text: str) -> str | None:
    written = value if value is None or isinstance(value, str) else text[value[0] : value[1]]
    return written and " ".join(re.findall(r"\w+", written.lower()))


def is_same(found: Entry, label: Entry, keys: tuple[str, ...], text: str) -> bool:
    """A resume may name a thing twice, so the same words elsewhere pair too where `keys` is just the name."""
    pairs = [(found[key], label[key]) for key in keys if found[key] and label[key]]
    return any((a[0] < b[1] and b[0] < a[1]) or (len(keys) == 1 and words(a, text) == words(b, text)) for a, b in pairs)


def comparisons(resume: Resume, labels: Entry) -> Iterator[tuple[str, str | None, str | None]]:
    """Each field's name, what rolefit gave, and the label."""
    text, profile = resume.text, resume.profile
    for name, (keys, fields) in LISTS.items():
        left = list(labels[name])
        for each in getattr(profile, name):
            values = {"name": each} if isinstance(each, Fact) else dict(each)
            found = {key: value.span if isinstance(value, Fact) else value for key, value in values.items()}
            label = next((label for label in left if is_same(found, label, keys, text)), {})
            left = [other for other in left if other is not label]
            yield from ((f"{name}.{key}", words(found[key], text), words(label.get(key), text)) for key in fields)
        yield from ((f"{name}.{key}", None, words(label[key], text)) for label in left for key in fields)
    yield "location", words(profile.location and profile.location.span, text), words(labels["location"], text)


def main(corpus: Path, templates: Path, show_misses: bool) -> None:
    texts = {row["id"]: row["text"] for row in read_jsonl(corpus / "resumes.jsonl.gz")}
    given, labelled, right = Counter[str](), Counter[str](), Counter[str]()
    for labels in read_jsonl(LABELS / "profiles.jsonl"):
        id = labels["id"]
        document = Document("txt", texts[id]) if id in texts else extract((templates / id).read_bytes())
        for field, found, label in comparisons(parse_resume(document, id), labels):
            given[field] += found is not None
            labelled[field] += label is not None
            right[field] += found is not None and found == label
            if show_misses and found != label:
                print(f"{id} {field}: {found!r}, labelled {label!r}")
    print("| Field | Labelled | Found rightly | Of those given, right |\n|---|---|---|---|")
    for field, count in labelled.items():
        print(f"| {field} | {count} | {right[field] / max(count, 1):.1%} | {right[field] / max(given[field], 1):.1%} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), "--misses" in sys.argv)
