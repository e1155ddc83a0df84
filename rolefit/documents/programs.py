"""Run the converters that are installed beside rolefit: tesseract, antiword and LibreOffice."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence

from rolefit.documents import limits

# A program that is started from the Dock, as an MCP host is, lacks the shell's PATH.
_PACKAGE_MANAGERS_ON_MACOS = ("/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin")


def find(*names: str) -> str | None:
    """Find the first of these programs that is installed. Skip the working folder, where Windows looks first."""
    folders = [folder for folder in os.get_exec_path() if os.path.isabs(folder)]
    if sys.platform == "darwin":
        folders += _PACKAGE_MANAGERS_ON_MACOS
    suffix = ".exe" if os.name == "nt" else ""
    places = (os.path.join(folder, name + suffix) for name in names for folder in folders)
    return next(filter(shutil.which, places), None)


def run(command: Sequence[str], data: bytes = b"", environment: Mapping[str, str] | None = None) -> bytes | None:
    """Return the program's output, or None if it fails. It times out before its worker does, which can then tidy up."""
    try:
        done = subprocess.run(
            command,
            input=data,
            capture_output=True,
            timeout=limits.SECONDS / 2,
            env={**os.environ, **(environment or {})},
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout
