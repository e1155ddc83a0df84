import json
import os
import re
import subprocess
import sys
import zipfile

import pytest

from rolefit.cli import COMMANDS
from rolefit.evaluation import audit
from rolefit.privacy.personas import PERSONAS
from tests import support
from tests.in_process import rolefit
from tests.ollama import free_port
from tests.support import PROJECT, workspace

HELP = """
import sys
from rolefit.cli import COMMANDS, main
for words in [*([name] for name in COMMANDS), ["serve", "matching"], ["eval", "ranking"], ["eval", "chunking"]]:
    assert main([*words, "--help"]) == 0
print("loaded:", *(name for name in ("pydantic", "numpy", "rich", "langgraph", "openai") if name in sys.modules))
"""


def test_help_loads_no_library():
    shown = subprocess.run([sys.executable, "-c", HELP], cwd=PROJECT, capture_output=True, text=True, check=True).stdout
    assert shown.count("Usage: rolefit") == len(COMMANDS) + 3 and shown.endswith("loaded:\n")


def test_explain_names_what_separates_two_people(workdir):
    one = rolefit("explain", "--jd", "job.txt", "pool/odile.txt", "--embeddings", "off")
    two = rolefit("explain", "--jd", "job.txt", "pool/ravi.txt", "pool/odile.txt", "--embeddings", "off")
    assert "Requirements met" in one.stdout and "Kubernetes" in one.stdout
    assert re.search(r"Odile Vantongeren.*above.*Ravi Menon", two.stdout, re.DOTALL) and "Airflow" in two.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has names that are not Unicode")
def test_explain_opens_a_member_of_an_export_in_a_folder_whose_name_is_not_utf_8(workdir):
    (folder := workdir / os.fsdecode(b"r\xe9s")).mkdir()
    with zipfile.ZipFile(folder / "all.zip", "w") as export:
        export.write(workdir / "pool/odile.txt", "1/CV.txt")
    done = support.rolefit("explain", "--jd", "../job.txt", "all.zip/1/CV.txt", "--embeddings", "off", cwd=folder)
    assert "Odile Vantongeren" in done.stdout, done.stderr


def test_the_audit_finds_no_change_where_identity_is_removed(workdir):
    result = json.loads(rolefit("audit", "--jd", "job.txt", "--resumes", "pool", "--json").stdout)
    assert (result["comparisons"], result["changes"]) == (3 * len(PERSONAS), [])


async def test_the_audit_reports_a_change_where_it_is_not(workdir, monkeypatch):
    monkeypatch.setattr("rolefit.resume.model.blank", lambda text, ranges: text)
    (workdir / "job.txt").write_text("Lobbyist\n\nRequirements\n- Knowledge of Washington\n")  # a persona's surname
    async with workspace() as opened:
        result = await audit.audit(opened, "job.txt", "pool", PERSONAS[:2])
    assert result.changes and all(each.score != each.swapped_score for each in result.changes)


def test_the_doctor_gives_a_remedy_for_each_fault(workdir):
    url = f"http://127.0.0.1:{free_port()}/v1"
    well = rolefit("doctor", "--llm", "auto", "--llm-url", url, "--embeddings", "off", env={"PATH": ""})
    assert well.returncode == 0 and "ollama serve" in well.stdout and not (workdir / ".rolefit").exists()
    assert re.search(r"absent +Old \.doc.*install", well.stdout) and re.search(
        r"OCR.*(tesseract|rapidocr)", well.stdout
    )
    (workdir / ".rolefit").mkdir()
    (workdir / ".rolefit/rolefit.db").write_bytes(b"damaged" * 100)
    ill = rolefit("doctor", "--llm", "tiny", "--llm-url", url, "--embeddings", "off")
    assert (
        ill.returncode == 1 and re.search(r"broken +LLM", ill.stdout) and re.search(r"broken +Data.*backup", ill.stdout)
    )
