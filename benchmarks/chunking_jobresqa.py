"""`rolefit eval chunking` on JobResQA: python -m benchmarks.chunking_jobresqa DIR

DIR holds its English questions as qa.tsv (resume_id, question, short_answer, explanation), and resumes/<resume_id>.txt.
JobResQA marks no evidence, so two kinds are taken from its answers, where they stand word for word in the resume.
"""

import csv
import re
import shutil
import sys
import tempfile
from pathlib import Path

from rolefit.cli import main
from rolefit.evaluation.chunking_questions import locate


def short_answer(row: dict[str, str]) -> list[str]:
    """A yes, a no or a bare number would be found by chance."""
    return [] if re.fullmatch(r"(?i)\W*(?:yes|no|none|[\d\W]*)\W*", row["short_answer"]) else [row["short_answer"]]


def quotations(row: dict[str, str]) -> list[str]:
    """What the explanation puts in quotation marks, from three words up, the longest first."""
    quoted = re.findall(r'["“]([^"“”]+)["”]', row["explanation"])
    return sorted((words for words in quoted if len(words.split()) >= 3), key=len, reverse=True)


def measure(source: Path) -> None:
    with open(source / "qa.tsv", encoding="utf-8", newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    for kind in (short_answer, quotations):
        lines = ["resume\tquestion\tevidence"]
        for row in rows:
            name = f"{row['resume_id']}.txt"
            text = (source / "resumes" / name).read_text(encoding="utf-8")
            if evidence := next((words for words in kind(row) if locate(words, text)), None):
                lines.append("\t".join(" ".join(cell.split()) for cell in (name, row["question"], evidence)))
        print(f"\nEvidence: {kind.__name__}, for {len(lines) - 1} of {len(rows)} questions", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "resumes").mkdir()
            for path in (source / "resumes").iterdir():
                shutil.copyfile(path, Path(folder, "resumes", path.name))
            Path(folder, "questions.tsv").write_text("\n".join(lines), encoding="utf-8")
            main(["eval", "chunking", folder])


if __name__ == "__main__":
    measure(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
