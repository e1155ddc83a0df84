import os
import re
import subprocess
import sys
import tomllib
import venv

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support import PROJECT


def declared():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    return [Requirement(line) for line in project["dependencies"] + project["optional-dependencies"]["test"]]


def pinned():
    lines = (PROJECT / "requirements.txt").read_text().splitlines()
    return [Requirement(line.partition("#")[0]) for line in lines if re.match(r"\w", line)]


def test_requirements_txt_pins_what_pyproject_declares():
    """If this fails, run `make requirements`."""
    pins = {}
    for pin in pinned():
        [exact] = pin.specifier
        assert exact.operator == "=="
        pins.setdefault(canonicalize_name(pin.name), []).append(exact.version)
    for wanted in declared():
        assert all(version in wanted.specifier for version in pins[canonicalize_name(wanted.name)]), wanted
    direct = re.findall(
        r"^(\S+)==.*# via .*rolefit \(pyproject\.toml\)", (PROJECT / "requirements.txt").read_text(), re.M
    )
    assert set(direct) == {canonicalize_name(wanted.name) for wanted in declared()}


def test_imports_run_one_way_in_the_order_that_the_docs_give():
    layers = re.findall(r"^  (\w+)/", (PROJECT / "docs/architecture.md").read_text(encoding="utf-8"), re.M)
    assert set(layers) == {path.parent.name for path in PROJECT.glob("rolefit/*/__init__.py")}
    for place, layer in enumerate(layers):
        for module in (PROJECT / "rolefit" / layer).rglob("*.py"):
            used = re.findall(r"^\s*(?:from|import) rolefit\.(\w+)", module.read_text(encoding="utf-8"), re.M)
            assert not set(used) & set(layers[place + 1 :]), module


def test_every_link_in_the_docs_leads_somewhere():
    for page in [PROJECT / "README.md", *PROJECT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)


@pytest.mark.install
def test_a_wheel_and_a_git_url_each_give_a_rolefit_that_runs_outside_the_checkout(tmp_path):
    def run(*words, cwd=tmp_path):
        done = subprocess.run(words, cwd=cwd, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", PROJECT)
    venv.create(tmp_path / "env", with_pip=True)
    programs = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    pip, rolefit = programs / "pip", programs / "rolefit"
    for number, source in enumerate([next((tmp_path / "dist").glob("*.whl")), f"git+{PROJECT.as_uri()}"]):
        run(pip, "install", "--quiet", "--no-compile", source)
        (folder := tmp_path / f"desk-{number}").mkdir()
        assert "Alice Chen" in run(rolefit, "demo", cwd=folder)
        flags = ["--jd", PROJECT / "job_descriptions/registered_nurse.txt", "--resumes", PROJECT / "resumes"]
        assert "1. Grace Okafor" in run(rolefit, "match", *flags, "--formats", "html,xlsx", cwd=folder)
        run(pip, "uninstall", "--quiet", "--yes", "rolefit")


def test_the_app_calls_only_the_service():
    for module in (PROJECT / "rolefit/ui").rglob("*.py"):
        source = module.read_text(encoding="utf-8")
        assert not re.search(r"rolefit\.(agent|store|index|judges|files|mcp)\b|workspace\.\w", source), module
