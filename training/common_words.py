"""Lists the words by which a PDF's wrong font map is noticed: `python -m training.common_words CORPUS`."""

import re
import sys
import textwrap
from collections import Counter
from pathlib import Path

from training.corpus import read_jsonl

WORDS = Path("rolefit/documents/data/words.txt")
VOCABULARY = Path("rolefit/matching/data/vocabulary")
LEAST_TEXTS = 5
"""A word in fewer texts may be a typing error, or somebody's name."""
_WORD = re.compile(r"\b[a-z]{4,20}\b")


def main(folder: Path) -> None:
    texts = [row["text"] for name in ("resumes", "adverts") for row in read_jsonl(folder / f"{name}.jsonl.gz")]
    counts = Counter(word for text in texts for word in set(_WORD.findall(text.lower())))
    words = {word for word, count in counts.items() if count >= LEAST_TEXTS}
    words.update(*(_WORD.findall(path.read_text(encoding="utf-8").lower()) for path in VOCABULARY.glob("*.txt")))
    head = (
        "# Words that are common in resumes and adverts, and those of the vocabulary. Made by training/common_words.py."
    )
    WORDS.write_text("\n".join([head, *textwrap.wrap(" ".join(sorted(words)), 120), ""]), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
