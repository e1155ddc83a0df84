"""Nobody is lost: every file is a candidate, or is set aside with a reason."""

import os
import zipfile
from email.message import EmailMessage

from rolefit.service import review
from tests.support import POOL, letter, rank, resume, workspace, write


def mail(**attachments):
    message = EmailMessage()
    message["From"], message["Subject"] = "jobs@agency.example", "Application"
    message.set_content("Please see the attachments.")
    for name, text in attachments.items():
        message.add_attachment(text, filename=f"{name}.txt")
    return bytes(message)


async def ranked(workdir, files, **request):
    write(workdir, {f"pool/{name}": content for name, content in files.items()})
    async with workspace(embeddings="off") as opened:
        report = await rank(opened, **request)
    aside = {each.path: (each.reason, each.belongs_to) for each in report.set_aside}
    assert all(each.detail for each in report.set_aside)
    return {each.path: each for each in report.candidates}, aside


async def test_bad_files_are_set_aside_and_litter_is_skipped(workdir):
    os.mkfifo(workdir / "pool/pipe.txt")
    (workdir / "pool/dangling.pdf").symlink_to("nowhere.pdf")
    bad = {"empty.txt": "", "cut.pdf": b"%PDF-1.7\n1 0 obj", "cut.zip": b"PK\3\4broken", "clip.mp4": "x", "CV": "x"}
    litter = {".DS_Store": "x", "Thumbs.db": "x", "~$cv.docx": "x", "__MACOSX/cv.txt": "x"}
    candidates, aside = await ranked(workdir, bad | litter)
    assert len(candidates) == 3
    assert {path: reason for path, (reason, _) in aside.items()} == {
        **dict.fromkeys(["pipe.txt", "dangling.pdf", "empty.txt", "cut.pdf", "cut.zip"], "unreadable"),
        **dict.fromkeys(["clip.mp4", "CV"], "unsupported"),
    }


async def test_resume_extensions_narrows_the_types_and_says_so(workdir, monkeypatch):
    monkeypatch.setenv("RESUME_EXTENSIONS", "MD, .pdf")
    candidates, aside = await ranked(workdir, {"ana.md": resume("Ana Ruiz", "Used Python.")})
    assert list(candidates) == ["ana.md"] and set(aside.values()) == {("unsupported", None)} and len(aside) == 3


async def test_the_same_text_is_a_duplicate_and_the_same_address_or_name_is_not(workdir):
    candidates, aside = await ranked(
        workdir,
        {
            "z-copy.txt": POOL["pool/ravi.txt"].replace("\n", "\r\n").encode("utf-16"),
            "newer.txt": resume("Odile Vantongeren", "Used Python."),
            "namesake/tess.txt": resume("Tess Okoro", "Drove a bus.", email="okoro@example.org"),
        },
    )
    assert aside == {"z-copy.txt": ("duplicate", "ravi.txt")}
    assert {path: each.possible_duplicates for path, each in candidates.items() if each.flags} == {
        "odile.txt": ["newer.txt"],
        "newer.txt": ["odile.txt"],
    }


async def test_of_two_duplicates_the_one_with_a_decision_is_kept(workdir):
    async with workspace(embeddings="off") as opened:
        report = await rank(opened)
        decision = review.make_decision("reject", "Kim", "", None, "app")
        opened.store.decisions.add(report.candidates[1].document_id, report.job.id, "", decision)
    candidates, aside = await ranked(workdir, {"a.txt": POOL["pool/ravi.txt"] + "\n\n"})
    assert aside == {"a.txt": ("duplicate", "ravi.txt")} and candidates["ravi.txt"].review.decision == "reject"


async def test_an_agencys_address_does_not_put_its_people_in_one_place(workdir):
    names = ["Ana Ruiz", "Bo Lind", "Cy Park", "Di Shah"]
    files = {f"{name}.txt": resume(name, f"Wrote Python {len(name)}.", email="cv@agency.example") for name in names}
    candidates, _ = await ranked(workdir, files, top=2)
    assert all(candidates[path].flags == ["possible_duplicate"] for path in files)
    assert sum(each.shortlisted for each in candidates.values()) == 2


async def test_a_letter_belongs_to_the_resume_with_its_message_or_address(workdir):
    candidates, aside = await ranked(
        workdir,
        {
            "1.eml": mail(CV=resume("Ana Ruiz", "Used Python."), letter=letter("Ana Ruiz")),
            "letter.txt": letter("Ravi Menon", "ravi@example.com"),
            "tess letter.txt": letter("Tess Okoro"),
        },
    )
    assert aside == {"1.eml/letter.txt": ("attachment", "1.eml/CV.txt"), "letter.txt": ("attachment", "ravi.txt")}
    unpaired = candidates["tess letter.txt"]  # a name alone ties nothing
    assert (unpaired.flags, unpaired.status) == (["not_a_resume"], "escalated")


async def test_two_resumes_in_one_message_are_two_people(workdir):
    message = mail(a=resume("Ana Ruiz", "Used Python."), b=resume("Bo Lind", "Used Go."), c=letter("Bo Lind"))
    candidates, aside = await ranked(workdir, {"1.eml": message})
    assert {"1.eml/a.txt", "1.eml/b.txt"} <= set(candidates) and aside == {"1.eml/c.txt": ("attachment", "1.eml/b.txt")}


async def test_a_zip_is_a_resume_folder(workdir):
    with zipfile.ZipFile(workdir / "export.zip", "w") as export:
        for number, name in enumerate(["Ana Ruiz", "Bo Lind"]):
            export.writestr(f"{number}/CV.txt", resume(name, "Used Python."))
    candidates, _ = await ranked(workdir, {}, resumes="export.zip")
    assert {path: each.source for path, each in candidates.items()} == {
        "0/CV.txt": "export.zip/0/CV.txt",
        "1/CV.txt": "export.zip/1/CV.txt",
    }


async def test_another_language_goes_to_review(workdir):
    bullets = [
        "Ich habe die Datenplattform für den Vertrieb mit Python entwickelt und sie auch nach der Einführung betreut.",
        "Außerdem war ich für die Ausbildung von neuen Kollegen und für die Planung der Projekte verantwortlich.",
    ]
    candidates, _ = await ranked(workdir, {"de.txt": resume("Jörg Weiß", *bullets, email="jw@example.com")})
    assert (candidates["de.txt"].flags, candidates["de.txt"].status) == (["other_language"], "escalated")


async def test_a_file_that_is_read_only_in_part_goes_to_review(workdir):
    cut_short = rb"{\rtf1 " + resume("Ana Ruiz", "Used Python and Airflow.").replace("\n", r"\par ").encode()
    candidates, _ = await ranked(workdir, {"ana.rtf": cut_short})
    assert candidates["ana.rtf"].status == "escalated" and "Open the original" in candidates["ana.rtf"].doubts[0]


async def test_a_strangers_letter_from_the_same_agency_is_not_an_attachment(workdir):
    candidates, aside = await ranked(workdir, {"maya.txt": letter("Maya Patel", "ravi@example.com")})
    assert aside == {} and candidates["maya.txt"].status == "escalated"


async def test_two_names_that_share_a_phone_are_two_people(workdir):
    def with_phone(name, work):
        return resume(name, work, email=f"{work[:3].lower()}@example.com | +44 20 7946 0958")

    files = {
        "ana.txt": with_phone("Ana Ruiz", "Ran Python and Airflow on Kubernetes."),
        "ana 2.txt": with_phone("A. Ruiz", "Used Python and Airflow on Kubernetes."),
        "bo.txt": with_phone("Bo Ruiz", "Drove a bus."),
    }
    candidates, _ = await ranked(workdir, files, top=2)
    assert [candidates[path].possible_duplicates for path in files] == [["ana 2.txt"], ["ana.txt"], []]
    assert [candidates[path].shortlisted for path in files] == [True, True, False]


async def test_near_copies_share_a_place_unless_they_are_different_peoples(workdir):
    def history(topic, changed=()):
        bullets = [f"- Built {topic}{n} for client{n} with tool{n} in region{n}" for n in range(30) if n not in changed]
        return "Experience\nData Engineer, Harbour Systems, 2018 - Present\n" + "\n".join(bullets)

    files = {
        "a.txt": history("feed"),
        "b.txt": history("feed", changed=(3, 17)) + "\n- Also ran Airflow",
        "other.txt": history("shop").replace("client", "buyer"),
        "twin 1.txt": "Ana Ruiz\n\n" + history("bank").replace("tool", "kit").replace("region", "town"),
        "twin 2.txt": "Bo Lind\n\n" + history("bank").replace("tool", "kit").replace("region", "town"),
    }
    candidates, _ = await ranked(workdir, files)
    assert [candidates[path].possible_duplicates for path in files] == [["b.txt"], ["a.txt"], [], [], []]
