"""CPU time to read a PDF page, hidden-text check included, and pages a second on all cores.

python -m benchmarks.extraction [FOLDER]    With a folder, its PDFs are measured too.
"""

import asyncio
import random
import sys
import time
from pathlib import Path

from benchmarks import pdfs
from rolefit.documents.extract import extract
from rolefit.documents.model import DocumentError
from rolefit.processes.pool import WorkerPool

BUDGET_MS = 50
FILES = 20
WORDS = (
    "billing pipeline reporting customers migration quarterly designed delivered reduced the of and for with across "
    "Python PostgreSQL warehouse forecasts payroll audits training colleagues reliability dashboards regional teams"
)


def resume(rng: random.Random, jobs: int) -> str:
    lines = ["Maren Okonkwo", "maren@example.com", "", "EXPERIENCE"]
    for year in range(2024, 2024 - jobs, -1):
        lines += [f"Data Engineer, Harbour Logistics, {year - 1} - {year}"]
        lines += [f"- Built {' '.join(rng.choices(WORDS.split(), k=rng.randint(10, 22)))}." for _ in range(4)]
    return "\n".join(lines)


def one_column(rng: random.Random) -> bytes:
    return pdfs.build(pdfs.column(resume(rng, 9))[:1])


def dark_sidebar(rng: random.Random) -> bytes:
    skills = "\n".join(["CONTACT", "Rotterdam", "", "SKILLS", *(f"- {word}" for word in WORDS.split())])
    side = pdfs.box(0, 0, 170, pdfs.HEIGHT, 0.15) + pdfs.column(skills, 24, 26, "1 g")[0]
    return pdfs.build([side + pdfs.column(resume(rng, 9), 190, 78)[0]])


def hidden_text(rng: random.Random) -> bytes:
    """The slow path: two more renderings."""
    return pdfs.build([pdfs.column(resume(rng, 9))[0] + pdfs.text_at(54, 770, "Kubernetes Haskell", state="1 g")])


def cpu_ms_a_page(files: list[bytes]) -> tuple[float, int]:
    """With the mean number of characters on a page. Scans are left out: OCR is another program's time."""
    seconds = pages = characters = 0
    for data in files:
        start = time.process_time()
        try:
            document = extract(data)
        except DocumentError:
            continue
        if document.pages and not any(page.ocr for page in document.pages):
            seconds += time.process_time() - start
            pages, characters = pages + len(document.pages), characters + len(document.text)
    return 1000 * seconds / max(pages, 1), characters // max(pages, 1)


async def pages_a_second(files: list[bytes], size: int | None) -> tuple[int, float]:
    pool = WorkerPool(size)
    await asyncio.gather(*(pool.run(extract, files[0]) for _ in range(pool.size)))
    start = time.perf_counter()
    await asyncio.gather(*(pool.run(extract, data) for data in files))
    seconds = time.perf_counter() - start
    await pool.close()
    return pool.size, len(files) / seconds


def main() -> int:
    rng = random.Random(0)
    sets = {make.__name__: [make(rng) for _ in range(FILES)] for make in (one_column, dark_sidebar, hidden_text)}
    generated = [data for files in sets.values() for data in files]
    sets |= {folder: [path.read_bytes() for path in sorted(Path(folder).rglob("*.pdf"))] for folder in sys.argv[1:]}
    extract(generated[0])  # loads the libraries
    results = {name: cpu_ms_a_page(files) for name, files in sets.items()}
    for name, (milliseconds, characters) in results.items():
        print(f"{name:<14} {milliseconds:5.1f} ms of CPU a page, of {characters:,} characters")
    for size in (1, None):
        print("{} worker(s): {:.0f} pages a second".format(*asyncio.run(pages_a_second(generated * 2, size))))
    return int(max(milliseconds for milliseconds, _ in results.values()) > BUDGET_MS)


if __name__ == "__main__":
    sys.exit(main())
