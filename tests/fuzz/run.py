"""Fuzz our parsers with atheris, each in a process of its own.

    python -m tests.fuzz.run [--seconds 30] [PARSER ...]

.fuzz/ keeps the inputs that reached new code, so that a later run goes on from there, and one input for each fault.
Make a test of such an input in test_findings.py.
"""

import argparse
import os
import re
import subprocess
import sys
import time
import traceback
from pathlib import Path
from unittest import mock

from tests.fuzz.parsers import PARSERS, REFUSALS

HOME = Path(".fuzz")


def fuzz(name, seconds):
    """Never returns. A fault does not end the run, unless it is a crash or a hang, which libFuzzer itself reports."""
    import atheris

    function, seeds = PARSERS[name]
    with atheris.instrument_imports(include=["rolefit"], enable_loader_override=False):
        for seed in seeds:
            function(seed)
    (corpus := HOME / name / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    # Coverage cannot see inside a regular expression, so the seeds' own words are offered as pieces.
    words = sorted({word.hex("x") for seed in seeds for word in re.findall(rb"\W?\w{1,30}\W?", seed)})
    (dictionary := HOME / name / "words").write_text(
        "".join('"\\x' + word.replace("x", "\\x") + '"\n' for word in words)
    )
    faults, runs, end = set(), 0, time.process_time() + seconds

    def attempt(data):
        nonlocal runs
        runs += 1
        try:
            function(data)
        except REFUSALS:
            pass
        except Exception as error:
            ours = [
                frame for frame in traceback.extract_tb(error.__traceback__) if "site-packages" not in frame.filename
            ]
            path = HOME / name / f"{type(error).__name__}-{Path(ours[-1].filename).stem}-{ours[-1].lineno}"
            if path not in faults:
                faults.add(path)
                path.write_bytes(data)
                print(f"{path}: {str(error)[:200]}", flush=True)
        if time.process_time() > end:
            print(f"{name}: {runs:,} inputs, {len(faults)} faults", flush=True)
            os._exit(bool(faults))

    options = [
        f"-dict={dictionary}",
        f"-artifact_prefix={HOME / name}/",
        "-timeout=60",
        "-max_len=8192",
        "-verbosity=0",
    ]
    atheris.Setup([name, str(corpus), *options], attempt)
    with mock.patch("rolefit.documents.ocr.recognise", return_value=[]):  # it is not ours, and would take all the time
        atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parsers", nargs="*", metavar="PARSER", help=f"of {', '.join(PARSERS)} (default: all)")
    parser.add_argument("--seconds", type=float, default=30, help="of processor time, for each parser")
    args = parser.parse_args()
    if unknown := set(args.parsers) - set(PARSERS):
        parser.error(f"There is no parser {unknown.pop()}.")
    if len(args.parsers) == 1:
        fuzz(args.parsers[0], args.seconds)
    command = [sys.executable, "-m", "tests.fuzz.run", "--seconds", str(args.seconds)]
    sys.exit(any([subprocess.call([*command, name]) for name in args.parsers or PARSERS]))  # noqa: C419


if __name__ == "__main__":
    main()
