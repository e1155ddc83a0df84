"""Which machines rolefit runs on. `python -m rolefit.machine` fails, with one sentence, on any other.

Wheels set these limits: onnxruntime has none for Python 3.15 or macOS 12, and its last for Intel Macs and macOS 13
ends at Python 3.13. chromadb has none for Windows on Arm. This runs before anything is installed, and on a Python as
old as 3.8, so it uses only the standard library.
"""

from __future__ import annotations

import ctypes
import platform
import re
import sys
import sysconfig
from typing import NamedTuple

OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
NEWEST_PYTHON_ON_OLDER_MACS = (3, 13)


class Machine(NamedTuple):
    system: str
    """As `sys.platform` names it."""
    processor: str
    """That for which Python was built, which may be emulated."""
    release: tuple[int, ...]
    """Of macOS, or on Linux of glibc. Empty if there is neither."""
    python: tuple[int, ...]
    standard_python: bool = True
    """False for PyPy, and for a free-threaded build."""
    lacks_visual_cpp: bool = False


def this_machine() -> Machine:
    system, release = platform.system(), platform.mac_ver()[0]
    if system == "Linux":
        library, version = platform.libc_ver()
        release = version if library == "glibc" else ""
    processor = sysconfig.get_platform().rpartition("-")[2] if system == "Windows" else platform.machine()
    return Machine(
        sys.platform,
        {"amd64": "x86_64", "aarch64": "arm64"}.get(processor, processor) if sys.maxsize > 2**32 else "32-bit",
        tuple(map(int, re.findall(r"\d+", release)[:2])),
        sys.version_info[:2],
        sys.implementation.name == "cpython" and not sysconfig.get_config_var("Py_GIL_DISABLED"),
        system == "Windows" and not _loads("msvcp140_1.dll"),
    )


def why_unsupported(machine: Machine) -> str | None:
    """Say in one sentence why rolefit cannot run on the machine, and what would help. None if it can."""
    system, processor, release = machine.system, machine.processor, machine.release
    if system == "win32" and processor != "x86_64":
        return "On Windows rolefit needs Python's 64-bit (x64) build, which Windows 11 also runs on an Arm processor."
    if system not in ("win32", "darwin", "linux") or processor not in ("x86_64", "arm64"):
        return "rolefit runs only on Windows, macOS and Linux, with a 64-bit Intel, AMD or Arm processor."
    # To a Python that was built for an old macOS, every newer one calls itself 10.16.
    if system == "darwin" and release < (13,) and release != (10, 16):
        return f"rolefit needs macOS 13 or later, and this Mac has {_dotted(release)}."
    if system == "linux" and release < (2, 28):
        return "rolefit needs a Linux with glibc 2.28 or later, such as Debian, Ubuntu or Fedora."
    older_mac = system == "darwin" and (processor == "x86_64" or release < (14,))
    newest = NEWEST_PYTHON_ON_OLDER_MACS if older_mac else NEWEST_PYTHON
    if not OLDEST_PYTHON <= machine.python <= newest:
        return (
            f"On this machine rolefit needs Python {_dotted(OLDEST_PYTHON)} to {_dotted(newest)}, "
            f"not {_dotted(machine.python)}, so install Python {_dotted(newest)} and use that."
        )
    if not machine.standard_python:
        return "rolefit needs the standard build of Python, not PyPy or a free-threaded one."
    if machine.lacks_visual_cpp:
        return "rolefit needs Microsoft's Visual C++ runtime, so run `winget install Microsoft.VCRedist.2015+.x64`."
    return None


def _loads(library: str) -> bool:
    try:
        return bool(ctypes.CDLL(library))
    except OSError:
        return False


def _dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


if __name__ == "__main__":
    sys.exit(why_unsupported(this_machine()))
