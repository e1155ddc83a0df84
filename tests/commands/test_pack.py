"""`rolefit pack`."""

import zipfile

from tests.in_process import match, rolefit
from tests.support import POOL, write


def pack(*flags, **options):
    done = rolefit("pack", *flags, **options)
    assert done.returncode == 0, done.stderr
    return done


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_pack_holds_the_shortlist_and_an_erasure_deletes_it(workdir):
    match("--top", "1", "--embeddings", "off")
    named, blind = (workdir / pack("--jd", "job.txt", *flags).stdout.strip() for flags in ([], ["--anonymous"]))
    assert named.parent == workdir / "logs"
    assert members(named)["resumes/01_Odile_Vantongeren.txt"].decode() == POOL["pool/odile.txt"]
    assert b"Ravi" not in members(named)["shortlist.html"]
    assert b"Quillfeather" in members(blind)["shortlist.html"]
    assert b"odile" not in repr(members(blind)).lower().encode()
    assert rolefit("forget", "pool/odile.txt", "--yes").returncode == 0
    assert not named.exists() and not blind.exists()


def test_it_works_from_another_folder_and_says_what_has_changed_since(workdir):
    match("--top", "2", "--embeddings", "off")
    write(workdir, {"pool/ravi.txt": "Somebody else", "job.txt": POOL["job.txt"] + "- Go\n", "elsewhere/keep": ""})
    done = pack("--jd", "../job.txt", "--data-dir", "../.rolefit", "--out", "../pool", cwd=workdir / "elsewhere")
    assert "ravi.txt has been changed or moved" in done.stderr and "changed since it was last ranked" in done.stderr
    assert [name for name in members(done.stdout.strip()) if "/" in name] == ["resumes/01_Odile_Vantongeren.txt"]
    again = match("--embeddings", "off")
    assert len(again["candidates"]) + len(again["set_aside"]) == 3, "the pack's members are not applications"


def test_without_a_ranking_it_says_what_to_run(workdir):
    missing = rolefit("pack", "--jd", "job.txt")
    assert missing.returncode == 1 and "rolefit match" in missing.stderr and not (workdir / ".rolefit").exists()
    match("--embeddings", "off")
    write(workdir, {"other.txt": "Baker\n\nRequirements\n- Sourdough\n"})
    unranked = rolefit("pack", "--jd", "other.txt")
    assert unranked.returncode == 1 and "no ranking for other.txt" in unranked.stderr
