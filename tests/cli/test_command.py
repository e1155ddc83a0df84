"""What every command shares: settings from the environment, help and exit statuses."""

import os
import subprocess
import sys

import click
import pytest

from rolefit import __version__
from rolefit.cli import COMMANDS, main, options
from rolefit.cli.command import command, execute
from tests import support
from tests.support import PROJECT, write


@pytest.fixture
def parsed(workdir):
    """Run a command that has a flag of each kind, and return what its function was given."""
    given = {}

    @command
    @options.resumes
    @options.as_json
    @click.option("--root", multiple=True)
    @click.option("--read-only/--no-read-only")
    @options.settings(*options.RANKING, *options.LLM)
    async def run(**flags):
        given.update(flags)

    def parse(*words):
        assert execute(run, list(words), "run") == 0
        return given

    return parse


def test_switches_and_repeated_flags_come_from_the_environment_unless_typed(parsed, monkeypatch):
    for name, value in {"JSON": "Yes", "READ_ONLY": "1", "ROOT": f"a b{os.pathsep}c", "DEPTH": "all"}.items():
        monkeypatch.setenv(f"ROLEFIT_{name}", value)
    flags = parsed()
    assert (flags["as_json"], flags["read_only"], flags["root"]) == (True, True, ("a b", "c"))
    assert flags["settings"].depth is None
    flags = parsed("--no-read-only", "--root=", "--depth", "3")
    assert (flags["read_only"], flags["root"], flags["settings"].depth) == (False, ("",), 3)


def test_the_older_variables_yield_to_rolefits_own(parsed, workdir, monkeypatch):
    write(workdir, {".env": "ROLEFIT_RESUMES=ours\n"})
    monkeypatch.delenv("ROLEFIT_LLM")
    monkeypatch.setenv("RESUME_DIRECTORY", "older")
    monkeypatch.setenv("OLLAMA_LLM_MODEL", "tiny")
    flags = parsed()
    assert (flags["resumes"], flags["settings"].llm) == ("ours", "tiny")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_dotenv_is_read_in_any_encoding_and_utf_8_needs_no_guess(tmp_path, encoding):
    folder = "Bewerbungen" if encoding == "utf-16-le" else "Lebensläufe für die Küche"
    write(tmp_path, {".env": f"FOLDER={folder}\r\n".encode(encoding)})
    code = "import os, sys; from rolefit.environment import setting; os.chdir(sys.argv[1]); "
    code += "print(ascii(setting('FOLDER')), 'chardet' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, tmp_path], cwd=PROJECT, capture_output=True, text=True)
    assert done.stdout == f"{folder!a} {not encoding.startswith('utf-8')}\n"


@pytest.mark.parametrize("name", ["ROLEFIT_TOP", "ROLEFIT_JSON", "ROLEFIT_STAGES"])
def test_a_bad_setting_is_named_by_its_variable(workdir, capsys, name):
    write(workdir, {".env": f"{name}=perhaps\n"})
    assert main(["match"]) == 2 and f"{name} (in the environment or .env)" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["mtach"], "No such command 'mtach'"),
        (["match", "--res", "pool"], "No such option"),
        (["match", "--out", "--json"], "'--out' requires an argument"),
        (["match", "--criteria", "a.csv", "--reset-criteria"], "--criteria is not allowed with --reset-criteria"),
        (["explain", "a.txt"], "--jd"),
    ],
)
def test_wrong_usage_is_explained(workdir, capsys, words, said):
    assert main(words) == 2 and said in capsys.readouterr().err


def test_help_shows_the_built_in_defaults_and_no_setting(workdir, capsys, monkeypatch):
    monkeypatch.setenv("ROLEFIT_LLM_URL", "http://me:secret@127.0.0.1/v1")
    assert main(["match", "-h"]) == 0
    shown = " ".join(capsys.readouterr().out.split())
    assert "Rank resumes against a job" in shown and "[default: 500]" in shown and "secret" not in shown


def test_the_overview_lists_every_command_without_loading_click(capsys):
    code = "import sys; from rolefit.cli import main; sys.exit(main([]) or 'click' in sys.modules)"
    shown = subprocess.run([sys.executable, "-c", code], cwd=PROJECT, capture_output=True, text=True, check=True).stdout
    assert all(f"\n  {name} " in shown for name in COMMANDS)
    assert main(["--version"]) == 0 and capsys.readouterr().out == f"rolefit {__version__}\n"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("words", [["--help"], ["doctor", "--help"], ["doctor", "--embeddings", "off"]])
def test_a_full_output_is_named_without_a_traceback(workdir, words):
    with open("/dev/full", "w") as full:
        done = subprocess.run(support.command(*words), stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1 and done.stderr.startswith("error: Cannot write the output")
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.posix
def test_a_deleted_working_folder_is_named(tmp_path, monkeypatch, capsys):
    (gone := tmp_path / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    assert main(["match"]) == 1 and "working folder has been deleted" in capsys.readouterr().err
