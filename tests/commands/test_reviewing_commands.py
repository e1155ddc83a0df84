import shlex

from tests.in_process import match, rolefit
from tests.support import resume, write


def test_the_shell_decides_corrects_and_offers_a_command_that_works(workdir, monkeypatch):
    monkeypatch.setenv("ROLEFIT_EMBEDDINGS", "off")
    write(workdir, {"pool/ravi.txt": resume("Ravi Menon", "Built pipelines in Python, scheduled by Nightjar.")})
    write(workdir, {"pool/uma.txt": resume("Uma Iyer", "Scheduled the team's $HOME loads with Nightjar.")})
    match()
    corrected = rolefit("correct", "--jd", "job.txt", "pool/ravi.txt", "r2", "met", "--quote", "scheduled by Nightjar")
    assert "corrected from" in corrected.stdout
    assert rolefit(*shlex.split(corrected.stdout.splitlines()[-1])[1:]).returncode == 0
    rejected = rolefit("decide", "--jd", "job.txt", "pool/ravi.txt", "reject", "--criterion", "R3", "--reviewer", "Sam")
    assert "Not on the shortlist" in rejected.stdout and "“Kubernetes”" in rejected.stdout
    assert "Before this: Corrected" in rejected.stderr
    people = {each["path"]: each for each in match()["candidates"]}
    assert (
        people["uma.txt"]["assessments"][1]["source"] == "reviewer" and people["ravi.txt"]["review"]["via"] == "shell"
    )
