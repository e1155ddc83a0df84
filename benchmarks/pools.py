"""Pools of fictional resumes of any size, put together from the lines of the samples."""

import random
from pathlib import Path

from benchmarks.pdfs import resume_pdf
from rolefit.documents.extract import extract
from rolefit.parsing import parse_resume
from rolefit.retrieval.chunking import statements

PROJECT = Path(__file__).resolve().parent.parent
JOB = (PROJECT / "job_descriptions/senior_engineer.txt").read_text(encoding="utf-8")

_GIVEN = "Ada Bram Cleo Dev Elif Femi Goran Hana Ivo Juno Kofi Lena Mateo Nia Oskar Pia Quinn Rosa Sami Tova".split()  # noqa: SIM905
_FAMILY = "Abara Brandt Costa Dahl Egan Fofana Grau Hori Ilic Joshi Kaya Lund Mbeki Novak Osei Petit".split()  # noqa: SIM905
_JOBS, _BULLETS = 5, 8  # about two pages


def _careers() -> list[dict[str, list[str]]]:
    careers = []
    for path in sorted((PROJECT / "resumes").iterdir()):
        resume = parse_resume(extract(path.read_bytes(), path.name), path.name)
        career: dict[str, list[str]] = {"titles": [job.title for job in resume.positions if job.title] or ["Associate"]}
        for each in statements(resume, resume.blind):
            if not any(job.start <= each.start < job.heading_end for job in resume.positions):
                career.setdefault(each.section, []).append(each.text)
        careers.append(career)
    return [career for career in careers if career.get("experience")]


def resume_texts(count: int, seed: int = 1) -> list[str]:
    """Each mixes two careers. Every bullet is made unique, so that no cache of lines flatters the figures."""
    chance, careers, texts = random.Random(seed), _careers(), []
    for number in range(count):
        first, second = chance.choice(careers), chance.choice(careers)
        given, year = chance.choice(_GIVEN), 2026
        lines = [f"{given} {chance.choice(_FAMILY)}", f"{given.lower()}.{seed}.{number}@example.com", "", "Experience"]
        for _ in range(_JOBS):
            career, until = first if chance.random() < 0.6 else second, year
            year -= chance.randint(1, 4)
            lines += [
                "",
                f"{chance.choice(career['titles'])}, Fictional Company {chance.randrange(999)}, {year} - {until}",
            ]
            for bullet in chance.choices(career["experience"], k=_BULLETS):
                lines.append(f"- {bullet.rstrip('.')} (site {chance.randrange(10**5)}).")
        for section in ("education", "skills"):
            lines += ["", section.title(), *chance.choice([first, second]).get(section, [])]
        texts.append("\n".join([*lines, "", "This resume is fictional.", ""]))
    return texts


def write_pool(folder: Path, count: int, pdf_share: float = 0.0, seed: int = 1) -> list[str]:
    """Write the resumes, that share of them as PDFs, and give their texts."""
    folder.mkdir(parents=True, exist_ok=True)
    texts = resume_texts(count, seed)
    for number, text in enumerate(texts):
        if int((number + 1) * pdf_share) > int(number * pdf_share):
            (folder / f"{seed}-{number:06}.pdf").write_bytes(resume_pdf(text))
        else:
            (folder / f"{seed}-{number:06}.txt").write_text(text, encoding="utf-8")
    return texts
