"""rolefit installs where the README says that it does, and says so plainly where it cannot."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
import types
import urllib.request

import pytest
from packaging.specifiers import SpecifierSet

from rolefit import start
from rolefit.documents import programs
from rolefit.machine import NEWEST_PYTHON, Machine, this_machine, why_unsupported
from tests.support import PROJECT, read_until, running

WINDOWS, MAC = Machine("win32", "x86_64", (), (3, 13)), Machine("darwin", "arm64", (14, 0), (3, 13))
LINUX = Machine("linux", "x86_64", (2, 28), (3, 13))
# For each row of the README's table, its oldest machines, by uv's names for them.
ROWS = {
    "Windows 10 or 11": {"x86_64-pc-windows-msvc": WINDOWS},
    "macOS 14 or later, on Apple silicon": {"aarch64-apple-darwin": MAC},
    "macOS 13, or a later one on Intel": {
        "aarch64-apple-darwin": MAC._replace(release=(13, 0)),
        "x86_64-apple-darwin": MAC._replace(release=(13, 0), processor="x86_64"),
    },
    "Linux with glibc 2.28 or later": {
        "x86_64-manylinux_2_28": LINUX,
        "aarch64-manylinux_2_28": LINUX._replace(processor="arm64"),
    },
}


def pythons(machine):
    return [f"3.{minor}" for minor in range(30) if not why_unsupported(machine._replace(python=(3, minor)))]


def test_the_readme_the_package_and_the_check_give_the_same_pythons():
    table = re.findall(r"^\| ([^|]+) \| (3\.\d+) to (3\.\d+) \|", (PROJECT / "README.md").read_text("utf-8"), re.M)
    checked = {(row, pythons(each)[0], pythons(each)[-1]) for row in ROWS for each in ROWS[row].values()}
    assert set(table) == checked
    declared = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))["project"]["requires-python"]
    assert list(SpecifierSet(declared).filter(f"3.{minor}" for minor in range(30))) == pythons(LINUX)
    assert "python={}.{} ".format(*NEWEST_PYTHON) in (PROJECT / "Makefile").read_text("utf-8")


@pytest.mark.install
@pytest.mark.parametrize(
    ("target", "machine", "python"),
    [(target, each, python) for row in ROWS.values() for target, each in row.items() for python in pythons(each)],
)
def test_the_pins_and_the_app_resolve_to_wheels(target, machine, python):
    words = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--no-config", "--only-binary", ":all:"]
    words += ["--python-platform", target, "--python-version", python]
    words += ["requirements.txt", "pyproject.toml", "--extra", "ui"]
    env = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": "{}.{}".format(*machine.release or (13, 0))}
    done = subprocess.run(words, cwd=PROJECT, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0 and "streamlit==" in done.stdout, done.stderr


@pytest.mark.parametrize(
    ("machine", "words"),
    [
        (LINUX._replace(python=(3, 15)), "3.11 to 3.14, not 3.15"),
        (MAC._replace(python=(3, 9)), "3.11 to 3.14, not 3.9"),
        (MAC._replace(python=(3, 14), processor="x86_64", release=(15, 7)), "install Python 3.13"),
        (MAC._replace(release=(12, 7)), "macOS 13 or later, and this Mac has 12.7"),
        (WINDOWS._replace(processor="arm64"), "(x64) build"),
        (WINDOWS._replace(processor="32-bit"), "(x64) build"),
        (WINDOWS._replace(lacks_visual_cpp=True), "winget install Microsoft.VCRedist"),
        (LINUX._replace(release=()), "glibc 2.28"),
        (LINUX._replace(processor="riscv64"), "64-bit Intel, AMD or Arm"),
        (LINUX._replace(system="freebsd14"), "only on Windows, macOS and Linux"),
        (LINUX._replace(standard_python=False), "standard build"),
    ],
)
def test_an_unsupported_machine_gets_one_sentence_before_anything_is_installed(machine, words, monkeypatch):
    monkeypatch.setattr(start, "this_machine", lambda: machine)
    monkeypatch.setattr(start, "install", lambda: pytest.fail("It began to install."))
    said = start.main()
    assert words in said and said.endswith(".") and ". " not in said


def test_this_machine_is_supported_and_the_check_needs_no_library():
    assert why_unsupported(this_machine()) is None
    subprocess.run([sys.executable, "-S", "-c", "import rolefit.start"], cwd=PROJECT, check=True)


@pytest.mark.install
def test_one_command_leads_from_a_download_to_the_app_and_installs_only_once(tmp_path):
    download = tmp_path / "Zoë's downloads"
    shutil.copytree(PROJECT, download, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests"))
    words = [sys.executable, "-S", "-X", "utf8", "-m", "rolefit.start", "--port", "0", "--no-browser"]
    for first_line in ("Installing rolefit", "http://"):
        with running(words, cwd=download) as app:
            found = read_until(app.stderr, r"Installing rolefit|http://[\d.:]+")[0]
            assert found.startswith(first_line)
            address = found if first_line == "http://" else read_until(app.stderr, r"http://[\d.:]+")[0]
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address, timeout=120) as page:
                assert b"<html" in page.read()


@pytest.mark.posix
def test_on_macos_homebrews_programs_are_found_without_the_shells_path(tmp_path, monkeypatch):
    (tmp_path / "tesseract").touch(mode=0o755)
    monkeypatch.setenv("PATH", "/nowhere")
    monkeypatch.setattr(programs, "sys", types.SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(programs, "_PACKAGE_MANAGERS_ON_MACOS", [str(tmp_path)])
    assert programs.find("tesseract") == str(tmp_path / "tesseract")
