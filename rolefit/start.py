"""`python -m rolefit.start`, in a checkout: install rolefit in .venv if need be, and run `rolefit review`.

Like `machine`, it runs before anything is installed, so it uses only the standard library.
"""

from __future__ import annotations

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

from rolefit.machine import this_machine, why_unsupported

_CHECKOUT = Path(__file__).resolve().parent.parent
_ENVIRONMENT = _CHECKOUT / ".venv"
_PYTHON = str(_ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def install() -> None:
    """Install the pinned libraries and the app, unless that was done for these requirements in this folder."""
    requirements = [(_CHECKOUT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml")]
    wanted, stamp = hashlib.sha256(b"".join([*requirements, bytes(_CHECKOUT)])).digest(), _ENVIRONMENT / "started"
    if stamp.is_file() and stamp.read_bytes() == wanted and os.path.exists(_PYTHON):
        return
    print(f"Installing rolefit in {_ENVIRONMENT}. This takes a few minutes, once.", file=sys.stderr, flush=True)
    pip = [_PYTHON, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    if not os.path.exists(_PYTHON) or subprocess.run([*pip, "--version"], capture_output=True).returncode:
        _run([sys.executable, "-m", "venv", "--clear", str(_ENVIRONMENT)], "Mend what the message above names")
    _run(
        [*pip, "install", "--only-binary", ":all:", "--requirement", "requirements.txt", "--editable", ".[ui]"],
        "Check that you are online and have 2 GB of free disk",
    )
    stamp.write_bytes(wanted)


def _run(command: list[str], advice: str) -> None:
    if subprocess.call(command, cwd=_CHECKOUT):
        sys.exit(f"The install failed. {advice}, and run this again.")


def main() -> int | str:
    """Return the exit status, or a message to fail with."""
    if problem := why_unsupported(this_machine()):
        return problem
    try:
        install()
    except KeyboardInterrupt:
        return "Stopped. Run this again to finish the install."
    command = [_PYTHON, "-m", "rolefit", "review", *sys.argv[1:]]
    if os.name == "posix":
        os.execv(_PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the app too, which then closes by itself
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
